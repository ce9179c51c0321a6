"""Results made by hand, so that each test says just what matters to it."""

from dataclasses import replace
from random import Random

from judge.audit.findings import (
    Counterexample,
    Diagnosis,
    Replay,
    ReplayStep,
    RuleFinding,
    Table,
)
from judge.core.terms import CaseVerdict, Goal, Language, Rule, RuleVerdict
from judge.grading.result import CaseResult, Part, Result, Source, TaskResult
from judge.kinds.coloring.instance import MapInstance, palette
from judge.kinds.coloring.maps import load_map
from judge.kinds.coloring.planar import to_map, triangulation
from judge.kinds.queens.instance import BoardInstance
from judge.sandbox.protocol import Crash, Frame

AUSTRALIA = MapInstance.named(load_map("australia"), palette(3))
WA, NT, SA, Q, NSW, V, T = map(AUSTRALIA.regions.index, ("WA", "NT", "SA", "Q", "NSW", "V", "T"))
RED, GREEN, BLUE = range(3)
SOURCE = Source(
    "solver.py",
    "def solve(neighbors, colors):\n"
    "    for region in neighbors:\n"
    "        trace(region, colors[0])\n"
    "    return {}[region]\n",
)
USED = RuleFinding(RuleVerdict.USED, 40, 0, "Kept at all 40 chances.")


def planar_map(size, seed=0, keep=1.0, colors=3):
    random = Random(seed)
    points, edges = triangulation(size, random)
    return to_map(points, [e for e in edges if random.random() < keep], palette(colors), random)


def accepted(name="oz", **fields):
    return CaseResult(name, CaseVerdict.ACCEPTED, **{"instance": AUSTRALIA, **fields})


def wrong(name="oz", **fields):
    colors = {WA: RED, NT: BLUE, SA: BLUE, Q: RED, NSW: GREEN, V: RED, T: RED}
    defaults = {
        "message": "NT and SA are both blue.",
        "hint": "Test each value.",
        "instance": AUSTRALIA,
        "shown": tuple(colors[region] for region in range(7)),
        "marked": (NT, SA),
    }
    return CaseResult(name, CaseVerdict.WRONG_ANSWER, **{**defaults, **fields})


def crashed(name="oz", message="KeyError: 'T'", verdict=CaseVerdict.RUNTIME_ERROR, **fields):
    crash = Crash(message, frames=(Frame("solver.py", 4, "solve"),))
    defaults = {"message": message, "instance": AUSTRALIA, "crash": crash}
    return CaseResult(name, verdict, **{**defaults, **fields})


def legal_domains(instance, path):
    def clash(variable, value, other, taken):
        if isinstance(instance, MapInstance):
            return value == taken and other in instance.neighbors[variable]
        return other != variable and abs(value - taken) in (0, abs(variable - other))

    return tuple(
        tuple(
            value
            for value in range(len(instance.values))
            if not any(clash(variable, value, *step) for step in path)
        )
        for variable in range(len(instance.variables))
    )


def mrv_violation(**fields):
    path = ((WA, RED), (NT, GREEN))
    table = Table(("Region", "Colours left"), (("SA", "1"), ("Q", "2"), ("V", "3")), 2, (0,))
    example = Counterexample(
        AUSTRALIA,
        path,
        (V, RED),
        legal_domains(AUSTRALIA, path),
        (SA,),
        table=table,
        reading="Colours are counted against the path.",
        reproduce="solve(the_probe)",
        file="solver.py",
        line=3,
    )
    return RuleFinding(
        RuleVerdict.VIOLATED,
        61,
        17,
        "You chose V, with 3 colours left; SA had 1.",
        "Pick the region with fewest colours.",
        Diagnosis("static_domains", "Your order is what MRV gives if domains never shrink."),
        replace(example, **fields),
    )


def unproven(message="No trace was seen.", hint="Add the `trace` line."):
    return RuleFinding(RuleVerdict.UNPROVEN, 0, 0, message, hint)


def replay_of(instance, tries, broken=()):
    """`tries` are (variable, value, depth); those at the indexes in `broken` break MRV."""
    path, steps = [], []
    for index, (variable, value, depth) in enumerate(tries):
        path = path[:depth]
        conflicts = tuple(
            other
            for other, taken in path
            if value not in legal_domains(instance, [(other, taken)])[variable]
        )
        path.append((variable, value))
        masks = tuple(sum(1 << v for v in left) for left in legal_domains(instance, path))
        rules = (Rule.MRV,) if index in broken else ()
        steps.append(ReplayStep(variable, value, depth, masks, conflicts, rules, 3))
    return Replay(instance, tuple(steps), complete=True)


MAP_REPLAY = replay_of(
    AUSTRALIA,
    [(WA, RED, 0), (NT, RED, 1), (NT, GREEN, 1), (V, BLUE, 2), (Q, RED, 3), (V, RED, 2)],
    broken=(3, 5),
)
BOARD_REPLAY = replay_of(
    BoardInstance(4), [(0, 0, 0), (1, 1, 1), (1, 2, 1), (0, 1, 0), (1, 3, 1), (2, 0, 2), (3, 2, 3)]
)


def task(name="search", cases=None, rules=None, **fields):
    cases = tuple(cases if cases is not None else [accepted()])
    rules = rules or {}
    right = all(case.verdict is CaseVerdict.ACCEPTED for case in cases)
    parts = [Part("answers", 10 * right, 10, "the cases")]
    parts += [
        Part(rule, 5 * (finding.verdict is RuleVerdict.USED), 5, finding.verdict)
        for rule, finding in rules.items()
    ]
    parts += fields.pop("parts", ())
    score, most = sum(p.score for p in parts), sum(p.max_score for p in parts)
    made = TaskResult(name, score, most, cases, rules, None, name, Goal.ONE, tuple(parts))
    return replace(made, **fields)


def result(*tasks, **fields):
    made = Result(
        problem="town",
        seed=8675309,
        sandbox="docker",
        score=sum(each.score for each in tasks),
        max_score=sum(each.max_score for each in tasks),
        tasks=tasks,
        title="Colour the town",
        kind="coloring",
        language=Language.PYTHON,
        sources=(SOURCE,),
    )
    return replace(made, **fields)
