"""Whatever people type, and programs print, stays text."""

from django.urls import reverse

from judge.core.terms import Rule, RuleVerdict
from judge.course.grades import regrades
from judge.course.models import CopyFlag, Course, MarkedItem, Member, User
from judge.course.reviewing import reviews
from judge.course.submissions import intake
from tests.course.web.test_access import routes
from tests.course.world import Visitor

EVIL = "\"'><evil x=1>"


def test_markup_is_escaped_on_every_page(world, grade_all):
    code = f"# {EVIL}\ndef solve(a, b):\n    print({EVIL!r})\n    raise KeyError({EVIL!r})\n"
    world.submit()
    upload = intake.Upload({f"{EVIL}.py": code.encode()}, {"Report": intake.File(EVIL, b"x")})
    submission = intake.receive(world.assignment, world.student, upload)
    other = world.submit(code, world.classmate)
    grade_all()
    world.set(title=EVIL, notes=f"{EVIL} [a](javascript:evil()) ![a](http://example.org/a.png)")
    Course.objects.update(name=EVIL)
    Member.objects.update(name=EVIL, section=EVIL, student_id=EVIL)
    User.objects.update(name=EVIL, is_admin=True)
    MarkedItem.objects.update(name=EVIL)
    reviews.ask(submission, EVIL)
    reviews.finish(world.ta, submission, EVIL)
    reviews.override_rule(world.ta, submission, "search", Rule.FIXED_ORDER, RuleVerdict.USED, EVIL)
    reviews.override_score(world.ta, submission, 1, EVIL)
    reviews.mark(world.ta, submission, world.item, 1, EVIL)
    world.item.marks.get().lines.add(world.item.lines.create(text=EVIL, points=-1))
    world.item.saved_comments.create(text=EVIL)
    submission.comments.create(author=world.ta, file=f"{EVIL}.py", line=1, text=EVIL)
    world.assignment.extensions.create(student=world.student, extra_attempts=1, reason=EVIL)
    regrades.start(world.instructor, world.assignment, world.assignment.submissions.all())
    grade_all()
    ids = {
        "course": world.course.pk,
        "person": world.student.pk,
        "assignment": world.assignment.pk,
        "submission": submission.pk,
        "item_id": world.item.pk,
        "student_id": world.student.pk,
        "flag": CopyFlag.objects.create(submission=submission, other=other, share=1).pk,
        "user_id": world.student.user_id,
    }

    pages = 0
    for visitor in (Visitor(world.instructor), Visitor(world.student)):
        for route in routes():
            if "GET" in route.callback.methods and set(route.pattern.converters) <= set(ids):
                address = reverse(route.name, kwargs={k: ids[k] for k in route.pattern.converters})
                response = visitor.get(address, {"name": EVIL[:6], EVIL: EVIL})
                if response["Content-Type"].startswith("text/html"):
                    pages += "&lt;evil" in response.text
                    for raw in ("<evil", 'href="javascript', 'src="http'):
                        assert raw not in response.text, address
    assert pages > 30
