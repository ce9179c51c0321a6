"""A root filesystem made of this machine's interpreter and compilers, and nothing else of it.

Docker loads it as an image and bubblewrap mounts it, so both show a solver the same files.
"""

import io
import os
import py_compile
import re
import shutil
import stat
import subprocess
import sysconfig
import tarfile
import tempfile
from collections.abc import Iterator
from importlib.util import cache_from_source
from pathlib import Path, PurePosixPath
from typing import IO

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.core.terms import Language
from judge.sandbox import boot
from judge.sandbox.cache import MANIFEST, cached_folder, fingerprint
from judge.sandbox.inside import integrity, packages, precompile
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.toolchains import host_compilers, host_precompiled, sources_mark

# The judge and its reference may be installed in site-packages. The rest is only bulk.
_NOT_STANDARD = re.compile(
    r"(site|dist)-packages|(site|user)customize\..*|tests?|idlelib|lib2to3|ensurepip|pydoc_data"
    r"|turtledemo|config-.*|.*\.opt-\d\.pyc"
)
# What the manylinux standard lets a wheel expect of the system, but for graphics. The C library
# also loads libgcc_s itself when a thread exits.
_SYSTEM_LIBRARIES = (
    "libanl.so.1", "libatomic.so.1", "libdl.so.2", "libexpat.so.1", "libgcc_s.so.1", "libm.so.6",
    "libmvec.so.1", "libnsl.so.1", "libpthread.so.0", "libresolv.so.2", "librt.so.1",
    "libstdc++.so.6", "libutil.so.1", "libz.so.1",
)  # fmt: skip
_LIBRARY = re.compile(r"(?m)(/.*) \(0x")


def identity(language: Language) -> str:
    """A name that changes with this machine's interpreter and compiler."""
    programs = fingerprint(boot.host_python(), *host_compilers(language))
    return f"{language}-{programs}{sources_mark(language)}"


def scratch() -> str:
    """Where a solver's writable folder is mounted. It must not hide the interpreter."""
    return "/var/tmp" if boot.host_python().startswith("/tmp/") else "/tmp"


def folder(language: Language, repair: bool = False) -> Path:
    """The root filesystem as a cached folder."""

    def fill(target: Path) -> None:
        tree = _Tree(language)
        for place in sorted(tree.folders):
            (target / place[1:]).mkdir(exist_ok=True)
            (target / place[1:]).chmod(0o755)
        for place, source in tree.sources():
            shutil.copy2(source, target / place[1:])
            (target / place[1:]).chmod(_mode(source))
        for place, link in tree.links.items():
            (target / place[1:]).symlink_to(link)

    return cached_folder(f"root-{identity(language)}", fill, repair)


def write_tar(language: Language, file: IO[bytes], salt: str = "") -> None:
    """The root filesystem as a tar file, which is the same each time unless `salt` differs."""
    tree, entries = _Tree(language), {}
    with tarfile.open(fileobj=file, mode="w") as tar:

        def add_file(name: str, data: bytes, mode: int = 0o644, mtime: int = 0) -> None:
            member = tarfile.TarInfo(name)
            member.size, member.mode, member.mtime = len(data), mode, mtime
            tar.addfile(member, io.BytesIO(data))
            entries[name] = integrity.entry(stat.S_IFREG | mode, data)

        for place in sorted(tree.folders):
            member = tarfile.TarInfo(place[1:])
            # The engine gives a mount the mode of the folder under it.
            member.type, member.mode = tarfile.DIRTYPE, 0o1777 if place == scratch() else 0o755
            tar.addfile(member)
        for place, source in tree.sources():
            # Python checks bytecode against the time of its source.
            mtime = int(source.stat().st_mtime) if source.suffix == ".py" else 0
            add_file(place[1:], source.read_bytes(), _mode(source), mtime)
        for place, link in sorted(tree.links.items()):
            member = tarfile.TarInfo(place[1:])
            member.type, member.linkname = tarfile.SYMTYPE, link
            tar.addfile(member)
            entries[member.name] = integrity.entry(stat.S_IFLNK, link)
        add_file(".judge-salt", salt.encode())
        add_file(MANIFEST, integrity.encode(entries))


def _mode(source: Path) -> int:
    return 0o755 if source.stat().st_mode & 0o111 else 0o644


class _Tree:
    """The folders, files and links to copy. Each has the path that it has on the host."""

    def __init__(self, language: Language) -> None:
        self.folders = {"/dev", "/etc", "/proc", "/sys", "/tmp", "/var", "/var/tmp"}
        self.links: dict[str, str] = {}
        self._files: dict[str, Path] = {}
        self._add_parents(packages.FOLDER)
        self.folders.add(packages.FOLDER)
        self._add_python()
        for path in LANGUAGES[language].host_files():
            self._mirror(path)
        programs = [*host_compilers(language), *map(shutil.which, LANGUAGES[language].helpers)]
        for program in filter(None, programs):
            self._mirror(program)
            self._link(f"{boot.TOOLS}/{Path(program).name}", os.path.realpath(program))
        if precompiled := host_precompiled(language, repair=True):
            for file in _walk(Path(precompiled)):
                self._place(f"{precompile.FOLDER}/{language}/{file.relative_to(precompiled)}", file)
        self._add_libraries()

    def sources(self) -> Iterator[tuple[str, Path]]:
        """Each file's path in the sandbox, and where to read it.

        Bytecode that the host lacks is compiled here, since a sandbox cannot write it.
        """
        with tempfile.TemporaryDirectory() as temporary:
            for place, source in sorted(self._files.items()):
                yield place, source
                if place in self._uncompiled:
                    made = py_compile.compile(str(source), f"{temporary}/x.pyc", place, quiet=2)
                    if made:
                        yield cache_from_source(place), Path(made)

    def _add_python(self) -> None:
        self._mirror(boot.host_python())
        library = Path(os.__file__).parent
        for top in {library, Path(sysconfig.get_config_var("DESTSHARED") or library)}:
            for file in _walk(top, _NOT_STANDARD):
                self._mirror(str(file))
        self._uncompiled = {
            place
            for place in self._files
            if place.endswith(".py") and cache_from_source(place) not in self._files
        }
        self.folders.update(str(Path(cache_from_source(p)).parent) for p in self._uncompiled)

    def _add_libraries(self) -> None:
        programs = []
        for source in self._files.values():
            if ".so" in source.name or source.stat().st_mode & 0o111:
                with source.open("rb") as file:
                    programs += [str(source)] * (file.read(4) == b"\x7fELF")
        libraries = {Path(line.split(" => ")[-1]) for line in _shared_libraries(programs)}
        libraries |= {each.with_name(name) for each in libraries for name in _SYSTEM_LIBRARIES}
        for library in libraries:
            self._mirror(str(library))
        self._mirror("/etc/ld.so.cache")

    def _mirror(self, path: str) -> None:
        """Add a file with every link on the way to it."""
        if not Path(path).is_file():
            return
        reached, remaining = "/", path.split("/")[::-1]
        while remaining:
            step = os.path.normpath(os.path.join(reached, remaining.pop()))  # noqa: PTH118
            if step not in self.folders and os.path.islink(step):  # noqa: PTH114
                link = self.links[step] = os.readlink(step)  # noqa: PTH115
                remaining += link.split("/")[::-1]
                reached = "/" if link.startswith("/") else reached
            else:
                reached = step
                if remaining and step != "/":
                    self.folders.add(step)
        self._files[reached] = Path(reached)

    def _place(self, place: str, source: Path) -> None:
        self._add_parents(place)
        self._files[place] = source

    def _link(self, place: str, target: str) -> None:
        self._add_parents(place)
        self.links[place] = target

    def _add_parents(self, place: str) -> None:
        self.folders.update(map(str, PurePosixPath(place).parents[:-1]))


def _shared_libraries(programs: list[str]) -> set[str]:
    """All that these programs load. An incomplete answer would be cached, so it is an error."""
    # One at a time for musl's sake. A static program makes it fail with 1, and needs nothing.
    script = 'command -v ldd && for p; do ldd "$p"; [ $? -le 128 ] || exit 1; done'
    try:
        done = subprocess.run(
            ["sh", "-c", script, "sh", *programs], capture_output=True, encoding="utf-8"
        )
    except OSError as error:
        raise JudgeError(Message("sandbox.needs_ldd")) from error
    if not done.stdout:
        raise JudgeError(Message("sandbox.needs_ldd"))
    # The number is how glibc's ldd reports that its own child was killed.
    if done.returncode or re.search(r"\((137|143)\)", done.stderr):
        raise JudgeError(Message("sandbox.ldd_killed"))
    return set(_LIBRARY.findall(done.stdout))


def _walk(top: Path, skipped: re.Pattern[str] | None = None) -> Iterator[Path]:
    for path in top.iterdir() if top.is_dir() else ():
        if not (skipped and skipped.fullmatch(path.name)):
            yield from _walk(path, skipped) if path.is_dir() else [path]
