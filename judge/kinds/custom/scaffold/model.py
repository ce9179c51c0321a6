"""Give each exam a day, so that no student has two exams on one day, or on days that follow.

`days` maps each exam to the list of days on which it may be held. `clashes` is a list of pairs of
exams that some student takes both of. A solution is a list of `[exam, day]`, one for each exam.

The variables are the exams, in the order of `days`. The values are days: `trace(exam, day)`.
"""

# Students read the docstring above in the statement. They get the rest of this file only if you
# set this to True, which lets them run `judge check` on a practice problem.
SHARE_WITH_STUDENTS = False


def generate(rng, size):
    """The arguments of one call. Take all chance from `rng`. Let some inputs have no solution."""
    exams = [f"exam{number}" for number in rng.sample(range(100, 1000), size)]
    days = {exam: sorted(rng.sample(range(1, 8), rng.randint(5, 6))) for exam in exams}
    pairs = [[a, b] for place, a in enumerate(exams) for b in exams[:place]]
    return days, rng.sample(pairs, min(len(pairs), 3 * size))


def model(days, clashes):
    """Each variable's values, and the constraints as (scope, allowed, words for feedback)."""
    constraints = [
        ((a, b), lambda x, y: abs(x - y) > 1, "a free day between them") for a, b in clashes
    ]
    return days, constraints


def read(answer, days, clashes):
    """From what a student returned to {variable: value}. Not needed if they return that dict."""
    return dict(answer)
