"""A full disk shows in /health, refuses a submission in words, and never spoils a grade."""

import random
import shutil
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from judge.core.errors import JudgeError
from judge.course import disks
from judge.course.disks import Folder
from judge.course.models import Submission
from judge.course.queue.models import Worker
from tests.course.world import RIGHT, Visitor

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="There is no /dev/full.")


@pytest.fixture
def fill(tmp_path, monkeypatch):
    """Makes every write to a folder fail, as the kernel does on a full disk."""
    paths = {folder: tmp_path / folder for folder in Folder}
    for path in paths.values():
        path.mkdir()
    full, temporary_file = set(), tempfile.TemporaryFile

    def open_trial(dir):
        return Path("/dev/full").open("wb") if dir in full else temporary_file(dir=dir)

    monkeypatch.setattr(disks, "_paths", lambda: paths)
    monkeypatch.setattr(tempfile, "TemporaryFile", open_trial)
    return lambda folder: full.add(paths[folder])


@pytest.mark.parametrize(
    "folder, code, status",
    [(Folder.DATA, 503, "down"), (Folder.TEMP, 200, "degraded"), (Folder.CACHE, 200, "degraded")],
)
def test_health_and_the_status_page_name_the_full_folder(world, fill, folder, code, status):
    Worker.objects.create(name="w", sandbox="docker")
    assert Visitor().get("/health").json()["status"] == "ok"
    fill(folder)
    response = Visitor().get("/health")
    assert (response.status_code, response.json()["status"]) == (code, status)
    assert response.json()["concerns"] == [f"{folder}_disk_full"]
    assert "is full" in Visitor(world.ta).open("status").text


def test_a_nearly_full_disk_warns_and_holds_grading_back(world, fill, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: mock.Mock(free=2**20))
    response = Visitor().get("/health")
    assert response.status_code == 200
    assert {f"{folder}_disk_low" for folder in Folder} < set(response.json()["concerns"])
    assert Visitor(world.ta).open("status").text.count("is nearly full") == 3
    with pytest.raises(JudgeError, match="Make room"):
        disks.require_room_to_grade()


def test_a_full_cache_alone_does_not_stop_grading(fill):
    fill(Folder.CACHE)
    disks.require_room_to_grade()
    fill(Folder.DATA)
    with pytest.raises(JudgeError, match="data folder"):
        disks.require_room_to_grade()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It limits the size of SQLite's file.")
@pytest.mark.django_db(transaction=True)
def test_a_submission_that_does_not_fit_is_refused_in_words_and_uses_no_attempt(world):
    student = Visitor(world.student)
    code = f"{RIGHT}# {random.Random(0).randbytes(100_000).hex()}\n".encode()

    def submit():
        return student.send("submit", world.assignment, files=SimpleUploadedFile("s.py", code))

    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")  # stands for the present size
    refused = submit()
    connection.close()
    assert refused.status_code == 503 and "disk is full" in refused.text
    assert not Submission.objects.exists()
    assert submit().status_code == 302
    assert Submission.objects.get().number == 1
