"""A course and its people."""

from functools import cache
from zoneinfo import available_timezones

from django import forms

from judge.course.models import Course, Member, Role


@cache
def _zones() -> list[tuple[str, str]]:
    # The others, such as EST and Etc/GMT+5, ignore daylight saving or invert the sign.
    named = sorted(z for z in available_timezones() if "/" in z and not z.startswith("Etc/"))
    return [("", "Choose one"), *((zone, zone.replace("_", " ")) for zone in ("UTC", *named))]


class CourseForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(
        choices=_zones,
        widget=forms.Select({"data-guess-zone": ""}),
        help_text="Times are typed and shown in it. Changing it moves no deadline.",
    )

    class Meta:
        model = Course
        fields = ("name", "time_zone")


class PersonForm(forms.ModelForm):  # type: ignore[type-arg]
    active = forms.BooleanField(
        label="In the course", required=False, help_text="Untick to remove. Their work is kept."
    )

    class Meta:
        model = Member
        fields = ("name", "student_id", "section", "role", "active")


class Invitation(forms.Form):
    role = forms.ChoiceField(choices=[(r.value, r.label) for r in (Role.TA, Role.INSTRUCTOR)])


class RosterUpload(forms.Form):
    file = forms.FileField(label="Roster (CSV)", max_length=200)
    remove = forms.BooleanField(
        label="Remove students who are not in the file",
        required=False,
        help_text="Their work is kept, and comes back if they do.",
    )
