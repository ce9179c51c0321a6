"""The review queue, overrides and comments."""

import re

import pytest

from judge.course.models import Comment
from judge.course.reviewing import review_queue, reviews
from judge.course.submissions import intake, results
from tests.course.world import BACKWARDS, CRASHES, STRAIGHT, Visitor, path


@pytest.fixture
def waiting(world, grade_all):
    """One submission for each need, made in the opposite order to that of the queue."""
    world.item.delete()
    members = [world.student, world.classmate, world.enrol("s3"), world.enrol("s4", section="A")]
    plain = world.submit(BACKWARDS, members[0])
    unproven = world.submit(STRAIGHT, members[1])
    asked = world.submit(member=members[3])
    world.submit(CRASHES, members[3])
    world.submit(member=world.ta)
    grade_all()
    fault = world.submit(member=members[2])
    results.give_up(fault.pk, "The sandbox died.")
    reviews.ask(asked, "Please look")
    return [each.pk for each in (asked, fault, unproven, plain)]


def listed(world, **filters):
    page = Visitor(world.ta).open("review", world.assignment, **filters).text
    return [int(each) for each in re.findall(r'href="/submissions/(\d+)/', page)]


def test_what_needs_a_person_comes_first_and_filters_narrow_it(world, waiting):
    asked, _, unproven, plain = waiting
    assert listed(world) == waiting
    assert listed(world, verdict="unproven") == [unproven]
    assert listed(world, rule="fixed_order", verdict="violated") == [plain]
    assert listed(world, rule="backtracking", verdict="violated") == []
    assert listed(world, section="A") == [asked, plain]
    assert listed(world, name="STUDENT2") == [unproven]
    assert len(listed(world, every_attempt="on")) == 5
    assert listed(world, rule="\0", section="?", page="x") == waiting


def test_next_keeps_its_place_although_settling_moves_a_submission_down(world, waiting):
    asked, fault, unproven, plain = waiting
    ta = Visitor(world.ta)

    def after(name, submission, need, **data):
        send = ta.post if name == "finish" else ta.get
        return send(f"{path(name, submission)}?need={need}", data, follow=True).redirect_chain[-1][
            0
        ]

    assert after("finish", asked, 0, answer="It is right") == f"/submissions/{fault}/?need=1"
    assert after("review-next", fault, 1) == f"/submissions/{unproven}/?need=2"
    assert after("finish", unproven, 2) == f"/submissions/{plain}/?need=4"
    assert after("review-previous", plain, 4) == f"/submissions/{fault}/?need=1"
    assert after("finish", plain, 4) == path("review", world.assignment)
    assert listed(world) == [fault, plain, unproven, asked]


def test_a_request_needs_an_answer_which_the_student_sees(world, grade_all):
    submission, student, ta = world.submit(), Visitor(world.student), Visitor(world.ta)
    grade_all()
    assert student.send("ask", submission, message="Why?").status_code == 302
    assert "already asked" in student.send("ask", submission, message="Well?").text
    assert "Write an answer first" in ta.send("finish", submission).text
    ta.send("finish", submission, answer="Because of line 3.")
    assert "Because of line 3." in student.open("submission", submission).text
    assert not review_queue.open_requests([world.assignment])


def test_a_fault_cannot_be_waved_through_without_a_score(world):
    submission, ta = world.submit(), Visitor(world.ta)
    results.give_up(submission.pk, "The sandbox died.")
    assert "It has no score yet" in ta.send("finish", submission).text
    ta.send("override-score", submission, score=30, reason="Run by hand")
    assert ta.send("finish", submission).status_code == 302
    assert world.standing().total == 30


def test_a_rule_is_overridden_with_a_reason_logged_and_can_be_undone(world, grade_all):
    submission, ta = world.submit(BACKWARDS), Visitor(world.ta)
    grade_all()
    fields = {"rules": "fixed_order:search", "verdict": "used"}
    assert ta.send("override-rules", submission, **fields, reason=" ").status_code == 400
    assert world.standing().total == 40

    ta.send("override-rules", submission, **fields, reason="Agreed in class")
    assert world.standing().total == 50
    assert listed(world, verdict="violated") == []
    assert "Agreed in class" in Visitor(world.student).open("submission", submission).text
    entry = world.course.log.get(kind="grade")
    assert (entry.actor, entry.reason) == (world.ta, "Agreed in class")
    assert entry.what == "Fixed order in search: violated → used. Score 40 → 50."

    ta.send("override-rules", submission, **fields | {"verdict": "judge"}, reason="A slip")
    assert world.standing().total == 40


@pytest.mark.parametrize("score", ["-1", "50.01", "nan", "inf", "many", ""])
def test_an_impossible_score_is_refused(world, score):
    response = Visitor(world.ta).send("override-score", world.submit(), score=score, reason="Why")
    assert (response.status_code, world.standing().total) == (400, None)


def test_a_score_of_zero_is_a_score_and_staff_are_told_when_another_attempt_counts(
    world, grade_all
):
    world.submit(BACKWARDS)
    best, ta = world.submit(), Visitor(world.ta)
    grade_all()
    ta.send("override-score", best, score=0, reason="Copied")
    assert "attempt 1 counts. The grade is now 40." in ta.open("submission", best).text
    world.set(counts="last")
    assert world.standing().total == 0
    ta.send("override-score", best, score="", reason="Cleared")
    assert world.standing().total == 50
    assert [entry.what for entry in world.course.log.filter(kind="grade").order_by("id")] == [
        "Score set by staff: none → 0.",
        "Score set by staff: 0 → none.",
    ]


def test_an_item_is_marked_within_its_points(world, grade_all):
    submission, ta = world.submit(), Visitor(world.ta)
    grade_all()
    assert "To mark" in ta.open("review", world.assignment).text
    assert ta.send("mark", submission, world.item, score=21, reason="Good").status_code == 400
    ta.send("mark", submission, world.item, score=17.5, reason="Good")
    assert world.standing().total == 67.5
    assert "To mark" not in ta.open("review", world.assignment).text
    assert world.course.log.get(kind="grade").what == "Report: none → 17.5."


def test_a_file_that_changes_after_its_mark_is_to_be_marked_again(world, grade_all):
    def attach(data):
        intake.attach(submission, intake.Upload({}, {"Report": intake.File("report.txt", data)}))

    def waits():
        queued = "To mark" in ta.open("review", world.assignment).text
        assert queued == ("has changed since" in ta.open("gradebook-csv", world.course).text)
        assert queued == ("New file since" in ta.open("submission", submission).text)
        return queued

    submission, ta = world.submit(), Visitor(world.ta)
    grade_all()
    attach(b"draft")
    reviews.mark(world.ta, submission, world.item, 5, "Thin")
    attach(b"draft")
    assert not waits()
    attach(b"final")
    assert (waits(), world.standing().total) == (True, 55)
    reviews.mark(world.ta, submission, world.item, 5, "Still thin")
    assert not waits()


def test_a_comment_stands_under_its_line(world):
    submission, ta = world.submit(), Visitor(world.ta)
    refused = ta.send("comment", submission, file="solver.py", line=99, text="Typed with care")
    assert refused.status_code == 400
    assert "Typed with care" in refused.text
    ta.send("comment", submission, file="solver.py", line=4, text="Why a list?")
    page = Visitor(world.student).open("submission", submission).text
    assert page.index('data-line="4"') < page.index("Why a list?") < page.index('data-line="5"')
    ta.send("comment-delete", Comment.objects.get())
    assert not Comment.objects.exists()
