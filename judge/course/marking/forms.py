"""A mark, and a rubric."""

from collections.abc import Iterator, Sequence
from typing import Any

from django import forms

from judge.core.messages import Message
from judge.course.marking import marks, rubrics
from judge.course.models import Mark, MarkedItem, RubricLine, SavedComment
from judge.course.web.fields import Points, long_text
from judge.course.web.languages import _

_EMPTY_ROWS = 5
_MOST = 10_000


def _signed_points(label: Any = None, **options: Any) -> Points:
    field = Points(min_value=-_MOST, required=False, **options)
    field.label = label or field.label
    return field


def _line_text(label: Any, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=500, required=False, **options)


def _both_or_neither(form: forms.Form, amount: str, text: str) -> rubrics.Line | None:
    """The line that two fields give, if they give one."""
    if amount in form.errors or text in form.errors:
        return None
    number, words = form.cleaned_data[amount], form.cleaned_data[text]
    if number is not None and words:
        return rubrics.Line(None, words, number)
    if words:
        form.add_error(amount, Message("marking.line_needs_points"))
    elif number is not None:
        form.add_error(text, Message("marking.line_needs_text"))
    return None


class MarkForm(forms.Form):
    """It has `score` if the item has no rubric, and else `lines` and `extra_points`."""

    comment = long_text(3, label=_("Comment"), required=False)
    keep_comment = forms.BooleanField(label=_("Save this comment for reuse"), required=False)
    new_points = _signed_points()
    new_text = _line_text(_("New line"))

    def __init__(self, data: Any, item: MarkedItem, mark: Mark | None) -> None:
        super().__init__(data, auto_id="mark-%s")
        self.lines = list(item.lines.all())
        self.comments = list(item.saved_comments.all())
        self.new_line: rubrics.Line | None = None
        self.initial["comment"] = mark.reason if mark else ""
        self.fields["saved"] = forms.TypedMultipleChoiceField(
            choices=[(each.pk, "") for each in self.comments],
            coerce=int,
            required=False,
            error_messages={"invalid_choice": Message("marking.comment_gone")},
        )
        # What was sent decides, since a rubric may have come or gone while the page was open.
        self.has_rubric = "score" not in data if data is not None else bool(self.lines)
        if not self.has_rubric:
            self.fields["score"] = Points(max_value=item.points, initial=mark and mark.points)
            return
        self.fields["lines"] = forms.TypedMultipleChoiceField(
            choices=[(each.pk, "") for each in self.lines],
            coerce=int,
            required=False,
            initial=[each.pk for each in mark.lines.all()] if mark else [],
            error_messages={"invalid_choice": Message("marking.line_gone")},
        )
        extra = mark.extra_points if mark else None
        if mark and extra is None:
            # It was typed before there was a rubric, and is to come out the same.
            extra = round(mark.points - marks.starting_points(item), 2)
        self.fields["extra_points"] = _signed_points(_("Extra points"), initial=extra or None)

    def is_ticked(self, name: str, row: RubricLine | SavedComment) -> bool:
        return str(row.pk) in map(str, self[name].value() or ())

    def clean(self) -> None:
        if self.has_rubric:
            self.new_line = _both_or_neither(self, "new_points", "new_text")

    @property
    def typed_comment(self) -> str:
        return str(self.cleaned_data["comment"]).replace("\r\n", "\n")

    def draft(self, more_lines: Sequence[RubricLine] = ()) -> marks.Draft:
        data, typed = self.cleaned_data, self.typed_comment
        reused = [x.text for x in self.comments if x.pk in data["saved"] and x.text not in typed]
        comment = "\n".join(filter(None, [typed, *reused]))
        if not self.has_rubric:
            return marks.Draft(comment, typed_points=data["score"])
        ids = {*data["lines"], *(line.pk for line in more_lines)}
        return marks.Draft(comment, line_ids=ids, extra_points=data["extra_points"] or 0)


class RubricForm(forms.Form):
    start = forms.ChoiceField(
        label=_("Each mark starts at"), choices=[("full", _("Full points")), ("zero", _("Zero"))]
    )

    def __init__(self, data: Any, item: MarkedItem, lines: Sequence[RubricLine]) -> None:
        super().__init__(data, auto_id="rubric-%s")
        self.initial["start"] = "full" if item.starts_full else "zero"
        self._rows: dict[str, RubricLine | None] = {str(line.pk): line for line in lines}
        self._rows |= {f"new{n}": None for n in range(_EMPTY_ROWS)}
        for key, line in self._rows.items():
            self.fields[f"points-{key}"] = _signed_points(initial=line and line.points)
            self.fields[f"text-{key}"] = _line_text(_("What it is for"), initial=line and line.text)
            if line:
                self.fields[f"remove-{key}"] = forms.BooleanField(label=_("Remove"), required=False)
                if data is not None and f"text-{key}" not in data:
                    # Someone has added it since the page was made.
                    self.data = self.data.copy()  # type: ignore[attr-defined]
                    self.data.update({f"text-{key}": line.text, f"points-{key}": line.points})
        self.lines: list[rubrics.Line] = []
        self.removed: list[int] = []

    def rows(self) -> Iterator[tuple[RubricLine | None, Any, Any, Any]]:
        for key, line in self._rows.items():
            yield line, self[f"points-{key}"], self[f"text-{key}"], line and self[f"remove-{key}"]

    def clean(self) -> None:
        for key, stored in self._rows.items():
            if stored and self.cleaned_data[f"remove-{key}"]:
                self.removed.append(stored.pk)
            elif line := _both_or_neither(self, f"points-{key}", f"text-{key}"):
                self.lines.append(
                    rubrics.Line(stored.pk if stored else None, line.text, line.points)
                )
            elif stored and not {f"points-{key}", f"text-{key}"} & self.errors.keys():
                self.add_error(f"text-{key}", Message("marking.tick_remove"))
