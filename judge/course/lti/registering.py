"""Dynamic registration: the platform and this site tell each other their addresses."""

from typing import Any
from urllib.parse import urlsplit

from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.templatetags.static import static
from pylti1p3.dynamic_registration import DynamicRegistration

from judge.core.messages import Message
from judge.course.lti import claims, keys
from judge.course.lti.connection import Session, calling
from judge.course.lti.framing import tool_urls
from judge.course.models import Platform
from judge.course.queue.handlers import ServiceDown
from judge.course.web.pages import absolute
from judge.course.web.refusals import Refusal

_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_ENDPOINTS = {
    "issuer": "issuer",
    "login_url": "authorization_endpoint",
    "token_url": "token_endpoint",
    "keys_url": "jwks_uri",
}


def register(request: HttpRequest, platform: Platform) -> None:
    keys.current()
    try:
        with calling():
            _Registration(request, platform).register()
    except ServiceDown as error:
        raise Refusal(Message("lti.not_registered", cause=error.args[0]), status=502) from None
    # PyLTI1p3 asserts that the platform's answers have their parts.
    except (AssertionError, AttributeError, TypeError) as error:
        message = Message("lti.not_registered", cause=claims.text(str(error)))
        raise Refusal(message, status=502) from None
    platform.registration_digest = ""
    try:
        with transaction.atomic():
            platform.save()
    except IntegrityError:
        raise Refusal(Message("lti.already_registered"), status=409) from None


class _Registration(DynamicRegistration):
    client_name = "judge"

    def __init__(self, request: HttpRequest, platform: Platform) -> None:
        self._request, self._platform, self._urls = request, platform, tool_urls(request)

    def get_request_session(self) -> Session:
        """Canvas wants the token for its configuration too."""
        session = Session()
        session.headers["Authorization"] = f"Bearer {self.get_registration_token()}"
        return session

    def get_openid_configuration_endpoint(self) -> str:
        return self._request.GET.get("openid_configuration", "")

    def get_registration_token(self) -> str:
        return self._request.GET.get("registration_token", "")

    def get_openid_configuration(self) -> dict[str, Any]:
        found = super().get_openid_configuration()
        for name in _ENDPOINTS.values():
            if not claims.url(found.get(name)):
                raise ServiceDown(Message("lti.lacks_address", name=name))
        # Otherwise one platform could register under another's name, and sign in as its users.
        host = urlsplit(self.get_openid_configuration_endpoint()).netloc
        if urlsplit(found["issuer"]).netloc != host:
            raise ServiceDown(Message("lti.foreign_issuer", issuer=found["issuer"], host=host))
        return found

    def get_initiate_login_uri(self) -> str:
        return self._urls["login"]

    def get_jwks_uri(self) -> str:
        return self._urls["keys"]

    def get_target_link_uri(self) -> str:
        return self._urls["launch"]

    def get_redirect_uris(self) -> list[str]:
        return [self._urls["launch"]]

    def get_domain(self) -> str:
        return urlsplit(self._urls["launch"]).netloc

    def get_logo_uri(self) -> str:
        return absolute(self._request, static("course/icon.svg"))

    def get_scopes(self) -> list[str]:
        return [*claims.LINE_ITEM_SCOPES[:1], claims.SCORE_SCOPE, claims.ROSTER_SCOPE]

    def get_claims(self) -> list[str]:
        return ["iss", "sub", "name", "given_name", "family_name", "email"]

    def get_messages(self) -> list[dict[str, Any]]:
        """The placements are Canvas's. Moodle has none, and ignores them."""
        shared = {"target_link_uri": self._urls["launch"], "label": self.client_name}
        return [
            shared | {"type": "LtiDeepLinkingRequest", "placements": ["assignment_selection"]},
            shared | {"type": "LtiResourceLinkRequest", "placements": ["course_navigation"]},
        ]

    def lti_registration_data(self) -> dict[str, Any]:
        data = super().lti_registration_data()
        # Canvas sends no name without it.
        data[_TOOL]["https://canvas.instructure.com/lti/privacy_level"] = "public"
        return data

    def complete_registration(
        self, openid_configuration: dict[str, Any], openid_registration: dict[str, Any]
    ) -> None:
        for field, name in _ENDPOINTS.items():
            setattr(self._platform, field, openid_configuration[name])
        self._platform.audience = claims.text(openid_configuration.get("authorization_server"))
        self._platform.client_id = claims.identifier(openid_registration.get("client_id"))
        if not self._platform.client_id:
            raise ServiceDown(Message("lti.lacks_address", name="client_id"))
