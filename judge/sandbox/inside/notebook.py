"""Loads a notebook as a module, without its demonstrations.

A notebook has no `__main__` block to keep them in, and it is loaded again for every call. So only
its definitions run, and the statements that set up something which the called function reads.
"""

from __future__ import annotations

from . import crashes
from .importer import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Statement = dict[str, Any]
    """As `statements.describe` gives it, with `code`, `place` and `resets` (statements)."""

_WAITING = {"input", "sleep", "getpass"}
_READ_ANY_NAME = {"globals", "eval", "exec"}


class Notebook:
    def __init__(self, statements: list[Statement], entry: str, used: set[str]) -> None:
        """`used` are the names that the program's other files may take from it."""
        self._statements, self._entry = statements, entry
        self._functions: dict[str, list[dict[str, Any]]] = {}
        self._binders: dict[str, list[Statement]] = {}
        for statement in statements:
            for name, effects in statement["functions"].items():
                self._functions.setdefault(name, []).extend(effects)
            for name in statement["binds"]:
                self._binders.setdefault(name, []).append(statement)
        self._modules = {name for each in statements if each["is_import"] for name in each["binds"]}
        self._chosen = self._choose({entry, *used})
        run = {id(each) for each in self._chosen}
        self._skipped = {
            name: each["place"]
            for each in statements
            if id(each) not in run
            for name in each["binds"]
        }

    def run(self, namespace: dict[str, Any]) -> None:
        """As in Jupyter, a failure does not stop what follows. It is told if a name is missed."""
        is_program = namespace["__name__"] == "__main__"
        crashes.skipped.update({} if is_program else self._skipped)
        for statement in self._statements if is_program else self._chosen:
            try:
                if isinstance(statement["code"], dict):
                    raise Unreadable(statement["code"])
                exec(statement["code"], namespace)
            except (Exception, SystemExit) as error:
                if is_program:
                    raise
                for name in statement["binds"] | self._changes(statement):
                    crashes.undefined[name] = error
                if statement["is_definition"] and self._entry in statement["binds"]:
                    namespace.pop(self._entry, None)  # Or an older version would be graded.

    def _choose(self, wanted: set[str]) -> list[Statement]:
        """Whatever is chosen may need more, so go on until nothing is added."""
        search_state = self._changed_by(self._reach(wanted & {self._entry} or wanted, "mentions"))
        effects = [each["binds"] | self._changes(each) for each in self._statements]
        needed = set(wanted)
        chosen: set[int] = set()
        size = -1
        while size != (size := len(needed) + len(chosen)):
            if needed & _READ_ANY_NAME:
                needed.update(self._binders)
            for index, statement in enumerate(self._statements):
                for name, origins in statement["aliases"].items():
                    if statement["is_assignment"] and origins & needed:
                        needed.add(name)
                relevant = effects[index] & needed
                if index in chosen or not relevant:
                    continue
                if statement["is_definition"] or not self._is_demo(
                    statement, relevant, search_state
                ):
                    chosen.add(index)
                    needed |= statement["reads"]
        bound = {name for index in chosen for name in effects[index]}
        plan = []
        for index, statement in enumerate(self._statements):
            if index in chosen or (statement["is_definition"] and not statement["binds"]):
                plan.append(statement)
            else:
                # A counter may be set nowhere but in the loop that tries the solver out.
                plan += [each for each in statement["resets"] if each["binds"] & needed - bound]
        return plan

    def _is_demo(self, statement: Statement, relevant: set[str], search_state: set[str]) -> bool:
        """It runs the solver or waits, or runs another search and leaves only that one's state."""
        if statement["is_import"] or self._entry in statement["functions"]:
            return False
        if statement["is_endless"]:
            return True
        # An assignment may name a function without running it, as in `solve = cache(solve)`.
        how = "passes" if statement["is_assignment"] else "mentions"
        reached = self._reach(statement["passes"] if how == "passes" else _run_by(statement), how)
        if self._entry in reached:
            return True
        if reached & _WAITING and not (statement["is_assignment"] and "input" in reached):
            return True  # But `n = int(input())` fails at once, and says why `n` is missing.
        return relevant <= search_state and any(map(self._is_recursive, reached))

    def _is_recursive(self, name: str) -> bool:
        called = [each for effects in self._functions.get(name, ()) for each in effects["passes"]]
        return name != "__init__" and name in self._reach(called, "passes")

    def _reach(self, names: Iterable[str], how: str) -> set[str]:
        """These names, and all that their functions call (`passes`) or mention (`mentions`)."""
        return _closure(
            names, lambda name: (n for each in self._functions.get(name, ()) for n in each[how])
        )

    def _changes(self, statement: Statement) -> set[str]:
        """The names whose objects it may change, itself or through the notebook's functions."""
        reached = self._reach(statement["passes"], "passes")
        changes = self._direct_changes(statement) | self._changed_by(reached)
        # `random.seed(1)` sets a module up, but a loop that draws random numbers only uses it.
        sets_module_up = statement["is_simple"] and reached.isdisjoint(self._functions)
        return changes if sets_module_up else changes - self._modules

    def _changed_by(self, functions: Iterable[str]) -> set[str]:
        found = (effects for name in functions for effects in self._functions.get(name, ()))
        return {name for effects in found for name in self._direct_changes(effects)}

    def _direct_changes(self, effects: dict[str, Any]) -> set[str]:
        changes: set[str] = set()
        for callee, handed in effects["passes"].items():
            reached = self._reach([callee], "passes")
            if any(e["changes_arguments"] for n in reached for e in self._functions.get(n, ())):
                changes |= handed
        for callee, handed in effects["discards"].items():
            # A method of the notebook's may share its name with one of a list or a graph.
            if callee not in self._binders or callee not in self._functions:
                changes |= handed
        # A function or a class that is handed on is called, not changed.
        defined = {n for n in changes if any(e["is_definition"] for e in self._binders.get(n, ()))}
        return (changes - defined).union(effects["changes"])


def _run_by(statement: Statement) -> set[str]:
    """A function that is handed to `benchmark` is run; one that is put into a table is not."""
    stores = {"append", "add", "update", "extend", "setdefault", "insert"}
    is_storing = statement["is_simple"] and statement["passes"].keys() <= stores
    return set() if is_storing else set(statement["mentions"])


def _closure(start: Iterable[str], following: Callable[[str], Iterable[str]]) -> set[str]:
    reached, pending = set(start), list(start)
    while pending:
        new = set(following(pending.pop())) - reached
        reached |= new
        pending += new
    return reached
