"""Small packages, and a folder that stands for the package index."""

import os

from judge.files.archives import write_zip

REAL_PACKAGES = '[numpy, "networkx>=3"]'
"""The tests that need real packages all ask for these, so that they are installed once."""


def wheel(name, version, source, requires=()):
    """`{file name: content}` for a package of one module."""
    info = f"{name}-{version}.dist-info"
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    files = {
        f"{name}.py": source,
        f"{info}/METADATA": "\n".join([*lines, *(f"Requires-Dist: {r}" for r in requires), ""]),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    data = write_zip({path: text.encode() for path, text in files.items()})
    return {f"{name}-{version}-py3-none-any.whl": data}


def publish(folder, files):
    for name, data in files.items():
        (folder / name).write_bytes(data)


def use_as_index(folder, monkeypatch):
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
