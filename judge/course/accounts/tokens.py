"""Personal tokens for the API."""

import hashlib
import secrets

from django.utils import timezone

from judge.core.messages import Message
from judge.course.models import Token, User
from judge.course.web.refusals import Refusal


def digest(secret: str) -> str:
    """A fast hash is safe here, because the secrets are long and random."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue(user: User) -> str:
    """A new token, which revokes the user's previous one."""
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
            Message("accounts.bad_token"),
            status=401,
            headers={"WWW-Authenticate": "Bearer"},
        )
    return user
