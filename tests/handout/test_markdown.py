import re

import pytest

from judge.handout.markdown import parser

render = parser().render


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("**注意：**文字", "<strong>注意：</strong>文字"),
        ("请看**“值域”**一节，**再**试", "请看<strong>“值域”</strong>一节，<strong>再</strong>试"),
        ("用**`trace`**记录", "用<strong><code>trace</code></strong>记录"),
        ("**注意：**MRV", "<strong>注意：</strong>MRV"),
        ("甲 * 乙 * 丙，变_量_名", "甲 * 乙 * 丙，变_量_名"),
        ("**Note:**text", "**Note:**text"),
    ],
)
def test_emphasis_needs_no_space_beside_chinese(source, html):
    assert render(source) == f"<p>{html}</p>\n"


def test_maths_is_mathml():
    html = render("设$x_i \\le n^2$且 $a<b$\n\n$$\n\\frac{1}{2}\n$$\n\nSo $$ y $$.")
    assert re.findall('<math display="(\\w+)"', html) == ["inline", "inline", "block", "block"]
    assert "<mo>≤</mo>" in html and "<mo>&lt;</mo>" in html and "<mfrac>" in html


@pytest.mark.parametrize("text", ["$5 and $6", "$5和$6", "5$ or 6$", "from $5-$10", "a $ b $ c"])
def test_prices_stay_text(text):
    assert render(text) == f"<p>{text}</p>\n"


@pytest.mark.parametrize(
    "latex", ["x^", "\\frac{1}", "\\left( x", "\\nosuch x", "\\def\\a{\\a\\a}\\a", "{" * 3000]
)
def test_bad_maths_stays_visible(latex):
    assert render(f"${latex}$") == f"<p><code>${latex}$</code></p>\n"


@pytest.mark.parametrize(
    "latex",
    [
        "\\text{</math><script>alert(1)</script>}",
        "\\text{&lt;script&gt;}",
        "\\href{javascript:alert(1)}{x}",
        "\\style{position:fixed}{x}",
        '\\color{red"><script>}{x}',
        "<script>^",
    ],
)
def test_maths_brings_no_html(latex):
    assert not re.search("<script|href=|style=", render(f"${latex}$\n\n$${latex}$$"))


def test_a_fold_ends_at_the_next_heading_of_its_level_or_at_its_mark():
    html = render(
        "## A <!-- fold -->\n\n### B\n\n## C\n\n## D <!--fold-->\n\nd\n\n<!-- end fold -->\n\ne"
    )
    assert html.replace("\n", "") == (
        "<details><summary><h2>A</h2></summary><h3>B</h3></details><h2>C</h2>"
        "<details><summary><h2>D</h2></summary><p>d</p></details><p>e</p>"
    )
