"""Posting a problem, and changing an assignment."""

import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile as Upload

from judge.course.assignments import versions
from judge.course.models import Assignment, Blob
from judge.course.queue.models import Job
from judge.course.reviewing import reviews
from judge.files.archives import write_zip
from tests.course.world import BACKWARDS, PROBLEM, Visitor

NEW = {
    "title": "Second lab",
    "opens_at": "2026-01-01T09:00",
    "due_at": "2199-01-01T09:00",
    "late_percent_per_day": 0,
    "counts": "best",
    "release": "close",
}


def folder(files):
    return Upload("town.zip", write_zip({f"town/{name}": data for name, data in files.items()}))


def create(world, **fields):
    return Visitor(world.instructor).send("assignment-new", world.course, **NEW | fields)


def created():
    return Assignment.objects.get(title="Second lab")


def test_a_bundled_problem_is_ready_at_once_as_a_draft_with_a_seed_of_its_own(world):
    create(world, bundled="queens")
    assignment = created()
    assert (assignment.version.name, assignment.published) == ("queens", False)
    assert assignment.closes_at == assignment.due_at
    assert assignment.seed != Assignment().seed
    assert not Job.objects.exists()
    Visitor(world.instructor).send("publish", assignment)
    starter = Visitor(world.student).open("starter", assignment).content
    names = zipfile.ZipFile(io.BytesIO(starter)).namelist()
    assert "python-starter/solver.py" in names
    assert not any("samples" in name for name in names)


def test_an_upload_takes_effect_only_once_the_queue_has_verified_it(world, grade_all):
    create(world, folder=folder(PROBLEM))
    instructor = Visitor(world.instructor)
    instructor.send("publish", created())
    assert Visitor(world.student).open("assignment", created()).status_code == 404
    assert instructor.send("version-use", created().versions.get()).status_code == 409
    assert instructor.send("submit", created(), code="x = 1").status_code == 409
    grade_all()
    assert "Colour the town" in Visitor(world.student).open("assignment", created()).text


def test_flaws_that_only_a_run_can_find_are_shown_and_the_old_version_stays(world, grade_all):
    samples = b"samples:\n  - {path: samples/a.py, full_marks: true}\n"
    files = PROBLEM | {"samples/a.py": BACKWARDS.encode()}
    files["problem.yaml"] += samples
    instructor = Visitor(world.instructor)
    instructor.send("problem-replace", world.assignment, folder=folder(files))
    grade_all()
    page = instructor.open("problem", world.assignment).text
    assert "problem.yaml:19" in page
    assert "samples/a.py" in page
    assert world.submit().version.number == 1
    instructor.send("version-use", world.assignment.versions.get(number=2))
    assert world.submit().version.number == 2
    assert world.course.log.filter(what__contains="despite its flaws").exists()


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        (lambda: {}, "Choose a bundled problem or upload one"),
        (lambda: {"bundled": "/etc"}, "Select a valid choice"),
        (lambda: {"folder": Upload("p.zip", b"text")}, "zip"),
        (lambda: {"folder": folder({"a.txt": b"a"})}, "There is no problem.yaml"),
        (lambda: {"folder": folder({"problem.yaml": PROBLEM["problem.yaml"]})}, "town.yaml"),
        (lambda: {"folder": folder({"problem.yaml": b"a: !!python/name:os.system"})}, "yaml:1"),
        (lambda: {"bundled": "queens", "due_at": "2025-01-01T09:00"}, "due after it opens"),
        (lambda: {"bundled": "queens", "due_at": "9999-12-31T23:59"}, "Check the year"),
        (lambda: {"bundled": "queens", "closes_at": "2198-01-01T09:00"}, "cannot close before"),
        (lambda: {"bundled": "queens", "late_percent_per_day": 5}, "until when late work"),
    ],
)
def test_a_bad_assignment_is_explained_and_not_made(world, fields, why):
    response = create(world, **fields())
    assert (response.status_code, Assignment.objects.count()) == (400, 1)
    assert why in response.text


def test_the_form_chooses_tasks_points_and_rules(world, grade_all):
    instructor = Visitor(world.instructor)
    form = {"base": 1, "use0": "on", "points0": 30, "rules0": ["backtracking"], "points1": 10}
    clash = instructor.send(
        "problem-tasks", world.assignment, **form | {"rules0": ["mrv", "fixed_order"]}
    )
    assert clash.status_code == 400
    instructor.send("problem-tasks", world.assignment, **form)
    assert instructor.send("problem-tasks", world.assignment, **form).status_code == 409
    grade_all()
    world.submit(BACKWARDS)
    grade_all()
    assert (world.standing().total, world.assignment.version.max_score) == (30, 30)
    # The task that was left out can come back.
    assert "again" in instructor.open("problem", world.assignment).text


def test_saving_the_tasks_as_they_are_makes_no_version(world):
    rules = ["backtracking", "fixed_order"]
    form = {"base": 1, "use0": "on", "points0": 40, "rules0": rules, "use1": "on", "points1": 10}
    response = Visitor(world.instructor).send("problem-tasks", world.assignment, **form)
    assert (response.status_code, world.assignment.versions.count()) == (302, 1)


def test_a_check_that_ends_late_does_not_bring_back_an_older_version(world, grade_all):
    problem = versions.as_written(world.assignment.version)
    slow = versions.post(world.assignment, problem, check=True)
    versions.post(world.assignment, problem)
    versions.store(slow.pk, '[[], [], "3.11", []]')
    assert world.submit().version.number == 3


def test_a_change_that_can_move_grades_needs_a_reason(world):
    instructor = Visitor(world.instructor)
    world.submit()
    assert "say why" in instructor.send("assignment-settings", world.assignment, **NEW).text
    instructor.send("assignment-settings", world.assignment, **NEW, why="Power cut")
    entry = world.course.log.get(what__startswith="Late penalty")
    assert (entry.what, entry.reason) == ("Late penalty, % a day: 10 → 0.", "Power cut")


def test_items_and_assignments_that_hold_work_cannot_be_removed(world):
    instructor = Visitor(world.instructor)
    reviews.mark(world.ta, world.submit(), world.item, 15, "Good")
    assert instructor.send("item", world.assignment, world.item, delete=1).status_code == 409
    lowered = instructor.send("item", world.assignment, world.item, name="Report", points=10)
    assert "already have a higher mark" in lowered.text
    assert "has this name" in instructor.send("item", world.assignment, 0, name="Report").text
    assert instructor.send("assignment-delete", world.assignment).status_code == 409


def test_an_unused_assignment_is_deleted_with_its_files_and_jobs(world):
    create(world, folder=folder(PROBLEM))
    Visitor(world.instructor).send("assignment-delete", created())
    assert [table.objects.count() for table in (Assignment, Blob, Job)] == [1, 1, 0]
