"""Limits on how often something may be tried, kept in the database for all processes."""

import math
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import ip_address, ip_network

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from judge.course.accounts.tokens import digest
from judge.course.models import Strike
from judge.course.web.refusals import Refusal
from judge.reports.text import count


@dataclass(frozen=True)
class Throttle:
    name: str
    what: str
    most: int
    minutes: int

    @transaction.atomic
    def take(self, who: object) -> Strike:
        """Count one more use, or refuse it. Delete the strike to take the use back."""
        now, key = timezone.now(), digest(f"{self.name}/{who}")
        Strike.objects.filter(key=key, expires_at__lte=now).delete()
        ends = sorted(Strike.objects.filter(key=key).values_list("expires_at", flat=True))
        if len(ends) >= self.most:
            seconds = math.ceil((ends[-self.most] - now).total_seconds())
            wait = count(math.ceil(seconds / 60), "minute")
            raise Refusal(
                f"Too many {self.what}. Try again in {wait}.",
                status=429,
                headers={"Retry-After": str(seconds)},
            )
        return Strike.objects.create(key=key, expires_at=now + timedelta(minutes=self.minutes))


UPLOADS = Throttle("upload", "uploads", most=30, minutes=10)
# The tight limit is per address, so that a classmate elsewhere cannot easily lock someone out.
PASSWORDS_AT_ADDRESS = Throttle("password-at", "wrong passwords", most=10, minutes=15)
PASSWORDS_OF_ACCOUNT = Throttle("password-of", "wrong passwords", most=100, minutes=15)
# A lecture hall shares one address.
GUESSES = Throttle("guess", "wrong tries from your network", most=300, minutes=15)
NEW_ACCOUNTS = Throttle("account", "new accounts from your network", most=1000, minutes=60)


def forget_expired() -> None:
    Strike.objects.filter(expires_at__lte=timezone.now()).delete()


def address(request: HttpRequest) -> str:
    stated: str = request.META.get("REMOTE_ADDR", "")
    if settings.JUDGE_BEHIND_TLS:
        # Only the last entry is the proxy's own word.
        stated = request.headers.get("X-Forwarded-For", stated).rpartition(",")[2].strip()
    try:
        found = ip_address(stated)
    except ValueError:
        return "unknown"
    if found.version == 6:
        # One subscriber has a whole /64.
        return str(found.ipv4_mapped or ip_network((found, 64), strict=False))
    return str(found)
