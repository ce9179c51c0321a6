"""Everything handed in is kept."""

import base64
import html
import json
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile as Upload
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from judge.core.text import visible
from judge.course.assignments import versions
from judge.course.limits import MB
from judge.course.models import Attachment, Blob, Submission, SubmittedFile
from judge.course.reviewing import reviews
from judge.course.submissions import keeping, results
from judge.files.archives import write_zip
from judge.handout.handout import handout
from tests.course.world import BACKWARDS, RIGHT, Visitor, api_client, path

CODE, PDF, RAR = RIGHT.encode(), b"%PDF-1.7 the report", b"Rar!\x1a\x07\x00" + bytes(40)


def send(world, files=(), **fields):
    chosen = [Upload(name, data) for name, data in dict(files).items()]
    return Visitor(world.student).send("submit", world.assignment, files=chosen, **fields)


def stored():
    return [(each.name, each.content.read()) for each in SubmittedFile.objects.all()]


def attached():
    return [(each.name, each.content.read()) for each in Attachment.objects.order_by("id")]


NAMES = st.sampled_from(
    [
        "solver.py", "Solver.PY", "solver.py.txt", "util.py", "main.go", "judge_trace.py",
        "report.pdf", "报告 (1).docx", "notes.txt", "lab.zip", "old.rar", ".DS_Store", "Thumbs.db",
        "<img src=x>.png", "=1+1", "a'b;c.md", "no suffix", "x" * 200 + ".pdf",
    ]
)  # fmt: skip
PATHS = NAMES | st.sampled_from(["../up.py", "venv/a.py", "a/report.pdf", "a\0b", "a\\b.py", ""])
CONTENTS = st.sampled_from(
    [CODE, CODE, PDF, PDF, RAR, b"", b" \n", b"\xff\x00", b"Some words."]
    + [write_zip(each) for each in ({"a/solver.py": CODE, "a/r.pdf": PDF}, {"r.pdf": PDF}, {})]
)


def by_form(world, files, reports, pasted):
    fields = {f"item{world.item.pk}": [Upload(*each) for each in reports]}
    fields |= {"files": [Upload(*each) for each in files], "code": pasted, "key": "k"}
    response = Visitor(world.student).send("submit", world.assignment, **fields)
    assert response.status_code in (302, 400)
    return response.status_code == 400 and html.unescape(response.text.partition("Not received")[2])


def by_api(world, files, reports, _pasted):
    def pairs(members):
        return "{" + ", ".join(f"{json.dumps(key)}: {json.dumps(v)}" for key, v in members) + "}"

    def encoded(data):
        return {"base64": base64.b64encode(data).decode()}

    body = '{{"files": {}, "attachments": {}}}'.format(
        pairs((name, encoded(data)) for name, data in files),
        pairs(("Report", {"name": name} | encoded(data)) for name, data in reports),
    )
    address, headers = path("api-submissions", world.assignment), {"Idempotency-Key": "k"}
    response = api_client(world.student).post(address, body, "application/json", headers=headers)
    assert response.status_code in (200, 201, 400)
    return response.json().get("error")


@pytest.mark.parametrize(("way", "names"), [(by_form, NAMES), (by_api, PATHS)], ids=["form", "api"])
def test_every_file_is_stored_or_named_in_a_refusal(world, way, names):
    outcomes = set()

    @settings(
        max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(
        files=st.lists(st.tuples(names, CONTENTS), max_size=4),
        with_solver=st.booleans(),
        reports=st.lists(st.tuples(NAMES, CONTENTS), max_size=2),
        pasted=st.sampled_from(["", "", RIGHT]),
        is_second=st.booleans(),
    )
    def check(files, with_solver, reports, pasted, is_second):
        files = [("solver.py", CODE)] * with_solver + files
        with transaction.atomic():
            if is_second:
                assert not way(world, [("solver.py", CODE)], [], "")
            before = Submission.objects.count(), Blob.objects.count(), stored()
            refusal = way(world, files, reports, pasted)
            for name, data in files + reports:
                assert visible(name) in refusal if refusal else (visible(name), data) in stored()
            if refusal:
                assert (Submission.objects.count(), Blob.objects.count(), stored()) == before
            elif pasted and way is by_form:
                assert ("solver.py", CODE) in stored()
            outcomes.add(bool(refusal))
            transaction.set_rollback(True)

    check()
    assert outcomes == {True, False}


def test_the_receipt_lists_each_file_and_it_downloads_as_it_came(world):
    files = {"solver.py": CODE, "<b>notes.svg": b"<svg onload=alert(1)/>", ".hidden": b"\xff"}
    address = send(world, files)["Location"]
    for reader in (Visitor(world.student), Visitor(world.ta)):
        page = reader.get(address).text
        assert "&lt;b&gt;notes.svg" in page
        for file in SubmittedFile.objects.all():
            assert path("file", file) in page
            response = reader.open("file", file)
            assert response.content == files[file.name]
            assert response["Content-Type"] == "application/octet-stream"
            assert response["Content-Disposition"].startswith("attachment;")
    assert dict(stored()) == files


@pytest.mark.parametrize(
    ("others", "report"),
    [
        ({"r.pdf": PDF}, "r.pdf"),
        ({"r.pdf": PDF, "README.md": b"Run it.", "plot.png": b"\x89PNG\r\n\x1a\n"}, "r.pdf"),
        ({"r.docx": b"\x00\x01" * 9, "r.PDF": PDF}, "r.PDF"),
        ({"Bericht.md": b"# Mine"}, "Bericht.md"),
        ({"README.md": b"Run it.", "notes.txt": b"Remember this."}, None),
        ({"a.pdf": PDF, "b.pdf": PDF + b"2"}, None),
    ],
)
@pytest.mark.parametrize("zipped", [False, True])
def test_a_lone_document_goes_to_the_lone_item(world, others, report, zipped):
    files = {"solver.py": CODE} | others
    if zipped:
        files = handout(versions.problem_of(world.assignment.version)) | files
        files = {"lab.zip": write_zip({f"lab/{name}": data for name, data in files.items()})}
    assert send(world, files).status_code == 302
    assert attached() == ([(report, others[report])] if report else [])
    assert dict(stored()) == files


def test_with_two_items_or_a_chosen_file_nothing_is_guessed(world):
    send(
        world, {"solver.py": CODE, "a.pdf": PDF}, **{f"item{world.item.pk}": Upload("b.pdf", b"b")}
    )
    world.assignment.items.create(name="Slides", points=5)
    send(world, {"solver.py": CODE, "c.pdf": PDF})
    assert attached() == [("b.pdf", b"b")]
    assert {"a.pdf", "c.pdf"} < dict(stored()).keys()
    assert "c.pdf" in Visitor(world.ta).open("submission", Submission.objects.earliest("id")).text


def test_the_same_report_with_later_code_keeps_its_time_and_mark_and_is_stored_once(world):
    send(world, {"solver.py": CODE, "r.pdf": PDF})
    reviews.mark(world.ta, Submission.objects.get(), world.item, 12, "Good")
    send(world, {"r.pdf": PDF}, code=BACKWARDS)
    assert (Submission.objects.count(), len(attached()), world.standing().outdated) == (2, 1, ())
    assert len({each.content_id for each in SubmittedFile.objects.filter(name="r.pdf")}) == 1


@pytest.mark.parametrize(
    "fields",
    [
        lambda item: {"files": {"r.pdf": PDF}},
        lambda item: {"files": {"report.txt": b"We found that MRV helps."}},
        lambda item: {"files": {"r.zip": write_zip({"r.pdf": PDF})}},
        lambda item: {f"item{item.pk}": Upload("r.pdf", PDF)},
    ],
)
def test_a_document_alone_goes_to_the_last_attempt_even_with_none_left(world, fields):
    world.set(attempt_limit=2)
    _, last = world.submit(), world.submit(BACKWARDS)
    assert (
        f'name="item{world.item.pk}"'
        in Visitor(world.student).open("assignment", world.assignment).text
    )
    assert send(world, **fields(world.item))["Location"] == path("submission", last)
    assert (Submission.objects.count(), last.attachments.count(), last.files.count()) == (2, 1, 2)
    world.set(due_at=timedelta(hours=-2), closes_at=timedelta(hours=-1))
    assert send(world, **fields(world.item)).status_code == 403


@pytest.mark.parametrize(
    "files",
    [
        {"solver.py": b""},
        {"solver.py": b"\xef\xbb\xbf\r\n# To do\r\n"},
        {"solver.py": b"", "r.pdf": PDF},
        {"lab.zip": write_zip({"solver.py": b"\n"})},
        {"solver.py": rb"{\rtf1 def solve}"},
        {"r.pdf": b""},
        {"lab.rar": RAR},
    ],
)
def test_what_holds_no_program_is_refused_and_uses_no_attempt(world, files):
    world.set(attempt_limit=2)
    world.submit()
    assert send(world, files).status_code == 400
    assert (world.standing().attempts_left, len(stored()), attached()) == (1, 1, [])


def test_the_unchanged_starter_is_refused(world):
    starter = Visitor(world.student).open("starter", world.assignment).content
    assert "the starter, unchanged" in send(world, {"lab.zip": starter}).text


def test_a_document_alone_is_refused_where_none_is_wanted(world):
    world.submit()
    world.item.delete()
    assert "not saved: r.pdf" in send(world, {"r.pdf": PDF}).text


def test_past_the_space_for_one_student_code_is_still_taken(world, monkeypatch):
    monkeypatch.setattr(keeping, "STORED_MB", 3)
    large = [{"solver.py": CODE, "film.mp4": bytes([n]) * 2 * MB} for n in (1, 1, 2)]
    assert [send(world, files).status_code for files in large] == [302, 302, 413]
    monkeypatch.setattr(keeping, "STORED_MB", 1)
    assert send(world, {"solver.py": BACKWARDS.encode()}).status_code == 302


def test_what_the_intake_could_not_read_reaches_the_result_and_a_person(world, open_bench):
    send(world, {"solver.py.txt": CODE, "final.rar": RAR})
    submission = Submission.objects.get()
    results.store(submission.pk, results.run(submission.pk, open_bench))
    submission.refresh_from_db()
    result = results.full_result(submission)
    assert result.score == 50
    assert [each.values["name"] for each in result.unreadable] == ["final.rar"]
    assert [each.values["name"] for each in result.notes] == ["solver.py.txt"]
    for reader in (world.student, world.ta):
        page = re.sub(
            "<.*?>", "", html.unescape(Visitor(reader).open("submission", submission).text)
        )
        assert "final.rar is a RAR" in page
        assert result.notes[0].replace("`", "") in page
    assert "Unreadable file</span>" in Visitor(world.ta).open("review", world.assignment).text


def test_source_in_gbk_is_shown_as_it_was_written(world):
    comment = "# 用回溯法给地图着色，相邻的区域颜色不能相同"
    address = send(world, {"solver.py": f"{comment}\n{RIGHT}".encode("gbk")})["Location"]
    assert comment in Visitor(world.ta).get(address).text
