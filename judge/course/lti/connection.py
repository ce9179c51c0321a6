"""Calling a platform."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import requests
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector

from judge.core.messages import Message
from judge.course.environment import is_private
from judge.course.lti import keys
from judge.course.lti.claims import text
from judge.course.models import Platform
from judge.course.queue.handlers import ServiceDown

_TIMEOUT_SECONDS = 20
_MOST_PAGES = 1000


class Session(requests.Session):
    """It never waits for long, and never sends a token in the clear."""

    def __init__(self) -> None:
        super().__init__()
        # Canvas refuses a request that does not name its program.
        self.headers["User-Agent"] = "judge"

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        if not is_private(request.url or ""):
            raise requests.exceptions.InvalidURL(Message("lti.not_https", url=text(request.url)))
        self.last = super().send(request, **options | {"timeout": _TIMEOUT_SECONDS})
        return self.last


def registration(platform: Platform) -> Registration:
    key = keys.current()
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_login_url(platform.login_url)
        .set_auth_token_url(platform.token_url)
        .set_auth_audience(platform.audience)
        .set_key_set_url(platform.keys_url)
        .set_tool_private_key(key.private_pem)
        .set_tool_public_key(key.public_pem)
    )


class Connector(ServiceConnector):
    """It keeps its access tokens for one job."""

    def __init__(self, platform: Platform, session: Session) -> None:
        super().__init__(registration(platform), session)
        self._session = session
        self._tokens: dict[str, tuple[str, float]] = {}

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, ends_at = self._tokens.get(scope_key, ("", 0))
        return token if time.monotonic() < ends_at else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token, time.monotonic() + float(expires_in or 600) / 2

    def pages(self, scope: str, url: str, media_type: str) -> Iterator[Any]:
        """PyLTI1p3's own paging misses `rel=next` without quotes, and would stop after one page."""
        for _ in range(_MOST_PAGES):
            yield self.make_service_request([scope], url, accept=media_type)["body"]
            if "next" not in self._session.last.links:
                return
            url = self._session.last.links["next"]["url"]
        raise ServiceDown(Message("lti.endless_list", pages=_MOST_PAGES))


@contextmanager
def connected(platform: Platform) -> Iterator[Connector]:
    with calling(), Session() as session:
        yield Connector(platform, session)


@contextmanager
def calling() -> Iterator[None]:
    """Whatever goes wrong with the platform becomes `ServiceDown`."""
    try:
        yield
    except LtiServiceException as error:
        raise ServiceDown(refusal(error.response)) from error
    except (requests.RequestException, LtiException) as error:
        raise ServiceDown(Message("lti.no_answer", cause=text(str(error), 300))) from error


def refusal(response: requests.Response) -> Message:
    """Moodle gives its reason in the status line, and Canvas in the body."""
    return Message(
        "lti.refused_request",
        status=response.status_code,
        url=text(response.url.partition("?")[0]),
        answer=text(f"{response.reason} {response.text[:1000]}", 300),
    )
