"""What the audit costs: `python -m benchmarks.audit`. CPU time; the quickest of five counts."""

import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from itertools import islice

from judge.audit.evidence import Observation
from judge.audit.model.packed import packed_model
from judge.audit.probes.provider import probes
from judge.audit.probes.selection import choose_probes
from judge.audit.verdicts import Requirements, audit
from judge.core.garbage import collect_seldom
from judge.core.runs import Event, Status
from judge.core.terms import Goal, Rule, RuleVerdict
from judge.kinds.answers import check_answer
from judge.kinds.expected import as_csp
from judge.kinds.queens.instance import BoardInstance
from judge.problems.loading import load_problem
from judge.resources import PROBLEMS
from reference import Strategy, solutions

MAPS = load_problem("map-coloring")


def quickest(work, clock=time.process_time, rounds=5):
    times = []
    for _ in range(rounds):
        packed_model.cache_clear()
        start = clock()
        value = work()
        times.append(clock() - start)
    return min(times), value


def search(task, instance):
    tries = []
    found = solutions(
        as_csp(instance), Strategy.using(task.requires), trace=lambda *t: tries.append(t)
    )
    return tries, list(islice(found, 1 if task.goal is Goal.ONE else None))


def observation_of(task, instance, tries, found):
    names, values = instance.variables, instance.values
    events = [Event(names[v], values[x], None, 0, "", 0) for v, x in tries]
    answers = [{str(names[v]): values[x] for v, x in each.items()} for each in found]
    answer = next(iter(answers), None) if task.goal is Goal.ONE else answers
    return Observation(
        instance, Status.RETURNED, events, True, check_answer(instance, task.goal, answer, "")
    )


def compare(title, task, instances):
    """Prints the ratio, and returns it with the audit's time for each try."""
    making, runs = quickest(lambda: [search(task, instance) for instance in instances])
    observations = [observation_of(task, i, *run) for i, run in zip(instances, runs, strict=True)]
    auditing, findings = quickest(
        partial(audit, Requirements(task.goal, task.requires), observations, 0)
    )
    assert all(found.verdict is RuleVerdict.USED for found in findings.rules.values()), findings
    tries = sum(len(observation.events) for observation in observations)
    print(
        f"{title:28}{tries:7} tries, audited in {auditing / making:.1f} times the reference's "
        f"time, {auditing / tries * 1e6:.0f} µs a try"
    )
    return auditing / making, auditing / tries


def check_seconds():
    """One `judge check map-coloring`, with the probes already chosen."""
    command = [sys.executable, "-m", "judge", "check", "map-coloring"]
    command.append(PROBLEMS / "map-coloring/samples/solution.py")
    run = partial(subprocess.run, command, check=True, capture_output=True)
    run()
    return quickest(run, time.perf_counter, rounds=3)[0]


def choose(seed):
    """Each seed is used once, so nothing is remembered from before."""
    return [choose_probes(task.kind, task.goal, task.requires, seed) for task in MAPS.tasks]


def main():
    collect_seldom()
    ratios = []
    for task in MAPS.tasks:
        maps = [probe.instance for probe in probes(task.kind, task.goal, task.requires, 0)]
        ratios.append(compare(f"map-coloring, {task.name}", task, maps)[0])
    rules = (Rule.BACKTRACKING, Rule.MRV, Rule.LCV, Rule.FORWARD_CHECKING, Rule.AC3)
    queens = replace(MAPS.tasks[0], goal=Goal.ALL, requires=rules)
    boards = [compare(f"queens, all of {n}", queens, [BoardInstance(n)]) for n in (8, 9, 10)]
    ratios += [ratio for ratio, _ in boards]
    growth = boards[-1][1] / boards[0][1]
    print(
        f"Worst ratio {max(ratios):.1f} (at most 5); a try costs {growth:.2f} times as much at 10"
    )

    choosing = sorted(quickest(partial(choose, seed), rounds=1)[0] for seed in range(1, 10))
    rest = check_seconds()
    print(
        f"Choosing map-coloring's probes: median {choosing[4]:.2f} s over 9 seeds, at worst "
        f"{choosing[-1]:.2f} s; the rest of one check: {rest:.2f} s"
    )
    sys.exit(max(ratios) > 5 or growth > 2 or choosing[4] > rest)


if __name__ == "__main__":
    main()
