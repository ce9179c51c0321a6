"""What a student does to hide that a Python file is a copy."""

import ast
import builtins
import itertools
from pathlib import Path
from random import Random

CORPUS = Path(__file__).parents[1] / "corpus"


_LEFT_OUT = {
    # Nearly all of it is data.
    "queens_recorded",
    # Each is another solver with one line changed, and so a copy.
    "lcv_roomy_neighbours",
    "lcv_settled_neighbours",
    "lcv_tight_neighbours",
    "mrv_not_at_the_end",
    "sudoku_two_digits_only",
    "two_values_only",
}


def corpus():
    """Solvers that were each written from scratch, by name."""
    groups = ("legitimate", "near_misses", "forgeries")
    paths = sorted(path for group in groups for path in (CORPUS / group).glob("*.py"))
    return {p.stem: p.read_text(encoding="utf-8") for p in paths if p.stem not in _LEFT_OUT}


def renamed(tree, random):
    own = {node.name for node in _nodes(tree, ast.FunctionDef, ast.ClassDef)}
    own |= {node.arg for node in _nodes(tree, ast.arg)}
    own |= {node.id for node in _nodes(tree, ast.Name) if isinstance(node.ctx, ast.Store)}
    own |= {node.attr for node in _nodes(tree, ast.Attribute) if isinstance(node.ctx, ast.Store)}
    own = sorted(name for name in own if not hasattr(builtins, name) and name[:2] != "__")
    new = dict(zip(own, random.sample(range(10_000), len(own)), strict=True))
    for node in ast.walk(tree):
        for field in ("name", "arg", "id", "attr"):
            if getattr(node, field, None) in new:
                setattr(node, field, f"变量{new[getattr(node, field)]}")
        if isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [f"变量{new[name]}" for name in node.names]


def reordered(tree, random):
    for node in _nodes(tree, ast.Module, ast.ClassDef, ast.FunctionDef):
        places = [i for i, child in enumerate(node.body) if isinstance(child, ast.FunctionDef)]
        shuffled = random.sample([node.body[i] for i in places], len(places))
        for place, function in zip(places, shuffled, strict=True):
            node.body[place] = function


def decorated(tree, random):
    """With type hints, docstrings and prints."""
    for node in _nodes(tree, ast.FunctionDef):
        for argument in node.args.args:
            argument.annotation = ast.parse("dict[str, list[int]] | None", mode="eval").body
        node.returns = ast.Name("object")
        node.body.insert(random.randrange(len(node.body)), _statement("print('here', flush=True)"))
        node.body.insert(0, _statement(repr(f"My own work, number {random.random()}.")))


def padded(tree, random):
    """With a function that is never called, and an idle statement in every third other."""
    for node in _nodes(tree, ast.FunctionDef)[::3]:
        node.body.insert(random.randrange(len(node.body)), _statement("steps = 0"))
    lines = (f"    total = total * {n} + abs(x - {n})\n" for n in random.sample(range(10**6), 30))
    tree.body.append(_statement(f"def unused(x, total):\n{''.join(lines)}"))


def disguised(source, changes):
    """Reformatted and re-commented in any case."""
    tree, random = ast.parse(source), Random(source)
    for change in changes:
        change(tree, random)
    lines = ast.unparse(tree).replace("    ", "\t").splitlines()
    endings = itertools.cycle(["\r\n", "\r\n\r\n", '  # it\'s "mine" (really\r\n'])
    return "".join(line + ending for line, ending in zip(lines, endings, strict=False))


DISGUISES = {
    "reformatted and re-commented": (),
    "also renamed": (renamed,),
    "also reordered": (renamed, reordered),
    "also type hints, docstrings and prints": (renamed, reordered, decorated),
    "also idle code": (renamed, reordered, decorated, padded),
}


def _nodes(tree, *types):
    return [node for node in ast.walk(tree) if isinstance(node, types)]


def _statement(source):
    return ast.parse(source).body[0]
