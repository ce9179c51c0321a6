"""The work on one task: its cases, then its probes, then its timing, and the result of them."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from judge.audit.evidence import Observation
from judge.audit.findings import RuleFinding
from judge.audit.probes.provider import probes
from judge.audit.verdicts import Requirements, audit
from judge.core.instance import Instance
from judge.core.messages import NO_MESSAGE, Message
from judge.core.probes import Probe
from judge.core.terms import CaseVerdict, Language, RuleVerdict
from judge.grading.budget import Budget, ReferenceSession, SolverSession
from judge.grading.cases import CaseHistory, Cases
from judge.grading.probing import run_probes, stuck_on_smallest
from judge.grading.recordings import stored_data, unless_recorded
from judge.grading.reference_program import reference_program
from judge.grading.result import CaseResult, NotRun, Speed, TaskResult
from judge.grading.same_method import foreseen_runs_differ, unwatched_runs_differ
from judge.grading.scoring import score_task, speed_share
from judge.grading.source_advice import CallGraph
from judge.grading.timing import time_solver
from judge.grading.watching import watch_probes
from judge.problems.model import Problem, Task
from judge.sandbox.protocol import Sandbox, Session

Progress = Callable[[str], None]

# Rows kept in a 32-bit mask overflow unseen on a larger board, and the trace would be blamed.
_MASK_BITS = 30
_FEWEST_PROBES = 7
_ROUNDS_REMEMBERED = 9


@dataclass(frozen=True)
class Grading:
    """What the tasks of one submission share."""

    problem: Problem
    language: Language
    call_graph: CallGraph
    sandbox: Sandbox
    session: Session
    budget: Budget
    seed: int
    progress: Progress | None
    files: Mapping[str, bytes]
    case_history: CaseHistory = field(default_factory=CaseHistory)


class TaskGrading:
    """Done step by step, in the order that `schedule.run_tasks` chooses."""

    def __init__(self, grading: Grading, task: Task) -> None:
        self._grading, self._task = grading, task
        self.session = SolverSession(grading.session, grading.budget)
        self._cases = Cases(self.session, task, grading.seed, grading.case_history)
        self._observations: list[Observation] | None = None
        """The runs on the probes, once all are made. Fewer could give a wrong verdict."""
        self._timed_observations: list[Observation] = []
        self._speed: Speed | None = None

    @property
    def finished(self) -> bool:
        return not (self._cases.waiting or self._needs_probes or self._needs_timing)

    @property
    def case_limits_seconds(self) -> float:
        return len(self._cases.waiting) * self._task.limits.cpu_seconds

    @property
    def is_at_last_step(self) -> bool:
        return not (self._cases.waiting or self._needs_probes)

    def may_fit(self, seconds: float) -> bool:
        """No probe is likely to cost less than the cheapest case."""
        if self._cases.waiting or not self._needs_probes or not self._cases.any_answered:
            return True
        # Choosing the probes can take the judge seconds, so the first test does without them.
        each = self.session.least_call_seconds
        return each * _FEWEST_PROBES <= seconds and each * len(self._probes) <= seconds

    def step(self) -> None:
        if self._cases.waiting:
            self._announce("cases")
            self._cases.run_next()
        elif self._needs_probes:
            self._announce("probes")
            self._observations = self._probe()
        else:
            self._announce("timing")
            self._time()

    def result(self) -> TaskResult:
        task, cases = self._task, self._cases.results()
        if self._cases.failed_to_load:
            return unloaded(task, cases)
        not_run = self._not_run()
        if self._observations is None:
            finding = RuleFinding(RuleVerdict.UNPROVEN, 0, 0, Message("grading.rule_not_run"))
            scored = score_task(task, cases, dict.fromkeys(task.requires, finding), None, not_run)
        else:
            self._announce("audit")
            observations, grading = self._observations + self._timed_observations, self._grading
            file = grading.call_graph.file_of(task.entry)
            required = Requirements(task.goal, task.requires, task.entry, file)
            findings = audit(required, observations, grading.seed)
            if task.kind.unforeseen_instances(grading.seed):
                starts = {task.entry, *grading.call_graph.named_by_course}
                findings = unless_recorded(findings, stored_data(grading.files, starts))
            speed = self._speed and replace(
                self._speed, doubt=self._speed.doubt or findings.speed_withheld
            )
            scored = score_task(task, cases, findings.rules, speed, not_run)
            scored = replace(
                scored, watched=self._watched, replay=findings.replay, advice=findings.advice
            )
        return replace(scored, interrupted=bool(not_run) and self._grading.budget.interrupted)

    @property
    def _needs_probes(self) -> bool:
        wanted = bool(self._task.requires or self._task.speed)
        return wanted and self._observations is None and not self._cases.failed_to_load

    @property
    def _needs_timing(self) -> bool:
        """Only a solver with no wrong answer is timed."""
        if not self._task.speed or self._speed or self._cases.any_failed:
            return False
        return not any(each.answer and each.answer.mistake for each in self._observations or ())

    @property
    def _watched(self) -> bool:
        return any(observation.watched for observation in self._observations or ())

    @cached_property
    def _probes(self) -> tuple[Probe, ...]:
        task, grading = self._task, self._grading
        chosen = probes(task.kind, task.goal, task.requires, grading.seed)
        if grading.language is Language.PYTHON:
            return chosen
        return tuple(p for p in chosen if not p.extra or len(p.instance.values) <= _MASK_BITS)

    def _probe(self) -> list[Observation]:
        task, cases = self._task, self._cases.results()
        if self._needs_timing:
            self._reference()  # Its sandbox starts while the probes run.
        answered, traced = self._cases.any_answered, any(case.nodes for case in cases)
        if answered and not traced and self._grading.language is Language.PYTHON:
            self._announce("watching")
            timed = self._timed_instances() if task.speed else ()
            if observations := watch_probes(self.session, task, self._probes, timed):
                return observations
        timed_out = {case.verdict for case in cases} <= {
            CaseVerdict.TIME_LIMIT,
            CaseVerdict.SKIPPED,
        }
        if (
            timed_out
            and not traced
            and (stuck := stuck_on_smallest(self.session, task, self._probes))
        ):
            return [stuck]
        return run_probes(
            self.session, task, self._probes, slow_failures=3 if answered and traced else 1
        )

    def _reference(self) -> Session:
        return self._grading.sandbox.resident(reference_program(self._task.kind))

    def _time(self) -> None:
        task, grading = self._task, self._grading
        reference = ReferenceSession(self._reference(), grading.budget)
        bands, instances = task.speed[grading.language], self._timed_instances()
        rounds = _reference_rounds(grading.sandbox.name, task.goal, task.requires, instances)
        speed, observations = time_solver(self.session, reference, task, bands, instances, rounds)
        if grading.language is Language.PYTHON and speed_share(speed) and not speed.doubt:
            speed = replace(speed, doubt=self._other_method(instances, speed.cpu_seconds))
        self._speed = speed
        # A stopped run earns nothing, and how far its trace goes depends on the clock.
        if not self._watched and not speed.stopped:
            self._timed_observations = observations

    def _other_method(self, instances: tuple[Instance, ...], seconds: float) -> Message:
        session, task = self.session, self._task
        if self._watched:
            watched = [each for each in self._observations or () if each.timed]
            if doubt := unwatched_runs_differ(session, task, watched, instances, seconds):
                return doubt
        if unforeseen := task.kind.unforeseen_instances(self._grading.seed):
            return foreseen_runs_differ(session, task, instances, unforeseen)
        return NO_MESSAGE

    def _timed_instances(self) -> tuple[Instance, ...]:
        return tuple(self._task.kind.timed_instances(self._task.requires, self._grading.seed))

    def _not_run(self) -> NotRun | None:
        if self.finished:
            return None
        message, hint = why_time_ran_out(self._grading.budget, self._grading.language)
        rules = self._needs_probes and bool(self._task.requires)
        return NotRun(
            tuple(self._cases.waiting),
            rules,
            self._needs_timing,
            message,
            hint,
            self._grading.budget.interrupted,
        )

    def _announce(self, step: str) -> None:
        if self._grading.progress:
            self._grading.progress(Message(f"grading.progress_{step}", task=self._task.name))


@lru_cache(maxsize=64)
def _reference_rounds(*_what_is_timed: Hashable) -> deque[float]:
    """A class is timed on the same instances, so one grading can learn from those before."""
    return deque(maxlen=_ROUNDS_REMEMBERED)


def unloaded(task: Task, cases: tuple[CaseResult, ...]) -> TaskResult:
    """Loading sees no input, so its error may be told even where every case is hidden."""
    message = Message("grading.not_loaded", entry=task.entry, cause=cases[0].message)
    finding = RuleFinding(RuleVerdict.UNPROVEN, 0, 0, message, cases[0].hint)
    return score_task(task, cases, dict.fromkeys(task.requires, finding), None)


def why_time_ran_out(budget: Budget, language: Language) -> tuple[Message, Message]:
    """What happened, and a hint about whatever took most of the time."""
    if budget.interrupted:
        return Message("grading.interrupted"), Message("grading.interrupted_hint")
    usage = budget.usage
    seconds = {
        "loading" if language is Language.PYTHON else "compiling": usage.loading_seconds,
        "asleep": usage.asleep_seconds,
        "searching": usage.cpu_seconds,
    }
    most = max(seconds, key=seconds.__getitem__)
    return (
        Message("grading.budget_used", seconds=budget.total_seconds),
        Message(f"grading.budget_hint_{most}", seconds=seconds[most], calls=usage.calls),
    )
