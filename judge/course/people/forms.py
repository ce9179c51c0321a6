"""A course's members, invitations and roster."""

from django import forms

from judge.course.models import Member, Role
from judge.course.web.languages import _
from judge.files.text import ENCODINGS


class PersonForm(forms.ModelForm):  # type: ignore[type-arg]
    email = forms.EmailField(label=_("Email address"), required=False, max_length=254)
    active = forms.BooleanField(
        label=_("In the course"),
        required=False,
        help_text=_("Untick to remove. Their work is kept."),
    )

    class Meta:
        model = Member
        fields = ("name", "student_id", "section", "email", "role", "active")
        labels = {
            "name": _("Name"),
            "student_id": _("Student id"),
            "section": _("Section"),
            "role": _("Role"),
        }


class Invitation(forms.Form):
    role = forms.ChoiceField(
        label=_("Role"), choices=[(r.value, r.label) for r in (Role.TA, Role.INSTRUCTOR)]
    )


class RosterEncoding(forms.Form):
    encoding = forms.ChoiceField(
        label=_("Encoding"),
        choices=[("", _("Find out automatically")), *((name, name) for name in ENCODINGS.values())],
        required=False,
    )


class RosterUpload(RosterEncoding):
    field_order = ("file", "encoding")
    file = forms.FileField(label=_("Roster (CSV or .xlsx)"), max_length=200)
    remove = forms.BooleanField(
        label=_("Remove students who are not in the file"),
        required=False,
        help_text=_("Their work is kept, and comes back if they do."),
    )
