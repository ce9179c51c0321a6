"""Signing in, and making and keeping accounts."""

from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from judge.core.messages import Message
from judge.course.models import User
from judge.course.web.fields import NewUsername, Password, Username
from judge.course.web.languages import _


class SignIn(forms.Form):
    username = Username()
    password = Password("current-password", label=_("Password"))


class Forgotten(forms.Form):
    name = Username()

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["name"].label = _("Username or email address")


class OwnAddress(forms.Form):
    email = forms.EmailField(label=_("Email address"), max_length=254)

    def __init__(self, data: Any, *, asks_password: bool) -> None:
        super().__init__(data)
        if asks_password:
            self.fields["current"] = Password("current-password", label=_("Current password"))


class NewPassword(forms.Form):
    password = Password(
        "new-password", label=_("New password"), help_text=_("At least 10 characters.")
    )
    again = Password("new-password", label=_("The same again"))

    def __init__(self, data: Any, user: User | None = None) -> None:
        super().__init__(data)
        self.user = user

    def clean(self) -> None:
        data = self.cleaned_data
        if "password" not in data or "again" not in data:
            return
        if data["password"] != data["again"]:
            self.add_error("again", Message("accounts.passwords_differ"))
        user = self.user or User(username=data.get("username", ""))
        try:
            validate_password(data["password"], user)
        except ValidationError as error:
            self.add_error("password", error)


class ChangePassword(NewPassword):
    current = Password("current-password", label=_("Current password"))
    field_order = ("current",)


class NewAccount(NewPassword):
    name = forms.CharField(label=_("Full name"), max_length=150)
    username = NewUsername(help_text=_("Your university login or email address is best."))
    field_order = ("name", "username")

    def save(self, **rights: bool) -> User:
        data = self.cleaned_data
        user = User(username=data["username"], name=data["name"], **rights)
        user.set_password(data["password"])
        user.save()
        return user


class JoinCode(forms.Form):
    code = forms.CharField(
        label=_("Join code"), max_length=40, help_text=_("Your instructor has it.")
    )

    def clean_code(self) -> str:
        return "".join(filter(str.isalnum, self.cleaned_data["code"])).upper()


class AddAccount(forms.ModelForm):  # type: ignore[type-arg]
    username = NewUsername()
    creates_courses = forms.BooleanField(
        label=_("May create courses"), required=False, initial=True
    )

    class Meta:
        model = User
        fields = ("name", "username", "creates_courses")
        labels = {"name": _("Name")}


class EditAccount(forms.ModelForm):  # type: ignore[type-arg]
    creates_courses = forms.BooleanField(label=_("May create courses"), required=False)
    is_admin = forms.BooleanField(
        label=_("Administrator"),
        required=False,
        help_text=_("Can reset the password of any account."),
    )
    is_active = forms.BooleanField(label=_("May sign in"), required=False)

    class Meta:
        model = User
        fields = ("name", "creates_courses", "is_admin", "is_active")
        labels = {"name": _("Name")}


class Search(forms.Form):
    name = forms.CharField(label=_("Name or username"), required=False, max_length=150)
