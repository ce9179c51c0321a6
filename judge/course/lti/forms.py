"""Registering a platform, and linking a course."""

import re
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils import timezone

from judge.core.messages import Message
from judge.course.courses.forms import CourseForm
from judge.course.environment import is_private
from judge.course.lifecycle import copying
from judge.course.lifecycle.forms import FirstDay
from judge.course.lti.claims import Claims
from judge.course.models import Course, LinkedCourse, Platform, Role, User
from judge.course.web.languages import _

_HOST = re.compile(r"[a-z0-9.-]+(:\d+)?")
"""It goes into a header, where a wildcard or a semicolon would have a meaning."""


class _Url(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=500, **options)

    def validate(self, value: str) -> None:
        super().validate(value)
        if value and not is_private(value):
            raise ValidationError(Message("lti.not_https", url=value))


class NewPlatform(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Platform
        fields: tuple[str, ...] = ("name", "origins", "username_claim")
        labels = {
            "name": _("Name"),
            "origins": _("Its address"),
            "username_claim": _("What equals the usernames here"),
        }
        help_texts = {
            "origins": _(
                "Where people open it, such as https://lms.example.edu. Put spaces between several."
            ),
            "username_claim": _(
                "It decides whose account they get, so people must be unable to change it."
            ),
        }

    def clean_origins(self) -> str:
        origins = []
        for url in self.cleaned_data["origins"].lower().replace(",", " ").split():
            if not is_private(url) or not _HOST.fullmatch((parts := urlsplit(url)).netloc):
                raise ValidationError(Message("lti.not_https", url=url))
            origins.append(f"{parts.scheme}://{parts.netloc}")
        return " ".join(origins)


class PlatformValues(NewPlatform):
    issuer = _Url(label=_("Issuer, or platform ID"))
    client_id = forms.CharField(label=_("Client ID"), max_length=255)
    login_url = _Url(label=_("Authentication request URL"))
    token_url = _Url(label=_("Access token URL"))
    keys_url = _Url(label=_("Public keyset URL"))
    audience = forms.CharField(
        label=_("Audience of token requests"),
        help_text=_("Leave it empty for Canvas and Moodle."),
        max_length=500,
        required=False,
    )
    deployments = forms.CharField(
        label=_("Deployment IDs"),
        help_text=_("Put spaces between several. If empty, any is accepted."),
        max_length=1000,
        required=False,
    )

    class Meta(NewPlatform.Meta):
        fields = (
            *NewPlatform.Meta.fields,
            *("issuer", "client_id", "login_url", "token_url", "keys_url", "audience"),
            "deployments",
        )

    def clean_client_id(self) -> str:
        client_id: str = self.cleaned_data["client_id"]
        others = Platform.objects.exclude(pk=self.instance.pk)
        if others.filter(issuer=self.cleaned_data.get("issuer"), client_id=client_id).exists():
            raise ValidationError(Message("lti.already_registered"))
        return client_id


class LinkCourse(forms.Form):
    choice = forms.ChoiceField(label=_("Link it to"))
    time_zone = CourseForm.base_fields["time_zone"]
    first_day = FirstDay(required=False)

    def __init__(self, data: Any, user: User, claims: Claims) -> None:
        super().__init__(data)
        self._user, self._title = user, claims.course_title
        taught = user.memberships.filter(role=Role.INSTRUCTOR, active=True)
        reached = Q(pk__in=user.places().values("course")) | Q(linked_issuer=claims.platform.issuer)
        courses = Course.objects.filter(reached, pk__in=taught.values("course")).order_by("-id")
        # The same course there has a new deployment if the tool was installed again.
        taken = LinkedCourse.objects.filter(platform__issuer=claims.platform.issuer).exclude(
            context_id=claims.context["context_id"]
        )
        linkable = courses.filter(archived=False).exclude(pk__in=taken.values("course"))
        self._choices = {f"link-{each.pk}": each for each in linkable}
        self._choices |= {f"copy-{each.pk}": each for each in courses}
        codes = {"link": "lti.choice_link", "copy": "lti.choice_copy"}
        self.fields["choice"].choices = [  # type: ignore[attr-defined]
            ("new", Message("lti.choice_new")),
            *((key, Message(codes[key[:4]], name=c.name)) for key, c in self._choices.items()),
        ]
        self.fields["time_zone"].help_text = Message("lti.for_new_course")
        self.fields["first_day"].help_text = Message("lti.for_copy")
        if not self._choices:
            del self.fields["first_day"]
        self.fields["time_zone"].required = bool(data) and data.get("choice") == "new"

    def course(self) -> Course:
        """The chosen one, made now if it is new or a copy."""
        choice = self.cleaned_data["choice"]
        if choice.startswith("link"):
            return self._choices[choice]
        if choice.startswith("copy"):
            first_day = self.cleaned_data["first_day"] or timezone.localdate()
            return copying.copy_course(self._choices[choice], self._user, self._title, first_day)
        course = Course.objects.create(name=self._title, time_zone=self.cleaned_data["time_zone"])
        course.members.create(user=self._user, name=self._user.name, role=Role.INSTRUCTOR)
        return course
