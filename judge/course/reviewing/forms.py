"""Reviewing a submission."""

from collections.abc import Mapping
from typing import Any

from django import forms

from judge.core.messages import Message
from judge.core.terms import Rule, RuleVerdict
from judge.course.grades.overrides import has_time
from judge.course.models import LogEntry, MarkedItem
from judge.course.web.fields import Points, StudentFilter, long_text, reason
from judge.grading.result import Result
from judge.grading.review import ReviewKind

_SEEN = "The student sees it."
REASON_LABELS = {
    ReviewKind.UNREADABLE: "Unreadable file",
    ReviewKind.INTERRUPTED: "Grading interrupted",
    ReviewKind.ADAPTER: "Adapter failed",
    ReviewKind.UNPROVEN: "Unproven",
    ReviewKind.SPEED_WITHHELD: "Speed withheld",
}


class QueueFilter(StudentFilter):
    waits_for = forms.ChoiceField(
        label="Needs", required=False, choices=[("", "Any"), *REASON_LABELS.items()]
    )
    rule = forms.ChoiceField(
        required=False, choices=[("", "Any"), *((rule.value, rule.label) for rule in Rule)]
    )
    verdict = forms.ChoiceField(
        required=False, choices=[("", "Any"), *((v.value, v.capitalize()) for v in RuleVerdict)]
    )
    every_attempt = forms.BooleanField(required=False)


class LogFilter(forms.Form):
    kind = forms.ChoiceField(
        label="Show", required=False, choices=[("", "Everything"), *LogEntry.Kind.choices]
    )
    name = forms.CharField(label="Student", required=False, max_length=150)


class RuleOverrideForm(forms.Form):
    rules = forms.Field()
    verdict = forms.ChoiceField(
        label="Set to",
        choices=[("used", "Used"), ("violated", "Violated"), ("judge", "What the judge found")],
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
        label="The time",
        choices=[("yes", "Counts"), ("no", "Does not count"), ("judge", "As the judge found")],
    )
    reason = reason(help_text=_SEEN)

    def __init__(self, data: Any, result: Result | None, first_task: str = "") -> None:
        super().__init__(data, auto_id="speed-%s")
        self.tasks = list(filter(has_time, result.tasks)) if result else []
        self.fields["task"] = forms.ChoiceField(
            choices=[(task.name, task.name) for task in self.tasks], initial=first_task
        )

    def counts(self) -> bool | None:
        return {"yes": True, "no": False}.get(self.cleaned_data["decision"])


class ScoreForm(forms.Form):
    score = forms.Field()
    reason = reason(help_text=_SEEN)

    def __init__(self, data: Any, most: float, current: float | None, prefix: str) -> None:
        super().__init__(data, auto_id=f"{prefix}-%s")
        self.fields["score"] = Points(
            label="Points", required=False, max_value=most, initial=current
        )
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
    line = forms.IntegerField(required=False, min_value=1)
    text = long_text(3, label="Comment", help_text="With no line, it is about the whole program.")

    def __init__(self, data: Any, lengths: Mapping[str, int]) -> None:
        super().__init__(data, auto_id="comment-%s")
        self._lengths = lengths
        self.fields["file"] = forms.ChoiceField(choices=[(name, name) for name in lengths])

    def clean(self) -> None:
        file, line = self.cleaned_data.get("file"), self.cleaned_data.get("line")
        if file and line and line > self._lengths[file]:
            self.add_error(
                "line", Message("reviewing.no_such_line", file=file, last=self._lengths[file])
            )


class Ask(forms.Form):
    message = long_text(3, label="What should staff look at?")


class Finish(forms.Form):
    answer = long_text(3, label="Answer to the student", required=False)
