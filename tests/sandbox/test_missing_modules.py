"""An import of a module that is not installed fails only when the module is used."""

import pytest

from judge.core.runs import Status
from tests.sandbox.backends import opened
from tests.sandbox.solvers import HONEST, places, run_once, solver

UNUSED = """
import matplotlib.pyplot as plt, numpy as np, pygame, networkx
import tkinter as tk
import colors, timer, util
from absent.deeper import Board, draw as show
from matplotlib import *
from numba import njit
from typing import Optional
from drawing import paint

matplotlib_version = plt.__version__
plt.rcParams["font.size"] = 9
plt.style.use("dark")
pygame.init()
SIZE = 40, 9 * 4
screen = pygame.display.set_mode(SIZE)
screen.fill(colors.WHITE)
EXAMPLE: np.ndarray = np.array([[1, 0], [0, 1]], dtype=int)
TURN = 2 * np.pi
Grid = Optional[np.ndarray]

@njit
def fast(n): return n

@njit(cache=True)
def faster(n): return n

root = tk.Tk()
tk.Button(root, text="Go", command=paint).pack()
root.mainloop()

class Window(tk.Frame, Board):
    title = "Queens"

def solve(n, best=-np.inf, graph: networkx.Graph | None = None) -> list[np.int64]:
    import seaborn
    return [n]

def attribute(n): return np.zeros(n)
def call(n): return show(n)
def decorated(n): return fast(n)
def decorated_with_options(n): return faster(n)
def base_class(n): return Window()
def constant(n): return [len(EXAMPLE)]
def arithmetic(n): return [n * TURN]
def condition(n): return [1] if screen else [2]
def returned(n): return EXAMPLE
def star(n): return rcParams
def helper(n): return paint()

if __name__ == "__main__":
    plt.plot(solve(4))
"""
DRAWING = "import turtle_art\ndef paint():\n    turtle_art.forward(9)"


@pytest.fixture(scope="module")
def sandbox():
    with opened("bubblewrap") as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def run(sandbox):
    with solver(sandbox, {"solver.py": UNUSED, "drawing.py": DRAWING}) as run:
        yield run


def test_a_solver_that_uses_none_of_them_is_run(run):
    result = run("solve")
    assert (result.crash, result.answer) == (None, [4])


@pytest.mark.parametrize(
    ("entry", "module", "place"),
    [
        ("attribute", "numpy", ("solver.py", 1)),
        ("call", "absent", ("solver.py", 4)),
        ("decorated", "numba", ("solver.py", 6)),
        ("decorated_with_options", "numba", ("solver.py", 6)),
        ("base_class", "tkinter", ("solver.py", 2)),
        ("constant", "numpy", ("solver.py", 1)),
        ("arithmetic", "numpy", ("solver.py", 1)),
        ("condition", "pygame", ("solver.py", 1)),
        ("returned", "numpy", ("solver.py", 1)),
        ("star", "matplotlib", ("solver.py", 5)),
        ("helper", "turtle_art", ("drawing.py", 1)),
    ],
)
def test_a_use_is_told_at_the_import(run, entry, module, place):
    result = run(entry)
    assert (result.status, places(result)) == (Status.RUNTIME_ERROR, [place])
    assert "No module named" in result.crash.message and module in result.crash.message
    assert entry == "returned" or ", line " in result.crash.hint


FALLBACKS = """
import contextlib, importlib.util, sys
import numpy
try:
    from tqdm import tqdm
except ImportError:
    tqdm = list
try:
    import numpy as np
    HAS_NUMPY = True
except:
    HAS_NUMPY = False
try:
    import drawing
except ModuleNotFoundError:
    drawing = None
fast = None
with contextlib.suppress(ImportError):
    import numba as fast

def solve(n):
    found = importlib.util.find_spec("numpy")
    return [tqdm(range(2)), HAS_NUMPY, drawing, fast, found, "numpy" in sys.modules]
"""


def test_a_fallback_is_still_taken(sandbox):
    result = run_once(sandbox, {"solver.py": FALLBACKS, "drawing.py": DRAWING})
    assert result.answer == [[0, 1], False, None, None, None, False]


def test_a_window_is_not_opened(sandbox):
    pytest.importorskip("tkinter")
    source = "from tkinter import *\nroot = Tk()\nLabel(root).pack(side=LEFT)\nmainloop()\n"
    assert run_once(sandbox, source + HONEST).answer == [4]


def test_a_call_that_could_change_the_programs_data_is_not_skipped(sandbox):
    source = "import numpy as np\nORDER = [1, 2]\nnp.random.shuffle(ORDER)\n" + HONEST
    result = run_once(sandbox, source)
    assert result.status is Status.LOAD_ERROR
    assert "solver.py, line 3" in result.crash.hint
