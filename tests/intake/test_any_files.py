"""What holds for every set of files."""

from hypothesis import given, settings
from hypothesis import strategies as st

from judge.core.errors import SubmissionError
from judge.files.archives import safe_path, write_zip
from judge.intake.submission import SOURCE_LIMITS, submission_from_files
from tests.intake import hand_ins
from tests.intake.hand_ins import OTHER_WORK, STARTER, TRACE, WORK, tar

FOLDERS = st.sampled_from(["", "", "src/", "作业/", "a.py/"])
STEMS = st.sampled_from(["solver", "Solver", "a", "judge_trace"])
ENDINGS = st.sampled_from(
    [".py", ".PY", ".py.txt", ".txt", "", ".go", ".cpp", ".java", ".h", ".zip"]
)
SAMPLES = [value for value in vars(hand_ins).values() if isinstance(value, bytes)]
PACKERS = st.sampled_from([write_zip, tar])


def hand_in(contents, stems=STEMS):
    names = st.builds(lambda *parts: "".join(parts), FOLDERS, stems, ENDINGS)
    files = st.dictionaries(names, contents, max_size=4)
    packed = st.builds(lambda pack, inner: pack(inner), PACKERS, files)
    return st.dictionaries(names, contents | packed, max_size=4)


def outcome(files):
    try:
        return submission_from_files(files)
    except SubmissionError as error:
        return error.message, error.unread


@settings(max_examples=150, derandomize=True, deadline=None)
@given(hand_in(st.sampled_from([b"", *SAMPLES]) | st.binary(max_size=12)))
def test_any_files_give_a_safe_program_or_a_refusal_in_any_order(files):
    found = outcome(files)
    assert found == outcome(dict(reversed(files.items())))
    if isinstance(found, tuple):
        assert found[0].code != "common.verbatim"
        return
    SOURCE_LIMITS.enforce((name, len(data)) for name, data in found.files.items())
    for name in found.files:
        assert safe_path(name) == name
        assert not any(other.startswith(f"{name}/") for other in found.files)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    hand_in(st.sampled_from([b"", STARTER, OTHER_WORK, hand_ins.PDF, hand_ins.RAR])),
    st.sampled_from(["mine.py", "src/mine.py.txt", "mine.txt"]),
    st.none() | PACKERS,
)
def test_work_is_graded_or_goes_to_a_person(others, name, pack):
    work = {"mine.zip": pack({name: WORK})} if pack else {name: WORK}
    found = outcome({**others, **work, "judge_trace.py": TRACE})
    if isinstance(found, tuple):
        assert found[1]
    else:
        assert WORK in found.files.values() or found.unread
