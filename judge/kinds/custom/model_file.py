"""What can be learnt from `model.py` without running it."""

import ast
import hashlib
import warnings
from dataclasses import dataclass, field

from judge.core.errors import Flaw, ProblemError
from judge.core.messages import NO_MESSAGE, Message
from judge.files.documents import read_text
from judge.files.source_text import as_python_reads, source_text

MODEL_FILE = "model.py"
MAX_BYTES = 200_000
_SHARED = "SHARE_WITH_STUDENTS"


@dataclass(frozen=True)
class ModelFile:
    """Its repr is the digest alone, which the cache of probes relies on."""

    digest: str = ""
    source: bytes = field(default=b"", repr=False, compare=False)
    parameters: tuple[str, ...] = field(default=(), repr=False)
    """Those of `model`, which the student's function has too."""
    docstring: str = field(default="", repr=False, compare=False)
    """The file's own. It is the only part that the statement shows."""
    lines: dict[str, int] = field(default_factory=dict, repr=False, compare=False)
    """Where each function is defined."""
    shared: bool = field(default=False, repr=False)
    """Students get the file, in the practice problem."""

    @property
    def has_read(self) -> bool:
        return "read" in self.lines

    @property
    def summary(self) -> str:
        return self.docstring.partition("\n\n")[0]

    @property
    def details(self) -> str:
        return self.docstring.partition("\n\n")[2].strip("\n")

    def flaw(self, place: str | int | None, message: Message, remedy: Message = NO_MESSAGE) -> Flaw:
        """`place` is a line, or the name of a function."""
        line = self.lines.get(place) if isinstance(place, str) else place
        return Flaw(MODEL_FILE, line, message, remedy)


def read_model_file(name: str, content: bytes, notes: list[Flaw]) -> ModelFile:
    """Parses the file, and executes nothing. ProblemError lists what is wrong with it."""
    if len(content) > MAX_BYTES:
        message = Message("custom.file_too_large", most=MAX_BYTES)
        raise ProblemError([Flaw(name, None, message, Message("custom.file_too_large_fix"))])
    if as_python_reads(content) is None:
        notes += read_text(name, content)[1]
    tree = _parse(name, source_text(content))
    functions = {
        node.name: node
        for node in tree.body
        if isinstance(node, ast.FunctionDef) and node.name in ("generate", "model", "read")
    }
    if missing := [each for each in ("generate", "model") if each not in functions]:
        remedy = Message("custom.no_function_fix")
        raise ProblemError(
            Flaw(name, None, Message("custom.no_function", name=each), remedy) for each in missing
        )
    arguments = functions["model"].args
    parameters = tuple(each.arg for each in (*arguments.posonlyargs, *arguments.args))
    if not parameters and not arguments.vararg:
        message = Message("custom.no_parameters")
        remedy = Message("custom.no_parameters_fix")
        raise ProblemError([Flaw(name, functions["model"].lineno, message, remedy)])
    if arguments.vararg:
        parameters += (f"*{arguments.vararg.arg}",)
    needs = {"generate": ("rng", "size"), "read": ("answer", *parameters)}
    flaws = [
        Flaw(name, node.lineno, Message("custom.parameters", name=each, names=needs[each]))
        for each, node in functions.items()
        if each in needs and not _can_take(node.args, needs[each])
    ]
    if flaws:
        raise ProblemError(flaws)
    return ModelFile(
        hashlib.sha256(content).hexdigest(),
        content,
        parameters,
        (ast.get_docstring(tree) or "").encode(errors="replace").decode(),
        {each: node.lineno for each, node in functions.items()},
        _is_shared(name, tree),
    )


def _parse(name: str, text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        line, message = error.lineno, Message("custom.syntax", why=error.msg)
    except (ValueError, RecursionError, MemoryError):
        line, message = None, Message("custom.not_python")
    raise ProblemError([Flaw(name, line, message)])


def _can_take(arguments: ast.arguments, names: tuple[str, ...]) -> bool:
    if names[-1].startswith("*"):
        return True
    most = len(arguments.posonlyargs) + len(arguments.args)
    enough = bool(arguments.vararg) or len(names) <= most
    return enough and len(names) >= most - len(arguments.defaults)


def _is_shared(name: str, tree: ast.Module) -> bool:
    shared = False
    for node in tree.body:
        if isinstance(node, ast.Assign) and _SHARED in map(ast.unparse, node.targets):
            if not (isinstance(node.value, ast.Constant) and isinstance(node.value.value, bool)):
                message = Message("custom.true_or_false", name=_SHARED)
                raise ProblemError([Flaw(name, node.lineno, message)])
            shared = node.value.value
    return shared
