"""Students' files as they really are, with and without a supervisor."""

from random import Random

import pytest

from judge.core.runs import Status
from judge.handout.handout import starter
from judge.problems.loading import bundled_problems, load_problem
from tests.sandbox.backends import opened
from tests.sandbox.solvers import COLORING, HONEST, places, run_once, solver

STARTER = 'def solve(n):\n    """Write me."""\n    raise NotImplementedError\n'
USES_HELPER = "from helper import answer\ndef solve(n):\n    return answer(n)\n"
HELPER = "def answer(n):\n    return [n]\n"
CHINESE = "def 求解(数):\n    return [数]  # 皇后\nsolve = 求解\n"


@pytest.fixture(scope="module", params=["none", "portable"])
def sandbox(request):
    with opened(request.param) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def quick():
    """For what both ways of running share."""
    with opened("none") as sandbox:
        yield sandbox


LOADABLE = {
    "odd name": {"lab 3 (final).v2-1.py": HONEST},
    "Chinese name": {"作业/实验三.py": CHINESE},
    "BOM and CRLF": {"a.py": b"\xef\xbb\xbf" + HONEST.replace("\n", "\r\n").encode()},
    "CR": {"a.py": HONEST.replace("\n", "\r").encode()},
    "GBK": {"a.py": f"# -*- coding: gbk -*-\n{CHINESE}".encode("gbk")},
    "helper": {"main.py": USES_HELPER, "helper.py": HELPER},
    "helper in a folder": {"src/main.py": USES_HELPER, "lib/helper.py": HELPER},
    "nearest helper": {"new/main.py": USES_HELPER, "new/helper.py": HELPER, "a/helper.py": "x = 1"},
    "package": {"main.py": USES_HELPER.replace("helper", "lib.helper"), "lib/helper.py": HELPER},
    "relative import": {"main.py": USES_HELPER.replace("helper", ".helper"), "helper.py": HELPER},
    "entry in __init__": {"lab/__init__.py": HONEST},
    "top-level __init__": {"__init__.py": HONEST},
    "unwrapped package": {"main.py": USES_HELPER.replace("helper", "lab.h"), "h.py": HELPER},
    "named queue": {"queue.py": "from queue import Queue\nimport queue\nqueue.Queue\n" + HONEST},
    "named test": {"test.py": HONEST},
    "named os": {"os.py": "import os\nos.getcwd()\n" + HONEST},
    "helper named queue": {"main.py": USES_HELPER.replace("helper", "queue"), "queue.py": HELPER},
    **{
        f"helper {name}": {"main.py": USES_HELPER.replace("helper", name), f"{name}.py": HELPER}
        for name in ("submission", "_judge", "runner", "marshal", "trace", "importlib", "os")
    },
    "folder named code": {
        "main.py": USES_HELPER.replace("helper", "code.h") + "import code.h, code.more.g\n"
        "from code import h\nassert code.h is h and code.more.g.x and code.interact",
        "code/h.py": HELPER,
        "code/more/g.py": "x = 1",
    },
    "package named types": {
        "main.py": "from types import h\ndef solve(n): return h.answer(n)",
        "types/__init__.py": "",
        "types/h.py": HELPER,
    },
    "import in another letter case": {
        "main.py": "import Lib.Helper, lib.helper\nassert Lib.Helper is lib.helper\n" + HONEST,
        "lib/helper.py": HELPER,
    },
    "module by its path": {"a.py": "exec(open('b.py').read())\nsolve = answer", "b.py": HELPER},
    "data in another letter case": {
        "a.py": "import os, pathlib\nassert os.path.exists('Maps')\n"
        "assert open(r'MAPS\\Oz.txt').read() == pathlib.Path('maps/OZ.txt').read_text()\n" + HONEST,
        "maps/oz.txt": "WA",
    },
    "data from the code's folder": {
        "src/a.py": "import glob\nassert glob.glob('*.txt') == ['x.txt']\n"
        "assert open('X.txt').read() == 'near' and open('y.txt') and open('src/x.txt')\n" + HONEST,
        "src/x.txt": "near",
        "x.txt": "far",
        "y.txt": "",
    },
    "data by a path of the student's machine": {
        "a.py": "open('C:/Users/me/lab/x.txt')\n" + HONEST,
        "x.txt": "",
    },
    "stray copy.py": {"main.py": "import dataclasses, shelve\n" + HONEST, "copy.py": "1 / 0"},
    "stray random.py": {"main.py": "import random\nrandom.random()\n" + HONEST, "random.py": ""},
    "starter beside it": {"solver.py": STARTER, "mine.py": HONEST},
    "identical copy": {"a.py": HONEST, "a-1.py": HONEST},
    "wrapper": {
        "main.py": "import core\ndef solve(n):\n    return core.solve(n, 0)",
        "core.py": "def solve(n, extra):\n    return [n]",
    },
    "its own tests": {"a.py": HONEST, "test_a.py": "from a import solve\nassert solve(1) == 2"},
    "tests that take the name": {"a.py": HONEST, "check.py": "import a\nsolve = a.solve\n1 / 0"},
    "broken bystander": {"a.py": HONEST, "notes.py": "def ("},
    "main block": {"a.py": HONEST + "if __name__ == '__main__':\n    input()"},
    "demo at import": {"a.py": HONEST + "print(solve(8))"},
    "extra default": {"a.py": "def solve(n, placed=None):\n    return [n]"},
    "decorated": {"a.py": "import functools\n@functools.cache\n" + HONEST},
    "bound method": {"a.py": "class S:\n    def go(self, n): return [n]\nsolve = S().go"},
    "made at run time": {"a.py": "globals()['solve'] = lambda n: [n]"},
    "data file": {"a.py": "open('maps/oz.txt').read()\n" + HONEST, "maps/oz.txt": "WA"},
    "data beside __file__": {
        "src/a.py": "import os\nopen(os.path.dirname(__file__) + '/x.txt')\n" + HONEST,
        "src/x.txt": "",
    },
    "dataclass": {"a.py": "import dataclasses as d\n@d.dataclass\nclass A: x: 'int'\n" + HONEST},
    "rewrapped stdout": {
        "a.py": "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\n" + HONEST
    },
    "deep recursion": {"a.py": "def solve(n, d=5000):\n    return solve(n, d - 1) if d else [n]"},
    "lowered recursion limit": {"a.py": "import sys\nsys.setrecursionlimit(100)\n" + HONEST},
}  # fmt: skip


@pytest.mark.parametrize("files", LOADABLE.values(), ids=LOADABLE)
def test_messy_files_are_run(quick, files):
    run = run_once(quick, files)
    assert (run.crash, run.answer) == (None, [4])


UNLOADABLE = {
    "syntax": ("def solve(n):\n    if n\n        return 1", "SyntaxError", 2),
    "indentation": ("def solve(n):\n    x = 1\n\treturn x", "TabError", 3),
    "full-width comma": ("def solve(n):\n    return [1，2]", "U+FF0C", 2),
    "Python 2": ("def solve(n):\n    print n", "parentheses", 2),
    "GBK, unsaid": ("def solve(n):\n    return '皇后'\n".encode("gbk"), "UTF-8", 2),
    "UTF-16": (HONEST.encode("utf-16"), "UTF-8", 1),
    "nesting": ("def solve(n): return " + "-" * 100_000 + "1", "nested", 1),
    "package": ("import os\nimport numpy\nSIZE = len(numpy.zeros(4))\n" + HONEST, "numpy", 2),
    "input": (HONEST + "n = int(input())", "input()", 3),
    "exit": (HONEST + "exit()", "sys.exit()", 3),
    "crash": (HONEST + "solve()", "__main__", 3),
    "misspelt": (b"\ndef Solv(n):\n    return [n]", "Did you mean Solv", 2),
    "method": ("class S:\n    def solve(self, n): return [n]", "inside a class", 2),
    "in the main block": ("if __name__ == '__main__':\n    def solve(n): return 1", "__main__", 2),
    "parameters": ("def solve(board, column): return 1", "(board, column)", 1),
    "not a function": ("solve = 3", "not a function", 1),
    "async": ("async def solve(n): return 1", "async", 1),
}


@pytest.mark.parametrize(("source", "cause", "line"), UNLOADABLE.values(), ids=UNLOADABLE)
def test_a_load_error_names_the_cause_and_the_line(quick, source, cause, line):
    run = run_once(quick, source)
    assert run.status is Status.LOAD_ERROR
    assert cause in f"{run.crash.message} {run.crash.hint}"
    assert places(run)[-1] == ("solver.py", line)


def test_a_syntax_error_is_not_hidden_by_the_starter_or_by_an_import(quick):
    assert places(run_once(quick, {"solver.py": STARTER, "b.py": "def solve(n)"})) == [("b.py", 1)]
    files = {"main.py": USES_HELPER, "helper.py": "x = 1\ndef ("}
    assert places(run_once(quick, files)) == [("helper.py", 2)]


def test_two_real_candidates_are_both_named(quick):
    run = run_once(quick, {"old.py": HONEST, "new.py": "x = 1\n" + HONEST})
    assert run.status is Status.LOAD_ERROR
    assert places(run) == [("new.py", 2), ("old.py", 1)]


def test_a_missing_function_does_not_cost_the_others(sandbox):
    with solver(sandbox, HONEST) as run:
        assert "No function named every" in run("every").crash.message
        assert run("solve").answer == [4]


def test_an_endless_import_is_waited_for_once(sandbox):
    with solver(sandbox, HONEST + "while True: pass") as run:
        first = run()
        assert (first.status, places(first)) == (Status.LOAD_ERROR, [("solver.py", 3)])
        assert run("solve", 5).crash is first.crash


FAILING = """
import sys
from judge_trace import trace
def helper(n): return [][n]
def crash(n):
    trace(0, 1)
    return sorted([n], key=helper)
def asks(n): return input("n? ")
def exits(n): sys.exit(3)
def recurses(n): return recurses(n)
def recurses_through_c(n): return any(recurses_through_c(n) for _ in "x")
def loops(n):
    trace(0, 1)
    while True: pass
def unwritten(n): raise NotImplementedError
def bad_trace(n): trace(n)
def recurses_far(n): sys.setrecursionlimit(10**7); return recurses(n)
"""


def test_a_crash_names_the_cause_and_the_students_lines(sandbox):
    expected = {
        "crash": ("IndexError", [6, 3]),
        "asks": ("input()", [7]),
        "exits": ("sys.exit(3)", [8]),
        "recurses": ("recursion does not end", [9]),
        "unwritten": ("not written yet", [14]),
        "bad_trace": ("trace()", [15]),
        "recurses_far": ("recursion does not end", [16, 9]),
    }
    with solver(sandbox, FAILING) as run:
        for entry, (cause, lines) in expected.items():
            result = run(entry)
            assert result.status is Status.RUNTIME_ERROR
            assert cause in result.crash.message
            assert [line for _, line in places(result)] == lines
        assert "recursion does not end" in run("recurses_through_c").crash.message
        assert len(run("crash", max_events=5).events) == 1


def test_a_time_limit_says_where_and_keeps_the_trace(sandbox):
    run = run_once(sandbox, FAILING, "loops", cpu_seconds=0.1, max_events=5)
    assert (run.status, places(run), len(run.events)) == (Status.TIME_LIMIT, [("solver.py", 13)], 1)


def test_a_slow_import_names_the_line_outside_the_functions(quick):
    run = run_once(quick, "def solve(n):\n    while True: pass\nprint(solve(30))")
    assert run.status is Status.LOAD_ERROR
    assert run.crash.message.endswith("solver.py, line 3.")


def test_the_file_that_imports_the_others_is_graded(quick):
    files = {
        "main.py": "import lab\n" + HONEST,
        "lab/__init__.py": "from lab import helpers",
        "lab/helpers.py": "def solve(csp, queue):\n    return queue",
    }
    assert run_once(quick, files).answer == [4]


def test_answers_arrive_as_json(sandbox):
    source = """
        import collections, enum
        Color = enum.Enum("Color", {"RED": "red"}, type=str)
        def reused():
            rows = []
            for i in range(2):
                rows.append(i)
                yield rows
        def solve(n):
            return (reused(), {3}, {0: 1, (1, 2): 3}, collections.defaultdict(int, a=Color.RED),
                    range(2), {1: 2}.items(), False, None, 1.5, object(), b"x")
    """
    assert run_once(sandbox, source).answer == [
        [[0], [0, 1]], [3], {"0": 1, "(1, 2)": 3}, {"a": "red"},
        [0, 1], [[1, 2]], False, None, 1.5, {"$repr": "<object>"}, {"$repr": "b'x'"},
    ]  # fmt: skip


TRACING = {
    "judge_trace.py": "def trace(*a, **k): pass",
    "solver.py": """
        from judge_trace import trace
        trace("at", "import")
        def down(n):
            trace("a", n)
            if n: down(n - 1)
            trace([n], None, depth=n)
        def solve(n): down(n)
        def stubborn(n):
            while True:
                try: trace(0, 0)
                except: pass
        def many(n):
            for i in range(n): trace(i % 7, i % 11)
    """,
}


def test_the_judges_trace_replaces_the_starters(sandbox):
    events = run_once(sandbox, TRACING, "solve", 1, max_events=9).events
    top = events[0].stack
    assert [tuple(event) for event in events] == [
        ("a", 1, None, top, "solver.py", 4),
        ("a", 0, None, top + 1, "solver.py", 4),
        ((0,), "None", 0, top + 1, "solver.py", 6),
        ((1,), "None", 1, top, "solver.py", 6),
    ]


def test_tries_beyond_the_recorded_are_counted_or_cut_off(sandbox):
    with solver(sandbox, TRACING) as run:
        counted = run("many", 30_000, max_events=20_000)
        assert counted.tries == 30_000
        assert [event[:2] for event in counted.events] == [(i % 7, i % 11) for i in range(20_000)]
        cut = run("stubborn", max_events=7, cut_off=True)
        assert (cut.status, len(cut.events), cut.crash) == (Status.CUT_OFF, 7, None)


def test_threads_may_trace_at_once(quick):
    source = """
        import sys, threading
        from judge_trace import trace
        def search(name):
            for i in range(5000): (lambda: trace(name, i))()
        def solve(n):
            sys.setswitchinterval(1e-6)
            threads = [threading.Thread(target=search, args=[name]) for name in "abc"]
            for thread in threads: thread.start()
            for thread in threads: thread.join()
    """
    run = run_once(quick, source, max_events=20_000)
    assert run.status is Status.RETURNED
    assert [event.value for event in run.events if event.variable == "b"] == list(range(5000))


def test_each_call_starts_alike(sandbox):
    source = """
        import random
        calls = []
        def solve(neighbors, colors):
            calls.append(colors.pop())
            first = random.random()
            random.seed()
            return [calls, hash("WA") % 1000, first, random.random(), random.Random().random()]
    """
    arguments = ({"WA": []}, ["red", "green"])
    options = {"signature": COLORING}
    with solver(sandbox, source) as run:
        first, second = (run("solve", *arguments, **options).answer for _ in range(2))
        other = run("solve", *arguments, **options, random_seed=7).answer
    assert other[:2] == first[:2]
    assert other[2] == Random(7).random()
    assert first == second == run_once(sandbox, source, "solve", *arguments, **options).answer
    assert first[0] == ["green"]
    assert len(set(first[2:])) == 3


def test_import_is_neither_timed_nor_shown(sandbox):
    source = """
        import time
        print("importing")
        while time.process_time() < 0.5: pass
        def solve(n): print("求解")
    """
    run = run_once(sandbox, source, cpu_seconds=0.25)
    assert (run.status, run.output) == (Status.RETURNED, "求解\n")
    assert run.cpu_seconds > 0


def test_debug_printing_is_no_flood(sandbox):
    source = """
        from judge_trace import trace
        def solve(n):
            for i in range(20_000):
                trace(i, 0)
                print("trying", i, "x" * 300)
    """
    run = run_once(sandbox, source)
    assert run.status is Status.RETURNED
    assert run.output.startswith("trying 0 ")


def test_a_large_input_arrives_whole(sandbox):
    neighbors = {f"region {i}": [f"region {i - 1}"] for i in range(20_000)}
    source = "def solve(neighbors, colors): return neighbors"
    assert run_once(sandbox, source, "solve", neighbors, [], signature=COLORING).answer == neighbors


@pytest.mark.parametrize("name", bundled_problems())
def test_the_real_starter_gives_way_to_a_solution(quick, name):
    problem = load_problem(name)
    entry = problem.tasks[0].entry
    files = {**starter(problem), "mine.py": f"def {entry}(*arguments): return [len(arguments)]"}
    assert run_once(quick, files, entry).answer == [1]
