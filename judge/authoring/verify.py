"""Proves a problem sound and fair, and finds all that is wrong with it in one pass."""

import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import TypeVar

from judge.audit.probes.equivalence import orders_values_rightly
from judge.audit.probes.near_misses import NEAR_MISSES
from judge.audit.probes.power import power
from judge.audit.probes.provider import probes
from judge.authoring.consistency import check_entries, check_handout
from judge.authoring.course_code import check_course_code, course_faults
from judge.authoring.fairness import MARGIN, check_fairness
from judge.authoring.outcome import (
    CaseCost,
    Finding,
    Power,
    ProblemWarning,
    SampleScore,
    Verification,
)
from judge.authoring.reference_grading import grade_reference
from judge.core.errors import Flaw, ProblemError, SubmissionError
from judge.core.messages import Message, sentences
from judge.core.terms import CaseVerdict, RuleVerdict
from judge.core.text import near_miss_label
from judge.grading.author_code import with_sandbox
from judge.grading.budget import budget_seconds
from judge.grading.grader import Progress, grade
from judge.grading.result import Result
from judge.grading.samples import sample_submission, surprises
from judge.kinds.expected import solve
from judge.problems.loading import PROBLEM_FILE
from judge.problems.model import Problem, Sample
from judge.sandbox.protocol import Sandbox, Starved

ENOUGH_CATCHES = 5
LONGEST_SECONDS = 600

_T = TypeVar("_T")


class _OutOfTime(Exception):
    pass


def verify(
    problem: Problem,
    sandbox: Sandbox,
    seed: int = 0,
    progress: Progress | None = None,
    longest_seconds: float = LONGEST_SECONDS,
) -> Verification:
    """Samples run in the sandbox only. No step begins after `longest_seconds`."""
    deadline = time.monotonic() + longest_seconds

    def step(activity: str) -> None:
        if time.monotonic() > deadline:
            raise _OutOfTime(activity)
        if progress:
            progress(activity)

    found: list[Finding] = []
    packages: tuple[str, ...] = ()
    try:
        if problem.packages:
            if progress:
                progress(Message("packages.installing", names=list(problem.packages)))
            packages = sandbox.install(problem.packages)
    except ProblemError as error:
        found += error.flaws  # The first grading will stop at this too.
    try:
        for finding in _findings(with_sandbox(problem, sandbox), sandbox, seed, step):
            found.append(finding)
    except ProblemError as error:
        found += error.flaws
    except _OutOfTime as error:
        message = Message("verify.too_long", seconds=longest_seconds, activity=error.args[0])
        remedy = Message("verify.too_long_remedy")
        found.append(Flaw(PROBLEM_FILE, None, message, remedy))

    def each(sort: type[_T]) -> tuple[_T, ...]:
        return tuple(f for n, f in enumerate(found) if type(f) is sort and f not in found[:n])

    return Verification(
        flaws=each(Flaw),
        warnings=tuple(Flaw(d.file, d.line, d.message, d.remedy) for d in each(ProblemWarning)),
        costs=each(CaseCost),
        power={finding.task: finding.catches for finding in each(Power)},
        samples=each(SampleScore),
        packages=packages,
    )


def _findings(problem: Problem, sandbox: Sandbox, seed: int, step: Progress) -> Iterator[Finding]:
    yield from (ProblemWarning(w.file, w.line, w.message, w.remedy) for w in problem.warnings)
    yield from check_handout(problem)
    yield from check_course_code(problem)
    clashes = list(check_entries(problem))
    yield from (flaw for _, flaw in clashes)

    for task in problem.tasks:
        yield from task.kind.flaws(task.requires, bool(task.speed), seed)
        sources = {case.name: case.source for case in task.cases}
        doubts = task.kind.doubts(task.requires, sources, seed)
        yield from (ProblemWarning(w.file, w.line, w.message, w.remedy) for w in doubts)

    fair = set()
    for finding in check_fairness(problem, seed, step):
        yield finding
        if isinstance(finding, CaseCost) and finding.seconds * MARGIN <= finding.limit_seconds:
            fair.add((finding.task, finding.case))
    yield from _check_power(problem, seed, step)

    sound = _sound_part(problem, fair, [task.name for task, _ in clashes])
    if not sound.tasks:
        return
    for task in (task for task in sound.tasks if task.cases):
        if task in problem.tasks and all(solve(c.instance(seed)) is None for c in task.cases):
            message = Message("verify.none_solvable", task=task.name)
            yield ProblemWarning(
                PROBLEM_FILE, task.line, message, Message("verify.none_solvable_remedy")
            )
    if tasks := tuple(task for task in sound.tasks if not task.tests):
        yield from _check_reference(replace(sound, tasks=tasks), sandbox, seed, step)
    for sample in sound.samples:
        yield from _check_sample(sound, sample, sandbox, seed, step)
    if not any(map(_is_right_somewhere, problem.samples)) and (
        doubt := problem.tasks[0].kind.untested_without_sample()
    ):
        yield ProblemWarning(doubt.file, doubt.line, doubt.message, doubt.remedy)


def _is_right_somewhere(sample: Sample) -> bool:
    answers = (expected.answers for expected in sample.tasks.values())
    return sample.full_marks or CaseVerdict.ACCEPTED in answers


def _sound_part(
    problem: Problem, fair: Collection[tuple[str, str]], clashing: Collection[str]
) -> Problem:
    """What is left to grade, without what would only bring up the same flaws again."""
    tasks = [
        replace(task, cases=tuple(case for case in task.cases if (task.name, case.name) in fair))
        for task in problem.tasks
        if task.name not in clashing
    ]
    whole = {task.name for task in tasks if task in problem.tasks}
    samples = [
        replace(
            sample,
            tasks={
                name: expected if name in whole else replace(expected, answers=None)
                for name, expected in sample.tasks.items()
            },
        )
        for sample in problem.samples
    ]
    left = tuple(task for task in tasks if task.cases or task.step or task.tests)
    return replace(problem, tasks=left, samples=tuple(samples))


def _check_power(problem: Problem, seed: int, step: Progress) -> Iterator[Finding]:
    for task in (task for task in problem.tasks if task.requires and not task.step):
        step(Message("verify.running_near_misses", task=task.name))
        catches = power(task.kind, task.goal, task.requires, seed)
        chosen = probes(task.kind, task.goal, task.requires, seed)
        for miss in NEAR_MISSES:
            if catches.get(miss.name) == 0 and orders_values_rightly(miss, chosen):
                del catches[miss.name]
        yield Power(task.name, catches)
        if weak := [name for name, times in catches.items() if times < ENOUGH_CATCHES]:
            message = Message(
                "verify.weak_probes",
                task=task.name,
                times=ENOUGH_CATCHES,
                names=list(map(near_miss_label, weak)),
            )
            rules = dict.fromkeys(miss.rule for miss in NEAR_MISSES if miss.name in weak)
            needed = map(task.kind.what_exposes, rules)
            hint = sentences(*needed, task.kind.stronger_probes(task.goal))
            yield ProblemWarning(PROBLEM_FILE, task.line, message, hint)


def _check_reference(
    problem: Problem, sandbox: Sandbox, seed: int, step: Progress
) -> Iterator[Finding]:
    """Only a real run shows a limit on memory or output that no right solver can keep."""
    name = Message("classroom.the_reference")
    result = grade_reference(problem, sandbox, seed, _naming(name, step))
    flaws = list(_reference_flaws(problem, result))
    yield SampleScore(name, result.score, result.max_score, not flaws)
    yield from flaws


def _reference_flaws(problem: Problem, result: Result) -> Iterator[Flaw]:
    if not_run := next((task.not_run for task in result.tasks if task.not_run), None):
        if not_run.machine_busy:
            raise Starved
        message = Message("grading.reference_over_budget", seconds=budget_seconds(problem))
        yield Flaw(PROBLEM_FILE, None, message, Message("grading.reference_over_budget_remedy"))
        return
    for task, graded in zip(problem.tasks, result.tasks, strict=True):
        lines = {case.name: case.line for case in task.cases}
        for case in graded.cases:
            if case.verdict not in (CaseVerdict.ACCEPTED, CaseVerdict.SKIPPED):
                message = Message(
                    "verify.reference_fails", verdict=case.verdict, case=case.name, task=task.name
                )
                remedy = Message("verify.reference_fails_remedy")
                line = lines.get(case.name, task.line)
                yield Flaw(PROBLEM_FILE, line, sentences(message, case.message), remedy)
        if all(case.verdict is CaseVerdict.ACCEPTED for case in graded.cases):
            for rule, finding in graded.rules.items():
                if finding.verdict is not RuleVerdict.USED:
                    message = Message(
                        "verify.rule_cannot_show",
                        rule=rule,
                        task=task.name,
                        verdict=finding.verdict,
                        why=finding.message,
                    )
                    remedy = sentences(
                        Message("verify.remove_rule", rule=rule), task.kind.what_exposes(rule)
                    )
                    yield Flaw(PROBLEM_FILE, task.line, message, remedy)


def _check_sample(
    problem: Problem, sample: Sample, sandbox: Sandbox, seed: int, step: Progress
) -> Iterator[Finding]:
    try:
        submission = sample_submission(problem, sample)
    except SubmissionError as error:
        yield Flaw(
            PROBLEM_FILE,
            sample.line,
            Message("verify.not_a_solver", path=sample.path),
            error.message,
        )
        return
    result = grade(problem, submission, sandbox, seed, _naming(sample.path, step))
    unexpected = surprises(sample, result)
    yield SampleScore(sample.path, result.score, result.max_score, not unexpected)
    yield from course_faults(sample, result)
    if unexpected:
        message = Message("verify.unexpected", path=sample.path, why=sentences(*unexpected))
        remedy = Message("verify.unexpected_remedy")
        yield Flaw(PROBLEM_FILE, sample.line, message, remedy)


def _naming(solver: str, step: Progress) -> Callable[[str], None]:
    return lambda activity: step(Message("verify.activity", solver=solver, activity=activity))
