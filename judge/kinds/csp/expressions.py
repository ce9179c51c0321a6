"""Constraints that are written as expressions, such as `abs(algebra - biology) > 1`.

An expression is checked as a whole when it is read, so that a slip is an error and never a
constraint with another meaning. Then simpleeval works it out for each combination of values.
"""

import ast
import keyword
import operator
import re
import warnings
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise, product
from typing import Any

from judge.core.messages import Message
from judge.core.runs import Label
from judge.files.documents import closest, suggest
from judge.files.full_width import full_width_remedy
from judge.kinds.generic.limits import InvalidInstance

MAX_CHARACTERS = 1_000
MAX_STEPS = 5_000_000
"""Of all the expressions of a file, over all their combinations: a few seconds of work."""
_MAX_DEPTH = 60
_MAX_POWER_BITS = 1_000

Domains = Mapping[Label, Sequence[Label]]
_Types = set[type]
"""What a part of an expression may turn out to be: `int` for any number, `str`, or `bool`."""


class _BadPower(ArithmeticError):
    pass


def _power(base: Any, exponent: Any) -> Any:
    bits = max(abs(base.numerator), base.denominator).bit_length() - 1
    if exponent % 1 or bits * abs(exponent) > _MAX_POWER_BITS:
        raise _BadPower
    return (base if exponent >= 0 else Fraction(base)) ** int(exponent)


_FUNCTIONS: dict[str, Any] = {"abs": abs, "min": min, "max": max}
_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: Fraction,  # Exact, so that `a / 3 * 3 == a` holds.
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: _power,
    ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Not: operator.not_,
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge,
    ast.In: lambda a, b: a in b, ast.NotIn: lambda a, b: a not in b,
}  # fmt: skip
_OTHER_NOTATIONS = {
    r"=<|≤": "<=", "≥": ">=", r"<>|≠|=/=|(?<!/)/=": "!=", r"(?<![<>=!])=(?!=)|===|\bis\b": "==",
    r"&&?|\bAND\b": "and", r"\|\||\bOR\b": "or", r"!(?!=)|\bNOT\b": "not", r"\|": "abs(...)",
    r"\^": "**", "×": "*", "[−–]": "-", "（": "(", "）": ")", "，": ",", "[“”‘’]": '"',
}  # fmt: skip
_IMPLICATION = re.compile(r"[-=]>|[→⇒]|\b(then|implies)\b")


class Expression:
    """Making one raises InvalidInstance if the text is no constraint on these domains."""

    def __init__(self, text: str, domains: Domains) -> None:
        self.text = " ".join(text.split()) if "\n" in text else text.strip()
        self.domains = domains
        self.scope: list[str] = []
        """In the order in which the variables first appear."""
        self.words: dict[str, str] = {}
        """The text values that it names without quotes."""
        self.warnings: list[Message] = []
        self.tree = self._parse()
        self.steps = sum(isinstance(node, ast.expr) for node in ast.walk(self.tree))
        """How many parts are worked out, at most, for one combination of values."""
        self._condition(self.tree, 0)
        if not self.scope:
            raise self._invalid(Message("tables.empty_scope"), Message("tables.empty_scope_fix"))

    def rows(self) -> set[tuple[Label, ...]]:
        """The combinations of values for which it is true."""
        from simpleeval import SimpleEval  # type: ignore[import-untyped]

        names: dict[str, Label] = dict(self.words)
        evaluator = SimpleEval(dict(_OPERATORS), dict(_FUNCTIONS))
        evaluator.names = names
        evaluate = evaluator.eval

        def items(node: Any) -> list[Any]:
            return [evaluate(self.text, item) for item in node.elts]

        evaluator.nodes |= dict.fromkeys((ast.List, ast.Tuple, ast.Set), items)
        rows = set()
        for row in product(*(self.domains[name] for name in self.scope)):
            names.update(zip(self.scope, row, strict=True))
            try:
                if evaluate(self.text, self.tree):
                    rows.add(row)
            except (ZeroDivisionError, _BadPower) as error:
                tries = [Message("instance.try", name=n, given=str(names[n])) for n in self.scope]
                cause = "bad_power" if isinstance(error, _BadPower) else "division_by_zero"
                message = Message(f"csp.{cause}", text=self.text, tries=tries)
                raise InvalidInstance(message, Message(f"csp.{cause}_fix")) from None
        return rows

    def _parse(self) -> ast.expr:
        if len(self.text) > MAX_CHARACTERS:
            message = Message("csp.long_expression", most=MAX_CHARACTERS)
            raise InvalidInstance(message, Message("csp.split_it"))
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.text, mode="eval").body
        except (SyntaxError, ValueError, MemoryError, RecursionError):
            opened, closed = (sum(map(self.text.count, side)) for side in ("([", ")]"))
            remedy = Message("csp.brackets" if opened != closed else "csp.syntax")
            raise self._invalid(Message("csp.unreadable", text=self.text), remedy) from None

    def _invalid(self, message: Message, remedy: Message) -> InvalidInstance:
        """A name or a sign that Python reads in another way explains most other errors."""
        code = re.sub(r"\"[^\"]*\"|'[^']*'", '""', self.text)
        for name in self.domains:
            is_usable = not isinstance(name, str) or _is_python_name(name)
            if not is_usable and re.search(rf"(?<!\w){re.escape(str(name))}(?!\w)", code):
                return InvalidInstance(message, Message("csp.rename", name=repr(name)))
        if (found := _IMPLICATION.search(code)) and found[0] not in self.domains:
            return InvalidInstance(message, Message("csp.implication"))
        for pattern, right in _OTHER_NOTATIONS.items():
            if (found := re.search(pattern, code)) and found[0] not in self.domains:
                return InvalidInstance(message, Message("csp.write", right=right, wrong=found[0]))
        return InvalidInstance(message, full_width_remedy(code) or remedy)

    def _source(self, node: ast.expr) -> str:
        return ast.get_source_segment(self.text, node) or self.text

    def _condition(self, node: ast.expr, depth: int) -> _Types:
        if self._types(node, depth) != {bool}:
            message = Message("csp.not_a_condition", text=self._source(node))
            raise self._invalid(message, Message("csp.not_a_condition_fix"))
        return {bool}

    def _numbers(self, nodes: Sequence[ast.expr], depth: int) -> _Types:
        """A condition counts as 1 or 0, so that conditions can be counted."""
        for node in nodes:
            if str in self._types(node, depth):
                message = Message("csp.text_as_number", part=self._source(node), text=self.text)
                raise self._invalid(message, Message("csp.text_as_number_fix"))
        return {int}

    def _types(self, node: ast.expr, depth: int) -> _Types:
        if (depth := depth + 1) > _MAX_DEPTH:
            raise InvalidInstance(
                Message("yaml.too_deep", most=_MAX_DEPTH), Message("csp.split_it")
            )
        match node:
            case ast.Constant(value) if type(value) in (int, str):
                return {type(value)}
            case ast.Name():
                return self._name(node)
            case ast.BoolOp(_, parts):
                return set.union(*(self._condition(part, depth) for part in parts))
            case ast.UnaryOp(ast.Not(), operand):
                return self._condition(operand, depth)
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return self._numbers([operand], depth)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return self._numbers([left, right], depth)
            case ast.Call(ast.Name("abs"), [operand], []):
                return self._numbers([operand], depth)
            case ast.Call(ast.Name("min" | "max"), [_, _, *_] as operands, []):
                return self._numbers(operands, depth)
            case ast.IfExp(test, body, other):
                self._condition(test, depth)
                return self._types(body, depth) | self._types(other, depth)
            case ast.Compare(left, ops, others) if all(type(op) in _OPERATORS for op in ops):
                if sum(isinstance(op, ast.NotEq) for op in ops) > 1:
                    message = Message("csp.chained_not_equal", text=self._source(node))
                    raise InvalidInstance(message, Message("csp.chained_not_equal_fix"))
                for sign, (first, second) in zip(ops, pairwise([left, *others]), strict=True):
                    self._comparison(sign, first, second, depth)
                return {bool}
        message = Message("csp.not_supported", part=self._source(node))
        raise self._invalid(message, Message("csp.syntax"))

    def _name(self, node: ast.Name) -> _Types:
        # Python normalises names, and would take a full-width letter for the plain one.
        name = node.id = self._source(node)
        if name in self.domains:
            if name not in self.scope:
                self.scope.append(name)
            return set(map(type, self.domains[name]))
        words = [x for domain in self.domains.values() for x in domain if isinstance(x, str)]
        if name in words:
            self.words[name] = name
            return {str}
        names = [each for each in (*self.domains, *words) if isinstance(each, str)]
        remedy = suggest(name, names) if closest(name, names) else Message("csp.unknown_name_fix")
        raise self._invalid(Message("csp.unknown_name", name=repr(name), text=self.text), remedy)

    def _comparison(self, op: ast.cmpop, left: ast.expr, right: ast.expr, depth: int) -> None:
        if isinstance(op, ast.In | ast.NotIn):
            if not isinstance(right, ast.List | ast.Tuple | ast.Set):
                message = Message("csp.not_supported", part=self._source(right))
                raise self._invalid(message, Message("csp.list_after_in"))
            for item in right.elts:
                self._equality(op, left, item, depth)
            self._types(left, depth)
        elif isinstance(op, ast.Eq | ast.NotEq):
            self._equality(op, left, right, depth)
        else:
            self._numbers([left, right], depth)

    def _equality(self, op: ast.cmpop, left: ast.expr, right: ast.expr, depth: int) -> None:
        sides = [{each is str for each in self._types(side, depth)} for side in (left, right)]
        if not sides[0] & sides[1]:
            text, number = map(self._source, (left, right) if True in sides[0] else (right, left))
            message = Message("csp.text_with_number", part=text, number=number)
            raise self._invalid(message, Message("csp.text_with_number_fix"))
        for variable, other in ((left, right), (right, left)):
            if isinstance(variable, ast.Name) and variable.id in self.domains:
                self._check_value(op, variable.id, other)

    def _check_value(self, op: ast.cmpop, name: str, node: ast.expr) -> None:
        value: Label | None = None
        match node:
            case ast.Constant(int() | str() as constant):
                value = constant
            case ast.UnaryOp(ast.USub(), ast.Constant(int() as number)):
                value = -number
            case ast.Name(word):
                value = self.words.get(word)
        if value is not None and value not in self.domains[name]:
            error = outside_domain(name, value, self.domains[name])
            # `first != 0` does no harm where the domain starts at 1.
            if isinstance(value, str) or isinstance(op, ast.Eq | ast.In):
                raise error
            self.warnings.append(error.message)


def outside_domain(name: Label, value: Label, domain: Sequence[Label]) -> InvalidInstance:
    message = Message("csp.outside_domain", given=repr(value), name=str(name))
    texts = [str(each) for each in domain]
    if str(value) in texts:
        return InvalidInstance(message, Message("csp.text_with_number_fix"))
    if isinstance(value, str) and closest(value, texts):
        return InvalidInstance(message, suggest(value, texts))
    return InvalidInstance(message, Message("csp.outside_domain_fix", values=texts))


def _is_python_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)
