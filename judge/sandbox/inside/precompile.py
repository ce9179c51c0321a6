"""Prepares what every build in a language would otherwise do again.

It runs on the host, or as a script in an image that is being built; never beside a submission.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile

FOLDER = "/opt/judge"
"""In a sandbox, a language's precompiled files are in the folder of its name in here."""

COMPILERS = {"go": "go", "cpp": "g++"}

# Those that a release of Go does not have yet are left out.
GO_PACKAGES = (
    "bufio", "bytes", "cmp", "container/heap", "container/list", "container/ring", "context",
    "encoding/binary", "encoding/json", "errors", "flag", "fmt", "hash/fnv", "io", "io/ioutil",
    "iter", "log", "maps", "math", "math/big", "math/bits", "math/rand", "math/rand/v2", "os",
    "os/signal", "reflect", "regexp", "runtime", "runtime/debug", "slices", "sort", "strconv",
    "strings", "sync", "sync/atomic", "syscall", "time", "unicode", "unicode/utf8",
)  # fmt: skip


def _precompile_go(folder: str) -> None:
    """The compiler, the linker and the compiled standard library.

    With these a build needs no `go` command, and so no build cache, which would always be cold.
    """
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"CGO_ENABLED": "0", "GOCACHE": scratch, "GOFLAGS": "", "GOTOOLCHAIN": "local"}

        def go(*arguments: str) -> list[str]:
            return subprocess.run(
                ["go", *arguments],
                env={**os.environ, **settings},
                cwd=scratch,
                capture_output=True,
                check=True,
                encoding="utf-8",
            ).stdout.splitlines()

        tools, suffix = go("env", "GOTOOLDIR", "GOEXE")
        os.makedirs(folder, exist_ok=True)
        for tool in ("compile", "link"):
            shutil.copy(os.path.join(tools, tool + suffix), folder)
        wanted = sorted(set(GO_PACKAGES).intersection(go("list", "std")))
        shape = "{{if .Export}}{{.ImportPath}} {{.Export}}{{end}}"
        for line in filter(None, go("list", "-export", "-deps", "-f", shape, *wanted)):
            package, archive = line.split(" ", 1)
            target = os.path.join(folder, "pkg", package + ".a")
            os.makedirs(os.path.dirname(target), exist_ok=True)
            shutil.copyfile(archive, target)


MAKERS = {"go": _precompile_go}


def image_manifest(language: str) -> str:
    """Where an image from `judge image build` lists the files that a language needs."""
    return f"/.judge-manifest-{language}"


def _readable_files(language: str) -> list[str]:
    """The standard libraries and compilers of an image, as far as any user may read them."""
    tops = [os.path.dirname(os.__file__), f"{FOLDER}/{language}"]
    if language == "cpp":
        tops += ["/usr/include", "/usr/lib/gcc", "/usr/libexec/gcc", "/usr/local/libexec/gcc"]

    def readable(path: str) -> bool:
        return bool(os.lstat(path).st_mode & 0o004) and not path.endswith(("-packages", "/test"))

    found: list[str] = []
    for top in tops:
        for folder, folders, files in os.walk(top):
            folders[:] = [name for name in folders if readable(f"{folder}/{name}")]
            found += filter(readable, (f"{folder}/{name}" for name in files))
    return found


if __name__ == "__main__":
    # In an image that is being built. The argument is the source of the module `integrity`.
    if sys.hexversion < 0x03090000:
        sys.exit(f"Its Python is {sys.version.split()[0]}; the sandbox needs 3.9 or later.")
    integrity = type(sys)("integrity")
    exec(sys.argv[1], vars(integrity))
    os.makedirs("/tmp", exist_ok=True)
    os.chmod("/tmp", 0o1777)
    for language in ["python", *(name for name in COMPILERS if shutil.which(COMPILERS[name]))]:
        if language in MAKERS:
            MAKERS[language](f"{FOLDER}/{language}")
        integrity.write(image_manifest(language), _readable_files(language))
        print(language)
