"""OpenID Connect, by Authlib: the code flow with PKCE. State and nonce are kept in the session."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from judge.core.messages import Message
from judge.core.text import visible
from judge.course.accounts.identities import Person
from judge.course.models import User
from judge.course.people.rosters import USERNAME, is_address
from judge.course.web.pages import absolute
from judge.course.web.refusals import Refusal

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 10
_TOKEN_FAULTS = {
    "mismatching_state": "identities.stale",
    "invalid_grant": "identities.stale",
    "access_denied": "identities.denied",
    "invalid_client": "identities.wrong_secret",
    "expired_token": "identities.expired",
    "bad_signature": "identities.wrong_signature",
    "invalid_key_id": "identities.wrong_signature",
}


def send_to_provider(request: HttpRequest) -> HttpResponse:
    back = absolute(request, reverse("oidc-return"))
    with _client() as client:
        response: HttpResponse = client.authorize_redirect(request, back)
    return response


def returning_person(request: HttpRequest) -> Person:
    with _client() as client:
        audience = {"essential": True, "value": settings.JUDGE_OIDC_CLIENT_ID}
        token = client.authorize_access_token(request, claims_options={"aud": audience})
        if "id_token" not in token:
            raise Refusal(Message("identities.no_id_token"), status=502)
        claims = dict(token["userinfo"])
        wanted = {"name", "email", settings.JUDGE_OIDC_USERNAME_CLAIM} - {""}
        # Some providers put nothing but the subject in the token.
        if not wanted <= claims.keys() and "userinfo_endpoint" in client.server_metadata:
            claims |= client.userinfo(token=token)
    subject = claims["sub"]
    if not isinstance(subject, str) or not 0 < len(subject) <= 255 or "\0" in subject:
        raise Refusal(Message("identities.refused", cause="sub"), status=502)
    return Person(
        issuer=settings.JUDGE_OIDC_ISSUER.rstrip("/"),
        subject=subject,
        name=str(claims.get("name") or ""),
        username=_trusted_username(claims),
        email=_verified_address(claims),
    )


def _trusted_username(claims: Mapping[str, Any]) -> str:
    claim = settings.JUDGE_OIDC_USERNAME_CLAIM
    value = _verified_address(claims) if claim == "email" else claims.get(claim)
    username = User.normalize_username(str(value)) if type(value) in (str, int) else ""
    if claim and not USERNAME.fullmatch(username):
        log.warning("A sign-in had no usable %r claim. It had: %s", claim, sorted(claims))
        return ""
    return username if claim else ""


def _verified_address(claims: Mapping[str, Any]) -> str:
    address = str(claims.get("email", ""))
    return address if claims.get("email_verified") is True and is_address(address) else ""


@contextmanager
def _client() -> Iterator[Any]:
    """Whatever goes wrong with it becomes a page that says what to check.

    It is made anew each time, so a provider's change of keys or addresses needs no restart.
    """
    from authlib.common.errors import AuthlibBaseError
    from authlib.integrations.django_client import OAuth
    from requests import RequestException

    issuer = settings.JUDGE_OIDC_ISSUER.rstrip("/")
    if not issuer:
        raise Refusal(Message("identities.no_provider"), status=409)
    client = OAuth().register(
        "university",
        client_id=settings.JUDGE_OIDC_CLIENT_ID,
        client_secret=settings.JUDGE_OIDC_CLIENT_SECRET,
        server_metadata_url=f"{issuer}/.well-known/openid-configuration",
        client_kwargs={
            "scope": f"openid {settings.JUDGE_OIDC_SCOPES}",
            "code_challenge_method": "S256",
            "default_timeout": _TIMEOUT_SECONDS,
        },
    )
    try:
        stated = str(client.load_server_metadata().get("issuer"))
        if stated.rstrip("/") != issuer:
            message = Message("identities.other_issuer", ours=issuer, theirs=visible(stated))
            raise Refusal(message, status=502)
        yield client
    except RequestException as error:
        log.error("The OpenID provider did not answer: %s", error)
        raise Refusal(Message("identities.provider_down", issuer=issuer), status=503) from None
    except AuthlibBaseError as error:
        cause = visible(str(error))[:300]
        log.warning("A sign-in was refused: %s", cause)
        code = _TOKEN_FAULTS.get(error.error or "")
        message = Message(code) if code else Message("identities.refused", cause=cause)
        raise Refusal(message) from None
