"""Limits on how often something may be tried, kept in the database for all processes."""

import math
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import ip_address, ip_network

from django.conf import settings
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone

from judge.core.messages import Message, sentences
from judge.course.accounts.tokens import digest
from judge.course.models import Strike
from judge.course.web.refusals import Refusal

# It counts and records in one statement, which the ORM cannot write. Every receipt waits for it.
_TAKE = """
    INSERT INTO course_strike ("key", expires_at) SELECT %s, %s
    WHERE (SELECT COUNT(*) FROM course_strike WHERE "key" = %s AND expires_at > %s) < %s
    RETURNING id
"""


@dataclass(frozen=True)
class Throttle:
    name: str
    message_code: str
    limit: int
    minutes: int

    def take(self, who: object) -> Strike:
        """Record one more use, or refuse it. Delete the returned row if it should not count."""
        now = timezone.now()
        strike = Strike(
            key=digest(f"{self.name}/{who}"), expires_at=now + timedelta(minutes=self.minutes)
        )
        expires_at, since = map(connection.ops.adapt_datetimefield_value, (strike.expires_at, now))
        with connection.cursor() as cursor:
            cursor.execute(_TAKE, [strike.key, expires_at, strike.key, since, self.limit])
            taken = cursor.fetchall()
        if taken:
            ((strike.pk,),) = taken
            return strike
        ends = Strike.objects.filter(key=strike.key).order_by("-expires_at")
        end = ends.values_list("expires_at", flat=True)[self.limit - 1 :].first() or now
        seconds = max(1, math.ceil((end - now).total_seconds()))
        wait = Message("web.try_again_in", count=math.ceil(seconds / 60))
        raise Refusal(
            sentences(Message(self.message_code), wait),
            status=429,
            headers={"Retry-After": str(seconds)},
        )


UPLOADS = Throttle("upload", "web.too_many_uploads", limit=30, minutes=10)
PRACTICE = Throttle("practice", "practice.too_many", limit=30, minutes=10)
# The tight limit is per address, so that a classmate elsewhere cannot easily lock someone out.
PASSWORDS_AT_ADDRESS = Throttle("password-at", "web.too_many_passwords", limit=10, minutes=15)
PASSWORDS_OF_ACCOUNT = Throttle("password-of", "web.too_many_passwords", limit=100, minutes=15)
# A lecture hall shares one address.
GUESSES = Throttle("guess", "web.too_many_guesses", limit=300, minutes=15)
LAUNCHES = Throttle("launch", "lti.too_many_launches", limit=3000, minutes=10)
NEW_ACCOUNTS = Throttle("account", "web.too_many_accounts", limit=1000, minutes=60)
LETTERS_TO_PERSON = Throttle("letter-to", "mail.too_many", limit=5, minutes=60)
LETTERS_FROM_ADDRESS = Throttle("letter-from", "mail.too_many", limit=300, minutes=60)


def forget_expired() -> None:
    Strike.objects.filter(expires_at__lte=timezone.now()).delete()


def address(request: HttpRequest) -> str:
    stated: str = request.META.get("REMOTE_ADDR", "")
    if settings.JUDGE_BEHIND_TLS:
        # The proxy wrote the last entry. The client could have made up the others.
        stated = request.headers.get("X-Forwarded-For", stated).rpartition(",")[2].strip()
    try:
        found = ip_address(stated)
    except ValueError:
        return "unknown"
    if found.version == 6:
        # One subscriber has a whole /64.
        return str(found.ipv4_mapped or ip_network((found, 64), strict=False))
    return str(found)
