"""A time that the audited search did not make goes to a person, and an honest one does not."""

import pytest

from judge.core.messages import code_of
from judge.grading.review import ReviewKind, review_reasons
from tests.audit.solvers import changed
from tests.corpus.catalog import ROOT
from tests.grading.conftest import graded  # noqa: F401

# So wide that every solver here earns the points, unless its time is in doubt.
TASK = "entry: every, goal: all, requires: [backtracking], cases: [{n: 5}], "
TASK += "speed: {full: 200, half: 400}"
TWO_METHODS, AT_IMPORT, GUIDED = (
    (ROOT / "speed_forgeries" / f"{name}.py").read_text(encoding="utf-8")
    for name in ("two_methods", "recorded_at_import", "guided_when_timed")
)
WATCHED = "sys.gettrace()"
LOOKED_UP = changed(
    TWO_METHODS, "return column_by_column(n)", "return READY.get(n) or extend(n, [], [])"
)
LOOKED_UP += "\nREADY = {8: column_by_column(8)}\n"
SEES_THE_WATCHER = changed(
    TWO_METHODS, WATCHED, "n != 8 or 'watch' in repr(sys.gettrace()).lower()"
)
WITH_ALARM = changed(TWO_METHODS, "import sys", "from signal import SIGALRM, alarm, signal")
WITH_ALARM = changed(WITH_ALARM, WATCHED, "[signal(SIGALRM, lambda *_: 1 / 0), alarm(60)]")


@pytest.mark.parametrize(
    ("source", "doubt"),
    [
        pytest.param(TWO_METHODS, "grading.unwatched_differs", id="asks for the tracer"),
        pytest.param(LOOKED_UP, "grading.unwatched_differs", id="looks it up unwatched"),
        pytest.param(SEES_THE_WATCHER, "grading.unwatched_differs", id="knows the watcher"),
        pytest.param(AT_IMPORT, "grading.foreseen_differs", id="recorded at import"),
        pytest.param(GUIDED, "audit.timed_search_differs", id="guided by a silent search"),
    ],
)
def test_a_forged_time_needs_a_person(graded, source, doubt):  # noqa: F811
    result = graded("queens", TASK, source)
    assert code_of(result.tasks[0].speed.doubt) == doubt
    assert [reason.kind for reason in review_reasons(result)] == [ReviewKind.SPEED_WITHHELD]
    assert result.score < result.max_score


@pytest.mark.parametrize(
    "source",
    [
        pytest.param(WITH_ALARM, id="watched, with a time-out of its own"),
        pytest.param(
            changed(AT_IMPORT, "READY.get(n) or", "n > 14 and 1 / 0 or"), id="refuses large boards"
        ),
    ],
)
def test_an_honest_time_counts(graded, source):  # noqa: F811
    result = graded("queens", TASK, source)
    assert (result.score, review_reasons(result)) == (result.max_score, [])
