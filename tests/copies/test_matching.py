import itertools
import re
from dataclasses import replace
from importlib import resources
from random import Random

import pytest

from judge.copies import Known, Original, find_copies, fingerprint, known_code, matching
from judge.grading.result import Source
from judge.handout.handout import starter
from judge.problems.loading import bundled_problems, load_problem
from tests.copies.disguises import DISGUISES, corpus, disguised

CORPUS = corpus()
FULL_DISGUISE = DISGUISES["also type hints, docstrings and prints"]


def found(texts, known=Known(), suffix="py"):  # noqa: B008
    prints = {key: fingerprint([Source(f"a.{suffix}", text)]) for key, text in texts.items()}
    return [
        (m.first, m.second.name if isinstance(m.second, Original) else m.second)
        for m in find_copies(prints, known)
    ]


@pytest.mark.parametrize("problem", bundled_problems())
def test_no_independent_solver_is_flagged(problem):
    assert len(CORPUS) >= 60
    assert found(CORPUS, known_code(load_problem(problem))) == []


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_disguised_copy_is_matched_with_its_source_and_no_other(disguise):
    copies = {f"{name}'": disguised(text, DISGUISES[disguise]) for name, text in CORPUS.items()}
    pairs = found(CORPUS | copies)
    assert all(second == f"{first}'" for first, second in pairs)
    long_enough = {name for name, text in CORPUS.items() if len(text.splitlines()) >= 35}
    assert long_enough - {first for first, _ in pairs} == set()


TEXTBOOK = """
def solve(neighbors, colors):
    def backtrack(assignment):
        if len(assignment) == len(neighbors):
            return assignment
        var = next(v for v in neighbors if v not in assignment)
        for value in colors:
            if all(assignment.get(n) != value for n in neighbors[var]):
                assignment[var] = value
                result = backtrack(assignment)
                if result is not None:
                    return result
                del assignment[var]
        return None
    return backtrack({})
"""


def test_the_textbook_written_out_twice_is_no_copy_unless_the_very_text_is_the_same():
    other = TEXTBOOK.replace("var", "region").replace("value", "color")
    assert found({"a": TEXTBOOK, "b": other}) == []
    assert found({"a": TEXTBOOK, "b": TEXTBOOK.replace("    ", "\t")}) == [("a", "b")]


@pytest.mark.parametrize("name", bundled_problems())
def test_a_disguised_sample_is_named(name):
    problem = load_problem(name)
    copy = disguised(problem.files["samples/solution.py"].decode(), FULL_DISGUISE)
    assert found({"a": copy}, known_code(problem)) == [("a", "the sample solution.py")]


def test_part_of_the_reference_pasted_into_one_file_is_named():
    parts = (resources.files("reference") / f"{name}.py" for name in ("search", "inference"))
    copy = disguised("\n".join(path.read_text("utf-8") for path in parts), FULL_DISGUISE)
    assert found({"a": copy}, known_code(load_problem("queens"))) == [("a", "the reference")]


def test_starter_code_counts_for_nothing():
    given = CORPUS["pluggable_random"]
    problem = load_problem("map-coloring")
    problem = replace(problem, files={**problem.files, "starter/solver.py": given.encode()})
    assert given.encode() in starter(problem).values()
    texts = {"a": given + CORPUS["dsatur"], "b": given + CORPUS["counters"], "c": given, "d": given}
    assert ("a", "b") in found(texts)
    assert found(texts, known_code(problem)) == []
    texts["e"] = given + disguised(CORPUS["counters"], FULL_DISGUISE)
    assert found(texts, known_code(problem)) == [("b", "e")]


def test_a_copy_split_into_modules_is_found():
    first, *rest = re.split(r"(?m)^(?=def )", CORPUS["arcs_deepcopy"])
    modules = [Source(f"m{n}.py", text) for n, text in enumerate([*rest, first])]
    whole = [Source("a.py", CORPUS["arcs_deepcopy"])]
    [match] = find_copies({1: fingerprint(whole), 2: fingerprint(modules)}, Known())
    assert (match.first, match.second, match.share) == (1, 2, 1)


def test_a_class_of_one_program_flags_everyone_in_few_pairs():
    pairs = found(dict.fromkeys(range(40), CORPUS["counters"]))
    assert set(itertools.chain(*pairs)) == set(range(40))
    assert len(pairs) <= 3 * 40


def test_the_index_finds_exactly_what_comparing_all_pairs_finds():
    random = Random(1)
    pools = [random.sample(range(2**32), 300) for _ in range(4)]
    programs = [
        random.sample(random.choice(pools), random.randrange(20, 300))
        + random.sample(range(2**32), random.randrange(60))
        for _ in range(80)
    ]
    expected = {
        frozenset((i, j))
        for (i, a), (j, b) in itertools.combinations(enumerate(programs), 2)
        if len(set(a) & set(b)) >= matching._needed(min(len(a), len(b)))
    }
    assert len(expected) > 10
    assert {frozenset((i, j)) for i, j, _ in matching._alike(programs)} == expected


GO = [
    """func safe(placed []Queen, row int, column int) bool {
	for _, queen := range placed {
		if queen.Row == row || queen.Row-row == queen.Column-column { return false }
		if queen.Row-row == column-queen.Column { return false }
	}
	return true
}""",
    """func search(n int, placed []Queen, found *[][]Queen) {
	column := len(placed)
	if column == n {
		*found = append(*found, append([]Queen{}, placed...))
		return
	}
	for row := 0; row < n; row++ {
		if safe(placed, row, column) { search(n, append(placed, Queen{row, column}), found) }
	}
}""",
]
OTHER_GO = """func search(n, column, rows, up, down int, board []int, found *[][]int) {
	if column == n { *found = append(*found, append([]int{}, board...)); return }
	for row := 0; row < n; row++ {
		bit := 1 << row
		if (rows|up|down)&bit != 0 { continue }
		board[column] = row
		search(n, column+1, rows|bit, (up|bit)<<1, (down|bit)>>1, board, found)
	}
}"""
CPP = [
    """bool safe(const std::vector<int>& placed, int row) {
    int column = placed.size();
    for (int queen = 0; queen < column; ++queen) {
        if (placed[queen] == row || std::abs(placed[queen] - row) == column - queen) return false;
    }
    return true;
}""",
    """void search(int n, std::vector<int>& placed, std::vector<std::vector<int>>& found) {
    if ((int)placed.size() == n) { found.push_back(placed); return; }
    for (int row = 0; row < n; ++row) {
        if (!safe(placed, row)) continue;
        placed.push_back(row);
        search(n, placed, found);
        placed.pop_back();
    }
}""",
]
OTHER_CPP = """void search(int n, int column, int rows, int up, int down, Row& board, All& found) {
    if (column == n) { found.push_back(board); return; }
    for (int row = 0; row < n; ++row) {
        int bit = 1 << row;
        if ((rows | up | down) & bit) continue;
        board[column] = row;
        search(n, column + 1, rows | bit, (up | bit) << 1, (down | bit) >> 1, board, found);
    }
}"""


@pytest.mark.parametrize(
    ("suffix", "parts", "other"), [("go", GO, OTHER_GO), ("cpp", CPP, OTHER_CPP)]
)
def test_go_and_cpp(suffix, parts, other):
    copy = "\n/* it's\n mine */\n".join(reversed(parts)).replace("std::", "")
    copy = re.sub(r"\b(safe|placed|row|column|queen|search|found)\b", r"my_\1", copy)
    copy = copy.replace("{ ", "{ // (why\n").replace(", ", ",\n")
    texts = {"a": "\n".join(parts), "b": copy, "c": other}
    assert found(texts, suffix=suffix) == [("a", "b")]


JAVA = [
    """static boolean safe(List<Integer> placed, int row) {
    int column = placed.size();
    for (int queen = 0; queen < column; ++queen) {
        int taken = placed.get(queen);
        if (taken == row || Math.abs(taken - row) == column - queen) return false;
    }
    return true;
}""",
    """static void search(int n, List<Integer> placed, List<List<Integer>> found) {
    if (placed.size() == n) { found.add(new ArrayList<>(placed)); return; }
    for (int row = 0; row < n; ++row) {
        if (!safe(placed, row)) continue;
        placed.add(row);
        search(n, placed, found);
        placed.remove(placed.size() - 1);
    }
}""",
]


def test_java_in_another_class_and_package():
    copy = "\n/** Mine. */ @Override\n".join(reversed(JAVA)).replace("static", "private final")
    copy = re.sub(r"\b(safe|placed|row|column|queen|search|found)\b", r"my_\1", copy)
    copy = copy.replace("continue;", "continue; System.out.println(n);")
    texts = {
        "a": "public class Queens {\n" + "\n".join(JAVA) + "\n}",
        "b": "package lab;\nimport java.util.*;\nclass Lab {\n" + copy + "\n}",
        "c": "public class Queens {\n" + OTHER_CPP.replace("& ", " ", 2) + "\n}",
    }
    assert found(texts, suffix="java") == [("a", "b")]
