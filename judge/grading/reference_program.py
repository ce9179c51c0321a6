"""The reference as a program for the sandbox, set to what a task requires."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import reference
from judge.core.terms import Language, Rule
from judge.intake.submission import Submission
from judge.kinds.kind import Kind
from judge.problems.model import Problem, Task
from judge.sandbox.protocol import Call, Program

_ENTRY = b"""
from functools import partial

from judge_trace import trace
from reference import Strategy, solutions
from reference_solver import solve


def reference_search(goal, heuristics, options, *arguments):
    search = partial(solutions, strategy=Strategy.using(heuristics), trace=trace)
    return solve(search, goal, *arguments, **options)
"""


@cache
def reference_program(kind: Kind) -> Program:
    """Serves every task of this kind, through `reference_call`."""
    sources = sorted(Path(reference.__file__).parent.glob("*.py"))
    files = {f"reference/{source.name}": source.read_bytes() for source in sources}
    files |= {"reference_solver.py": kind.reference_source(), "reference_entry.py": _ENTRY}
    return Program(Language.PYTHON, files, trusted=("reference",))


def reference_call(call: Call, task: Task) -> Call:
    """The same call, addressed to `reference_program`."""
    settings = [str(task.goal), list(map(str, task.requires)), task.kind.reference_options()]
    return replace(call, entry="reference_search", arguments=[*settings, *call.arguments])


def reference_submission(problem: Problem) -> Submission:
    """The reference as a student would hand it in."""
    source = "from reference_entry import reference_search\n"
    for entry, task in {task.entry: task for task in problem.tasks}.items():
        rules: set[Rule] = set()
        rules.update(*(each.requires for each in problem.tasks if each.entry == entry))
        if task.step:
            source += _step_function(entry, task, rules)
            continue
        parameters = task.signature.parameter_list
        source += f"\n\ndef {entry}({parameters}):\n"
        settings = f"'{task.goal}', {sorted(map(str, rules))}, {task.kind.reference_options()}"
        source += f"    return reference_search({settings}, {parameters})\n"
    files = reference_program(problem.tasks[0].kind).files
    steps = {"reference_steps.py": Path(__file__).with_name("reference_steps.py").read_bytes()}
    return Submission(Language.PYTHON, {**files, **steps, "solver.py": source.encode()})


def _step_function(entry: str, task: Task, rules: set[Rule]) -> str:
    own = task.kind.signature(task.goal).parameters
    names = [parameter.name for parameter in task.signature.parameters]
    arguments, state = ", ".join(names[: len(own)]), ", ".join(names[len(own) :])
    settings = f"'{task.step}', {sorted(map(str, rules))}, {task.kind.reference_options()}"
    return f"""

def {entry}({task.signature.parameter_list}):
    from reference_solver import solve
    from reference_steps import reference_step

    return reference_step(solve, {settings}, [{arguments}], {state})
"""
