import pytest

from judge.core.errors import ProblemError
from judge.kinds.coloring.instance import MapInstance
from judge.kinds.coloring.maps import parse_map, write_map

TRIANGLE = {"NO": ["ON", "01"], "ON": ["NO", "01"], "01": ["NO", "ON"]}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("m.yaml", "NO: [ON, 01]\nON: [NO, 01]\n01: [NO, ON]\n"),
        ("m.YML", "\ufeff# A title\r\nNO: [ON, ON, 01]\r\n\r\nON: [01]\r\n01:\r\n"),
        ("m.yaml", "NO: on; 01\nON:\n  - 01\n01: null\n"),
        ("m.yaml", "NO：【ON，01】\nON：\u3000［01］\n01:\u00a0[]\n"),
        ("m.yaml", "NO：ON、01\nON：\n\u3000- “01”\n01：\n"),
        ("m.json", '\ufeff{\n\t"NO": ["ON", "01"],\n\t"ON": ["01"],\n\t"01": []\n}'),
    ],
)
def test_a_map_reads_the_same_however_it_is_written(file, text):
    found = parse_map(file, text.encode())
    assert list(found) == list(TRIANGLE)
    assert {region: sorted(row) for region, row in found.items()} == {
        region: sorted(row) for region, row in TRIANGLE.items()
    }


def test_chinese_names_and_commas():
    found = parse_map("m.yaml", "大良: 容桂，伦教\n容桂: []\n伦教: []\n".encode())
    assert found == {"大良": ["容桂", "伦教"], "容桂": ["大良"], "伦教": ["大良"]}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("m.yaml", "A: [B]\nB: []\npositions:\n  B: [114, 22]\n  A: [112, 23]"),
        ("m.yaml", "Positions：\n  a：（－２，1）\n  b：【0，0】\nA：B\nB："),
        ("m.json", '{"A": ["B"], "B": [], "positions": {"A": [0, 0.5], "B": [1, 0]}}'),
    ],
)
def test_positions_run_east_and_north_in_any_unit(file, text):
    found = parse_map(file, text.encode())
    assert found == {"A": ["B"], "B": ["A"]}
    assert found.points == ((0, 0), (1, 0.5))


def test_a_written_map_keeps_its_positions_and_a_region_of_that_name():
    instance = MapInstance(("positions", "B"), ((1,), (0,)), ("red",), ((0, 1), (0.5, 0)))
    assert MapInstance.named(parse_map("m.yaml", write_map(instance)), ["red"]) == instance


@pytest.mark.parametrize("header", ["p edge 4 2", "p col 4 2", "P EDGES 4 2 0", "p edge 4 4"])
def test_dimacs_keeps_isolated_vertices(header):
    text = f"\ufeffc 图\r\n{header}\r\n\r\ne 1 2\r\ne\t2 3\r\n"
    assert parse_map("g.col", text.encode()) == {"1": ["2"], "2": ["3", "1"], "3": ["2"], "4": []}


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("m.yaml", b"A: [B]\nB: [B]", "m.yaml:2: B borders itself."),
        (
            "m.yaml",
            b"LeLiu: []\nB: [LeLui]",
            "'LeLui', which is not a region. Did you mean 'LeLiu'?",
        ),
        ("m.yaml", b"A: []\nA: []", "m.yaml:2: 'A' is already given on line 1."),
        ("m.yaml", b"A: [B\nB: []", "not valid YAML"),
        ("m.yaml", b"\xef\xbb\xbfA: [\xff]", "m.yaml:1: The text cannot be read as UTF-8"),
        ("m.yaml", "大良: [容柱]\n容桂: []\n伦教: []".encode(), "Did you mean '容桂'?"),
        ("m.yaml", b"WA: [NY]\nNT: [WA]\nNZ: []", "Did you mean 'NT'?"),
        ("m.yaml", b"WA: [Peru]", "Check its spelling"),
        ("m.json", '{"A"：[]}'.encode(), "Replace the full-width '：' with ':'"),
        ("m.yaml", "A: （B，C）\nB: []\nC: []".encode(), "Replace the full-width '（'"),
        ("m.yaml", b"A: [B]\nB: []\npositions: {A: [0, 0]}", "3: No position is given for B."),
        ("m.yaml", b"A: []\npositions: {A: [0, nan]}", "position of A is not two numbers"),
        ("m.yaml", b"A: []\npositions: {A: [0, [1]]}", "position of A is not two numbers"),
        ("m.yaml", b"NSW: []\npositions: {NWS: [0, 1]}", "Did you mean 'NSW'?"),
        ("m.yaml", b"A: []\nposition: {A: [0, 1]}", "Did you mean 'positions'?"),
        ("m.yaml", b"", "not a map"),
        ("m.yaml", b"A: {B: 1}\nB: []", "neighbours of A are not a list"),
        ("m.yaml", b"A: " + b"[" * 5000, "nested more than"),
        ("m.json", b'{"A": [], "A": []}', "'A' is given twice"),
        ("m.json", b'{"A": [],\n}', "not valid JSON"),
        ("m.json", b"[" * 100_000, "nested too deeply"),
        ("m.col", b"p edge 2 1\ne 0 1", "There is no vertex 0."),
        ("m.col", b"p edge 3 3\ne 1 2", "promises 3 edges, but the file lists 1"),
        ("m.col", b"p edge 99999999 0", "1 to 700 regions"),
        ("m.col", b"e 1 2", "Expected 'p edge"),
        ("m.csv", b"A,B", "format is unknown"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_map_is_refused_by_name(file, content, message):
    with pytest.raises(ProblemError) as caught:
        parse_map(file, content)
    assert message in str(caught.value)


def test_aliases_cannot_multiply_without_end():
    lines = [f"k{i}: &k{i} [{', '.join([f'*k{i - 1}' if i else 'x'] * 9)}]" for i in range(10)]
    with pytest.raises(ProblemError, match="more than 100,000 values"):
        parse_map("m.yaml", "\n".join(lines).encode())
