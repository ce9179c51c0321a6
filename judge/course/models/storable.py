"""JSON that holds users' text, in a form that PostgreSQL accepts."""

import json
from typing import Any


class StorableEncoder(json.JSONEncoder):
    """Spells out a null character, and half a surrogate pair."""

    def encode(self, o: Any) -> str:
        return super().encode(_storable(o))


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode().replace("\0", r"\x00")
    if isinstance(value, dict):
        return {_storable(key): _storable(each) for key, each in value.items()}
    return list(map(_storable, value)) if isinstance(value, list | tuple) else value
