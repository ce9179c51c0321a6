import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.core.text import visible
from judge.grading.result import Source
from judge.reports.source import highlighted_lines, line_anchor, plain_lines
from tests.reports.pages import text_of


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "def f(): pass"),
        ("A.PY", "def f(): pass"),
        ("a.go", "func f"),
        ("a.cpp", "for (;;)"),
        ("A.java", "for (;;)"),
    ],
)
def test_each_language_has_its_keywords_marked(name, text):
    assert highlighted_lines(Source(name, text))[0].startswith('<span class="tk">')


def test_lines_are_counted_as_python_counts_them():
    source = Source("a.py", "\ufeff\n\na = 1\r\nb\x0c = '\u2028'\rc = 3\n")
    lines = [text_of(line) for line in highlighted_lines(source)]
    assert lines == ["", "", "a = 1", "b\\x0c = '\\u2028'", "c = 3"]


def test_a_string_over_several_lines_is_closed_on_each():
    lines = highlighted_lines(Source("a.py", 'x = """one\ntwo"""\n'))
    assert lines[1] == '<span class="ts">two&#34;&#34;&#34;</span>'


def test_an_overlong_line_is_cut_and_does_not_spoil_the_next():
    first, second = highlighted_lines(Source("a.py", f"x = '{'a' * 9000}'\ndef f(): pass\n"))
    assert first.endswith("[8,606 more characters]")
    assert second.startswith('<span class="tk">def')


def test_a_long_file_keeps_every_line():
    lines = highlighted_lines(Source("a.py", "".join(f"x = {i} < 1\n" for i in range(9000))))
    assert (len(lines), lines[-1]) == (9000, "x = 8999 &lt; 1")


@settings(max_examples=60)
@given(
    st.sampled_from(["a.py", "a.go", "a.cpp", "a.txt"]),
    st.text(st.sampled_from("ab1 \t\n\r\"'#/*\\<>&{}f\x00\x1b\u202e\ud800红"), max_size=60),
)
def test_highlighting_changes_no_text(name, text):
    source = Source(name, text)
    shown = [text_of(line) for line in highlighted_lines(source)]
    assert shown == [visible(line) for line in plain_lines(source)]


def test_anchors_never_change():
    assert line_anchor("solver.py", 12) == "f41e357-L12"
    assert line_anchor("解.py", 12) != line_anchor("答.py", 12)
