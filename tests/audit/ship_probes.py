"""Chooses the probes that come with the judge: `python -m tests.audit.ship_probes`."""

import hashlib
import zlib
from pathlib import Path

import judge
import reference
from judge.audit.probes import provider
from judge.core.terms import Goal
from judge.grading.author_code import with_sandbox
from judge.problems.loading import bundled_problems, load_problem
from judge.sandbox.choose import open_sandbox

DEFAULT_SEED = 0
STAMP = provider.SHIPPED / "chosen-by.txt"
"""The digest of the code that chose them. While it holds, a test need not choose them again."""


def stamp():
    folders = [Path(judge.__file__).with_name(name) for name in ("audit", "core", "kinds")]
    digests = map(provider.code_digest, [*folders, Path(reference.__file__).parent])
    return hashlib.sha256(" ".join(digests).encode()).hexdigest() + "\n"


def wanted(sandbox):
    """The arguments of `provider.chosen_json` for each file."""
    found = {}
    for name in bundled_problems():
        for task in with_sandbox(load_problem(name), sandbox).tasks:
            goal, requires = (Goal.ONE, ()) if task.step else (task.goal, task.requires)
            if (task.step or task.requires or task.speed) and task.kind.probe_pools(goal):
                settings = task.kind, goal, provider.with_backtracking(requires), DEFAULT_SEED
                found[provider.shipped_file(*settings)] = settings
    return found


def content(file):
    return zlib.decompress(file.read_bytes())


def main():
    provider.SHIPPED.mkdir(exist_ok=True)
    with open_sandbox("none") as sandbox:
        files = wanted(sandbox)
        for file, settings in files.items():
            chosen = provider.chosen_json(*settings)
            if not file.exists() or content(file) != chosen:
                file.write_bytes(zlib.compress(chosen, 9))
                print(f"Wrote {file.name}")
    for file in set(provider.SHIPPED.glob("*.zlib")) - files.keys():
        file.unlink()
    STAMP.write_text(stamp())


if __name__ == "__main__":
    main()
