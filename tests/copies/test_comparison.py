import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.copies import Known, fingerprint, passages, side_by_side
from judge.grading.result import Source

LEFT = '''def one(a, b):
    # <script>alert(1)</script>
    return [a[x] + b[x] for x in a if x in b and a[x] > b[x]]

def two(n):
    """Two
    lines."""
    while n > 1 and n % 2 == 0 and n < 1000:
        n = n // 2 + 7
    return sorted(set(range(n)))
'''
RIGHT = """def halve(m):
    while m > 1 and m % 2 == 0 and m < 1000:
        m = m // 2 + 7
    raise ValueError
def add(p, q):
    return [p[k] + q[k]
            for k in p if k in q and p[k] > q[k]]
"""


def test_each_function_stands_beside_its_match_with_the_lines_that_match():
    pairs = passages([Source("a.py", LEFT)], [Source("b.py", RIGHT)], Known())
    assert [(left.lines, right.lines) for left, right in pairs] == [
        (range(1, 4), range(5, 8)),
        (range(5, 11), range(1, 5)),
    ]
    assert [(left.matching, right.matching) for left, right in pairs] == [
        ({1, 3}, {5, 6, 7}),
        ({5, 8, 9}, {1, 2, 3}),
    ]


def test_the_fragment_keeps_text_as_text_and_has_no_inline_style():
    html = side_by_side("<b>x", [Source("<i>.py", LEFT)], "y", [Source("b.py", RIGHT)], Known())
    assert "&lt;script&gt;" in html and "&lt;b&gt;x" in html and "&lt;i&gt;.py" in html
    assert "<script" not in html and "style" not in html
    assert html.count('class="same"') == 11


@pytest.mark.parametrize("suffix", ["py", "go", "cpp", "java"])
@pytest.mark.parametrize(
    "unit", ["(", "{", '"\\', "'''a", "/*", 'R"(', "a:", "a.", "-", "\0\ud800"]
)
def test_hostile_source_gives_a_small_fingerprint(unit, suffix):
    assert len(fingerprint([Source(f"a.{suffix}", unit * 10_000)])) < 200


pieces = st.sampled_from([*"()[]{}:;,.'\"`#\\\n\r\f =", "def ", "func ", "->", "/*", "a", "print"])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(pieces, max_size=60).map("".join), st.sampled_from(["py", "go", "cpp", "java"]))
def test_any_text_can_be_compared(text, suffix):
    source = [Source(f"a.{suffix}", f"{text}\n{RIGHT}")]
    assert side_by_side("a", source, "b", source, Known()).startswith('<div class="copies">')
