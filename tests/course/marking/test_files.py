"""Showing documents, and the zip of everything."""

import csv
import io
import zipfile

import pytest

from judge.course.models import Member, SubmittedFile
from judge.course.submissions import intake
from judge.course.web.zips import safe_name
from tests.course.marking.desk import hand_in, marking, pdf, rubric, words
from tests.course.world import RIGHT, Visitor, api_client, path

SCRIPT = b"<script>alert(1)</script>"


@pytest.mark.parametrize(
    ("name", "data", "kind", "shown"),
    [
        ('报告";\r\nX: y.pdf', pdf(), "application/pdf", pdf()),
        ("padded.pdf", b"\n" + pdf() + bytes(5000), "application/pdf", pdf()),
        ("plot.png", b"\x89PNG\r\n\x1a\n" + SCRIPT, "text/html", b'src="data:image/png;base64,'),
        ("plot.svg", b"<svg>" + SCRIPT, "text/html", b'<img src="data:image/svg+xml;base64,'),
        ("notes.txt", SCRIPT, "text/html", b"&lt;script&gt;"),
        ("page.html", SCRIPT, "text/html", b"cannot be shown here"),
        ("page.pdf", SCRIPT, "text/html", b"it is not one"),
    ],
    ids=range(7),
)
def test_a_document_is_shown_without_the_sites_origin(world, name, data, kind, shown):
    attachment = hand_in(world, name=name, data=data).attachments.get()
    response = Visitor(world.ta).open("attachment-view", attachment)
    assert response["Content-Type"].startswith(kind)
    assert shown in response.content
    assert SCRIPT not in response.content
    assert response["Content-Security-Policy"].startswith("sandbox; default-src 'none';")
    assert response["X-Content-Type-Options"] == "nosniff"


def test_a_cut_off_pdf_is_kept_and_everyone_is_told(world):
    cut = pdf()[:300]
    submission = hand_in(world, data=cut)
    attachment, student, ta = (
        submission.attachments.get(),
        Visitor(world.student),
        Visitor(world.ta),
    )
    for response in (
        student.open("submission", submission),
        api_client(world.student).get(path("api-submission", submission)),
        ta.open("attachment-view", attachment),
    ):
        assert "report.pdf is a damaged PDF" in words(response)
    assert ta.open("attachment", attachment).content == cut
    intake.attach(submission, intake.Upload({}, {"Report": intake.File("report.pdf", pdf())}))
    assert "damaged" not in student.open("submission", submission).text


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("..", "_"),
        ("a\\b/c:d\n.py", "a_b_c_d_.py"),
        ("NUL.txt", "_NUL.txt"),
        ("-rf. ", "_-rf"),
        ("报" * 200 + ".pdf", "报" * 38 + ".pdf"),
    ],
    ids=range(5),
)
def test_names_are_safe_to_unpack(name, safe):
    assert safe_name(name) == safe


def test_the_zip_has_every_file_report_and_mark(world, grade_all):
    first = hand_in(world, data=pdf("Draft"))
    hand_in(world, name="../../报告.pdf")
    odd = {"A.txt": b"1", "a.txt": b"2", "a.txt/inner.txt": b"3", "../up.txt": b"4"}
    intake.attach(first, intake.Upload(odd))
    old = world.submit(member=world.classmate)
    SubmittedFile.objects.filter(submission=old).delete()
    grade_all()
    world.set(holds_marks=True)
    marking(world).save(lines=rubric(world, **{"=1+1": -2}), comment="@SUM(A1)")
    Member.objects.filter(pk=world.student.pk).update(name="=cmd|/x")
    Member.objects.filter(pk=world.classmate.pk).update(active=False)

    response = Visitor(world.ta).open("marking-zip", world.assignment)
    chunks = list(response.streaming_content)
    archive = zipfile.ZipFile(io.BytesIO(b"".join(chunks)))
    files = {name: archive.read(name) for name in archive.namelist()}
    assert len(chunks) > len(files) == len({name.casefold() for name in archive.namelist()})
    assert not any(part in ("", "..") for name in files for part in name.split("/"))
    own = "students/student1 =cmd__x/"
    assert files[own + "items/Report/.._.._报告.pdf"] == pdf()
    assert files[own + "items/Report/earlier/report.pdf"] == pdf("Draft")
    assert files[own + "attempt-1/a (2).txt"] == b"2"
    assert set(odd.values()) < set(files.values())
    assert b"Colour the town" in files[own + "report.html"]
    assert files["students/student2 Student2/attempt-1/solver.py"] == RIGHT.encode()

    def table(name):
        return list(csv.DictReader(io.StringIO(files[name].decode("utf-8-sig"))))

    rows = {row["username"]: row for row in table("marks.csv")}
    columns = "name", "Report", "Report: lines", "Report: comment", "grade", "released grade"
    cells = [rows["student1"][each] for each in columns]
    assert cells == ["'=cmd|/x", "18", "'=1+1 (−2)", "'@SUM(A1)", "68", "50"]
    assert rows["student2"]["enrolled"] == "no"
    assert [(row["line"], row["points"]) for row in table("rubric.csv")] == [("'=1+1", "-2")]
