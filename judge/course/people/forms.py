"""A course's members, invitations and roster."""

from django import forms

from judge.course.models import Member, Role
from judge.files.text import ENCODINGS


class PersonForm(forms.ModelForm):  # type: ignore[type-arg]
    active = forms.BooleanField(
        label="In the course", required=False, help_text="Untick to remove. Their work is kept."
    )

    class Meta:
        model = Member
        fields = ("name", "student_id", "section", "role", "active")


class Invitation(forms.Form):
    role = forms.ChoiceField(choices=[(r.value, r.label) for r in (Role.TA, Role.INSTRUCTOR)])


class RosterEncoding(forms.Form):
    encoding = forms.ChoiceField(
        choices=[("", "Find out automatically"), *((name, name) for name in ENCODINGS.values())],
        required=False,
    )


class RosterUpload(RosterEncoding):
    field_order = ("file", "encoding")
    file = forms.FileField(label="Roster (CSV or .xlsx)", max_length=200)
    remove = forms.BooleanField(
        label="Remove students who are not in the file",
        required=False,
        help_text="Their work is kept, and comes back if they do.",
    )
