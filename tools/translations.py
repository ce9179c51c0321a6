"""Brings the gettext catalogues in line with the English text, and lists what they lack.

    python -m tools.translations        every language that has a folder
    python -m tools.translations de     start a new one

A translation is kept only while its English text stays the same.
"""

import io
import string
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import PYTHON_FORMAT, Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

import judge
from judge.cli import cli
from judge.cli.help_text import help_texts
from judge.core.locales import ENGLISH, PAGES, TRANSLATIONS, locales
from judge.core.messages import WORDING, wordings
from judge.resources import TEMPLATES

_PACKAGE = Path(judge.__file__).parent

Key = tuple[str | None, str | tuple[str, ...]]
"""The context and the English text: one string, or the singular and the plural."""


def sources() -> dict[str, list[Key]]:
    """All that needs a translation, by the name of its catalogue."""
    found: dict[str, list[Key]] = defaultdict(list)
    for path in sorted(WORDING.glob("*.toml")):
        for key, wording in wordings(path.stem).items():
            text = wording if isinstance(wording, str) else (wording["one"], wording["other"])
            if text:
                found[path.stem].append((key, text))
    seen: set[Key] = set()
    for name, path in _pages():
        method = "python" if path.suffix == ".py" else "jinja2.ext:babel_extract"
        options = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}
        for _, text, _, context in extract_from_file(method, path, options=options):
            if (context, text) not in seen:
                seen.add((context, text))
                found[f"{PAGES}/{name}"].append((context, text))
    found[f"{PAGES}/help"] = [
        (None, text) for text in dict.fromkeys(help_texts(cli)) if (None, text) not in seen
    ]
    return found


def _pages() -> Iterator[tuple[str, Path]]:
    """Templates and the site's forms, each with the name of its folder and its catalogue."""
    for root in (TEMPLATES, _PACKAGE / "kinds"):
        for path in sorted(root.rglob("*")):
            if path.suffix in (".html", ".j2"):
                folders = path.parent.relative_to(root).parts
                yield ".".join(part for part in folders if part != "assets"), path
    for path in sorted((_PACKAGE / "course").rglob("*.py")):
        if '_("' in path.read_text("utf-8"):
            yield f"course.{path.parent.name}", path


def read_translations(locale: str) -> dict[tuple[str, Key], tuple[str, ...]]:
    """By area and key. All pages are one area, so that a text may move between templates."""
    found = {}
    for path in (TRANSLATIONS / locale).rglob("*.po"):
        area = PAGES if path.parent.name == PAGES else path.stem
        with path.open("rb") as file:
            for entry in read_po(file):
                forms = _forms(entry.string or "")
                if entry.id and all(forms) and not entry.fuzzy:
                    text = entry.id if isinstance(entry.id, str) else tuple(entry.id)
                    found[area, (entry.context, text)] = forms
    return found


def write_translations(locale: str, known: dict[tuple[str, Key], tuple[str, ...]]) -> None:
    # All are made first, so that a template that cannot be read costs no translation.
    files = dict(catalogues(locale, known))
    for path in set((TRANSLATIONS / locale).rglob("*.po")) - files.keys():
        path.unlink()
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def catalogues(
    locale: str, known: dict[tuple[str, Key], tuple[str, ...]]
) -> Iterator[tuple[Path, bytes]]:
    """Each file of a language, as it should be for today's English."""
    for name, keys in sources().items():
        catalog = Catalog(locale)
        for context, text in keys:
            forms = known.get((name.partition("/")[0], (context, text)), ("",))
            catalog.add(text, forms[0] if isinstance(text, str) else forms, context=context)
        for entry in catalog:
            entry.flags.clear()
        # No dates or line numbers: a catalogue changes only when its text does.
        file = io.BytesIO()
        file.write(_header(catalog).encode())
        write_po(file, catalog, width=0, omit_header=True, no_location=True)
        yield TRANSLATIONS / locale / f"{name}.po", file.getvalue()


def _header(catalog: Catalog) -> str:
    return (
        'msgid ""\nmsgstr ""\n'
        f'"Language: {catalog.locale_identifier}\\n"\n'
        f'"Plural-Forms: {catalog.plural_forms}\\n"\n'
        '"Content-Type: text/plain; charset=utf-8\\n"\n\n'
    )


def faults(locale: str) -> Iterator[tuple[str, Key, str]]:
    """Each text that has no translation, or one with other placeholders."""
    known = read_translations(locale)
    for name, keys in sources().items():
        area = name.partition("/")[0]
        for key in keys:
            forms = known.get((area, key))
            if not forms:
                yield name, key, "no translation"
            elif _placeholders(area, forms[-1]) != _placeholders(area, _forms(key[1])[-1]):
                yield name, key, "other placeholders"


def _forms(text: str | tuple[str, ...] | list[str]) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text)


def _placeholders(area: str, text: str) -> set[str]:
    if area == PAGES:
        rest = PYTHON_FORMAT.sub("", text)
        return {match[0] for match in PYTHON_FORMAT.finditer(text)} - {"%%"} | set(rest) & {"%"}
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


def main(names: list[str]) -> None:
    for locale in names or sorted(set(locales()) - {ENGLISH}):
        write_translations(locale, read_translations(locale))
        for name, (context, text), fault in faults(locale):
            print(f"{locale}/{name}.po: {fault}: {context or text}")


if __name__ == "__main__":
    main(sys.argv[1:])
