"""Inviting a partner, and what staff enter about groups."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from judge.core.messages import Message
from judge.course.groups.sheets import Directory
from judge.course.models import Course, Member
from judge.course.people.forms import RosterEncoding
from judge.course.web.fields import Points, Username, reason
from judge.course.web.languages import _


class Invite(forms.Form):
    username = Username(help_text=_("Ask your classmate for the name that they sign in with."))


class _NamingStudents(forms.Form):
    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data, auto_id=f"{type(self).__name__.lower()}-%s")
        self._course = course

    def _find(self, names: list[str]) -> list[Member]:
        directory = Directory(self._course)
        found = {name: directory.find(name) for name in names}
        if unknown := [name for name, student in found.items() if student is None]:
            raise ValidationError([Message("groups.no_such_student", name=n) for n in unknown[:10]])
        return list(dict.fromkeys(each for each in found.values() if each))


class SetGroup(_NamingStudents):
    students = forms.CharField(
        label=_("Members"),
        max_length=2000,
        help_text=_("Usernames or student ids, with spaces or commas between them."),
    )
    name = forms.CharField(label=_("Name of the group"), required=False, max_length=150)

    def clean_students(self) -> list[Member]:
        students = self._find(re.findall(r"[^\s,;，；、]+", self.cleaned_data["students"]))
        if len(students) < 2:
            raise ValidationError(Message("groups.needs_two"))
        return students


class Adjust(_NamingStudents):
    student = forms.CharField(label=_("Username or student id"), max_length=150)
    points = Points(min_value=-10_000, help_text=_("Such as 5 or -5. Enter 0 to undo it."))
    reason = reason(help_text=_("This student sees it. Their partners do not."))

    def clean_student(self) -> Member:
        return self._find([self.cleaned_data["student"]])[0]


class GroupsUpload(RosterEncoding):
    field_order = ("file", "encoding")
    file = forms.FileField(label=_("Groups (CSV or .xlsx)"), max_length=200)
