"""Posting and adjusting an assignment."""

from functools import cache
from pathlib import PurePosixPath
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile

from judge.core.errors import ProblemError
from judge.core.locales import current_locale
from judge.core.messages import Message, sentences, translated
from judge.core.terms import Rule
from judge.core.text import visible
from judge.course.assignments.versions import Choices
from judge.course.groups.regrouping import why_not_smaller
from judge.course.models import Assignment, Course, MarkedItem, Member, Role
from judge.course.web.fields import LocalDateTime, Points, long_text, reason
from judge.course.web.languages import _
from judge.files.archives import ArchiveError, read_zip
from judge.problems.loading import (
    PROBLEM_LIMITS,
    bundled_problems,
    load_problem,
    problem_from_files,
    with_tasks,
)
from judge.problems.model import Problem

AFFECT_GRADES = {"due_at", "late_percent_per_day", "counts"}


def _flaws(error: ProblemError) -> ValidationError:
    return ValidationError([ValidationError(str(flaw)) for flaw in error.flaws])


@cache
def _bundled_choices(_locale: str) -> list[tuple[str, str]]:
    titles = {name: translated(load_problem(name).title) for name in bundled_problems()}
    return [(name, f"{name} · {title}") for name, title in titles.items()]


class ProblemSource(forms.Form):
    bundled = forms.ChoiceField(
        label=_("A bundled problem"),
        required=False,
        choices=lambda: [("", _("None")), *_bundled_choices(current_locale())],
    )
    folder = forms.FileField(
        label=_("Or your own, as a zip of its folder"),
        required=False,
        widget=forms.FileInput({"accept": ".zip"}),
        help_text=_("It is read as data and verified; its samples run only in the sandbox."),
    )

    problem: Problem

    def clean(self) -> None:
        bundled, folder = self.cleaned_data.get("bundled"), self.cleaned_data.get("folder")
        if self.errors:
            return
        if bool(bundled) == bool(folder):
            raise ValidationError(Message("assignments.choose_one_problem"))
        try:
            self.problem = self._read(folder) if folder else load_problem(str(bundled))
        except ArchiveError as error:
            raise ValidationError(str(error)) from None
        except ProblemError as error:
            raise _flaws(error) from None

    @staticmethod
    def _read(folder: UploadedFile) -> Problem:
        name = visible(PurePosixPath(folder.name or "").stem)[:100] or "problem"
        return problem_from_files(name, read_zip(folder.read(), PROBLEM_LIMITS))


class Settings(forms.ModelForm):  # type: ignore[type-arg]
    notes = long_text(
        4,
        label=_("Notes"),
        required=False,
        max_length=20_000,
        help_text=_("Markdown, shown above the statement."),
    )
    opens_at = LocalDateTime(label=_("Opens"))
    due_at = LocalDateTime(label=_("Due"))
    closes_at = LocalDateTime(
        label=_("Closes"), required=False, help_text=_("Empty: no late work is taken.")
    )
    late_percent_per_day = forms.IntegerField(
        label=_("Late penalty, % a day"),
        min_value=0,
        max_value=100,
        initial=0,
        help_text=_("Of the attempt's score, for each started 24 hours."),
    )
    attempt_limit = forms.IntegerField(
        label=_("Attempt limit"),
        required=False,
        min_value=1,
        max_value=1000,
        help_text=_("Empty: no limit."),
    )
    counts = forms.ChoiceField(label=_("What counts"), choices=Assignment.Counts)
    release = forms.ChoiceField(
        label=_("Show hidden cases"),
        choices=Assignment.Release,
        help_text=_("Until then students see only their names and verdicts."),
    )
    allows_practice = forms.BooleanField(
        label=_("Allow practice"),
        required=False,
        help_text=_("Students can try their code on the visible cases without using an attempt."),
    )
    spares_unloadable = forms.BooleanField(
        label=_("Code that cannot be loaded uses no attempt"),
        required=False,
        help_text=_("Such as code with a syntax error. A change applies to later attempts."),
    )
    group_size = forms.IntegerField(
        label=_("Largest group"),
        required=False,
        min_value=1,
        max_value=20,
        help_text=_("1: everyone works alone."),
    )
    students_form_groups = forms.BooleanField(
        label=_("Students may form groups"),
        required=False,
        help_text=_("By invitation, until the due time. You can always set groups yourself."),
    )
    published = forms.BooleanField(
        label=_("Published"), required=False, help_text=_("Students see it once it opens.")
    )
    why = reason(
        _("Reason for the change"),
        required=False,
        help_text=_("For the log. Needed if grades can change."),
    )

    class Meta:
        model = Assignment
        fields = (
            "title", "notes", "opens_at", "due_at", "closes_at",
            "late_percent_per_day", "attempt_limit", "counts", "release", "published",
            "allows_practice", "spares_unloadable",
            "group_size", "students_form_groups",
        )  # fmt: skip
        labels = {"title": _("Title")}

    def __init__(self, data: Any, instance: Assignment) -> None:
        super().__init__(data, instance=instance)
        if instance.pk and instance.closes_at == instance.due_at:
            self.initial["closes_at"] = None

    def clean_group_size(self) -> int:
        size: int = self.cleaned_data["group_size"] or 1
        if (
            self.instance.pk
            and size < self.instance.group_size
            and (why := why_not_smaller(self.instance, size))
        ):
            raise ValidationError(why)
        return size

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if "opens_at" in data and "due_at" in data:
            data["closes_at"] = data.get("closes_at") or data["due_at"]
            if data["closes_at"] < data["due_at"]:
                self.add_error("closes_at", Message("assignments.closes_before_due"))
            elif data["due_at"] <= data["opens_at"]:
                self.add_error("due_at", Message("assignments.due_before_opens"))
            elif data["closes_at"] == data["due_at"] and data.get("late_percent_per_day"):
                self.add_error("closes_at", Message("assignments.penalty_needs_closing_time"))
        if (
            self.instance.pk
            and AFFECT_GRADES.intersection(self.changed_data)
            and not data.get("why")
            and self.instance.submissions.filter(student__role=Role.STUDENT).exists()
        ):
            self.add_error("why", Message("assignments.change_needs_reason"))


class Tasks(forms.Form):
    """For each task of the problem as written: whether it is set, its points and its rules."""

    def __init__(self, data: Any, written: Problem, current: Problem) -> None:
        super().__init__(data)
        self._written = written
        chosen = {task.name: task for task in current.tasks}
        for index, original in enumerate(written.tasks):
            task = chosen.get(original.name, original)
            self.fields[f"use{index}"] = forms.BooleanField(
                label=task.name, required=False, initial=task.name in chosen
            )
            self.fields[f"points{index}"] = Points(initial=task.points, min_value=0.01)
            rules = task.step.rules if task.step else () if task.tests else tuple(Rule)
            self.fields[f"rules{index}"] = forms.TypedMultipleChoiceField(
                label=_("Required"),
                required=False,
                coerce=Rule,
                choices=[(rule.value, rule.label) for rule in rules],
                initial=task.requires,
                widget=forms.CheckboxSelectMultiple,
            )

    def rows(self) -> list[tuple[forms.BoundField, ...]]:
        return [
            (self[f"use{index}"], self[f"points{index}"], self[f"rules{index}"])
            for index in range(len(self._written.tasks))
        ]

    @property
    def choices(self) -> Choices:
        data = self.cleaned_data
        return {
            task.name: (data[f"points{index}"], tuple(data[f"rules{index}"]))
            for index, task in enumerate(self._written.tasks)
            if data[f"use{index}"]
        }

    def clean(self) -> None:
        if self.errors:
            return
        if not self.choices:
            raise ValidationError(Message("assignments.no_task"))
        try:
            with_tasks(self._written, self.choices)
        except ProblemError as error:
            # Without their lines, which are those of a file that nobody has seen.
            messages = [sentences(flaw.message, flaw.remedy) for flaw in error.flaws]
            raise ValidationError(messages) from None


class Item(forms.ModelForm):  # type: ignore[type-arg]
    points = Points(min_value=0.01)
    takes_file = forms.BooleanField(label=_("Students attach a file"), required=False, initial=True)

    class Meta:
        model = MarkedItem
        fields = ("name", "points", "takes_file")
        labels = {"name": _("Name")}

    def __init__(self, data: Any, instance: MarkedItem) -> None:
        super().__init__(data, instance=instance, auto_id=f"item{instance.pk or ''}-%s")

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if self.instance.assignment.items.exclude(pk=self.instance.pk).filter(name=name).exists():
            raise ValidationError(Message("assignments.item_name_taken"))
        return name

    def clean_points(self) -> float:
        most: float = self.cleaned_data["points"]
        if (
            self.instance.pk
            and self.instance.marks.filter(points__gt=most, extra_points=None).exists()
        ):
            raise ValidationError(Message("assignments.marks_above_points"))
        return most


class _StudentChoice(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Member) -> str:
        return f"{obj.name} ({obj.user.username})"


class ExtensionForm(forms.Form):
    student = forms.Field()
    due_at = LocalDateTime(label=_("New due time"), required=False)
    extra_attempts = forms.IntegerField(
        label=_("Extra attempts"), min_value=0, max_value=1000, required=False
    )
    reason = reason(help_text=_("Only staff see it."))

    def __init__(self, data: Any, assignment: Assignment) -> None:
        super().__init__(data)
        self._assignment = assignment
        self.fields["student"] = _student_choice(assignment.course)

    def clean(self) -> None:
        due_at, extra = self.cleaned_data.get("due_at"), self.cleaned_data.get("extra_attempts")
        if due_at and due_at <= self._assignment.due_at:
            self.add_error("due_at", Message("assignments.extension_not_later"))
        if extra and self._assignment.attempt_limit is None:
            self.add_error("extra_attempts", Message("assignments.no_attempt_limit"))
        if not self.errors and not due_at and not extra:
            raise ValidationError(Message("assignments.empty_extension"))


def _student_choice(course: Course) -> forms.Field:
    return _StudentChoice(
        course.students().select_related("user"), label=_("Student"), empty_label=_("Choose one")
    )


class Reason(forms.Form):
    reason = reason()
