import json

import pytest

from judge.copies import fingerprint
from judge.copies.fingerprints import digests
from judge.core.errors import SubmissionError
from judge.files.archives import write_zip
from judge.grading.result import Source
from judge.intake.notebooks import MAX_CODE_CELLS
from judge.intake.submission import submission_from_files
from tests.course.world import RIGHT
from tests.intake.hand_ins import OTHER_WORK, WORK, notebook

CODE = WORK.decode()
LAB = notebook("import os", CODE)
CELLS = {"lab.ipynb, cell 2": b"import os\n", "lab.ipynb, cell 3": WORK}
PICTURE = [{"output_type": "display_data", "data": {"image/png": "A" * 2**21}}]
FORMAT_3 = {
    "metadata": {},
    "nbformat": 3,
    "worksheets": [
        {"cells": [{"cell_type": "heading"}]
         + [{"cell_type": "code", "input": text} for text in ("import os", CODE)]}
    ],
}  # fmt: skip
SAME = {
    "plain": {"lab.ipynb": LAB},
    "BOM and CRLF": {"lab.ipynb": b"\xef\xbb\xbf" + LAB.replace(b"\n", b"\r\n")},
    "CRLF in cells": {"lab.ipynb": notebook("import os", CODE.replace("\n", "\r\n"))},
    "UTF-16": {"lab.ipynb": LAB.decode().encode("utf-16")},
    "saved by a browser": {"lab.ipynb.txt": LAB},
    "renamed": {"lab.py": LAB},
    "upper case": {"lab.IPYNB": LAB},
    "large outputs": {"lab.ipynb": notebook("import os", CODE, outputs=PICTURE)},
    "format 3": {"lab.ipynb": json.dumps(FORMAT_3).encode()},
    "checkpoints": {
        "a.zip": write_zip(
            {
                "lab.ipynb": LAB,
                ".ipynb_checkpoints/lab-checkpoint.ipynb": notebook(OTHER_WORK.decode()),
            }
        )
    },
    "its export": {"lab.ipynb": LAB, "lab.py": b"# In[1]:\n" + WORK},
}


@pytest.mark.parametrize("files", SAME.values(), ids=SAME)
def test_a_notebook_is_read_however_it_was_saved(files):
    found = submission_from_files(files)
    assert (found.files, found.unread) == (CELLS, ())


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (LAB[: len(LAB) // 2], "damaged_notebook"),
        (b'{"cells": 3}', "damaged_notebook"),
        (b'{"cells": [{"cell_type": "code", "source": [1]}]}', "damaged_notebook"),
        (b'{"cells": ' + b"[" * 100_000, "damaged_notebook"),
        (LAB.replace(b' "cells": [', b' "cells": [\n<<<<<<< HEAD'), "damaged_notebook"),
        (notebook("x <- 1", language="R"), "notebook_language"),
        (notebook(*[CODE] * (MAX_CODE_CELLS + 1)), "too_many_cells"),
        (notebook(CODE + "x = 1\n" * 400_000), "too_much_code"),
        (notebook(), "no_program"),
        (notebook("!pip install numpy", "import numpy"), "no_program"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_notebook_that_cannot_be_graded_says_why(data, code):
    with pytest.raises(SubmissionError) as raised:
        submission_from_files({"lab.ipynb": data})
    assert raised.value.message.code == f"intake.{code}"
    assert "lab.ipynb" in raised.value.message


def test_a_report_that_only_calls_the_work_is_left_out():
    report = notebook("from solver import solve\nsolve(8)")
    assert submission_from_files({"solver.py": WORK, "a.ipynb": report}).files == {
        "solver.py": WORK
    }


def test_a_notebook_that_differs_from_the_script_goes_to_a_person():
    found = submission_from_files({"lab.py": OTHER_WORK, "lab.ipynb": LAB})
    assert [message.code for message in found.unread] == ["intake.other_version"]


def test_a_script_pasted_into_cells_is_still_a_copy():
    top, rest = RIGHT.replace("region", "place").split("\n", 1)
    cells = submission_from_files({"a.ipynb": notebook(f"%pip install x\n{top}", rest)}).files
    copied = fingerprint([Source(name, data.decode()) for name, data in cells.items()])
    original = digests(fingerprint([Source("solver.py", RIGHT)]))
    assert original and set(original) <= set(digests(copied))
