"""Personal tokens for the API."""

import hashlib
import secrets

from django.utils import timezone

from judge.course.models import Token, User
from judge.course.web.refusals import Refusal


def digest(secret: str) -> str:
    """Enough for a long random secret, which no dictionary holds."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue(user: User) -> str:
    """A new token, which ends the one before."""
    secret = f"judge_{secrets.token_urlsafe(32)}"
    Token.objects.update_or_create(
        user=user, defaults={"digest": digest(secret), "created_at": timezone.now()}
    )
    return secret


def bearer(authorization: str) -> User:
    scheme, _, secret = authorization.partition(" ")
    user = User.objects.filter(token__digest=digest(secret.strip()), is_active=True).first()
    if scheme.lower() != "bearer" or user is None:
        raise Refusal(
            "The token is missing, wrong or revoked. Make a new one on your Account page.",
            status=401,
            headers={"WWW-Authenticate": "Bearer"},
        )
    return user
