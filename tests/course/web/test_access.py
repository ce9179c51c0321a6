"""Every route, by every method, as everyone."""

import io
import zipfile
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.http import HttpResponse
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse
from django.urls import path as bare_path

from judge.course.accounts import links, tokens
from judge.course.grades import regrades
from judge.course.models import CopyFlag, Course, Link, Platform, Regrade, Submission
from judge.course.practice import runs
from judge.course.reviewing import reviews
from judge.course.submissions import intake
from tests.course.world import CRASHES, HIDDEN_REGION, SEED, Visitor, World, account, path

INSTRUCTOR = {"instructor"}
STAFF = INSTRUCTOR | {"ta"}
OWNER_OR_STAFF = STAFF | {"owner"}
MEMBERS = OWNER_OR_STAFF | {"classmate"}
SIGNED_IN = MEMBERS | {"removed ta", "other instructor", "other ta", "outsider", "admin"}
ANYONE = SIGNED_IN | {"stranger"}

# Written out apart from urls.py, so that a slip in either shows. A new route must be added here.
AUDIENCES = [
    (ANYONE, "sign-in sign-out language join link health"),
    (ANYONE, "forgotten oidc-start oidc-return first-sign-in"),
    (ANYONE, "lti-keys lti-login lti-launch lti-choose lti-new-tab lti-enter lti-register"),
    (SIGNED_IN, "lti-arrive"),
    ({"admin"}, "platforms platform platforms-key"),
    (STAFF, "linked-course"),
    (INSTRUCTOR, "linked-course-act"),
    (INSTRUCTOR, "course-copy course-archive course-delete person-data person-delete"),
    (INSTRUCTOR, "earlier-terms"),
    (MEMBERS, "own-data"),
    (SIGNED_IN, "own-address"),
    ({"admin"}, "disconnect"),
    (INSTRUCTOR, "mail-links"),
    (SIGNED_IN, "home account token api-assignments"),
    ({"admin"}, "accounts account-edit account-link course-new"),
    (STAFF | {"admin", "other instructor", "other ta"}, "status status-retry"),
    (MEMBERS, "course assignment starter submit api-submissions"),
    (MEMBERS, "group group-invite group-answer group-leave"),
    (STAFF, "groups groups-csv groups-adjust"),
    (INSTRUCTOR, "groups-set groups-remove groups-import groups-confirm"),
    ({"owner"}, "attach ask"),
    (MEMBERS, "practice api-try editor"),
    ({"owner"}, "practice-run practice-feedback api-practice-run"),
    ({"ta"}, "comment-delete"),
    (OWNER_OR_STAFF, "submission progress changes source-zip attachment api-submission"),
    (OWNER_OR_STAFF, "file api-file"),
    (OWNER_OR_STAFF, "attachment-view file-view"),
    (STAFF, "marking marking-student marking-step marking-zip rubric"),
    (INSTRUCTOR, "marking-hold marking-sections"),
    (
        STAFF,
        """gradebook gradebook-csv log people person review review-next review-previous
        override-rules override-speed override-score mark comment finish retry grade-again
        insights copies copy""",
    ),
    (
        INSTRUCTOR,
        """course-settings roster join-code invite password-links person-edit person-link
        assignment-new assignment-settings publish assignment-delete problem problem-tasks
        problem-replace item version-use version-retry version-zip extensions withdraw
        regrade regrade-all regrade-one regrade-end""",
    ),
]
ALLOWED = {name: audience for audience, names in AUDIENCES for name in names.split()}
OWNERS_SECRETS = ["owners_own_code", "owner's report", "owner's comment", "41.27", "13.79"]


def routes(patterns=None):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        yield from routes(each.url_patterns) if isinstance(each, URLResolver) else [each]


def test_every_route_declares_a_rule_and_is_walked():
    assert [each for each in routes() if not hasattr(each.callback, "access")] == []
    assert sorted(each.name for each in routes()) == sorted(ALLOWED)


urlpatterns = [bare_path("bare/", lambda request: HttpResponse("served"))]


@pytest.mark.urls(__name__)
def test_a_route_without_a_rule_is_not_served(client):
    assert client.get("/bare/").status_code == 404


@pytest.fixture
def scene(world, grade_all):
    """Something of every kind that a route can name, all of it the owner's."""
    world.set(group_size=2)
    world.submit(CRASHES)
    report = {"Report": intake.File("report.txt", b"owner's report")}
    submission = world.submit(CRASHES + "owners_own_code = 1\n", attachments=report)
    theirs = world.submit(member=world.classmate)
    tried = intake.Upload({"solver.py": f"{CRASHES}owners_own_code = 2\n".encode()})
    practice = runs.start(world.assignment, world.student, tried)
    grade_all()
    reviews.override_score(world.ta, submission, 41.27, "Why")
    reviews.mark(world.ta, submission, world.item, 13.79, "Why")
    regrades.start(world.instructor, world.assignment, Submission.objects.all())
    grade_all()
    other, removed = World("other "), world.enrol("removed", "ta", active=False)
    people = {
        "instructor": world.instructor.user,
        "ta": world.ta.user,
        "owner": world.student.user,
        "classmate": world.classmate.user,
        "removed ta": removed.user,
        "other instructor": other.instructor.user,
        "other ta": other.ta.user,
        "outsider": account("outsider"),
        "admin": account("admin", is_admin=True),
        "stranger": None,
    }
    comment = submission.comments.create(author=world.ta, text="owner's comment")
    extension = world.assignment.extensions.create(student=world.student, extra_attempts=1)
    platform = Platform.objects.create(name="Campus", origins="https://lms.example.edu")
    platform.courses.create(course=world.course, title="AI", deployment_id="1", context_id="1")
    ids = {
        "course": world.course,
        "person": world.student,
        "assignment": world.assignment,
        "version": world.assignment.version,
        "submission": submission,
        "attachment": submission.attachments.get(),
        "file": submission.files.get(name="solver.py"),
        "comment": comment,
        "practice": practice,
        "flag": CopyFlag.objects.create(submission=submission, other=theirs, share=1),
        "member_id": world.student,
        "invitation_id": world.assignment.invitations.create(
            sender=world.enrol("inviter"), recipient=world.student
        ),
        "item_id": world.item,
        "student_id": world.student,
        "extension_id": extension,
        "regrade_id": Regrade.objects.get(),
        "platform_id": platform,
        "user_id": world.student.user,
    }
    link = links.issue(Link.Purpose.DEMO, user=account("demo"))
    return people, {name: row.pk for name, row in ids.items()} | {"secret": link.split("/")[2]}


def text_of(response):
    content = response.getvalue()
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return str([(name, archive.read(name)) for name in archive.namelist()])
    return content.decode().replace("&#39;", "'")


def walk(user, ids, only=None, **options):
    """Each route by each of its methods, with its effects undone. Yields what was written too."""
    headers = {"Authorization": f"Bearer {tokens.issue(user)}"} if user else {}
    visitor = Visitor(user, headers=headers, **options)
    for route in routes():
        address = reverse(route.name, kwargs={key: ids[key] for key in route.pattern.converters})
        for method in (each for each in route.callback.methods if only in (None, each)):
            cookies = visitor.cookies.output(header="", sep=";", attrs=())
            with transaction.atomic(), CaptureQueriesContext(connection) as queries:
                response = visitor.generic(method, address)
                transaction.set_rollback(True)
            visitor.cookies.load(cookies)
            wrote = any(q["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for q in queries)
            yield route.name, method, response, wrote


def test_nobody_reaches_what_is_not_theirs(scene):
    people, ids = scene
    seen = {}
    for who, user in people.items():
        seen[who] = ""
        for name, method, response, wrote in walk(user, ids):
            place = f"{who}: {method} {name} gave {response.status_code}"
            turned_away = response.status_code in (401, 404) or (
                response.get("Location", "").startswith("/sign-in/?next=")
            )
            assert turned_away == (who not in ALLOWED[name]), place
            assert response.status_code < 500 or name == "health", place
            assert not (turned_away and wrote), place
            assert "default-src 'none'" in response["Content-Security-Policy"], place
            seen[who] += text_of(response)

    for who, text in seen.items():
        for secret in (HIDDEN_REGION, str(SEED)):
            assert (secret in text) == (who in STAFF), f"{who} and {secret}"
        for secret in OWNERS_SECRETS:
            assert (secret in text) == (who in OWNER_OR_STAFF), f"{who} and {secret}"
        assert ("Student2" in text) == (who in STAFF | {"classmate"}), who


def test_no_page_takes_a_post_from_another_site(scene):
    people, ids = scene
    for who in ("instructor", "ta", "owner", "admin"):
        for name, _, response, wrote in walk(people[who], ids, "POST", enforce_csrf_checks=True):
            if name.startswith("lti-") and name != "lti-arrive":
                # A platform posts to these. They act on a token or a secret, never on a cookie.
                assert (response.status_code in (400, 403), wrote) == (True, False), name
            elif who in ALLOWED[name] and not name.startswith("api-"):
                assert (response.status_code, wrote) == (403, False), name


def test_an_archived_course_can_be_read_and_not_changed(scene):
    people, ids = scene
    before = {
        who: {name: r.status_code for name, _, r, _ in walk(people[who], ids, "GET")}
        for who in ("instructor", "owner")
    }
    Course.objects.filter(pk=ids["course"]).update(archived=True)
    in_a_course = {name for name, audience in ALLOWED.items() if audience <= MEMBERS}
    still_open = {"course-copy", "course-archive", "course-delete", "person-delete"}
    for who, statuses in before.items():
        for name, method, response, wrote in walk(people[who], ids):
            if method == "GET":
                assert response.status_code == statuses[name], name
            elif who in ALLOWED[name] and name in in_a_course - still_open:
                assert (response.status_code, wrote) == (409, False), name


def test_the_api_ignores_cookies_and_pages_ignore_tokens(world):
    assert Visitor(world.student).open("api-assignments").status_code == 401
    bearer = Visitor(headers={"Authorization": f"Bearer {tokens.issue(world.student.user)}"})
    assert bearer.open("account").status_code == 302


@pytest.mark.parametrize("change", [{"published": False}, {"opens_at": timedelta(hours=1)}])
def test_students_cannot_see_an_assignment_before_its_time(world, change):
    world.set(**change)
    student = Visitor(world.student)
    assert student.open("assignment", world.assignment).status_code == 404
    assert student.open("starter", world.assignment).status_code == 404
    assert student.send("submit", world.assignment, code="x = 1").status_code == 404
    assert "Lab" not in student.open("course", world.course).text
    assert Visitor(world.ta).open("assignment", world.assignment).status_code == 200


def test_an_id_from_another_course_cannot_ride_along(world):
    other = World("other ")
    extension = other.assignment.extensions.create(student=other.student, extra_attempts=1)
    instructor, assignment = Visitor(world.instructor), world.assignment
    assert instructor.send("item", assignment, other.item, delete=1).status_code == 404
    assert instructor.send("withdraw", assignment, extension, reason="x").status_code == 404
    marked = instructor.send("mark", world.submit(), other.item, score=1, reason="x")
    assert marked.status_code == 404
    granted = instructor.send(
        "extensions", assignment, student=other.student.pk, due_at="2199-01-01T00:00", reason="x"
    )
    assert (granted.status_code, assignment.extensions.count()) == (400, 0)


def test_a_change_cannot_be_made_by_get(world):
    response = Visitor(world.instructor).open("assignment-delete", world.assignment)
    assert (response.status_code, response["Allow"]) == (405, "POST")


def test_an_id_beyond_the_database_is_not_found(world):
    assert Visitor(world.student).get(path("submission", 10**30)).status_code == 404
