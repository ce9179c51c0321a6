"""Copying a course, and confirming a deletion."""

import unicodedata
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from judge.core.messages import Message
from judge.course.web.languages import _


class FirstDay(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")

    def __init__(self, **options: Any) -> None:
        super().__init__(
            label=_("The first assignment opens on"),
            help_text=_("Every date moves by the same number of days, and keeps its time of day."),
            **options,
        )

    def clean(self, value: Any) -> date | None:
        day: date | None = super().clean(value)
        if day and not 2000 <= day.year < 2200:
            raise ValidationError(Message("web.check_year"))
        return day


class CopyForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=150)
    first_day = FirstDay()


class Confirmation(forms.Form):
    typed = forms.CharField(widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, data: Any, expected: str) -> None:
        super().__init__(data)
        self._expected = expected
        self.fields["typed"].label = Message("lifecycle.type_to_confirm", text=expected)

    def clean_typed(self) -> None:
        if _plain(self.cleaned_data["typed"]) != _plain(self._expected):
            raise ValidationError(Message("lifecycle.not_confirmed", text=self._expected))


def _plain(text: str) -> list[str]:
    return unicodedata.normalize("NFKC", text).casefold().split()
