"""The rules in their slow, obvious form: sets and loops, worked out afresh for each path.

It shares nothing with the audit but the names of the rules and readings.
"""

from functools import cache

from judge.audit.model.packed import Pruning
from judge.audit.rules.readings import Counting, Reading
from judge.core.terms import Rule
from judge.kinds.queens.instance import BoardInstance


class Oracle:
    def __init__(self, instance):
        self.instance = instance
        self.board = isinstance(instance, BoardInstance)
        self.variables = range(len(instance.variables))
        self.values = range(len(instance.values))
        self.clash = cache(self.clash)
        self._domains = cache(self._domains)

    def neighbors(self, v):
        if self.board:
            return [w for w in self.variables if w != v]
        return self.instance.neighbors[v]

    def clash(self, v, x, w, y):
        if w not in self.neighbors(v):
            return False
        return x == y or (self.board and abs(x - y) == abs(v - w))

    def fits(self, path, v, x):
        return not any(self.clash(v, x, w, y) for w, y in path.items())

    def consistent(self, path):
        return all(self.fits(path, v, x) for v, x in path.items())

    def domains(self, path, pruning):
        return self._domains(frozenset(path.items()), pruning)

    def _domains(self, steps, pruning):
        path = dict(steps)
        left = {
            v: {path[v]} if v in path else {x for x in self.values if self.fits(path, v, x)}
            for v in self.variables
        }
        while pruning is not Pruning.LEGAL:
            unsupported = [
                (v, x)
                for v in self.variables
                for w in self.neighbors(v)
                if pruning is Pruning.ARCS or len(left[w]) == 1
                for x in left[v]
                if all(self.clash(v, x, w, y) for y in left[w])
            ]
            if not unsupported:
                break
            for v, x in unsupported:
                left[v].discard(x)
        return left

    def refuted(self, path, pruning):
        return not all(self.domains(path, pruning).values())

    def solved(self, path):
        left = self.domains(path, Pruning.ARCS).values()
        one_to_go = len(path) == len(self.variables) - 1 and all(left)
        return self.consistent(path) and (one_to_go or all(len(values) == 1 for values in left))

    def replay(self, trace, first_only):
        """For each try of (variable, value, depth): its number, the path before it, the try, the
        consistent tries made earlier from the same place, and whether any was made beneath it."""
        stack, tries, beneath = [], [], {None: []}
        for number, (v, x, depth) in enumerate(trace):
            kept = list(stack)
            while any(step["v"] == v for step in kept):
                kept.pop()
            while kept and None not in (depth, kept[-1]["depth"]) and kept[-1]["depth"] >= depth:
                kept.pop()
            if stack and kept == stack[:-1] and (stack[-1]["v"], stack[-1]["x"]) == (v, x):
                stack[-1]["depth"] = depth
                continue
            if first_only and kept != stack and self.solved({s["v"]: s["x"] for s in stack}):
                break
            path = {step["v"]: step["x"] for step in kept}
            siblings = beneath[kept[-1]["number"] if kept else None]
            earlier = [step for step in siblings if self.consistent(path | dict([step]))]
            beneath[number] = []
            tries.append((number, path, v, x, earlier, beneath[number]))
            siblings.append((v, x))
            stack = [*kept, {"number": number, "v": v, "x": x, "depth": depth}]
        return tries

    def violations(self, trace, reading, first_only):
        """The numbers of the tries that break the rule."""
        tries = [each for each in self.replay(trace, first_only) if self.consistent(each[1])]
        found = {
            number
            for number, path, v, x, earlier, beneath in tries
            if self.breaks(reading, path, v, x, earlier, bool(beneath))
        }
        if reading.rule is Rule.MRV and (
            reading.in_between or reading.pruning is not Pruning.LEGAL
        ):
            legal = Reading(Rule.MRV, Pruning.LEGAL)
            wrong = [t[:3] for t in tries if self.breaks(legal, *t[1:5], went_deeper=False)]
            if all(self.refuted(path, Pruning.ARCS) for _, path, _ in wrong):
                found |= {
                    number
                    for number, path, v in wrong
                    if self.refuted(path, Pruning.LEGAL)
                    and len(self.domains(path, Pruning.LEGAL)[v]) > 1
                }
        return sorted(found)

    def breaks(self, reading, path, v, x, earlier, went_deeper):
        rule, pruning = reading.rule, reading.pruning
        if not self.fits(path, v, x):
            return rule is Rule.BACKTRACKING and went_deeper
        if rule is Rule.BACKTRACKING:
            return False
        if rule is Rule.FORWARD_CHECKING:
            return self.refuted(path, Pruning.LEGAL)
        if rule is Rule.AC3:
            return bool(path) and self.refuted(path, Pruning.ARCS)
        own_pruning = Pruning.ARCS if reading.in_between else pruning
        if own_pruning is not Pruning.LEGAL and self.refuted(path, own_pruning):
            return False
        if rule is Rule.LCV:
            return self.breaks_lcv(reading, path, v, x, {y for w, y in earlier if w == v})
        looped_over = {w for w, _ in earlier}
        left = self.domains(path, pruning)
        waiting = [w for w in self.variables if w not in path]
        if pruning is not Pruning.LEGAL:
            waiting = [w for w in waiting if len(left[w]) > 1]
        if v in looped_over or v not in waiting:
            return False
        if rule is Rule.FIXED_ORDER:
            return v != waiting[0]
        if rule is Rule.MRV:
            if pruning is Pruning.SINGLES:
                waiting = [w for w in waiting if len(self.domains(path, own_pruning)[w]) > 1]
            return any(len(left[w]) < len(self.domains(path, own_pruning)[v]) for w in waiting)

        def degree(w):
            around = self.neighbors(w)
            return {
                Counting.ALL: len(around),
                Counting.UNASSIGNED: sum(u not in path for u in around),
                Counting.UNDECIDED: sum(len(left[u]) > 1 for u in around),
            }[reading.counting]

        tied = [w for w in waiting if len(left[w]) == len(left[v]) and w not in looped_over]
        return len(left[v]) > 1 and any(
            degree(w) > degree(v) and not self.refuted(path | {w: y}, Pruning.ARCS)
            for w in tied
            for y in left[w]
        )

    def breaks_lcv(self, reading, path, v, x, tried):
        left = self.domains(path, reading.pruning)
        direct = reading.counting is Counting.DIRECT
        if x not in left[v] or (not direct and self.refuted(path | {v: x}, reading.pruning)):
            return False

        def ruled_out(y):
            if reading.in_between and y != x:
                after = self.domains(path | {v: y}, Pruning.ARCS)
                return sum(len(left[w] - after[w]) for w in self.variables if w != v)
            if direct:
                seen = self.domains(path, Pruning.ARCS) if reading.in_between else left
                return sum(self.clash(v, y, w, z) for w in seen if w not in path for z in seen[w])
            after = self.domains(path | {v: y}, reading.pruning)
            near = reading.counting is Counting.AFTER_NEIGHBORS
            counted = self.neighbors(v) if near else [w for w in self.variables if w != v]
            return sum(len(left[w] - after[w]) for w in counted)

        return any(
            ruled_out(y) < ruled_out(x)
            for y in left[v]
            if not any(self.symmetric(path, y, z) for z in tried)
            and not self.refuted(path | {v: y}, Pruning.ARCS)
        )

    def symmetric(self, path, x, y):
        if not self.board:
            return x == y or not {x, y} & set(path.values())
        last = self.values[-1]
        return x == y or (x == last - y and all(row == last - row for row in path.values()))
