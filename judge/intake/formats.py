"""What a file really is, by its content. Its name may say something else."""

import io
import re
import zipfile
from enum import StrEnum

from judge.files.archives import MAX_ENTRIES
from judge.files.text import decode


class Format(StrEnum):
    EMPTY = "empty"
    TEXT = "text"
    ZIP = "zip"
    TAR = "tar"
    """Plain or compressed, or one compressed file."""
    RAR = "rar"
    SEVEN_ZIP = "7z"
    NOTEBOOK = "notebook"
    RTF = "rtf"
    WORD = "word"
    OFFICE = "office"
    """Slides, a spreadsheet, or a document of another word processor."""
    PDF = "pdf"
    HTML = "html"
    PICTURE = "picture"
    COMPILED = "compiled"
    SHORTCUT = "shortcut"
    BINARY = "binary"


ARCHIVES = {Format.ZIP, Format.TAR, Format.RAR, Format.SEVEN_ZIP}
WRITINGS = {Format.RTF, Format.WORD, Format.OFFICE, Format.PDF}
"""Documents into which students paste their code."""
DOCUMENTS = WRITINGS | {Format.HTML, Format.PICTURE}

# By the extension that puremagic answers with.
_BINARY_FORMATS = {
    extension: found
    for found, extensions in {
        Format.PDF: ".pdf",
        Format.RTF: ".rtf",
        Format.ZIP: ".zip .docx",
        Format.TAR: ".tar .gz .gzip .tgz .bz2 .bzip2 .xz",
        Format.RAR: ".rar",
        Format.SEVEN_ZIP: ".7z",
        Format.WORD: ".doc",
        Format.PICTURE: ".png .jpg .jpeg .jfif .gif .webp .heic .bmp .tif .tiff",
        Format.COMPILED: ".exe .elf .class",
        Format.SHORTCUT: ".lnk",
    }.items()
    for extension in extensions.split()
}
# puremagic's shortest signatures, such as `BM`, also begin source files, so it sees no text.
_TEXT_FORMATS = {
    Format.RTF: re.compile(r"\{\\rtf"),
    Format.PDF: re.compile(r"%PDF"),
    Format.HTML: re.compile(r"(?is)(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body|meta|!--)"),
    Format.NOTEBOOK: re.compile(r'\{\s*"(?:cells|nbformat\w*)"|\{\s*"metadata"(?s:.*?)"cell_type"'),
    Format.SHORTCUT: re.compile(r"\[InternetShortcut\]"),
}
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_ZIP_FORMATS = {
    "word/document.xml": Format.WORD,
    "[Content_Types].xml": Format.OFFICE,
    "META-INF/manifest.xml": Format.OFFICE,
    "Index/Document.iwa": Format.OFFICE,
    "META-INF/MANIFEST.MF": Format.COMPILED,
}
_HEAD_BYTES = 4096


def format_of(data: bytes) -> Format:
    head = data[:_HEAD_BYTES]
    if _CONTROL_CHARACTER.search(head.decode("latin-1")):
        if found := _binary_format(data):
            return found
        # UTF-16 has such bytes too, and a stray one does not make a text binary.
        text = decode(head, errors="replace").text
        if len(_CONTROL_CHARACTER.findall(text)) * 50 > len(text):
            return Format.BINARY
    else:
        # Every signature of a text is in ASCII, so there is no need to detect the encoding.
        text = decode(head, "utf-8", errors="replace").text
    text = text.lstrip()
    if not text and len(data) <= _HEAD_BYTES:
        return Format.EMPTY
    return next((found for found, start in _TEXT_FORMATS.items() if start.match(text)), Format.TEXT)


def _binary_format(data: bytes) -> Format | None:
    import puremagic

    try:
        matches = puremagic.magic_string(data[:_HEAD_BYTES])
    except (puremagic.PureError, ValueError):
        return None
    known = [_BINARY_FORMATS[m.extension] for m in matches if m.extension in _BINARY_FORMATS]
    if Format.ZIP in known and data.startswith(b"PK"):
        return _zip_format(data)
    # A tar begins with the name of its first file, which may look like any signature.
    return Format.TAR if Format.TAR in known else next(iter(known), None)


def _zip_format(data: bytes) -> Format:
    """Office documents are zips too."""
    if data.count(b"PK\x01\x02") > MAX_ENTRIES:
        return Format.ZIP
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = set(archive.namelist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return Format.ZIP  # Unpacking will say what is wrong with it.
    return next((found for name, found in _ZIP_FORMATS.items() if name in names), Format.ZIP)
