"""The messages of a launch, by PyLTI1p3, with state and nonce in the database."""

import logging
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

import jwt
from django.http import HttpRequest
from django.utils import timezone
from pylti1p3.contrib.django.redirect import DjangoRedirect
from pylti1p3.contrib.django.request import DjangoRequest
from pylti1p3.cookie import CookieService
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.deployment import Deployment
from pylti1p3.exception import (
    LtiException,
    LtiInvalidNonceException,
    LtiKeyException,
    OIDCException,
)
from pylti1p3.lineitem import LineItem
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.oidc_login import OIDCLogin
from pylti1p3.registration import Registration
from pylti1p3.session import SessionService
from pylti1p3.tool_config.abstract import ToolConfAbstract

from judge.core.messages import Message
from judge.course.grades.gradebook import out_of
from judge.course.lti.claims import Claims, text
from judge.course.lti.connection import Session, registration
from judge.course.models import Assignment, Launch, Platform
from judge.course.web.refusals import Refusal

log = logging.getLogger(__name__)

_LOGIN_LIFE = timedelta(minutes=10)
_CHECKS: Any = {"verify_aud": False, "verify_iat": False, "require": ["exp", "iat", "sub"]}
"""PyLTI1p3 checks `aud` itself. The nonce shows that the token is new, so a platform whose clock
is a second ahead need not fail on `iat`."""


class _Configuration(ToolConfAbstract[DjangoRequest]):
    def __init__(self, platform: Platform) -> None:
        self._platform = platform

    def find_registration_by_issuer(self, iss: str, *_: Any, **__: Any) -> Registration:
        if iss != self._platform.issuer:
            ours = self._platform.issuer
            raise Refusal(Message("lti.other_issuer", ours=ours, theirs=text(iss)))
        return registration(self._platform)

    def find_deployment(self, iss: str, deployment_id: str) -> Deployment:
        accepted = self._platform.deployments.split()
        if accepted and deployment_id not in accepted:
            raise Refusal(Message("lti.unknown_deployment", id=text(deployment_id)))
        return Deployment()

    # Its way for an issuer with several clients. The launch's state has chosen the client already.
    find_registration_by_params = find_registration_by_issuer
    find_deployment_by_params = find_deployment  # type: ignore[assignment]


class _Memory(SessionService, CookieService):
    """It stands for the session and the cookies. `launch_views` ties the state to the browser."""

    def __init__(self, launch: Launch) -> None:
        self._launch = launch

    def set_cookie(self, name: str, value: str | int, exp: int | None = None) -> None:
        self._launch.state = str(value)

    def get_cookie(self, name: str) -> None:
        """Asked only if the state is unknown."""

    def save_nonce(self, nonce: str) -> None:
        self._launch.nonce = nonce

    def check_state_is_valid(self, state: str, id_token_hash: str) -> bool:
        return state == self._launch.state

    def check_nonce(self, nonce: str) -> bool:
        """In one statement, so that it works once, however many processes get the token."""
        unused = Launch.objects.filter(pk=self._launch.pk, nonce=self._launch.nonce)
        return nonce == self._launch.nonce and bool(unused.update(nonce=""))

    def save_launch_data(self, key: str, jwt_body: Mapping[str, Any]) -> None:
        self._launch.claims = jwt_body

    def set_state_valid(self, state: str, id_token_hash: str) -> None:
        """PyLTI1p3 would accept the same token again."""


class _Login(OIDCLogin[Any, Any, Any, Any, Any]):
    def get_redirect(self, url: str) -> DjangoRedirect:
        return DjangoRedirect(url)


class _Launch(MessageLaunch[Any, Any, Any, Any]):
    def _get_request_param(self, key: str) -> str:
        return str(self._request.get_param(key) or "")


def begin(request: HttpRequest, launch_url: str) -> tuple[Launch, str]:
    """The new launch, and the platform's address at which it goes on."""
    asked = DjangoRequest(request)
    issuer, client_id = (text(asked.get_param(name), 500) for name in ("iss", "client_id"))
    platforms = Platform.objects.filter(issuer=issuer).exclude(issuer="")
    found = list(platforms.filter(client_id=client_id) if client_id else platforms)
    if len(found) != 1:
        raise Refusal(Message("lti.unknown_platform", issuer=issuer, client=client_id))
    launch = Launch(platform=found[0], expires_at=timezone.now() + _LOGIN_LIFE)
    memory = _Memory(launch)
    login = _Login(asked, _Configuration(found[0]), session_service=memory, cookie_service=memory)
    try:
        onward = login.get_redirect_object(launch_url).get_redirect_url()
    except OIDCException as error:
        raise _refused(error) from None
    launch.save()
    return launch, onward


def checked_launch(request: HttpRequest) -> Launch:
    """With the claims of the posted token, not yet saved."""
    if cause := text(request.POST.get("error_description") or request.POST.get("error")):
        raise Refusal(Message("lti.refused_launch", cause=cause))
    waiting = Launch.objects.filter(expires_at__gt=timezone.now()).select_related("platform")
    launch = waiting.filter(state=text(request.POST.get("state"))).first()
    if launch is None:
        raise Refusal(Message("lti.stale"))
    memory = _Memory(launch)
    with Session() as session:
        message = _Launch(
            DjangoRequest(request, post_only=True),
            _Configuration(launch.platform),
            session_service=memory,
            cookie_service=memory,
            requests_session=session,
        )
        try:
            message.set_jwt_verify_options(_CHECKS).validate()
        # PyLTI1p3 takes the shapes of the token and of the platform's keys for granted.
        except (LtiException, jwt.PyJWTError, AttributeError, LookupError, TypeError) as error:
            raise _refused(error) from None
    client_id = launch.platform.client_id
    if launch.claims.get("azp", client_id) != client_id:
        raise Refusal(Message("lti.other_client"))
    return launch


def _refused(error: Exception) -> Refusal:
    cause = text(str(error), 300)
    log.warning("A launch was refused: %s", cause)
    if isinstance(error, LtiInvalidNonceException):
        return Refusal(Message("lti.replayed"))
    if isinstance(error.__cause__, jwt.ExpiredSignatureError):
        return Refusal(Message("lti.expired"))
    if isinstance(error, LtiKeyException) or isinstance(error.__cause__, jwt.InvalidSignatureError):
        return Refusal(Message("lti.wrong_signature", cause=cause))
    return Refusal(Message("lti.refused_launch", cause=cause))


def deep_link(claims: Claims, assignment: Assignment, launch_url: str) -> str:
    """The signed answer that makes the platform add this assignment, with a column for it."""
    key = str(assignment.key)
    resource = DeepLinkResource().set_title(assignment.title).set_url(launch_url)
    resource.set_custom_params({"assignment": key})
    if most := out_of(assignment):
        column = LineItem().set_score_maximum(most).set_label(assignment.title)
        resource.set_lineitem(column.set_resource_id(key))
    settings: Any = claims.deep_linking
    answer = DeepLink(registration(claims.platform), claims.context["deployment_id"], settings)
    return answer.get_response_jwt([resource])
