"""Which parts of a notebook run, and how its failures are told."""

import re

import pytest

from judge.core.runs import Status
from judge.intake.submission import submission_from_files
from tests.intake.hand_ins import notebook
from tests.sandbox.backends import opened
from tests.sandbox.solvers import HONEST, places, solver

FROM_TABLE = "def solve(n):\n    return [table[n]]"
SEARCH = """
def place(board, n):
    global steps
    steps += 1
    return board if len(board) == 1 else place([*board, n], n)

def solve(n):
    return place([], n)
"""
# Each must answer [4]. A cell that should not run never ends, or spoils the answer.
RIGHT = {
    "magics": [
        "%matplotlib inline\n!pip install x \\\n  y\npip install z\nfiles = !ls\nlen?",
        "%%bash\necho 'hi\n",
        "%%time\ndef solve(n):\n    !echo hi\n    return [(n\n % 5)]",
        "%timeit solve(30)\n%time solve(30)",
    ],
    "magics in text": ['T = """\n%a\n!b"""\ndef solve(n): return [len(T) - 2]'],
    "failing demos": [
        "1 / 0",
        "import cv2\ncv2.imread('a')",
        HONEST,
        "assert solve(1) == 2",
        "exit()",
    ],
    "syntax error in a demo": ["print 'hi'", HONEST, "this is a note, (not code"],
    "input": [HONEST + "n = int(input('n? '))\nprint(solve(n))"],
    "menu": [
        HONEST,
        "while True:\n    try:\n        n = int(input())\n    except Exception:\n        continue",
    ],
    "endless demo": [HONEST, "import time\nwhile True:\n    time.sleep(1)", "while True: pass"],
    "slow demo": ["def solve(n):\n    while n > 9: pass\n    return [n]", "answer = solve(30)"],
    "main block": [
        "def solve(n):\n    while n > 9: pass\n    return [n]\ndef main(): solve(30)",
        "if __name__ == '__main__':\n    main()",
    ],
    "colab": ["from google.colab import drive\ndrive.mount('/content/drive')", HONEST],
    "later version": ["def solve(n): return None", "solve(4)", HONEST],
    "later helper": ["def f(n): return 0\ndef solve(n): return [f(n)]", "def f(n): return n"],
    "table from a loop": ["table = {}", "for i in range(9):\n    table[i] = i", FROM_TABLE],
    "table from a method": ["table = []\ntable.extend(range(9))", FROM_TABLE],
    "table from a function": ["table = {}\ndef fill():\n    table[4] = 4\nfill()", FROM_TABLE],
    "table as an argument": ["def fill(t): t[4] = 4", "table = {}\nfill(table)", FROM_TABLE],
    "table by an alias": ["table = [0] * 9\nrow = table\nrow[4] = 4", FROM_TABLE],
    "table by global": [
        "def start():\n    global table\n    table = range(9)",
        "start()",
        FROM_TABLE,
    ],
    "table by recursion": [
        "def count(n): return count(n - 1) + [n] if n else [0]",
        "table = count(9)",
        FROM_TABLE,
    ],
    "table in an object": [
        "class T:\n    def put(self, k): self.k = k\nt = T()\nt.put(4)",
        "def solve(n): return [t.k]",
    ],
    "table in a with": [
        "import io\nwith io.StringIO('4') as f:\n    table = {4: int(f.read())}",
        FROM_TABLE,
    ],
    "table before a failure": ["table = range(9)\nprint(unknown)", FROM_TABLE],
    "method added later": [
        "class S: pass",
        "def go(self, n): return [n]\nS.go = go",
        "def solve(n): return S().go(n)",
    ],
    "registered": [
        "RULES = []\ndef rule(f):\n    RULES.append(f)\n    return f",
        "@rule\ndef same(n): return n",
        "def solve(n): return [f(n) for f in RULES]",
    ],
    "wrapped": [
        "import functools\ndef run(n, m): return [n + m]",
        "solve = functools.partial(run, m=0)",
    ],
    "made by a function": [
        "def make(k):\n    def solve(n): return [n * k]\n    return solve",
        "solve = make(1)",
    ],
    "counter": [SEARCH, "steps = 0\nprint(solve(5), steps)"],
    "counter in the demo": [SEARCH, "for n in range(10**9):\n    steps = 0\n    solve(n)"],
    "counter set by the demo's function": [
        SEARCH,
        "def report(n):\n    global steps\n    steps = 0\n    print(solve(n), steps)",
        "report(8)",
    ],
    "demo spoils state": [
        "found = []\ndef solve(n):\n    found.append(n)\n    return found",
        "solve(8)",
    ],
    "demo has the same names": [
        "def solve(n):\n    board = [n]\n    return board",
        "board = 1\nwhile board: pass",
    ],
    "plot of the table": [
        "import matplotlib.pyplot as plt\ntable = list(range(9))",
        "plt.bar(table)\nplt.show()",
        FROM_TABLE,
    ],
    "endless demo that counts": [
        "calls = 0\ndef solve(n):\n    global calls\n    calls += 1\n    return [n]",
        "while True:\n    calls += 1",
    ],
    "attribute of a function": [
        "def solve(n):\n    solve.calls += 1\n    return [n]",
        "solve.calls = 0",
    ],
    "named like a method": [
        "class S:\n    def table(self): pass",
        "table = []\ntable.extend(range(9))",
        FROM_TABLE,
    ],
    "another search": [
        "class S:\n    def run(self, n):\n        while n > 9: pass\n        return [n]",
        "def solve(n): return S().run(n)",
        "S().run(30)",
    ],
    "recursion limit": ["import sys\nsys.setrecursionlimit(9000)", HONEST],
    "await": ["import asyncio\nawait asyncio.sleep(9)", HONEST],
    "written file": [
        "%%writefile helper.py\ndef same(n): return n",
        "from helper import same",
        "def solve(n): return [same(n)]",
    ],
}


@pytest.fixture(scope="module")
def sandbox():
    with opened("bubblewrap") as sandbox:
        yield sandbox


def files(name, cells):
    return submission_from_files({f"{name}.ipynb": notebook(*cells)}).files


@pytest.fixture(scope="module")
def run(sandbox):
    """One sandbox holds all the notebooks, each with a function of its own name."""
    everything = {}
    for name, cells in (RIGHT | {name: wrong[0] for name, wrong in WRONG.items()}).items():
        everything |= files(name, [cell.replace("solve", entry(name)) for cell in cells])
    with solver(sandbox, everything) as run:
        yield lambda name: run(entry(name), cpu_seconds=1)


def entry(name):
    return re.sub(r"\W", "_", f"solve {name}")


@pytest.mark.parametrize("name", RIGHT)
def test_the_function_gets_what_it_needs_and_no_demonstration(run, name):
    result = run(name)
    assert (result.crash, result.answer) == (None, [4])


# The text cell at the top is cell 1.
WRONG = {
    "in the function": (
        ["x = 1", "%time x\ndef solve(n):\n    return 1 / 0"],
        "ZeroDivision",
        3,
        3,
    ),
    "syntax": (["def solve(n): return 1", "def solve(n):\n    if n\n"], "SyntaxError", 3, 2),
    "syntax of a helper": (["def f(:", "def solve(n): return f()"], "SyntaxError", 2, 1),
    "what it needs": (["x = 1\ntable = 1 / 0", FROM_TABLE], "ZeroDivision", 2, 2),
    "input that it needs": (["table = input()", FROM_TABLE], "input()", 2, 1),
    "set by a demo": ([FROM_TABLE, "table = solve(4)"], "cell 3, line 1. The judge skips", 2, 2),
    "a missing package": (["import numpy", "def solve(n): return numpy.ones(n)"], "numpy", 2, 1),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_failure_is_told_by_cell_and_line(run, name):
    result, (_, cause, cell, line) = run(name), WRONG[name]
    assert result.status in (Status.LOAD_ERROR, Status.RUNTIME_ERROR)
    assert cause in f"{result.crash.message} {result.crash.hint}"
    assert places(result)[-1] == (f"{name}.ipynb, cell {cell}", line)
    assert f".ipynb, cell {cell}, line {line}" in result.crash.message
