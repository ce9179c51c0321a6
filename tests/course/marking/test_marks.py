"""Rubrics, two markers at once, held marks, sections and pairs."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from threading import Barrier
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile as Upload
from django.db import connection, transaction

from judge.course.groups import regrouping
from judge.course.marking import marks
from judge.course.models import Mark, Role, Submission
from judge.course.reviewing import reviews
from tests.course.marking.desk import Tab, edit_rubric, hand_in, marking, pdf, points, rubric, words
from tests.course.web.test_access import routes
from tests.course.world import Visitor, World, api_client, path


def grade_log(world):
    return list(world.course.log.filter(kind="grade").order_by("id").values_list("what", flat=True))


@pytest.mark.parametrize(
    ("starts_full", "ticked", "extra", "expected"),
    [
        (True, [], "", 20),
        (True, [0, 1], "0.25", 19.25),
        (True, [1], "", 20),
        (True, [0, 2], "", 0),
        (False, [1], "3", 4.5),
    ],
)
def test_lines_add_up_within_the_items_points(world, starts_full, ticked, extra, expected):
    world.assignment.items.update(starts_full=starts_full)
    lines = rubric(world, Thin=-2.5, Plot=1.5, Copied=-30)
    marking(world).save(lines=[lines[n] for n in ticked], extra_points=extra)
    assert points(world) == expected


def test_changing_a_line_changes_every_mark_that_used_it_and_no_other(world):
    third = world.enrol("third")
    thin, _ = rubric(world, Thin=-2, Late=-1)
    marking(world).save(lines=[thin], extra_points=-1)
    marking(world, student=world.classmate).save(lines=[thin])
    marking(world, student=third).save()
    everyone = world.student, world.classmate, third

    edit_rubric(world, **{f"points-{thin}": -5})
    assert [points(world, each) for each in everyone] == [14, 15, 20]
    assert grade_log(world)[3] == "Rubric of Report: “Thin” −2 → −5."
    changed = world.course.log.filter(what__contains="because the rubric")
    assert {(each.student, each.actor, each.what[:15]) for each in changed} == {
        (world.student, world.ta, "Report: 17 → 14"),
        (world.classmate, world.ta, "Report: 18 → 15"),
    }
    Visitor(world.instructor).send("item", world.assignment, world.item, name="Report", points=10)
    assert [points(world, each) for each in everyone] == [4, 5, 10]
    edit_rubric(world, **{f"remove-{thin}": "on"})
    assert [points(world, each) for each in everyone] == [9, 10, 10]


def test_a_mark_typed_before_the_rubric_keeps_its_points(world):
    marking(world).save(score=12)
    edit_rubric(world, start="zero", **{"text-new0": "Plot", "points-new0": 4})
    assert points(world) == 12
    assert 'name="extra_points" value="12"' in marking(world).page.text


def test_a_line_and_a_comment_are_made_while_marking_and_used_again(world):
    rubric(world, Thin=-2)
    marking(world).save(new_text="No units", new_points=-1, comment="Cite it", keep_comment="on")
    line, saved = world.item.lines.get(text="No units"), world.item.saved_comments.get()
    marking(world, student=world.classmate).save(lines=[line.pk], saved=[saved.pk], comment="Good")
    edit_rubric(world, forget=[saved.pk])
    assert not world.item.saved_comments.exists()
    assert (points(world), points(world, world.classmate)) == (19, 19)
    page = words(Visitor(world.classmate).open("assignment", world.assignment))
    assert "−1 No units Good Cite it" in page
    assert "Thin" not in page


@pytest.mark.parametrize(
    "fields",
    [
        {"score": 21},
        {"score": "nan"},
        {"score": ""},
        {"extra_points": "inf"},
        {"lines": ["0"]},
        {"saved": ["x"]},
        {"new_text": "No points"},
        {"new_points": 1},
    ],
)
def test_a_wrong_mark_is_refused_and_the_comment_stays(world, fields):
    if "score" not in fields:
        rubric(world, Thin=-2)
    response = marking(world).save(comment="Typed with care", **fields)
    assert (response.status_code, points(world)) == (400, None)
    assert "Typed with care" in response.text
    assert 'class="error"' in response.text


def test_the_second_of_two_markers_is_told_and_keeps_their_typing(world):
    thin, late = rubric(world, Thin=-2, Late=-1)
    first, second = marking(world), marking(world, world.instructor)
    first.save(lines=[thin], comment="First view")
    assert first.save(lines=[thin], comment="First view").status_code == 302
    mine = {"lines": [late], "comment": "Second view", "new_text": "Vague", "new_points": -3}
    refused = second.save(**mine)
    assert (refused.status_code, points(world), world.item.lines.count()) == (409, 18, 2)
    for kept in ("Ta gave 18 points", "First view", "Second view", 'value="Vague"'):
        assert kept in refused.text
    assert 'data-press="2" checked' in refused.text
    second.save(**mine)
    assert grade_log(world) == ["Report: none → 18.", "Report: 18 → 16."]
    assert first.save(remove=1).status_code == 409
    first.save(remove=1)
    assert points(world) is None


def test_a_file_that_arrives_during_marking_is_not_marked_unread(world):
    hand_in(world)
    tab = marking(world)
    hand_in(world, data=pdf("Better"))
    assert "attached a new file" in tab.save(score=5).text
    assert (tab.save(score=9).status_code, points(world)) == (302, 9)


def test_two_editors_of_a_rubric_do_not_overwrite_each_other(world):
    (thin,) = rubric(world, Thin=-2)
    tab = Tab(world.instructor, "rubric", world.assignment, world.item)
    edit_rubric(world, **{f"points-{thin}": -3, "text-new0": "Late", "points-new0": -1})
    mine = {"start": "full", f"text-{thin}": "Too thin", f"points-{thin}": -2}
    refused = tab.save(**mine)
    assert (refused.status_code, world.item.lines.get(pk=thin).points) == (409, -3)
    assert 'value="Too thin"' in refused.text
    assert 'value="Late"' in refused.text


def test_the_review_page_refuses_stale_marks_and_scores(world):
    submission = world.submit()
    tab = Tab(world.instructor, "submission", submission)
    reviews.mark(world.ta, submission, world.item, 5, "Thin")
    reviews.override_score(world.ta, submission, 30, "Agreed")
    for route, stamp in [
        (("mark", submission, world.item), "seen"),
        (("override-score", submission), "last_change"),
    ]:
        before = world.standing().total
        fields = {"score": 7, "reason": "My reason"}
        stale = tab.visitor.send(*route, **fields, **{stamp: tab.hidden(stamp)})
        assert "Not saved: Ta" in stale.text
        assert ("My reason" in stale.text, world.standing().total) == (True, before)
        again = Tab(world.instructor, "submission", submission).hidden(stamp)
        assert tab.visitor.send(*route, **fields, **{stamp: again}).status_code == 302
    assert world.standing().total == 14


@pytest.mark.django_db(transaction=True)
def test_of_markers_who_save_at_the_same_moment_exactly_one_wins():
    world, barrier = World(), Barrier(4)

    def save(score):
        barrier.wait()
        try:
            draft = marks.Draft(typed_points=score)
            return marks.save(world.ta, world.item, world.student, draft, seen=seen)
        except marks.Stale:
            return None
        finally:
            connection.close()

    for scores in ([1, 2, 3, 4], [5, 6, 7, 8]):
        seen = marks.stamp(marks.mark_of(world.item, world.student), None)
        with ThreadPoolExecutor(4) as pool:
            assert list(filter(None, pool.map(save, scores))) == [points(world)]


def all_that_the_student_can_read(world, submission):
    ids = {"course": world.course.pk, "assignment": world.assignment.pk}
    ids |= {"submission": submission.pk, "person": world.student.pk}
    browser, api, text = Visitor(world.student), api_client(world.student), ""
    for route in routes():
        if "GET" in route.callback.methods and set(route.pattern.converters) <= set(ids):
            address = path(route.name, *(ids[key] for key in route.pattern.converters))
            response = (api if route.name.startswith("api-") else browser).get(address)
            text += response.getvalue().decode(errors="replace")
    return text + browser.send("submit", world.assignment).text


def test_held_marks_show_nowhere_until_they_are_released(world, grade_all):
    submission, instructor = hand_in(world), Visitor(world.instructor)
    grade_all()
    instructor.send("marking-hold", world.assignment)
    marking(world).save(lines=rubric(world, Muddled=-6.21), comment="Frank words")
    Mark.objects.update(outdated=True)
    secrets = ["13.79", "63.79", '"grade": 63.79', "6.21", "Muddled", "Frank words", "New file"]

    text = all_that_the_student_can_read(world, submission)
    assert [each for each in secrets if each in text] == []
    assert '"grade": 50' in text
    assert (world.standing().total, world.standing().released.total) == (63.79, 50)
    assert "not released" in instructor.open("gradebook-csv", world.course).text

    instructor.send("marking-hold", world.assignment, release=1)
    text = all_that_the_student_can_read(world, submission)
    assert [each for each in secrets if each not in text] == []
    assert grade_log(world)[::2] == ["Held back the hand marks.", "Released the hand marks."]


def test_a_ta_walks_the_unmarked_of_their_own_sections(world):
    other_ta = world.enrol("ta2", Role.TA)
    a2, a3, absent = (world.enrol(f"student{n}", section="A") for n in (3, 4, 5))
    for each in (world.student, world.classmate, a2, a3):
        world.submit(member=each)
    Visitor(world.instructor).send("marking-sections", world.assignment, evenly=1)
    divided = set(world.assignment.section_markers.values_list("section", "marker"))
    assert divided == {("A", world.ta.pk), ("B", other_ta.pk)}
    ta = Visitor(world.ta)
    assert "Student2" not in ta.open("marking", world.assignment).text

    def after(student, **query):
        address = ta.open("marking-step", world.assignment, world.item, student, **query).url
        return address.partition("?")[0].split("/")[-2]

    marking(world, student=a2).save(score=1)
    assert after(world.student) == after(world.student, back=1) == str(a3.pk)
    assert after(world.student, show="all") == str(world.classmate.pk)
    assert after(a3, any=1) == str(absent.pk)
    marking(world, student=a3).save(score=1)
    assert after(world.student) == "marking"


def test_a_student_with_only_a_report_is_marked_and_can_still_hand_in_code(world, grade_all):
    world.set(attempt_limit=1, counts="last")
    student, ta = Visitor(world.student), Visitor(world.ta)
    address = student.send("submit", world.assignment, files=Upload("r.pdf", pdf())).url
    assert "You have handed in no code yet" in student.get(address).text
    assert (world.standing().attempts_left, world.standing().pending) == (1, False)
    assert "To mark" in ta.open("review", world.assignment).text
    assert "r.pdf" in ta.get(address).text
    marking(world).save(score=15)
    assert world.standing().total == 15

    world.submit()
    Visitor(world.instructor).send("regrade-all", world.assignment)
    grade_all()
    assert (world.standing().total, world.assignment.regrade.gradings.count()) == (65, 1)
    assert Submission.objects.earliest("id").grading is None
    assert student.open("changes", Submission.objects.latest("id")).status_code == 200


def test_an_assignment_with_only_marks_is_not_deleted(world):
    marking(world).save(score=3)
    assert Visitor(world.instructor).send("assignment-delete", world.assignment).status_code == 409


def test_a_pair_is_marked_once_whichever_partner_is_open(world):
    world.set(group_size=2, holds_marks=True)
    pair = world.student, world.classmate
    with transaction.atomic():
        plan = regrouping.plan(world.assignment, [regrouping.Lineup(pair)])
        regrouping.apply(world.instructor, plan)
    Visitor(world.classmate).send("submit", world.assignment, files=Upload("ours.pdf", pdf()))
    (thin,) = rubric(world, Muddled=-6.21)
    one, other = marking(world), marking(world, world.instructor, world.classmate)
    assert "ours.pdf" in one.page.text

    onward = one.save(lines=[thin], comment="Frank words").url
    assert one.visitor.get(onward).url == path("marking", world.assignment)
    assert other.save(comment="Fine").status_code == 409
    assert [points(world, each) for each in pair] == [13.79, 13.79]
    text = all_that_the_student_can_read(world, Submission.objects.get())
    assert "ours.pdf" in text
    assert [each for each in ("13.79", "Muddled", "Frank words") if each in text] == []

    edit_rubric(world, **{f"points-{thin}": -4})
    Visitor(world.instructor).send("marking-hold", world.assignment, release=1)
    for each in pair:
        assert world.standing(each).released.total == 16
        assert "−4 Muddled Frank words" in words(Visitor(each).open("assignment", world.assignment))
        assert world.course.log.filter(student=each, what__startswith="Report: ").count() == 2
    archive = ZipFile(BytesIO(one.visitor.open("marking-zip", world.assignment).getvalue()))
    assert "students/student1 Student1/attempt-1 by student2/ours.pdf" in archive.namelist()
