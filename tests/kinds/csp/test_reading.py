"""The file of an instance: what it means, and what its author is told about a slip."""

import pytest

from judge.core.errors import ProblemError
from judge.kinds.csp.reading import parse_csp
from judge.kinds.csp.writing import write_csp

DOMAINS = "domains: {a: 1..3, b: 1..3, room: [north, south], day-1: [1, 2], 数学: [1, 2]}\n"
FILE = """\
domains:
  algebra: [1, 2, 3]
  chemistry: 1..2
  数学: [-1..0, "7"]
  room: [north, no, 09:00]
constraints:
  - algebra < chemistry
  - different: [algebra, chemistry, 数学]
  - {scope: [chemistry, room], allowed: [[1, north], [2, no]]}
  - room != north
"""


def with_constraint(text, warnings=None):
    return parse_csp("x.yaml", f"{DOMAINS}constraints:\n  - {text}\n".encode(), warnings)


def refusal(read, *arguments):
    with pytest.raises(ProblemError) as caught:
        read(*arguments)
    (flaw,) = caught.value.flaws
    return flaw


def test_a_file_reaches_the_solver_as_domains_and_tables():
    domains, constraints = parse_csp("x.yaml", FILE.encode()).arguments()
    assert domains == {
        "algebra": [1, 2, 3],
        "chemistry": [1, 2],
        "数学": [-1, 0, "7"],
        "room": ["north", "no", "09:00"],
    }
    assert [(scope, len(rows)) for scope, rows in constraints[1:4]] == [
        (("algebra", "chemistry"), 4),
        (("algebra", "数学"), 9),
        (("chemistry", "数学"), 6),
    ]
    assert [constraints[0], *constraints[4:]] == [
        (("algebra", "chemistry"), {(1, 2)}),
        (("chemistry", "room"), {(1, "north"), (2, "no")}),
        (("room",), {("no",), ("09:00",)}),
    ]


@pytest.mark.parametrize(
    "content",
    [
        FILE.replace("\n", "\r\n").encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.replace("domains", "Domains").replace("different", "DIFFERENT").encode(),
        write_csp(parse_csp("x.yaml", FILE.encode())),
    ],
    ids=["windows", "utf-16", "capitals", "written by the judge"],
)
def test_another_way_to_save_it_gives_the_same_instance(content):
    assert parse_csp("x.yaml", content) == parse_csp("x.yaml", FILE.encode())


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("abs(a - b) > 1", {(1, 3), (3, 1)}),
        ("1 < a < b", {(2, 3)}),
        ("a / 3 * 3 == b and a != 2", {(1, 1), (3, 3)}),
        ("a ** -1 * 2 == b", {(1, 2), (2, 1)}),
        ("max(a, b) ** 2 % 3 == min(a, b) // 1 - 1", {(1, 3), (3, 1), (2, 2)}),
        ("(a == 1) + (b == 1) == 2", {(1, 1)}),
        ("not (a in [1, 2] or room == north)", {(3, "south")}),
        ("a == (1 if room == 'north' else 2)", {(1, "north"), (2, "south")}),
        ("数学 == a + 1", {(2, 1)}),
    ],
)
def test_an_expression_allows_the_rows_for_which_it_is_true(text, rows):
    ((_, allowed),) = with_constraint(text).arguments()[1]
    assert allowed == rows


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a < c", "'c' is neither a variable nor a value"),
        ("room == nort", "Did you mean 'north'?"),
        ("a == 7", "7 is not in the domain of a"),
        ("a in [-1, 2]", "-1 is not in the domain of a"),
        ("room != 'east'", "north or south"),
        ("a = b", "Write `==` in place of `=`"),
        ("a == 1 => b == 2", "not (A) or B"),
        ("if a == 1 then b == 2", "not (A) or B"),
        ("|a - b| > 1", "abs(a - b)"),
        ("! (a == b)", "write `not`"),
        ("a != b != 数学", "different: [a, b, c]"),
        ("a == 1 or 2", "`2` is not true or false"),
        ("day-1 < a", "Rename it"),
        ("a / (b - 1) > 1", "divides by zero for a = 1 and b = 1"),
        ("a ** 9 ** 9 ** 9 > 1", "too large"),
        ("room * 99999999999 == north", "no arithmetic"),
        ("a == [b] * 10 ** 10", "`[b]` cannot be used"),
        ("a << 99999999999 > 1", "cannot be used"),
        ("a.real == 1", "`a.real` cannot be used"),
        ("print(a) == 1", "`print(a)` cannot be used"),
        ("different: [a, c]", "'c', which has no domain"),
        ("different: [a, b, a]", "names a twice"),
        ("{scope: [a, room], allowed: [[1, east]]}", "'east' is not in the domain of room"),
        ("{scope: [a, b], allowed: [[1]]}", "does not fit a scope of 2"),
    ],
)
def test_a_slip_is_refused_with_its_line_and_its_fix(text, words):
    shown = str(refusal(with_constraint, text))
    assert shown.startswith("x.yaml:3: ")
    assert words in shown


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("a != 0", "csp.outside_domain"),
        ("a + b > 0", "csp.always_true"),
        ("a + b > 6", "csp.never_true"),
    ],
)
def test_a_constraint_that_may_be_a_slip_is_kept_with_a_warning(text, code):
    warnings = []
    with_constraint(text, warnings)
    assert [(flaw.line, flaw.message.code) for flaw in warnings] == [(3, code)]


@pytest.mark.parametrize(
    ("domains", "constraint", "words"),
    [
        (dict.fromkeys("abcdefgh", "0..9"), "a + b + c + d == e + f + g + h", "each carry"),
        ({"a": "1..9999999999"}, "a > 1", "The most is 2,000"),
        (dict.fromkeys("ab", "1..500"), " and ".join(["a * a > b * b"] * 5), "5,000,000 steps"),
        ({f"v{i}": "1..2" for i in range(501)}, "v1 < v2", "The most is 500"),
    ],
    ids=["sum", "domain", "work", "variables"],
)
def test_what_is_past_a_limit_is_refused_before_any_table_is_made(
    domains, constraint, words, monkeypatch
):
    monkeypatch.delattr("judge.kinds.csp.expressions.Expression.rows")
    lines = [f"  {name}: {values}\n" for name, values in domains.items()]
    text = f"domains:\n{''.join(lines)}constraints:\n  - {constraint}\n"
    assert words in str(refusal(parse_csp, "x.yaml", text.encode()))


def test_full_width_punctuation_is_read_or_named():
    typed = FILE.replace(", ", "，").replace(": ", "：").replace("[", "【").replace("]", "】")
    assert parse_csp("x.yaml", typed.encode()) == parse_csp("x.yaml", FILE.encode())
    for text, sign in (("a ＜ b", "＜"), ("abs（a - b） > 1", "（"), ("min(a，b) > 1", "，")):
        assert sign in refusal(with_constraint, text).remedy
