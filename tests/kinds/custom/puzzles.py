"""A small custom problem, whose parts each test replaces."""

from judge.grading.author_code import with_sandbox
from judge.grading.grader import grade
from judge.intake.submission import submission_from_files
from tests.authoring.problems import problem

RISING = """\
def generate(rng, size):
    return size, size + rng.randrange(50)

def model(length, top):
    domains = {place: range(1, top + 1) for place in range(length)}
    return domains, [((p, p + 1), lambda a, b: a < b, "it rises") for p in range(length - 1)]

def read(answer, length, top):
    if len(answer) != length:
        raise ValueError(f"It needs {length} numbers.")
    return dict(enumerate(answer))
"""


def rising(model=RISING, cases="{input: [3, 4]}", task=""):
    text = f"{{name: solve, points: 10, cases: [{cases}], {task}}}"
    return problem(f"{{title: Rising, kind: custom, tasks: [{text}]}}", {"model.py": model})


def changed(old, new):
    assert RISING.count(old) == 1
    return RISING.replace(old, new)


def first_instance(loaded, sandbox, seed=0):
    return with_sandbox(loaded, sandbox).tasks[0].cases[0].instance(seed)


def graded(loaded, source, sandbox):
    return grade(loaded, submission_from_files({"mine.py": source.encode()}), sandbox)
