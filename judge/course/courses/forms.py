"""A course's settings."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms

from judge.course.models import Course
from judge.course.web.languages import _


@cache
def _zones() -> list[tuple[str, Any]]:
    # The others, such as EST and Etc/GMT+5, ignore daylight saving or invert the sign.
    named = sorted(z for z in available_timezones() if "/" in z and not z.startswith("Etc/"))
    return [("", _("Choose one")), *((zone, zone.replace("_", " ")) for zone in ("UTC", *named))]


class CourseForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=_zones,
        widget=forms.Select({"data-guess-zone": ""}),
        help_text=_("Times are typed and shown in it. Changing it moves no deadline."),
    )

    class Meta:
        model = Course
        fields = ("name", "time_zone")
        labels = {"name": _("Name")}
