"""How well copies are told from independent work: `python -m benchmarks.copies [STUDENTS]`."""

import argparse
import math
import time
from random import Random

from judge.copies import Known, find_copies, fingerprint, known_code
from judge.grading.result import Source
from judge.problems.loading import bundled_problems, load_problem
from tests.copies.disguises import DISGUISES, corpus, disguised


def fingerprints(texts):
    return {key: fingerprint([Source("solver.py", text)]) for key, text in texts.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", type=int, nargs="?", default=1000)
    students = parser.parse_args().students

    solvers = corpus()
    originals = fingerprints(solvers)
    flags = sum(
        len(find_copies(originals, known_code(load_problem(name)))) for name in bundled_problems()
    )
    print(f"{len(solvers)} independent solvers, {math.comb(len(solvers), 2)} pairs: {flags} flags")
    for name, changes in DISGUISES.items():
        copies = fingerprints({(key,): disguised(text, changes) for key, text in solvers.items()})
        pairs = {(m.first, m.second) for m in find_copies(originals | copies, Known())}
        missed = [text for key, text in solvers.items() if (key, (key,)) not in pairs]
        longest = max((len(text.splitlines()) for text in missed), default=0)
        print(
            f"{name}: {len(solvers) - len(missed)} caught; the longest missed has {longest} lines"
        )

    # Each is three solvers, as for three tasks, so that many pairs share some of their code.
    random, texts = Random(0), list(solvers.values())
    stored = fingerprints({n: "\n".join(random.sample(texts, 3)) for n in range(students)})
    start = time.process_time()
    find_copies(stored, Known())
    print(f"matching {students} submissions: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    main()
