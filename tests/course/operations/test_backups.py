import io
import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection

from judge.core.errors import ProblemError
from judge.course.models import Blob, Course, Link, Submission, User
from judge.course.operations.backups import back_up, restore
from judge.course.queue import migrations
from tests.course.operations.keep_release import RELEASES
from tests.support import judge

BACKUP = RELEASES / "0.1.0" / "backup.zip"
in_process = pytest.mark.django_db(transaction=True)


def tables(backup):
    with zipfile.ZipFile(backup) as archive:
        names = [name for name in archive.namelist() if name.endswith(".jsonl")]
        return {name: list(map(json.loads, archive.read(name).splitlines())) for name in names}


def run(*arguments, site):
    done = judge(*arguments, env=site)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_every_value_survives_the_way_through_postgres_and_a_pipe(new_site, tmp_path):
    first, second = new_site("sqlite"), new_site("postgres")
    assert "1 course, 3 accounts, 3 submissions" in run("restore", BACKUP, site=first)
    run("backup", tmp_path / "first.zip", site=first)
    command = [sys.executable, "-m", "judge"]
    piped = (tmp_path / "first.zip").read_bytes()
    subprocess.run([*command, "restore", "-"], input=piped, env=second, check=True)
    again = subprocess.check_output([*command, "backup", "-"], env=second)

    assert tables(io.BytesIO(again)) == tables(tmp_path / "first.zip")
    assert (tmp_path / "first.zip").stat().st_mode & 0o077 == 0


def test_a_backup_replaces_no_file_and_leaves_none_behind(new_site, tmp_path):
    (tmp_path / "old.zip").write_text("kept")
    for name, code, message in [("old.zip", 2, "exists"), ("new.zip", 3, "no site here")]:
        done = judge("backup", tmp_path / name, env=new_site())
        assert (done.returncode, message in done.stderr) == (code, True), done.stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"old.zip": "kept"}


@in_process
def test_a_backup_is_of_one_instant_and_holds_up_no_writer():
    Course.objects.create(name="Before", time_zone="UTC")

    def write():
        Course.objects.create(name="During", time_zone="UTC")
        User.objects.create(username=f"user{Course.objects.count()}")
        connection.close()

    class Busy(io.BytesIO):
        def write(self, data):
            with ThreadPoolExecutor() as pool:
                pool.submit(write).result(timeout=20)
            return super().write(data)

    kept = back_up(Busy()).tables
    assert (kept["course.course"].rows, kept["course.user"].rows) == (1, 0)
    assert User.objects.count() > 10


@in_process
def test_a_restored_site_goes_on_and_refuses_a_second_restore():
    from judge.course.accounts.links import first_account_link

    first_account_link()  # a new site is running
    with BACKUP.open("rb") as file:
        restore(file, "backup.zip")
        assert not Link.objects.exists()
        assert Blob.keep(b"new").pk > 1
        with pytest.raises(ProblemError, match="already holds"):
            restore(file, "backup.zip")
    assert Submission.objects.count() == 3


def altered(name, change):
    data = io.BytesIO()
    with zipfile.ZipFile(BACKUP) as old, zipfile.ZipFile(data, "w") as new:
        for member in old.namelist():
            content = change(old.read(member)) if member == name else old.read(member)
            if content is not None:
                new.writestr(member, content)
    return data.getvalue()


def flipped():
    data = bytearray(altered("", None))
    data[data.index(b"On the whole submission.")] ^= 1
    return bytes(data)


def without_rows(manifest):
    fields = json.loads(manifest)
    fields["tables"]["course.member"]["rows"] = 0
    return json.dumps(fields)


DAMAGED = {
    "empty": lambda: b"",
    "not a zip": lambda: b"SQLite format 3\0" * 10,
    "cut short": lambda: BACKUP.read_bytes()[:-100],
    "one bit": flipped,
    "another zip": lambda: altered("manifest.json", lambda _: None),
    "another manifest": lambda: altered("manifest.json", lambda _: "[]"),
    "a table gone": lambda: altered("course.comment.jsonl", lambda _: None),
    "a row gone": lambda: altered("course.comment.jsonl", lambda rows: rows.split(b"\n", 1)[1]),
    "rows uncounted": lambda: altered("manifest.json", without_rows),
    "a broken key": lambda: altered("course.course.jsonl", lambda row: b"[9" + row[2:]),
}


@in_process
@pytest.mark.parametrize("damage", DAMAGED)
def test_a_damaged_backup_restores_nothing(damage):
    with pytest.raises(ProblemError, match="not a whole backup"):
        restore(io.BytesIO(DAMAGED[damage]()), "backup.zip")
    assert not (User.objects.exists() or Blob.objects.exists() or Course.objects.exists())
    assert list(Submission.objects.all()) == []  # the tables have this release's columns


@pytest.mark.parametrize("old, new", [(b"0001_initial", b"0099_later"), (b't": 1', b't": 2')])
def test_a_backup_of_a_later_release_says_so(old, new):
    later = altered("manifest.json", lambda manifest: manifest.replace(old, new))
    with pytest.raises(ProblemError, match="later release"):
        restore(io.BytesIO(later), "backup.zip")


LATER_MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [("queue", "{last}")]
    operations = [migrations.RenameField("job", "label", "caption")]
"""
LATER_RELEASE = """
import sys
from django.conf import settings
settings.MIGRATION_MODULES = {"queue": "later"}
from judge.course.startup import setup
setup()
from judge.course.operations import backups, preparation
if sys.argv[2] == "has run":
    preparation.migrate()
backups.restore(open(sys.argv[1], "rb"), "backup.zip")
"""


@pytest.mark.parametrize("later_site", ["is new", "has run"])
def test_a_later_release_migrates_what_it_restores(later_site, new_site, tmp_path):
    folder = shutil.copytree(Path(migrations.__file__).parent, tmp_path / "later")
    last = max(folder.glob("0*.py")).stem
    (folder / "9999_later.py").write_text(LATER_MIGRATION.format(last=last))
    site = new_site()
    command = [sys.executable, "-c", LATER_RELEASE, BACKUP, later_site]
    subprocess.run(command, env=site, cwd=tmp_path, check=True)

    with closing(sqlite3.connect(Path(site["JUDGE_DATA"], "judge.sqlite3"))) as database:
        captions = database.execute("SELECT caption FROM queue_job ORDER BY id").fetchall()
    assert captions == [(f"submission {number}",) for number in (1, 2, 3)]
