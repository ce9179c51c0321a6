"""What model.py may say, and what its author is told when it is wrong."""

import pytest

from judge.core.errors import JudgeError, ProblemError
from judge.kinds.custom import calls
from judge.kinds.expected import solve
from tests.kinds.custom.puzzles import RISING, changed, first_instance, rising

GENERATED = "{generate: 3}"
MAKE = "return size, size + rng.randrange(50)"
RULE = 'lambda a, b: a < b, "it rises"'


def only_flaw(action):
    with pytest.raises(ProblemError) as caught:
        action()
    [flaw] = caught.value.flaws
    return flaw


def test_loading_runs_nothing_and_drawing_needs_a_sandbox(tmp_path):
    loaded = rising(f"open({str(tmp_path / 'ran')!r}, 'w')\n{RISING}")
    with pytest.raises(JudgeError, match="only in a sandbox"):
        loaded.tasks[0].cases[0].instance(0)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("model", "line", "words"),
    [
        (changed("def model(length, top):", "def model(length, top)"), 4, "cannot read this line"),
        (changed("def generate", "def make"), None, "no function `generate`"),
        (changed("(rng, size)", "(size)"), 1, "(rng, size)"),
        (changed("(answer, length, top)", "(answer)"), 8, "(answer, length, top)"),
    ],
)
def test_a_file_that_cannot_work_is_refused_on_loading(model, line, words):
    flaw = only_flaw(lambda: rising(model))
    assert (flaw.file, flaw.line) == ("model.py", line) and words in flaw.message


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("{input: [3]}", "(length, top)"),
        ("{input: \"__import__('os')\"}", "not a list of arguments"),
        ("{input: [3, 4], generate: 3}", "either input or generate"),
    ],
)
def test_a_case_that_does_not_fit_is_refused_on_loading(case, words):
    flaw = only_flaw(lambda: rising(cases=case))
    assert flaw.file == "problem.yaml" and words in f"{flaw.message} {flaw.remedy}"


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        (MAKE, "return size, size // 0", 2, "ZeroDivisionError"),
        (MAKE, "return [size, size]", 1, "not a tuple"),
        (MAKE, "return size, range(3)", 1, "not plain data"),
        (MAKE, "import random; return size, random.randrange(99)", 1, "two different results"),
        (MAKE, "return 600, 2", 4, "500"),
        ("a < b", "a < c", 6, "NameError"),
        ("(p, p + 1)", "(p, p + 2)", 6, "3"),
        (RULE, "{(1, 99)}", 4, "99, which is in no domain"),
        ("range(1, top + 1)", "[0.5]", 4, "0.5 cannot be a variable or a value"),
        ("(p, p + 1), lambda a, b: a < b", "[0, 1, 2] * 5, lambda *row: True", 6, "combinations"),
    ],
)
def test_a_fault_at_run_time_is_shown_by_its_line(old, new, line, words, sandbox):
    flaw = only_flaw(lambda: first_instance(rising(changed(old, new), GENERATED), sandbox))
    assert (flaw.file, flaw.line) == ("model.py", line)
    assert words in flaw.message and "size 3" in flaw.message


def test_a_model_that_hangs_is_stopped_at_its_line(sandbox, monkeypatch):
    monkeypatch.setattr(calls, "CPU_SECONDS", 0.1)
    monkeypatch.setattr(calls, "_BATCH_SECONDS", 0.2)
    loaded = rising(changed(MAKE, "while size: size += 1"), GENERATED)
    flaw = only_flaw(lambda: first_instance(loaded, sandbox))
    assert flaw.line == 2 and "still running" in flaw.message


def test_a_generated_case_follows_the_seed(sandbox):
    loaded = rising(cases=GENERATED)
    first, again, other = (first_instance(loaded, sandbox, s).arguments() for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + RISING.replace("\n", "\r\n").encode(),
        f"# 递增的数列，每个数都比前一个大\n{RISING}".encode("gbk"),
    ],
)
def test_a_file_as_windows_saves_it_is_the_same_model(saved, sandbox):
    assert first_instance(rising(saved), sandbox) == first_instance(rising(), sandbox)


def test_a_function_and_a_table_say_the_same(sandbox):
    table = changed(RULE, "{(1, 2), (1, 3), (2, 3)}")
    for model in (RISING, table):
        instance = first_instance(rising(model, "{input: [3, 3]}"), sandbox)
        assert [instance.values[x] for x in solve(instance)] == [1, 2, 3]
