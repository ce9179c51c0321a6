import ast
import copy
import pickle
import re
from functools import cache
from pathlib import Path

import judge
from judge.core.instance import NOUNS
from judge.core.messages import NO_MESSAGE, WORDING, Message, placeholders, sentences, wordings

CATALOGUE = {
    f"{path.stem}.{key}": wording
    for path in WORDING.glob("*.toml")
    for key, wording in wordings(path.stem).items()
}


@cache
def source_nodes():
    files = Path(judge.__file__).parent.rglob("*.py")
    return [(file, node) for file in files for node in ast.walk(ast.parse(file.read_bytes()))]


def test_every_message_in_the_source_has_words_and_the_values_that_they_need():
    calls = [
        (file, node)
        for file, node in source_nodes()
        if isinstance(node, ast.Call)
        and (getattr(node.func, "id", "") == "Message" or getattr(node.func, "attr", "") == "say")
        and isinstance(node.args[0], ast.Constant)
    ]
    assert calls
    for file, call in calls:
        code, given = call.args[0].value, {keyword.arg for keyword in call.keywords}
        given.update(NOUNS if isinstance(call.func, ast.Attribute) else ())
        assert code in CATALOGUE, f"{file}:{call.lineno}"
        assert None in given or placeholders(code) <= given, f"{file}:{call.lineno}"


def test_every_wording_is_used():
    """A code stands in the source or a template as it is, or as an f-string such as `a.b_{c}`."""
    templates = Path(judge.__file__).parents[1] / "templates"
    quoted = {
        code
        for file in templates.rglob("*.*")
        for code in re.findall(r"[\"'](\w+\.\w+)[\"']", file.read_text("utf-8"))
    }
    patterns = {
        rf"{area}\.\w+"
        for file in templates.rglob("*.html")
        for area in re.findall(r'Message\("(\w+)\." ~', file.read_text("utf-8"))
    }
    for _, node in source_nodes():
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            quoted.add(node.value)
        elif isinstance(node, ast.JoinedStr):
            parts = [part.value if isinstance(part, ast.Constant) else "*" for part in node.values]
            shape = "".join(parts)
            if re.fullmatch(r"(\w+|\*)\.[\w*]+", shape) and shape != "*.*":
                patterns.add(re.escape(shape).replace(r"\*", r"\w+"))
    unused = [
        code
        for code in CATALOGUE.keys() - quoted
        if not any(re.fullmatch(pattern, code) for pattern in patterns)
    ]
    assert sorted(unused) == []


def test_a_value_is_never_read_as_a_format():
    message = Message("common.and", first="{last}", last="{0.__class__}")
    assert message == "{last} and {0.__class__}"


def test_a_message_keeps_its_code_through_a_copy_and_between_processes():
    message = sentences(Message("common.more", count=1200), NO_MESSAGE, Message.verbatim("Why?"))
    for other in (copy.deepcopy(message), pickle.loads(pickle.dumps(message))):
        assert other == "1,200 more Why?"
        assert other.values["first"].code == "common.more"
        assert other.values["first"].values == {"count": 1200}
