"""Formats a time for people, always with its offset from UTC, which daylight saving changes."""

from datetime import datetime, tzinfo

from django.utils import dateformat, timezone

from judge.core.messages import Message


def when(moment: datetime, zone: tzinfo | None = None, *, seconds: bool = False) -> str:
    """Without `zone`, in that of the course whose page this is."""
    local = timezone.localtime(moment, zone)
    clock = f"{local:%H:%M:%S}" if seconds else f"{local:%H:%M}"
    # China and Chicago are both CST.
    offset = f"{local:%z}"
    label = f"UTC{offset[0]}{int(offset[1:3])}:{offset[3:5]}".removesuffix(":00")
    day = dateformat.format(local, Message("web.date_format"))
    return Message("web.time", day=day, clock=clock, zone=label.removesuffix("+0"))
