import re
from datetime import timedelta

import jwt
import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from judge.course.accounts import links
from judge.course.lti import changes, claims
from judge.course.models import Course, Launch, LinkedCourse, Member, Platform, Role, User
from tests.course.lti.platform import CANVAS_TA, CLAIM, INSTRUCTOR, LEARNER, MEMBERSHIP, key_pair
from tests.course.marking.desk import words
from tests.course.world import PASSWORD, Visitor, World, account, path

FRAMED = {"Sec-Fetch-Dest": "iframe"}
INSTITUTION = "http://purl.imsglobal.org/vocab/lis/v2/institution/person"


@pytest.fixture
def linked(campus, world):
    campus.link(world)
    campus.platform.knows("s9")
    return campus


def signed_in(visitor):
    return get_user(visitor).is_authenticated


@pytest.mark.parametrize(
    ("roles", "ours"),
    [
        (CANVAS_TA, Role.TA),
        (INSTRUCTOR + LEARNER, Role.INSTRUCTOR),
        ([*LEARNER, f"{INSTITUTION}#Instructor", f"{INSTITUTION}#Administrator"], Role.STUDENT),
        (["Learner"], Role.STUDENT),
        ([f"{MEMBERSHIP}#Mentor", f"{INSTITUTION}#Student"], ""),
        (None, ""),
    ],
)
def test_only_a_role_in_the_course_counts(roles, ours):
    assert claims.role(roles) == ours


def test_a_student_lands_on_the_assignment(linked, world):
    visitor = linked.launch("s9", "0")
    assert visitor.page.redirect_chain[-1][0] == path("assignment", world.assignment)
    member = Member.objects.get(user=get_user(visitor))
    assert (member.role, member.name, member.user.may_create_courses) == (Role.STUDENT, "s9", False)
    assert links.password_links(world.instructor.user, [member.user]) == {}


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({}, None),
        ({"iat": 4_000_000_000}, None),
        ({"exp": 1_000_000_000}, "clocks"),
        ({"exp": None}, "exp"),
        ({"aud": "another tool"}, "Client id"),
        ({"aud": []}, "refused"),
        ({"azp": "another tool"}, "another tool"),
        ({"iss": "https://elsewhere.example"}, "wrong issuer"),
        ({"nonce": "an old one"}, "used already"),
        ({"signer": "another"}, "signature"),
        ({f"{CLAIM}deployment_id": "7"}, "deployment ID 7"),
        ({f"{CLAIM}context": "text"}, "which course"),
        ({f"{CLAIM}roles": []}, "not a student"),
        ({f"{CLAIM}context": {"id": "course-2"}}, "not linked"),
    ],
)
def test_a_faulty_token_is_refused_with_its_cause(linked, changes, says):
    Platform.objects.update(deployments="1 2")
    visitor = Visitor()
    fields = linked.token(visitor, "s9")
    body = jwt.decode(fields["id_token"], options={"verify_signature": False}) | changes
    key = key_pair("another")[0] if "signer" in changes else key_pair()[0]
    header = jwt.get_unverified_header(fields["id_token"])
    token = jwt.encode({k: v for k, v in body.items() if v is not None}, key, "RS256", header)
    response = visitor.post(path("lti-launch"), fields | {"id_token": token})
    if says:
        assert 400 <= response.status_code < 500 and says in words(response)
        assert f"frame-ancestors {linked.platform.url}" in response["Content-Security-Policy"]
    else:
        assert response.status_code == 302


def test_a_token_works_once_and_only_in_its_browser(linked, world):
    linked.connect(world.student)
    sender, other = Visitor(), Visitor()
    fields = linked.token(sender, "student1")
    assert "cookie" in other.post(path("lti-launch"), fields, follow=True).text
    assert "used already" in sender.post(path("lti-launch"), fields, follow=True).text
    assert not (signed_in(other) or signed_in(sender))


def test_only_our_own_button_takes_a_launch_out_of_its_frame(linked, world):
    linked.connect(world.student)
    framed = Visitor().post(path("lti-launch"), linked.token(Visitor(), "student1"), headers=FRAMED)
    assert not framed.cookies and "X-Frame-Options" not in framed
    secret = {"launch": re.search(r'name="launch" value="(.*?)"', framed.text)[1]}

    def press(origin):
        visitor = Visitor()
        visitor.post(path("lti-new-tab"), secret, headers={"Origin": origin}, follow=True)
        return signed_in(visitor)

    assert not press("https://elsewhere.example")
    assert press("http://testserver")
    assert not press("http://testserver")


def test_an_unknown_platform_is_named_and_stores_nothing(campus):
    response = Visitor().open("lti-login", iss="https://<b>.example", login_hint="1")
    assert "issuer “https://<b>.example”" in words(response)
    assert not Launch.objects.exists()


def test_a_launch_opens_only_its_course(linked, world):
    other = World("other ")
    linked.connect(world.student)
    other.course.members.create(user=world.student.user, name="Also here", role=Role.INSTRUCTOR)
    User.objects.filter(pk=world.student.user_id).update(is_admin=True)
    visitor = linked.launch("student1")
    assert visitor.open("course", world.course).status_code == 200
    for route in (("course", other.course), ("accounts",), ("course-new",), ("status",)):
        assert visitor.open(*route).status_code == 404
    assert "other AI" not in visitor.open("home").text
    token = re.search(r"judge_[\w-]{40,}", visitor.send("token").text)[0]
    api = Client(headers={"Authorization": f"Bearer {token}"})
    assert [a["title"] for a in api.get(path("api-assignments")).json()["assignments"]] == ["Lab"]
    assert api.get(path("api-submissions", other.assignment)).status_code == 404

    whole = linked.launch("student1", visitor=Visitor(world.student))
    assert whole.open("course", other.course).status_code == 200


@pytest.mark.parametrize(("claim", "joins"), [("", False), ("sis_id", True)])
def test_a_roster_account_is_joined_only_by_the_trusted_claim(linked, world, claim, joins):
    user = User.objects.create(username="1001", name="On the roster")
    world.course.members.create(user=user, name=user.name)
    linked.trust(claim)
    linked.platform.knows("s9", lis_person_sourcedid="1001")
    assert (get_user(linked.launch("s9")) == user) == joins


def test_someone_with_a_password_keeps_their_work_and_a_higher_role(linked, world):
    visitor = Visitor()
    visitor.post(path("lti-launch"), linked.token(visitor, "s9"), follow=True)
    visitor.post(path("first-sign-in"), {"username": "ta", "password": PASSWORD}, follow=True)
    linked.launch("s9")
    assert Member.objects.get(enrolments__subject="s9", role=Role.TA) == world.ta
    assert User.objects.get(username="ta").check_password(PASSWORD)


@pytest.mark.parametrize("change", ["unlinked", "installed again"])
def test_a_course_can_be_linked_again(linked, world, change):
    if change == "unlinked":
        Visitor(world.instructor).send("linked-course-act", world.course, unlink=1)
    else:
        LinkedCourse.objects.update(deployment_id="old")
    visitor = linked.launch("instructor")
    choice = {"choice": f"link-{world.course.pk}"}
    landed = visitor.post(visitor.page.redirect_chain[-1][0], choice, follow=True)
    assert landed.redirect_chain[-1][0] == path("course", world.course)


def test_an_assignment_is_chosen_only_once_its_points_are_known(linked, world):
    secret = linked.launch("instructor", "choose").page.redirect_chain[0][0].partition("=")[2]
    choice = {"launch": secret, "assignment": world.assignment.pk}
    assert 'name="JWT"' in Visitor().send("lti-choose", **choice).text
    world.set(version=None)
    assert "once its problem is verified" in Visitor().send("lti-choose", **choice).text


def test_a_launch_is_forgotten_once_it_has_expired(linked):
    Launch.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    linked.launch("s9")
    changes.delete_expired_launches()
    assert Launch.objects.get().claims["sub"] == "s9"


def test_next_terms_course_is_a_copy_in_which_the_old_links_work(linked, world):
    linked.platform.claims = {f"{CLAIM}context": {"id": "course-2", "title": "Next"}}
    visitor = linked.launch("instructor", "0")
    assert f"link-{world.course.pk}" not in visitor.page.text
    choice = {"choice": f"copy-{world.course.pk}"}
    landed = visitor.post(visitor.page.redirect_chain[-1][0], choice, follow=True)
    copy = Course.objects.get(name="Next").assignments.get()
    assert landed.redirect_chain[-1][0] == path("assignment", copy)


def test_a_student_cannot_choose_an_assignment(linked, world):
    assert linked.launch("s9", "choose").page.status_code == 403
    secret = linked.launch("s9").page.redirect_chain[0][0].partition("=")[2]
    answer = Visitor().send("lti-choose", launch=secret, assignment=world.assignment.pk)
    assert "deep_link_return_url" in answer.text


@pytest.mark.parametrize("origins", ["http://lms.example.edu", "https://*", "https://a.edu;x", "a"])
def test_a_platforms_address_is_one_secure_host(db, origins):
    admin = Visitor(account("admin", is_admin=True))
    assert admin.send("platforms", name="Campus", origins=origins).status_code == 400


def test_a_platform_cannot_register_as_another(platform, db):
    admin = Visitor(account("admin", is_admin=True))
    page = admin.send("platforms", name="Campus", origins=platform.url)["Location"]
    address = re.search(r"/lti/register/[\w-]+/", admin.post(page, {"register": 1}).text)[0]
    configuration = f"{platform.url}/registration?issuer=https://lms.example.edu"
    query = {"openid_configuration": configuration, "registration_token": "once"}
    assert "another host" in Visitor().post(address, query_params=query).text
    assert (Platform.objects.get().issuer, platform.tool) == ("", {})


def test_a_platform_is_registered_by_its_values(platform, db):
    admin, url = Visitor(account("admin", is_admin=True)), platform.url
    fields = {"name": "Campus", "origins": f"{url.upper()}/login/"}
    page = admin.post(path("platforms"), fields)["Location"]
    fields |= {"issuer": url, "client_id": "c", "login_url": f"{url}/authorize"}
    fields |= {"token_url": f"{url}/token", "keys_url": f"{url}/keys"}
    assert admin.post(page, fields).status_code == 302
    assert Platform.objects.get().origins == url
    onward = Visitor().open("lti-login", iss=url, login_hint="1")["Location"]
    assert onward.startswith(f"{url}/authorize?")
    again = admin.send("platforms", name="Twice", origins=url)["Location"]
    assert "registered already" in admin.post(again, fields).text
