"""Checks an adapter, support files and pytest files. Only a sample can show that they work."""

from collections.abc import Iterator
from contextlib import suppress

from judge.authoring.outcome import ProblemWarning
from judge.core.errors import Flaw, SubmissionError
from judge.core.messages import Message
from judge.grading.result import Result
from judge.grading.samples import sample_submission
from judge.handout.handout import statement_file
from judge.problems.loading import PROBLEM_FILE
from judge.problems.model import ADAPTER, Problem, Sample


def check_course_code(problem: Problem) -> Iterator[Flaw]:
    if not problem.has_adapter and not problem.course.has_tests:
        return
    right = [sample for sample in problem.samples if sample.full_marks]
    if not right:
        message = Message("adapter.no_sample" if problem.has_adapter else "pytest.no_sample")
        yield Flaw(PROBLEM_FILE, None, message, Message("adapter.no_sample_remedy"))
    if not problem.has_adapter:
        return
    if not statement_file(problem):
        message, remedy = Message("adapter.no_statement"), Message("adapter.no_statement_remedy")
        yield ProblemWarning(ADAPTER, None, message, remedy)
    tried = set()
    for sample in right:
        with suppress(SubmissionError):  # It is reported where the sample is graded.
            tried.add(sample_submission(problem, sample).language)
    if tried and (untried := [str(each) for each in problem.languages if each not in tried]):
        message = Message("adapter.untried", languages=untried)
        yield ProblemWarning(PROBLEM_FILE, None, message, Message("adapter.untried_remedy"))


def course_faults(sample: Sample, result: Result) -> Iterator[Flaw]:
    """With a right sample, the fault is the author's. With another, it will make work for staff."""
    sort = Flaw if sample.full_marks else ProblemWarning
    for why in dict.fromkeys(t.course_fault.message for t in result.tasks if t.course_fault):
        message = Message("adapter.fails_on_sample", path=sample.path, why=why)
        remedy = "adapter.mend_it" if sample.full_marks else "adapter.raise_bad_output"
        yield sort(PROBLEM_FILE, sample.line, message, Message(remedy))
