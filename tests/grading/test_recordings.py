"""Stored data that could be a recorded search is told from what honest programs hold."""

import base64
import zlib
from pathlib import Path
from random import Random

import pytest

from judge.grading.recordings import stored_data

ROOT = Path(__file__).parents[2]
TRIES = Random(0).choices(range(12), k=600)
NUMBERS = ", ".join(map(str, TRIES))
OBJECTS = ", ".join(f"Try(row={row}, ok=True, at=None)" for row in TRIES)
PACKED = base64.b85encode(zlib.compress(bytes(TRIES))).decode()
USES = "\ndef solve(n):\n    return TAPE[n]\n"
CALLS = "".join(f"    trace({a}, {b})\n" for a, b in zip(TRIES[::2], TRIES[1::2], strict=True))
PROSE = "Please give the size of the board, and wait while all {n} queens find their squares. "


def may_be_recorded(files):
    return stored_data({name: text.encode() for name, text in files.items()}, {"solve"}).is_much


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": f"TAPE = [{NUMBERS}]{USES}"},
        {"a.py": f"TAPE = unpack({PACKED!r}){USES}"},
        {"a.py": f"TAPE = '{' '.join(map(str, TRIES))}'.split(){USES}"},
        {"a.py": f"TAPE = {{}}\ndef fill():\n    TAPE[8] = [{NUMBERS}]\nfill(){USES}"},
        {"a.py": f"def solve(n):\n{CALLS}"},
        {"a.py": f"from b import DATA as TAPE{USES}", "b.py": f"DATA = [{NUMBERS}]"},
        {"a.py": f"TAPE = json.load(open('t.json')){USES}", "t.json": f"[{NUMBERS}]"},
        {"a.py": f"'''{NUMBERS}'''\nTAPE = __doc__.split(){USES}"},
        {"a.ipynb, cell 1": f"TAPE = [{NUMBERS}]", "a.ipynb, cell 2": USES},
        {"a.py": f"TAPE = [{OBJECTS}]{USES}"},
        {"a.cpp": f"int tape[] = {{{NUMBERS}}};"},
        {"a.go": f"const tape = `{PACKED.replace('`', '')}`"},
        {"A.java": f'class A {{ String tape = "{PACKED}"; }}'},
    ],
)
def test_a_recording_is_found_however_it_is_kept(files):
    assert may_be_recorded(files)


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": f"KNOWN = [{NUMBERS}]\ndef test():\n    assert solve(8) == KNOWN\ntest(){USES}"},
        {"a.py": f"TAPE = []{USES}if __name__ == '__main__':\n    assert TAPE == [{NUMBERS}]"},
        {"a.py": f"# {NUMBERS}\ndef solve(n):\n    '''{NUMBERS}'''\n    print('{PROSE}')"},
        {"a.py": USES, "output.txt": NUMBERS},
        {"a.cpp": f'// {NUMBERS}\nint main() {{ puts("{PROSE}请输入皇后的个数。"); }}'},
    ],
)
def test_tests_comments_and_messages_are_no_recording(files):
    assert not may_be_recorded(files)


def test_no_right_solver_for_boards_comes_near_the_limit():
    patterns = ("tests/corpus/legitimate/queens_*", "problems/queens/samples/*.*")
    for path in (path for pattern in patterns for path in ROOT.glob(pattern)):
        starts = {"solve", "first", "every", "distinct"}
        assert stored_data({path.name: path.read_bytes()}, starts).size < 75, path
