"""The keys with which this site signs what it says to a platform."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from judge.course.models import ToolKey

_BITS = 2048
_PUBLISHED = 2


def current() -> ToolKey:
    return ToolKey.objects.order_by("id").last() or rotate()


@transaction.atomic
def rotate() -> ToolKey:
    from pylti1p3.dynamic_registration import generate_key_pair

    private_pem, public_pem = generate_key_pair(_BITS)
    key = ToolKey.objects.create(private_pem=private_pem, public_pem=public_pem)
    for old in ToolKey.objects.order_by("-id")[_PUBLISHED:]:
        old.delete()
    return key


def published() -> list[Mapping[str, Any]]:
    from pylti1p3.registration import Registration

    return [Registration.get_jwk(key.public_pem) for key in ToolKey.objects.order_by("-id")]
