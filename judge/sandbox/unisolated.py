"""The back end `none` on Linux: the same supervisor and limits, and no isolation."""

import os
import tempfile

from judge.problems.terms import Language
from judge.sandbox import boot
from judge.sandbox.process import ProcessLink


class Unisolated:
    name = "none"

    def prepare(self, language: Language) -> None:
        pass

    def start(self, language: Language, memory_mb: int) -> ProcessLink:
        scratch = tempfile.mkdtemp(prefix="judge-")
        environment = {**boot.ENVIRONMENT, "PATH": os.environ.get("PATH", ""), "TMPDIR": scratch}
        settings = {"cell": "Cell", "scratch": [scratch]}
        return ProcessLink(boot.command(boot.host_python()), environment, settings, "", scratch)

    def close(self) -> None:
        pass
