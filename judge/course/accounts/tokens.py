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
    fields = {"digest": digest(secret), "created_at": timezone.now()}
    Token.objects.update_or_create(user=user, defaults=fields | {"only_courses": user.only_courses})
    return secret


def bearer(authorization: str) -> User:
    scheme, _, secret = authorization.partition(" ")
    valid = Token.objects.filter(digest=digest(secret.strip()), user__is_active=True)
    token = valid.select_related("user").first()
    if scheme.lower() != "bearer" or token is None:
        raise Refusal(
            Message("accounts.bad_token"),
            status=401,
            headers={"WWW-Authenticate": "Bearer"},
        )
    token.user.only_courses = token.only_courses
    return token.user
