"""The worked examples of docs/adapters.md. Each sample is graded once."""

import shutil
from pathlib import Path

import pytest

from judge import load_problem, open_sandbox
from judge.authoring.course_code import check_course_code
from judge.core.terms import Language
from judge.grading.review import needs_review
from judge.grading.samples import sample_submission, surprises
from judge.reports.summary import first_fix
from tests.authoring.commands import judge
from tests.samples import grade_sample
from tests.support import unavailable

ROOT = Path(__file__).parents[2]
EXAMPLES = {
    path.parent.name: load_problem(path.parent) for path in ROOT.glob("examples/*/adapter.py")
}
COMPILERS = {Language.GO: "go", Language.CPP: "g++", Language.JAVA: "javac"}
# What each faulty twin is told to fix first.
DIAGNOSES = {
    "samples/sorted_once.py": "by the digits that they have at the start",
    "samples/first_domains": "by the values that they have at the start",
    "samples/eager_revise.py": "most colours left",
    "samples/one_diagonal.go": "diagonal",
    "samples/no_lookahead.py": "goes on even when a domain is empty",
}


@pytest.fixture(scope="module")
def sandbox():
    with open_sandbox("none") as opened:
        yield opened


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "sample"),
    [
        pytest.param(problem, sample, id=f"{name}/{sample.path}")
        for name, problem in sorted(EXAMPLES.items())
        for sample in problem.samples
    ],
)
def test_each_sample_gets_its_verdicts_and_its_diagnosis(sandbox, problem, sample):
    submission = sample_submission(problem, sample)
    if (compiler := COMPILERS.get(submission.language)) and not shutil.which(compiler):
        unavailable(f"{compiler} is not installed.")
    result = grade_sample(problem, sample.path, sandbox)
    assert surprises(sample, result) == []
    assert not needs_review(result)
    if not sample.full_marks:
        fix = first_fix(result)
        assert DIAGNOSES[sample.path] in f"{fix.message} {fix.diagnosis}"


def test_the_manual_shows_five_short_adapters_as_they_are():
    manual = (ROOT / "docs/adapters.md").read_text("utf-8")
    assert len(EXAMPLES) == 5
    for problem in EXAMPLES.values():
        adapter = problem.files["adapter.py"].decode()
        assert len(adapter.splitlines()) < 30
        assert adapter in manual
        assert list(check_course_code(problem)) == []


def test_start_hands_out_the_skeleton_and_no_secret(tmp_path):
    for name in ("csp-hooks", "coloring-class"):
        assert judge("start", ROOT / "examples" / name, tmp_path / name).returncode == 0
    hooks = EXAMPLES["csp-hooks"].files
    assert (tmp_path / "csp-hooks/engine.py").read_bytes() == hooks["support/engine.py"]
    assert (tmp_path / "csp-hooks/orderings.py").read_bytes() == hooks["starter/orderings.py"]
    assert not list(tmp_path.rglob("solver.py"))
    handed_out = "".join(path.read_text("utf-8") for path in tmp_path.rglob("*.*"))
    assert "def test_reports_no_change" in handed_out
    assert "may_empty" not in handed_out
