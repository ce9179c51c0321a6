"""Adapters, support files and `judge_adapter`, at the level of single calls."""

import shutil
from contextlib import contextmanager
from dataclasses import replace
from textwrap import dedent

import pytest

from judge.core.runs import Status
from judge.core.terms import Language
from judge.sandbox.protocol import CourseCode
from tests.sandbox.backends import opened
from tests.sandbox.solvers import MEMORY_MB, call, places, program
from tests.support import unavailable

RUNS_IT = """
    import judge_adapter

    def solve(n):
        done = judge_adapter.run(stdin=f"{n}\\n", args=["in.txt"], files={"in.txt": "7"})
        return [done.stdout, done.stderr, done.returncode, done.files]

    def translate(variable, value):
        return variable - 1, value
"""
CALLS_IT = "import lab\n\ndef solve(n):\n    return lab.place(n)\n"

# Each reads n, traces n tries, and then crashes if n is 3 and never ends if n is 5.
PROGRAMS = {
    Language.PYTHON: {
        "main.py": """
            import sys
            from judge_trace import trace
            n = int(open(0).read())
            for i in range(n):
                trace(i + 1, i)
            print("n is", n)
            assert n != 3
            while n == 5: pass
            out = open("out.txt", "w")
            out.write(open(sys.argv[1]).read())
            print("done", file=sys.stderr)
            sys.exit(1)
        """
    },
    Language.GO: {
        "main.go": """
            package main
            import ("fmt"; "os")
            func main() {
                var n int; fmt.Scan(&n)
                for i := 0; i < n; i++ { trace(i+1, i) }
                fmt.Println("n is", n)
                if n == 3 { panic("three") }
                for n == 5 {}
                data, _ := os.ReadFile(os.Args[1])
                os.WriteFile("out.txt", data, 0644)
                fmt.Fprintln(os.Stderr, "done")
                os.Exit(1)
            }
        """
    },
    Language.CPP: {
        "main.cpp": """
            #include <cassert>
            #include <cstdio>
            int main(int, char** arguments) {
                int n, m; scanf("%d", &n);
                for (int i = 0; i < n; i++) trace(i + 1, i);
                printf("n is %d\\n", n); fflush(stdout);
                assert(n != 3);
                for (volatile int spin = n; spin == 5;) {}
                fscanf(fopen(arguments[1], "r"), "%d", &m);
                fprintf(fopen("out.txt", "w"), "%d", m);
                fputs("done\\n", stderr);
                return 1;
            }
        """
    },
}
COMPILERS = {Language.GO: "go", Language.CPP: "g++"}


@pytest.fixture(scope="module")
def sandbox():
    with opened("none") as sandbox:
        yield sandbox


@contextmanager
def adapted(sandbox, adapter, files, language=Language.PYTHON, support=None, names=None):
    support = program(support or {}).files
    course = CourseCode(adapter and dedent(adapter).encode(), support, names or {})
    with sandbox.open(replace(program(files, language), course=course), MEMORY_MB) as session:
        yield lambda *arguments, **options: session.run(call("solve", *arguments, **options))


def once(sandbox, adapter, files, **settings):
    with adapted(sandbox, adapter, files, **settings) as run:
        return run()


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_whole_program_is_run_traced_timed_and_blamed(sandbox, language):
    if language in COMPILERS and not shutil.which(COMPILERS[language]):
        unavailable(f"{COMPILERS[language]} is not installed.")
    [name] = PROGRAMS[language]
    with adapted(sandbox, RUNS_IT, PROGRAMS[language], language) as run:
        whole = run(4, max_events=3)
        assert whole.answer == ["n is 4\n", "done\n", 1, {"out.txt": "7"}]
        assert [event[:2] for event in whole.events] == [(0, 0), (1, 1), (2, 2)]
        assert (whole.tries, whole.events[0].file, whole.events[0].line) == (4, name, 5)
        assert run(4).tries == 4

        cut = run(4, max_events=2, cut_off=True)
        assert (cut.status, len(cut.events)) == (Status.CUT_OFF, 2)

        crashed = run(3)
        assert (crashed.status, places(crashed)) == (Status.RUNTIME_ERROR, [(name, 7)])
        assert "n is 3" in crashed.output

        endless = run(5, cpu_seconds=0.2, max_events=9)
        assert (endless.status, endless.tries) == (Status.TIME_LIMIT, 5)
        assert endless.cpu_seconds >= 0.2
        assert not crashed.crash.in_course_code
        assert not endless.crash.in_course_code


def test_a_program_runs_without_a_supervisor():
    with opened("portable") as sandbox:
        for language in (Language.PYTHON, Language.GO):
            run = once(sandbox, RUNS_IT, PROGRAMS[language], language=language)
            assert (run.answer, run.tries) == (["n is 4\n", "done\n", 1, {"out.txt": "7"}], 4)


def test_each_run_of_a_python_program_starts_afresh_and_waits_for_its_threads(sandbox):
    adapter = "from judge_adapter import run\nsolve = lambda n: [run().stdout, run().stdout]"
    files = {
        "state.py": "seen = []",
        "test_state.py": "raise SystemExit",
        "program.py": """
            import threading, time, state
            def work():
                time.sleep(0.01)
                state.seen.append(1)
                print(state.seen)
            if __name__ == "__main__":
                threading.Thread(target=work).start()
        """,
    }
    assert once(sandbox, adapter, files).answer == ["[1]\n", "[1]\n"]


def test_a_skeleton_traces_for_a_renamed_file(sandbox):
    support = {
        "search.py": """
            from judge_trace import trace
            import hooks
            def search(n):
                trace(0, hooks.pick(n))
                return [hooks.pick(n)]
        """
    }
    files, names = (
        {"work/hooks (1).py": "pick = lambda n: n - 1"},
        {"hooks.py": "work/hooks (1).py"},
    )
    adapter = "from search import search as solve"
    with adapted(sandbox, adapter, files, support=support, names=names) as run:
        traced = run(4, max_events=5)
    assert (traced.answer, traced.events[0][:2]) == ([3], (0, 3))


def test_domains_are_translated_too(sandbox):
    adapter = CALLS_IT + "translate = lambda variable, value: (variable - 1, value.lower())"
    lab = (
        "from judge_trace import trace\nplace = lambda n: trace(1, 'A', domains={1: ['A'], 2: []})"
    )
    with adapted(sandbox, adapter, {"lab.py": lab}) as run:
        assert list(run(max_events=5, domains=True).domains()) == [{0: {"a"}, 1: set()}]


@pytest.mark.parametrize(
    ("adapter", "lab", "said", "place"),
    [
        (CALLS_IT, "def place(n):\n    return 1 // 0", "lab.py, line 2: ZeroDivisionError", 2),
        (CALLS_IT, "def plase(n): pass", "lab.py does not define place", 1),
        (CALLS_IT, "def PLACE(n): pass", "lab.py does not define place", 1),
        ("from lab import place", "x = 1", "lab.py does not define place", None),
        (CALLS_IT, "\n\nx = 1\ndef place(): pass", "place() takes 0 positional arguments", 2),
        (CALLS_IT, "def place(n:", "Python cannot read lab.py", 1),
        ("import other", "x = 1", "no file named other.py", None),
        (
            "import lab\nsolve = lambda n: lab.Board().place(n)",
            "class Board: pass",
            "Your class Board has no place",
            None,
        ),
        (
            "import judge_adapter\nsolve = lambda n: judge_adapter.run()",
            "n = input()",
            "more input than it was given",
            1,
        ),
    ],
)
def test_the_students_faults(sandbox, adapter, lab, said, place):
    run = once(sandbox, adapter, {"lab.py": lab}, names={"lab.py": "lab.py", "other.py": ""})
    assert said in run.crash.message
    assert places(run) == ([("lab.py", place)] if place else [])
    assert not run.crash.in_course_code


@pytest.mark.parametrize(
    ("adapter", "said"),
    [
        ("import lab\ndef solve(n):\n    return lab.place(n)[9]", "adapter.py, line 3: IndexError"),
        ("def solve(n:", "adapter.py, line 1: SyntaxError"),
        ("import numpy_typo; print(numpy_typo)", "adapter.py, line 1: ModuleNotFoundError"),
        ("x = 1", "has no attribute 'solve'"),
        ("import search\nsolve = search.missing", "adapter.py, line 2: AttributeError"),
        ("from search import solve", "search.py, line 2: ZeroDivisionError"),
        ("import lab\nsolve = lambda n: lab.use(lambda: {}[n])", "line 2: KeyError"),
        (CALLS_IT + "translate = lambda a, b: {}[a]", "adapter.py, line 5: KeyError"),
        ("def solve(n):\n    while True:\n        n += 1", "time ran out in the course's own code"),
    ],
)
def test_any_other_failure_is_left_to_a_person(sandbox, adapter, said):
    lab = """
        from judge_trace import trace
        def place(n):
            try:
                trace(0, 0)
            except Exception:
                pass
            return [n]
        def use(function):
            return function()
    """
    support = {"search.py": "def solve(n):\n    return 1 // 0"}
    with adapted(sandbox, adapter, {"lab.py": lab}, support=support) as run:
        crash = run(max_events=5, cpu_seconds=0.1).crash
    assert crash.in_course_code
    assert said in crash.message


@pytest.mark.parametrize(
    ("reading", "said"),
    [
        ("raise judge_adapter.BadOutput('No board.')", "could not be read. No board."),
        ("return done.files['board.txt']", "did not write the file board.txt"),
    ],
)
def test_unreadable_output_comes_back_with_the_output(sandbox, reading, said):
    adapter = f"import judge_adapter\ndef solve(n):\n    done = judge_adapter.run()\n    {reading}"
    # A file that was handed in is not one that the program wrote.
    files = {"a.py": "print('hello'); open('b.txt', 'w').write('there')", "board.txt": "1 3 0 2"}
    run = once(sandbox, adapter, files)
    assert said in run.bad_output.message
    assert run.output == "hello\n\n==> b.txt <==\nthere"
    assert run.answer is not None  # None would be the right answer to a case with no solution.


@pytest.mark.parametrize(
    ("source", "hint", "output"),
    [
        ("def main(): print(1)", "adapter.no_output_hint", ""),
        ("exit('no solution')", "adapter.bad_output_hint", "\n==> stderr <==\nno solution\n"),
    ],
)
def test_a_program_is_told_why_its_output_is_empty(sandbox, source, hint, output):
    adapter = (
        "from judge_adapter import run, BadOutput\ndef solve(n): raise BadOutput(run().stdout)"
    )
    run = once(sandbox, adapter, {"a.py": source})
    assert (run.bad_output.hint.code, run.output) == (hint, output)


def test_a_last_wait_for_a_key_ends_the_program(sandbox):
    source = "for _ in range(99): n = input()\nprint(n)\ninput('Press Enter')"
    adapter = "from judge_adapter import run\nsolve = lambda n: run('7\\n' * 99).stdout"
    assert once(sandbox, adapter, {"a.py": source}).answer == "7\nPress Enter"


def test_a_function_may_print_and_exit(sandbox):
    adapter = "import judge_adapter, lab\nsolve = lambda n: judge_adapter.call(lab.place, n).stdout"
    assert once(sandbox, adapter, {"lab.py": "def place(n): print(n); exit()"}).answer == "4\n"


def test_two_programs_are_not_chosen_between(sandbox):
    run = once(sandbox, RUNS_IT, {"a.py": "print(1)", "b.py": "print(2)"})
    assert run.crash.message.code == "crash.several_programs"
