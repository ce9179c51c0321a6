"""The optional settings of sign-in and mail, checked as they are read."""

import os
from typing import Any
from urllib.parse import unquote, urlsplit

from judge.core.errors import JudgeError
from judge.core.messages import Message

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_PROVIDER = ("JUDGE_OIDC_ISSUER", "JUDGE_OIDC_CLIENT_ID", "JUDGE_OIDC_CLIENT_SECRET")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def switch(name: str) -> bool:
    """On unless it says otherwise. A slip must not leave on what was meant to be off."""
    value = text(name, "on").lower()
    if value not in ("on", "true", "yes", "1", "off", "false", "no", "0"):
        raise JudgeError(Message("identities.bad_switch", name=name))
    return value in ("on", "true", "yes", "1")


def is_private(url: str) -> bool:
    """Whether what is sent to it is hidden from the network."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    is_local = parts.scheme == "http" and parts.hostname in _THIS_MACHINE
    return is_local or (parts.scheme == "https" and bool(parts.hostname))


def provider() -> tuple[str, ...]:
    """The issuer, the client's id and its secret: all three, or none."""
    values = tuple(map(text, _PROVIDER))
    if any(values) and not all(values):
        missing = [name for name in _PROVIDER if not text(name)]
        raise JudgeError(Message("identities.settings_missing", names=missing))
    if values[0] and not is_private(values[0]):
        raise JudgeError(Message("identities.bad_issuer"))
    return values


def mail_server(url: str) -> dict[str, Any]:
    """Django's settings for it. Mail carries password links, so TLS is the default."""
    if not url:
        return {"EMAIL_HOST": ""}
    # The URL may hold a password, so no message repeats it.
    wrong = JudgeError(Message("mail.bad_url"))
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise wrong from None
    is_ssl = parts.scheme == "smtps"
    if parts.scheme not in ("smtp", "smtps") or not parts.hostname:
        raise wrong
    if parts.query not in ("", "tls=off") or parts.path.strip("/") or parts.fragment:
        raise wrong
    starts_tls = not (is_ssl or parts.query or parts.hostname in _THIS_MACHINE)
    return {
        "EMAIL_HOST": parts.hostname,
        "EMAIL_PORT": port or (465 if is_ssl else 587 if parts.username else 25),
        "EMAIL_HOST_USER": unquote(parts.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(parts.password or ""),
        "EMAIL_USE_SSL": is_ssl,
        "EMAIL_USE_TLS": starts_tls,
        "EMAIL_TIMEOUT": 10,
    }
