"""Finds a kind's templates, styles and scripts.

`kinds/queens/figure.css` is that file in the `assets` folder of queens. A kind that has no such
file gets the one in `generic/assets`.
"""

from pathlib import Path

from judge.kinds import KINDS
from judge.kinds.kind import Kind

_GENERIC = Path(__file__).with_name("generic")


def asset_folders() -> dict[str, Path]:
    """By the prefix of the names under which their files are loaded and served."""
    folders = {"generic": _GENERIC, **{name: kind.folder for name, kind in KINDS.items()}}
    assets = {f"kinds/{name}": folder / "assets" for name, folder in folders.items()}
    return {prefix: folder for prefix, folder in assets.items() if folder.is_dir()}


def asset_name(kind: Kind, file: str) -> str:
    return f"kinds/{kind.name if (kind.folder / 'assets' / file).is_file() else 'generic'}/{file}"


def read_asset(name: str) -> str | None:
    prefix, _, file = name.rpartition("/")
    folder = asset_folders().get(prefix)
    return (folder / file).read_text(encoding="utf-8") if folder else None
