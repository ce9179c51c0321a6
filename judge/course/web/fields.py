"""Fields that several forms share."""

from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone

from judge.core.messages import Message, translated
from judge.core.text import points
from judge.course.models import Course, User
from judge.course.people.rosters import USERNAME, USERNAME_RULE
from judge.course.web.languages import _


class Username(forms.CharField):
    def __init__(self, **options: Any) -> None:
        attrs = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false"}
        super().__init__(
            label=_("Username"), max_length=150, widget=forms.TextInput(attrs), **options
        )

    def to_python(self, value: Any) -> str:
        return User.normalize_username(super().to_python(value) or "")


class NewUsername(Username):
    def clean(self, value: Any) -> str:
        username: str = super().clean(value)
        if not USERNAME.fullmatch(username):
            raise ValidationError(translated(USERNAME_RULE))
        if User.objects.filter(username=username).exists():
            raise ValidationError(Message("accounts.username_taken"))
        return username


class Password(forms.CharField):
    def __init__(self, autocomplete: str, **options: Any) -> None:
        widget = forms.PasswordInput({"autocomplete": autocomplete})
        super().__init__(max_length=256, strip=False, widget=widget, **options)


class LocalDateTime(forms.DateTimeField):
    """A time in the zone of the course."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def clean(self, value: Any) -> datetime | None:
        try:
            moment: datetime | None = super().clean(value)
        except ValidationError as error:
            if getattr(error, "code", None) != "ambiguous_timezone":
                raise
            zone = timezone.get_current_timezone_name()
            raise ValidationError(Message("web.ambiguous_time", zone=zone)) from None
        if moment and not 2000 <= moment.year < 2200:
            raise ValidationError(Message("web.check_year"))
        return moment


class Points(forms.FloatField):
    def __init__(self, min_value: float = 0, max_value: float = 10_000, **options: Any) -> None:
        super().__init__(label=_("Points"), min_value=min_value, max_value=max_value, **options)

    def prepare_value(self, value: Any) -> Any:
        return points(value) if isinstance(value, float) else value

    # Django derives FloatField from IntegerField.
    def to_python(self, value: Any) -> float | None:  # type: ignore[override]
        number = super().to_python(value)
        # Adding zero turns -0.0 into 0.0.
        return None if number is None else round(number, 2) + 0


def reason(label: Any = None, **options: Any) -> forms.CharField:
    return forms.CharField(label=label or _("Reason"), max_length=500, **options)


def long_text(rows: int, max_length: int = 5000, **options: Any) -> forms.CharField:
    return forms.CharField(widget=forms.Textarea({"rows": rows}), max_length=max_length, **options)


class StudentFilter(forms.Form):
    name = forms.CharField(label=_("Name or id"), required=False, max_length=150)
    section = forms.Field()

    def __init__(self, course: Course, data: Any) -> None:
        super().__init__(data, auto_id="filter-%s")
        named = course.students().exclude(section="").order_by("section")
        sections = named.values_list("section", flat=True).distinct()
        self.fields["section"] = forms.ChoiceField(
            label=_("Section"),
            required=False,
            choices=[("", _("All")), *((each, each) for each in sections)],
        )
        self.is_valid()
