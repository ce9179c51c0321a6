"""Getting in, and not getting in as someone else."""

import csv
import re

import pytest
from django.utils import timezone

from judge.course.accounts import links
from judge.course.models import Link, Strike, User
from judge.course.people import rosters
from judge.course.web import throttle
from tests.course.world import PASSWORD, Visitor, World, account, api_client, path

NEW_PASSWORD = {"password": "another long phrase", "again": "another long phrase"}
NEWCOMER = {"name": "Student 3", "username": " S3@Example.edu ", **NEW_PASSWORD}


def link_in(response):
    return re.search(r"/link/[\w-]+/", response.text)[0]


def signed_in(visitor):
    return visitor.open("account").status_code == 200


def put_on_roster(world, username):
    entries = rosters.read(f"username\n{username}\n".encode(), "r.csv").entries
    rosters.apply(world.instructor, entries, "r.csv", remove=False)
    return world.course.members.get(user__username=username)


def test_the_first_account_comes_from_a_link_that_works_once(db):
    stale, link = links.first_account_link(), links.first_account_link()
    visitor = Visitor()
    assert visitor.get(stale).status_code == 404
    assert visitor.post(link, NEWCOMER | {"password": "short", "again": "short"}).status_code == 400
    visitor.post(link, NEWCOMER)
    assert User.objects.get(username="s3@example.edu").is_admin
    assert visitor.send("course-new", name="AI", time_zone="Asia/Shanghai").status_code == 302
    assert Visitor().get(link).status_code == 404
    assert links.first_account_link() is None


def test_an_administrator_adds_an_instructor_and_can_block_them(db):
    admin, instructor = Visitor(account("admin", is_admin=True)), Visitor()
    added = admin.send("accounts", name="Instructor", username="teach", creates_courses="on")
    instructor.post(link_in(added), NEW_PASSWORD)
    assert instructor.send("course-new", name="AI", time_zone="EST").status_code == 400
    assert instructor.send("course-new", name="AI", time_zone="UTC").status_code == 302
    admin.send("account-edit", User.objects.get(username="teach"), name="Instructor")
    assert not signed_in(instructor)
    admin.send("account-edit", User.objects.get(username="admin"), name="Admin")
    assert admin.open("accounts").status_code == 200


@pytest.mark.parametrize(
    ("onward", "lands"),
    [
        ("/account/", "/account/"),
        ("//example.org/", "/"),
        ("https://example.org/", "/"),
        ("x", "/"),
    ],
)
def test_signing_in_ignores_case_and_stays_on_the_site(world, onward, lands):
    data = {"username": " Student1", "password": PASSWORD}
    assert Visitor().post(f"/sign-in/?next={onward}", data)["Location"] == lands


def test_guessing_is_throttled_without_locking_out_the_owner_elsewhere(world):
    def attempt(password, address="10.0.0.1"):
        visitor = Visitor(REMOTE_ADDR=address, HTTP_X_FORWARDED_FOR=password)
        return visitor.send("sign-in", username="student1", password=password).status_code

    assert {attempt(PASSWORD) for _ in range(11)} == {302}
    assert [attempt(f"10.1.1.{n}") for n in range(11)] == [400] * 10 + [429]
    assert (attempt(PASSWORD), attempt(PASSWORD, "10.0.0.2")) == (429, 302)
    Strike.objects.update(expires_at=timezone.now())
    assert attempt(PASSWORD) == 302


def test_behind_a_proxy_only_its_own_entry_is_believed(rf, settings):
    settings.JUDGE_BEHIND_TLS = True
    assert throttle.address(rf.get("/", HTTP_X_FORWARDED_FOR="1.1.1.1, 10.0.0.7")) == "10.0.0.7"
    assert throttle.address(rf.get("/", HTTP_X_FORWARDED_FOR="2001:db8::7")) == "2001:db8::/64"


def test_a_password_link_works_once_and_ends_sessions_and_tokens(world):
    old_session, old_token = Visitor(world.student), api_client(world.student)
    first, second = (
        link_in(Visitor(world.instructor).send("person-link", world.student)) for _ in "12"
    )
    assert first.split("/")[2] not in str(list(Link.objects.values()))
    visitor = Visitor()
    assert visitor.get(first).status_code == 200
    visitor.post(first, NEW_PASSWORD)
    assert (signed_in(visitor), signed_in(old_session)) == (True, False)
    assert old_token.get(path("api-assignments")).status_code == 401
    assert [visitor.get(each).status_code for each in (first, second)] == [404, 404]


def test_links_expire(world):
    link = link_in(Visitor(world.instructor).send("person-link", world.student))
    Link.objects.update(expires_at=timezone.now())
    assert Visitor().get(link).status_code == 404


@pytest.mark.parametrize(
    "victim", ["otherstudent1", "otherta", "otherinstructor", "admin", "creator", "unused"]
)
def test_a_roster_is_no_way_to_take_over_an_account(world, victim):
    other = World("other")
    account("admin", is_admin=True)
    account("creator", creates_courses=True)
    put_on_roster(other, "unused")
    member, instructor = put_on_roster(world, victim), Visitor(world.instructor)
    assert instructor.send("person-link", member).status_code == 403
    assert "/link/" not in instructor.send("password-links", world.course).text


def test_a_link_dies_when_the_account_gains_rights_elsewhere(world):
    link = link_in(Visitor(world.instructor).send("person-link", world.student))
    World("other").course.members.create(user=world.student.user, name="Student", role="ta")
    assert Visitor().post(link, NEW_PASSWORD).status_code == 404


def test_a_new_student_on_two_rosters_gets_a_link_from_the_first(world):
    put_on_roster(world, "new")
    sheet = Visitor(world.instructor).send("password-links", world.course).content
    put_on_roster(World("other"), "new")
    (row,) = csv.DictReader(sheet.decode("utf-8-sig").splitlines())
    assert Visitor().send("sign-in", username="new", password="").status_code == 400
    assert Visitor().post(row["link"], NEW_PASSWORD).status_code == 302


def test_a_join_code_makes_students_only_and_can_be_turned_off(world):
    instructor, visitor = Visitor(world.instructor), Visitor()
    instructor.send("join-code", world.course)
    code = re.search(r'join-code">([\w-]+)', instructor.open("people", world.course).text)[1]
    address = f"/join/?code={code.lower()}"
    assert "is taken" in visitor.post(address, NEWCOMER | {"username": "TA"}).text
    visitor.post(address, NEWCOMER | {"role": "instructor", "is_admin": "on"})
    member = world.course.members.get(name="Student 3")
    assert (member.role, member.user.is_admin) == ("student", False)

    instructor.send("person-edit", member, name="Student 3", role="student")
    assert visitor.post(address).status_code == 403
    instructor.post(address)
    assert instructor.open("roster", world.course).status_code == 200
    instructor.send("join-code", world.course, off=1)
    assert [Visitor().get(each).status_code for each in (address, "/join/?code=-")] == [400, 400]


def test_an_invitation_appoints_one_ta(world):
    instructor, visitor = Visitor(world.instructor), Visitor()
    link = link_in(instructor.send("invite", world.course, role="ta"))
    instructor.post(link)
    visitor.post(link, NEWCOMER)
    assert visitor.open("gradebook", world.course).status_code == 200
    assert Visitor(world.student).post(link).status_code == 404

    link = link_in(instructor.send("invite", world.course, role="instructor"))
    instructor.send("invite", world.course, withdraw=1)
    assert Visitor(world.student).post(link).status_code == 404


def test_an_instructor_cannot_leave_a_course_without_one(world):
    Visitor(world.instructor).send("person-edit", world.instructor, name="Me", role="student")
    assert world.course.members.filter(name="Me", role="instructor", active=True).exists()


def test_changing_a_password_takes_the_current_one(world):
    visitor = Visitor(world.student)
    assert visitor.send("account", current="wrong", **NEW_PASSWORD).status_code == 400
    visitor.send("account", current=PASSWORD, **NEW_PASSWORD)
    assert signed_in(visitor)
    assert User.objects.get(username="student1").check_password(NEW_PASSWORD["password"])
