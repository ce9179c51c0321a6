"""Reviewing a submission."""

from collections.abc import Mapping
from typing import Any

from django import forms

from judge.core.messages import Message
from judge.core.terms import Rule, RuleVerdict
from judge.core.text import verdict_label
from judge.course.grades.overrides import has_time
from judge.course.models import LogEntry, MarkedItem
from judge.course.web.fields import Points, StudentFilter, long_text, reason
from judge.course.web.languages import _
from judge.grading.result import Result
from judge.grading.review import ReviewKind

_SEEN = _("The student sees it.")
REASON_LABELS = {
    ReviewKind.UNREADABLE: _("Unreadable file"),
    ReviewKind.INTERRUPTED: _("Grading interrupted"),
    ReviewKind.ADAPTER: _("Adapter failed"),
    ReviewKind.UNPROVEN: _("Unproven"),
    ReviewKind.SPEED_WITHHELD: _("Speed withheld"),
}


class QueueFilter(StudentFilter):
    waits_for = forms.ChoiceField(
        label=_("Needs"), required=False, choices=[("", _("Any")), *REASON_LABELS.items()]
    )
    rule = forms.ChoiceField(
        label=_("Rule"),
        required=False,
        choices=lambda: [("", _("Any")), *((rule.value, rule.label) for rule in Rule)],
    )
    verdict = forms.ChoiceField(
        label=_("Verdict"),
        required=False,
        choices=lambda: [("", _("Any")), *((v.value, verdict_label(v)) for v in RuleVerdict)],
    )
    every_attempt = forms.BooleanField(label=_("Every attempt"), required=False)


class LogFilter(forms.Form):
    kind = forms.ChoiceField(
        label=_("Show"), required=False, choices=[("", _("Everything")), *LogEntry.Kind.choices]
    )
    name = forms.CharField(label=_("Student"), required=False, max_length=150)


class RuleOverrideForm(forms.Form):
    rules = forms.Field()
    verdict = forms.ChoiceField(
        label=_("Set to"),
        choices=[
            ("used", _("Used")),
            ("violated", _("Violated")),
            ("judge", _("What the judge found")),
        ],
    )
    reason = reason(help_text=_SEEN)

    def __init__(self, data: Any, result: Result | None) -> None:
        super().__init__(data, auto_id="rules-%s")
        self.tasks = [task for task in result.tasks if task.rules] if result else []
        self.fields["rules"] = forms.MultipleChoiceField(
            choices=[(f"{rule}:{task.name}", "") for task in self.tasks for rule in task.rules],
            error_messages={"required": Message("reviewing.tick_a_rule")},
        )

    def chosen(self) -> list[tuple[str, Rule]]:
        pairs = (value.partition(":") for value in self.cleaned_data["rules"])
        return [(task, Rule(rule)) for rule, _, task in pairs]


class SpeedOverrideForm(forms.Form):
    task = forms.Field()
    decision = forms.ChoiceField(
        label=_("The time"),
        choices=[
            ("yes", _("Counts")),
            ("no", _("Does not count")),
            ("judge", _("As the judge found")),
        ],
    )
    reason = reason(help_text=_SEEN)

    def __init__(self, data: Any, result: Result | None, first_task: str = "") -> None:
        super().__init__(data, auto_id="speed-%s")
        self.tasks = list(filter(has_time, result.tasks)) if result else []
        self.fields["task"] = forms.ChoiceField(
            label=_("Task"),
            choices=[(task.name, task.name) for task in self.tasks],
            initial=first_task,
        )

    def counts(self) -> bool | None:
        return {"yes": True, "no": False}.get(self.cleaned_data["decision"])


class ScoreForm(forms.Form):
    score = forms.Field()
    reason = reason(help_text=_SEEN)

    def __init__(self, data: Any, most: float, current: float | None, prefix: str) -> None:
        super().__init__(data, auto_id=f"{prefix}-%s")
        self.fields["score"] = Points(required=False, max_value=most, initial=current)
        self._current = current

    def clean_score(self) -> float | None:
        score: float | None = self.cleaned_data["score"]
        if score is None and self._current is None:
            raise forms.ValidationError(Message("reviewing.give_points"))
        return score


def mark_form(data: Any, item: MarkedItem, marks: Mapping[int, float]) -> ScoreForm:
    return ScoreForm(data, item.points, marks.get(item.pk), f"mark{item.pk}")


class CommentForm(forms.Form):
    file = forms.Field()
    line = forms.IntegerField(label=_("Line"), required=False, min_value=1)
    text = long_text(
        3, label=_("Comment"), help_text=_("With no line, it is about the whole program.")
    )

    def __init__(self, data: Any, lengths: Mapping[str, int]) -> None:
        super().__init__(data, auto_id="comment-%s")
        self._lengths = lengths
        self.fields["file"] = forms.ChoiceField(
            label=_("File"), choices=[(name, name) for name in lengths]
        )

    def clean(self) -> None:
        file, line = self.cleaned_data.get("file"), self.cleaned_data.get("line")
        if file and line and line > self._lengths[file]:
            self.add_error(
                "line", Message("reviewing.no_such_line", file=file, last=self._lengths[file])
            )


class Ask(forms.Form):
    message = long_text(3, label=_("What should staff look at?"))


class Finish(forms.Form):
    answer = long_text(3, label=_("Answer to the student"), required=False)
