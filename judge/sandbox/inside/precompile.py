"""Prepares what every build in a language would otherwise do again.

It runs on the host, or as a script in an image that is being built; never beside a submission.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

FOLDER = "/opt/judge"
"""In a sandbox, a language's precompiled files are in the folder of its name in here."""

COMPILERS = {"go": "go", "cpp": "g++", "java": "javac"}

# Those that a release of Go does not have yet are left out.
GO_PACKAGES = (
    "bufio", "bytes", "cmp", "container/heap", "container/list", "container/ring", "context",
    "encoding/binary", "encoding/json", "errors", "flag", "fmt", "hash/fnv", "io", "io/ioutil",
    "iter", "log", "maps", "math", "math/big", "math/bits", "math/rand", "math/rand/v2", "os",
    "os/signal", "reflect", "regexp", "runtime", "runtime/debug", "slices", "sort", "strconv",
    "strings", "sync", "sync/atomic", "syscall", "time", "unicode", "unicode/utf8",
)  # fmt: skip


JAVA_ARCHIVE = "jdk.jsa"
JVM_OPTIONS = (
    # Every call has new classes. The optimising compiler would spend more of the call's CPU time on
    # them than it saves, and a different amount each time. So would a collector with threads.
    "-XX:TieredStopAtLevel=1", "-XX:CICompilerCount=1", "-XX:+UseSerialGC",
    "-XX:ActiveProcessorCount=2", "-XX:-UsePerfData", "-Xshare:auto",
    # Address space is limited, and these would reserve over 1 GB of it.
    "-XX:CompressedClassSpaceSize=64m", "-XX:ReservedCodeCacheSize=48m",
    # Standard output is for the records.
    "-Xlog:disable", "-XX:+DisplayVMOutputToStderr", "-XX:-PrintWarnings",
    "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8",
    "-Duser.language=en", "-Duser.country=US", "-Djava.io.tmpdir=.", "-Djava.awt.headless=true",
)  # fmt: skip
# Building and calling it loads the classes that most solvers need.
_JAVA_SAMPLE = b"""import java.util.*;
public class Sample {
    public static Object solve(int n) {
        Map<String, List<Integer>> all = new HashMap<>();
        for (int i = 0; i < n; i++) all.computeIfAbsent("a" + i, key -> new ArrayList<>()).add(i);
        for (String key : new TreeSet<>(all.keySet())) trace(key, new int[] {n});
        switch (n) { case 1: System.out.printf("%d%n", new Scanner("1").nextInt()); }
        return all.values().stream().mapToInt(List::size).toArray();
    }
}"""


def digest(sources: Mapping[str, str]) -> str:
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()[:8]


def java_beside(javac: str | None) -> str:
    """The `java` on the PATH may be of another release than the compiler."""
    folder, name = os.path.split(os.path.realpath(javac or "javac"))
    return os.path.join(folder, name.replace("javac", "java"))


def java_classes(folder: str, sources: Mapping[str, str]) -> str:
    return f"{folder}/classes-{digest(sources)}"


def java_support_arguments(target: str, sources: Mapping[str, str]) -> list[str]:
    """What makes `java` compile these files of the working folder."""
    javac = ["-m", "jdk.compiler/com.sun.tools.javac.Main", "-XDstringConcat=inline"]
    return [*javac, "-XDignore.symbol.file", "-d", target, *sources]


def _precompile_java(folder: str, sources: Mapping[str, str]) -> None:
    """The judge's own classes, and an archive of the JDK's that halves the time of a build."""
    java, classes = java_beside(shutil.which("javac")), java_classes(folder, sources)
    os.makedirs(classes, exist_ok=True)
    # Options from these would make an archive that the sandbox's JVM cannot use.
    environment = {name: value for name, value in os.environ.items() if "JAVA_" not in name}
    with tempfile.TemporaryDirectory() as scratch:

        def run(*arguments: str, given: str = "", check: bool = True) -> None:
            command = [java, *JVM_OPTIONS, "-Xmx256m", *arguments]
            subprocess.run(
                command,
                input=given,
                env=environment,
                cwd=scratch,
                capture_output=True,
                check=check,
                encoding="utf-8",
            )

        files = {name: text.encode() for name, text in sources.items()}
        files["sources"] = b"1\ni1\n1\nS%d\n%b" % (len(_JAVA_SAMPLE), _JAVA_SAMPLE)
        for name, content in files.items():
            with open(os.path.join(scratch, name), "wb") as file:
                file.write(content)
        run(*java_support_arguments(classes, sources))
        run("-XX:DumpLoadedClassList=built", "-cp", classes, "judge_support.Builder")
        call = ["-cp", "solver.exe", "judge_support.Runner", "solve"]
        run("-XX:DumpLoadedClassList=called", *call, given="9\n0\n0\n1\n")
        # With none of the judge's classes, the archive depends on no class path.
        lines: dict[str, None] = {}
        for name in ("built", "called"):
            with open(os.path.join(scratch, name), encoding="utf-8") as listed:
                own = (line.split(" id:")[0].strip() for line in listed if " source:" not in line)
                lines.update(dict.fromkeys(line for line in own if "judge_support" not in line))
        with open(os.path.join(scratch, "list"), "w", encoding="utf-8") as listed:
            listed.write("\n".join(lines) + "\n")
        # Without the archive Java is only slower.
        archive = f"-XX:SharedArchiveFile={folder}/{JAVA_ARCHIVE}"
        run("-Xshare:dump", "-XX:SharedClassListFile=list", archive, check=False)


def _precompile_go(folder: str, _sources: Mapping[str, str]) -> None:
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


MAKERS = {"go": _precompile_go, "java": _precompile_java}


def image_manifest(language: str) -> str:
    """Where an image from `judge image build` lists the files that a language needs."""
    return f"/.judge-manifest-{language}"


def _readable_files(language: str) -> list[str]:
    """The standard libraries and compilers of an image, as far as any user may read them."""
    tops = [os.path.dirname(os.__file__), f"{FOLDER}/{language}"]
    if language == "cpp":
        tops += ["/usr/include", "/usr/lib/gcc", "/usr/libexec/gcc", "/usr/local/libexec/gcc"]
    if language == "java":
        tops.append(os.path.dirname(os.path.dirname(java_beside(shutil.which("javac")))))

    def readable(path: str) -> bool:
        return bool(os.lstat(path).st_mode & 0o004) and not path.endswith(("-packages", "/test"))

    found: list[str] = []
    for top in tops:
        for folder, folders, files in os.walk(top):
            folders[:] = [name for name in folders if readable(f"{folder}/{name}")]
            found += filter(readable, (f"{folder}/{name}" for name in files))
    return found


if __name__ == "__main__":
    # In an image that is being built. The arguments are the source of the module `integrity`, and
    # each language's `precompiled_sources` as JSON.
    if sys.hexversion < 0x03090000:
        sys.exit(f"Its Python is {sys.version.split()[0]}; the sandbox needs 3.9 or later.")
    integrity = type(sys)("integrity")
    exec(sys.argv[1], vars(integrity))
    os.makedirs("/tmp", exist_ok=True)
    os.chmod("/tmp", 0o1777)
    for language in ["python", *(name for name in COMPILERS if shutil.which(COMPILERS[name]))]:
        if language in MAKERS:
            MAKERS[language](f"{FOLDER}/{language}", json.loads(sys.argv[2])[language])
        integrity.write(image_manifest(language), _readable_files(language))
        print(language)
