"""What `packages:` may say: a name, with versions and extras, and nothing that pip would obey."""

from collections.abc import Iterable

# pip takes a name with such an ending for a file.
_FILE_ENDINGS = (
    ".whl", ".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz", ".xz", ".txz", ".tlz", ".lz", ".lzma",
)  # fmt: skip


def normalized(text: str) -> str | None:
    """Such as `networkx>=3` for `NetworkX >= 3`. None for a URL, a path, an option or a marker."""
    # Slow to import, and few problems have packages.
    from packaging.requirements import InvalidRequirement, Requirement
    from packaging.utils import canonicalize_name

    try:
        requirement = Requirement(text.strip())
    except InvalidRequirement:
        return None
    # After `===` any text may follow.
    is_free_text = any(each.operator == "===" for each in requirement.specifier)
    names_a_file = any(
        part.lower().endswith(_FILE_ENDINGS) for part in (requirement.name, str(requirement))
    )
    if requirement.url or requirement.marker or is_free_text or names_a_file:
        return None
    requirement.name = canonicalize_name(requirement.name)
    return str(requirement)


def names(requirements: Iterable[str]) -> list[str]:
    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    return [canonicalize_name(Requirement(each).name) for each in requirements]
