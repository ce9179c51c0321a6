"""Small files of the kinds that students hand in."""

import io
import json
import tarfile

from judge.files.archives import write_zip

WORK = b"def solve(n):\n    return [row for row in range(n)]\n"
OTHER_WORK = b"def solve(n):\n    return sorted(range(n))\n"
STARTER = b'def solve(n):\n    """Write me."""\n    raise NotImplementedError\n'
TRACE = b'def trace(variable, value, depth=None):\n    """Does nothing here."""\n'
GO = b"package main\n\nfunc solve(n int) []int {\n\treturn []int{n}\n}\n"
CPP = b"#include <vector>\nstd::vector<int> solve(int n) {\n    return {n};\n}\n"
JAVA = b"public class Lab {\n  int[] solve(int n) {\n    return new int[] {n};\n  }\n}\n"

PDF = b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\n<< /Length 4 >>\nstream\n\0\1\2\3\nendstream\n"
RTF = b"{\\rtf1\\ansi\\deff0 def solve(n):\\par return [n]\\par}"
RAR = b"Rar!\x1a\x07\x01\x00" + bytes(range(40))
SEVEN_ZIP = b"7z\xbc\xaf\x27\x1c\x00\x04" + bytes(range(40))
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40)
HTML = b"\n<!doctype HTML>\n<html><pre>def solve(n):\n    return [n]</pre></html>"
WORD = write_zip({"[Content_Types].xml": b"<Types/>", "word/document.xml": b"<document/>"})
OLD_WORD = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
NOTEBOOK = json.dumps(
    {"cells": [{"cell_type": "code", "source": WORK.decode().splitlines(True)}], "nbformat": 4}
).encode()


def notebook(*code, outputs=(), language="python"):
    """As Jupyter saves it, with a text cell before these cells of code."""
    cells = [{"cell_type": "markdown", "metadata": {}, "source": ["# 实验 1"]}] + [
        {"cell_type": "code", "metadata": {}, "outputs": outputs, "source": text.splitlines(True)}
        for text in code
    ]
    metadata = {"kernelspec": {"language": language}}
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(document, indent=1, ensure_ascii=False).encode()


def tar(files, compression="gz"):
    """A value that is a `str` makes a link to that path."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(data, str):
                member.type, member.linkname, data = tarfile.SYMTYPE, data, b""
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()
