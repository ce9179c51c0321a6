"""Go and C++. A build is slow, so one program serves many tests."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from judge.core.errors import JudgeError
from judge.core.runs import Status
from judge.core.signature import GRID, INT, DictOf, ListOf, Parameter, Signature, TupleOf
from judge.core.terms import Goal, Language
from judge.sandbox.languages import LANGUAGES, starter_files
from judge.sandbox.toolchains import NoToolchain
from tests.sandbox.backends import opened
from tests.sandbox.solvers import COLORING, QUEENS, places, queens_signature, solver
from tests.support import judge, unavailable

GO = """
package queens
import ("fmt"; "os"; "time")
var out = os.Stdout
var sort = 1 // Like the name of a package.
type queen struct{ row, column int }
func init() { trace(9, 9) }
func pairs(n int) []queen { fmt.Fprintln(out, "hello"); down(1); return []queen{{1, 0}} }
func down(n int) { trace("a", n, 5); if n > 0 { down(n - 1) } }
func none(n int) []int { return nil }
func crash(n int) []int { trace(0, 1); return []int{[]int{}[n]} }
func loops(n int) []int { trace(0, 1); for {} }
func recurses(n int) []int { return append(recurses(n), 1) }
func hog(n int) (kept []int) { for { kept = append(kept, n) } }
func many(n int) []int { for i := 0; i < n; i++ { trace(i%7, i%11) }; return nil }
func unsuited(board []int) bool { return true }
func exits(n int) []int { os.Exit(0); return nil }
func generic[T any](x T) T { return x }
/*
func commented(n int) []int { return nil }
*/
func trace(variable, value interface{}, depth ...int) {}
func main() { time.Sleep(time.Hour) }
"""

CPP = """
#include <iostream>
#include "judge_trace.hpp"
using namespace std;
#define int long long
int read = (trace(9, 9), 1), link;  // Like the names of system calls.
void down(int n);
auto pairs(int n) { cout << "hello\\n"; down(1); return vector<pair<int, int>>{{1, 0}}; }
void down(int n) { trace("a", n, 5); if (n > 0) down(n - 1); }
optional<vector<int>> none(int n) { return nullopt; }
vector<int> crash(int n) { trace(0, 1); return {vector<int>()[n]}; }
vector<int> loops(int n) { trace(0, 1); for (volatile int i = 0;; i = i + 1); }
int recurses(int n) { volatile char a[99] = {}; int r = recurses(n + 1); return r + a[n % 9]; }
int hog(int n) { vector<string> a; while (n) a.emplace_back(1 << 20, 'x'); return a.size(); }
vector<int> many(int n) { for (int i = 0; i < n; i++) trace(i % 7, i % 11); return {}; }
bool unsuited(vector<string>& board) { return true; }
vector<int> exits(int n) { exit(0); }
template <class T> auto generic(T x) { return x.size(); }
/*
vector<int> commented(int n) { return {}; }
*/
struct Board { int size() const { return 1; } bool free(int); };
bool Board::free(int) { return true; }
bool operator<(Board, Board) { return false; }
auto twice = [](int n) { return 2 * n; };
#ifdef AT_HOME
void show(int n) {}
#endif
signed main() { cin >> read; }
"""

FILES = {Language.GO: "lab 3/my solver.go", Language.CPP: "lab 3/my solver.cpp"}
SOURCES = {Language.GO: GO, Language.CPP: CPP}
COLORERS = {
    Language.GO: """
        package main
        func solve(regions []string, neighbors map[string][]string, colors []string) any {
            trace(regions[0], colors[1])
            return []any{regions, neighbors}
        }
    """,
    Language.CPP: """
        using Names = std::vector<std::string>;
        auto solve(Names regions, std::map<std::string, Names>& neighbors, const Names& colors) {
            trace(regions[0], colors[1]);
            return std::make_pair(regions, neighbors);
        }
    """,
}


@pytest.fixture(scope="module")
def sandbox():
    with opened("bubblewrap") as sandbox:
        yield sandbox


@pytest.fixture(scope="module", params=[Language.GO, Language.CPP])
def language(request):
    return request.param


@contextmanager
def built(sandbox, files, language):
    try:
        with solver(sandbox, files, language) as run:
            yield run
    except NoToolchain as error:
        unavailable(str(error))


@pytest.fixture(scope="module")
def run(sandbox, language):
    with built(sandbox, {FILES[language]: SOURCES[language]}, language) as run:
        yield run


def test_answer_trace_and_output_are_kept_apart(run, language):
    result = run("pairs", max_events=9)
    assert (result.crash, result.answer, result.output) == (None, [[1, 0]], "hello\n")
    first, second = result.events
    assert first._replace(stack=0) == ("a", 1, 5, 0, FILES[language], 8)
    assert second.stack - first.stack == (language is Language.GO)


def test_an_empty_answer_means_none(run):
    assert (run("none").status, run("none").answer) == (Status.RETURNED, None)
    assert run("many", 0).answer is None
    assert run("many", 0, signature=queens_signature(Goal.ALL)).answer == []


def test_tries_are_counted_or_cut_off(run):
    counted = run("many", 30_000, max_events=20_000)
    assert counted.tries == 30_000
    assert [event[:2] for event in counted.events] == [(i % 7, i % 11) for i in range(20_000)]
    cut = run("many", 100, max_events=7, cut_off=True)
    assert (cut.status, len(cut.events)) == (Status.CUT_OFF, 7)


@pytest.mark.parametrize(
    ("entry", "status", "line"),
    [("crash", Status.RUNTIME_ERROR, 10), ("loops", Status.TIME_LIMIT, 11)],
)
def test_a_failure_keeps_its_trace_and_names_a_line(run, language, entry, status, line):
    result = run(entry, cpu_seconds=0.2, max_events=9)
    assert (result.status, len(result.events)) == (status, 1)
    assert f"{FILES[language]}, line {line}" in result.crash.message + result.crash.hint


def test_other_failures(run):
    assert run("hog").status is Status.MEMORY_LIMIT
    assert run("exits").status is Status.RUNTIME_ERROR
    crash = run("recurses").crash
    assert "base case" in crash.hint or "recursion" in crash.hint


@pytest.mark.parametrize(
    ("entry", "words"),
    [("unsuited", "does not take"), ("commented", "No function"), ("pair", "Did you mean pairs")],
)
def test_a_missing_or_wrong_function_costs_only_itself(run, entry, words):
    result = run(entry)
    assert result.status is Status.LOAD_ERROR
    assert words in result.crash.message + result.crash.hint


def test_data_that_only_python_has_is_the_judges_fault(run):
    with pytest.raises(JudgeError, match="only Python"):
        run("pairs", signature=Signature.python("n"))


def test_a_map_arrives_whole_beside_an_untouched_starter(sandbox, language):
    files = starter_files(language, {"solve": COLORING})
    files[FILES[language]] = COLORERS[language]
    neighbors = {"顺德": ['a "b" \\'], 'a "b" \\': ["顺德"], "Island": []}
    with built(sandbox, files, language) as run:
        result = run("solve", neighbors, ["red", "dark blue"], signature=COLORING, max_events=1)
    assert (result.crash, result.answer) == (None, [list(neighbors), neighbors])
    assert result.events[0][:2] == ("顺德", "dark blue")


CELL = TupleOf((INT, INT), names=("row", "column"))
PUZZLE = Signature(
    (Parameter("marks", DictOf(CELL, ListOf(INT))), Parameter("grid", GRID, in_place=True)),
    GRID,
    exact_types=True,
    variable=Parameter("cell", CELL),
    value=Parameter("digit", INT),
    example=({(0, 1): [2]}, [[1, 0], [0]]),
)
FILLERS = {
    Language.GO: """
        package main
        type Grid [][]int
        func echo(marks map[[2]int][]int, grid Grid) any { return []any{marks, grid} }
        func fill(marks map[[2]int][]int, grid [][]int) bool {
            row, column := 0, 1
            trace([2]int{row, column}, 2)
            grid[row][column] = marks[[2]int{row, column}][0]
            return true
        }
        func quiet(marks map[[2]int][]int, grid [][]int) { fill(marks, grid) }
    """,
    Language.CPP: """
        using Grid = std::vector<std::vector<int>>;
        using Marks = std::map<std::pair<int, int>, std::vector<int>>;
        auto echo(const Marks& marks, Grid grid) { return std::make_pair(marks, grid); }
        bool fill(Marks marks, Grid& grid) {
            size_t row = 0, column = 1;
            trace({row, column}, 2);
            grid[row][column] = marks[{row, column}][0];
            return true;
        }
        void quiet(Marks marks, Grid& grid) { fill(marks, grid); }
    """,
}


def test_grids_and_cells_go_in_and_out(sandbox, language):
    arguments = {(0, 1): [2, -3], (4, 4): []}, [[1, 0], []]
    with built(sandbox, {FILES[language]: FILLERS[language]}, language) as run:
        echo, fill, quiet = (
            run(entry, *arguments, signature=PUZZLE, max_events=1)
            for entry in ("echo", "fill", "quiet")
        )
    assert (echo.crash, echo.answer) == (None, list(arguments))
    assert (fill.answer, fill.changed) == (True, {"grid": [[1, 2], []]})
    assert (quiet.status, quiet.answer, quiet.changed) == (Status.RETURNED, None, fill.changed)
    assert fill.events[0][:2] == ((0, 1), 2)


def test_a_compiler_error_is_shown_by_line(sandbox, language):
    source = SOURCES[language].replace("trace(0, 1)", "trace(0, unknown)", 1)
    saved = b"\xef\xbb\xbf" + source.lstrip("\n").replace("\n", "\r\n").encode()
    with built(sandbox, {FILES[language]: saved}, language) as run:
        result = run("pairs")
    assert (result.status, places(result)) == (Status.LOAD_ERROR, [(FILES[language], 10)])
    assert "unknown" in result.crash.message


def test_cpp_functions_may_be_in_several_files(sandbox):
    files = {
        "main.cpp": '#include "board.h"\n#include "more.cpp"\nint one(int n) { return size(n); }',
        "try.cpp": "int main() {}",
        "try_too.cpp": "int main() {}",
        "more.cpp": "int two(int n) { return 2; }",
        "board.cpp": '#include "board.h"\nint size(int n) { return n; }',
        "inc/board.h": "#pragma once\nint size(int n);\ninline int three(int) { return 3; }",
    }
    with built(sandbox, files, Language.CPP) as run:
        assert [run(entry, 1).answer for entry in ("one", "two", "three")] == [1, 2, 3]


def test_the_starter_runs_at_home_and_in_the_judge(language, tmp_path):
    files = starter_files(language, {"first": QUEENS, "every": queens_signature(Goal.ALL)})
    with opened("portable") as portable, built(portable, files, language) as run:
        assert "every is not written yet" in run("every").crash.message
    assert "first is not written yet" in at_home(files, tmp_path)


def test_the_trace_call_that_a_starter_shows_for_a_cell_compiles(language, tmp_path):
    files = starter_files(language, {"solve": PUZZLE})
    name, source = next(iter(files.items()))
    shown = re.search(rb"Call (trace\(.*\)) wherever", source)[1]
    used = re.sub(rb"row|column|digit", b"1", shown)
    files[name] = re.sub(rb"panic|throw", used + rb"; \g<0>", source)
    assert "solve is not written yet" in at_home(files, tmp_path)


def at_home(files, folder):
    """What the command in the starter's first line prints as errors."""
    for name, content in files.items():
        (folder / name).write_bytes(content)
    command = next(iter(files.values())).decode().splitlines()[0].partition("with: ")[2]
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True).stderr


def test_a_missing_toolchain_is_the_judges_fault(language, tmp_path, monkeypatch):
    ((name, source),) = LANGUAGES[language].self_test.items()
    (tmp_path / name).write_bytes(source)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/sh").symlink_to(shutil.which("sh"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    done = judge("check", "queens", tmp_path / name, "--sandbox", "none")
    assert done.returncode == 3
    assert f"apt install {LANGUAGES[language].package}" in done.stderr
