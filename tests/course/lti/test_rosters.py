import pytest

from judge.course.models import Member, Role, User
from tests.course.lti.platform import CANVAS_TA, INSTRUCTOR, LEARNER
from tests.course.marking.desk import words
from tests.course.world import Visitor


@pytest.fixture
def read(campus, world):
    campus.link(world)

    def read():
        Visitor(world.instructor).send("linked-course-act", world.course, roster=1)
        campus.work()
        members = world.course.members.filter(active=True, enrolments__isnull=False)
        return dict(members.values_list("enrolments__subject", "role"))

    return read


def test_every_page_is_read_and_a_dropped_student_keeps_their_work(campus, world, read, grade_all):
    for member in (world.student, world.classmate):
        campus.connect(member)
    assert len(read()) == 3
    for number in range(3):
        campus.platform.knows(f"n{number}", name=f"<b>学生\0{number}")
    campus.platform.knows("inactive", status="Inactive")
    assert read().keys() == {"instructor", "student1", "student2", "n0", "n1", "n2"}
    assert "<b>学生2" in words(Visitor(world.ta).open("people", world.course))

    world.submit()
    grade_all()
    del campus.platform.people["student1"]
    assert "student1" not in read()
    assert Visitor(world.student).open("course", world.course).status_code == 404
    campus.platform.knows("student1")
    assert "student1" in read()
    assert world.standing().total == 50


@pytest.mark.parametrize("fault", ["page", "empty"])
def test_a_faulty_roster_drops_nobody(campus, world, read, fault):
    for member in (world.student, world.classmate):
        campus.connect(member)
    before = read()
    if fault == "page":
        campus.platform.failing_page = 2
    else:
        campus.platform.people.clear()
    assert read() == before
    assert "last try failed" in Visitor(world.ta).open("linked-course", world.course).text


def test_nobody_gets_a_second_account_beside_an_older_roster(campus, world, read):
    campus.platform.knows("a", lis_person_sourcedid="1001")
    campus.platform.knows("b", lis_person_sourcedid="student1")
    campus.platform.knows("c", lis_person_sourcedid="1003")
    old = world.course.members.create(user=User.objects.create(username="1001"), name="Old")
    assert read().keys() == {"instructor"}
    assert "3 people join when" in Visitor(world.ta).open("linked-course", world.course).text
    campus.trust("sis_id")
    # The account of b has a password, which its owner must enter.
    assert read().keys() == {"instructor", "a", "c"}
    assert Member.objects.get(enrolments__subject="a") == old


def test_an_instructors_own_changes_last_until_the_platform_changes(campus, world, read):
    campus.connect(world.student)
    read()
    Member.objects.filter(pk=world.student.pk).update(role=Role.TA)
    assert read()["student1"] == Role.TA
    campus.platform.knows("student1", INSTRUCTOR)
    assert read()["student1"] == Role.INSTRUCTOR
    campus.platform.knows("student1", LEARNER)
    campus.platform.knows("instructor", CANVAS_TA)
    assert Role.INSTRUCTOR in read().values()


@pytest.mark.parametrize("role", [None, Role.STUDENT])
def test_the_last_instructor_goes_once_the_next_has_come(campus, read, role):
    read()
    campus.platform.knows("next", INSTRUCTOR)
    campus.platform.knows("instructor", LEARNER, status="Active" if role else "Inactive")
    assert read()["instructor"] == Role.INSTRUCTOR
    campus.launch("next")
    assert read().get("instructor") == role


def test_a_manager_who_is_on_no_roster_stays(campus, read):
    campus.platform.knows("manager", INSTRUCTOR)
    campus.launch("manager")
    del campus.platform.people["manager"]
    assert read()["manager"] == Role.INSTRUCTOR


def test_the_platform_drops_only_those_who_came_from_it(world, read):
    read()
    assert world.course.members.filter(active=True).count() == 4
