"""Against a real SMTP server on this machine."""

import re
import socket
import ssl
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.db.models.functions import Now

from judge.core.errors import JudgeError
from judge.course import environment
from judge.course.accounts import identities, links
from judge.course.models import Letter, User
from judge.course.people import rosters
from judge.course.queue import leases
from judge.course.queue.models import Job, State
from judge.course.queue.services import ServiceRunner
from judge.course.reviewing import reviews
from tests.course.world import PASSWORD, Visitor, World, path

NEW = "another long password"


class Inbox:
    def __init__(self):
        self.mail = []

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("gone@"):
            return "550 5.1.1 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.mail.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def take(self):
        ServiceRunner("test").run_due_jobs()
        mail, self.mail = self.mail, []
        return mail


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def use_server(settings, url):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    for name, value in environment.mail_server(url).items():
        setattr(settings, name, value)


@pytest.fixture
def inbox(settings, world):
    Job.objects.all().delete()
    server = Controller(Inbox(), "127.0.0.1", free_port())
    server.start()
    use_server(settings, f"smtp://127.0.0.1:{server.port}")
    yield server.handler
    server.stop()


def link_in(mail):
    return re.search(r"http://testserver(\S+)", mail.get_content())[1]


def import_roster(world, text):
    entries = rosters.read(text.encode(), "roster.csv").entries
    rosters.apply(world.instructor, entries, "roster.csv", remove=False)


def forget(name):
    return Visitor().post(path("forgotten"), {"name": name}, follow=True)


def test_a_class_gets_its_password_links(world, inbox):
    world.course.name = "人工智能\nBcc: x@example.edu"
    world.course.save()
    import_roster(world, "username,email\ns1,gone@example.edu\ns2,two@example.edu\ns3,\n")
    shown = Visitor(world.instructor).post(path("mail-links", world.course), follow=True).text
    assert "to 2 students" in shown and "1 student gets no mail" in shown
    assert inbox.mail == []
    (mail,) = inbox.take()
    assert (mail["To"], mail["Bcc"]) == ("two@example.edu", None)
    assert "人工智能" in mail["Subject"]
    Visitor().post(link_in(mail), {"password": NEW, "again": NEW})
    user = User.objects.get(username="s2")
    assert (user.check_password(NEW), user.email) == (True, "two@example.edu")
    assert not Letter.objects.exists()


def test_a_forgotten_password_is_reset_in_the_readers_language(world, inbox):
    User.objects.filter(username="student1").update(email="One@example.edu", locale="zh")
    forget("one@EXAMPLE.edu")
    (mail,) = inbox.take()
    assert "密码" in mail["Subject"]
    Visitor().post(link_in(mail), {"password": NEW, "again": NEW})
    assert User.objects.get(username="student1").check_password(NEW)
    assert Visitor().get(link_in(mail)).status_code == 404


def test_the_form_does_not_tell_who_has_an_account(world, inbox):
    User.objects.filter(username="student1").update(email="one@example.edu")

    def answers(name):
        pages = [forget(name) for _ in range(6)]
        return [(each.status_code, re.sub(r'value="\w{64}"', "", each.text)) for each in pages]

    known = answers("student1")
    assert known == answers("nobody")
    assert (known[-1][0], len(inbox.take())) == (429, 5)


def test_a_roster_address_gives_an_instructor_nothing_new(world, inbox):
    import_roster(world, "username,email\nstudent1,one@example.edu\n")
    forget("student1")
    assert [mail["To"] for mail in inbox.take()] == ["one@example.edu"]
    other = World("other ")
    Job.objects.all().delete()
    User.objects.filter(pk=other.instructor.user_id).update(is_admin=True)
    other.instructor.user.refresh_from_db()
    import_roster(other, "username,email\nstudent2,thief@example.edu\n")
    forget("student2"), forget("thief@example.edu")
    assert inbox.take() == []


def test_an_identity_gets_no_password_by_mail(world, inbox):
    person = identities.Person("https://id.example.edu", "1", email="one@example.edu")
    identities.connect(person, world.student.user)
    forget("student1")
    assert inbox.take() == []


def test_an_address_counts_once_confirmed_and_ends_with_a_reset_by_hand(world, inbox):
    student, user = Visitor(world.student), world.student.user
    assert student.send("own-address", email="one@example.edu", current="no").status_code == 400
    student.send("own-address", email="one@example.edu", current=PASSWORD)
    link = link_in(*inbox.take())
    student.get(link)
    assert User.objects.get(pk=user.pk).email == ""
    student.post(link)
    assert User.objects.get(pk=user.pk).email == "one@example.edu"
    by_hand = links.password_links(world.instructor.user, [user])[user.pk]
    Visitor().post(by_hand, {"password": NEW, "again": NEW})
    assert User.objects.get(pk=user.pk).email == ""


def test_an_answer_is_announced_without_its_words(world, inbox, grade_all):
    import_roster(world, "username,email\nstudent1,one@example.edu\n")
    submission = world.submit()
    grade_all()
    reviews.ask(submission, "Why?")
    Visitor(world.ta).send("finish", submission, answer="You get 41 points.")
    (mail,) = inbox.take()
    assert link_in(mail) == path("submission", submission)
    assert "41 points" not in mail.get_content()
    Visitor(world.ta).send("finish", submission, answer="Nothing was asked this time.")
    assert inbox.take() == []


def test_a_letter_outlasts_an_outage_and_takes_no_grader(world, inbox, settings):
    User.objects.filter(username="student1").update(email="one@example.edu")
    port = settings.EMAIL_PORT
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.EMAIL_PORT = closed.getsockname()[1]
        forget("student1")
        for _ in range(leases.MOST_TRIES + 1):
            assert leases.claim("test") is None
            assert inbox.take() == []
            assert "JUDGE_EMAIL_URL" in Job.objects.get().cause
            Job.objects.update(due_at=Now())
    assert list(Job.objects.values_list("state", "background")) == [(State.WAITING, True)]
    settings.EMAIL_PORT = port
    assert len(inbox.take()) == 1


def test_smtps_signs_in_over_tls(world, inbox, settings, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    logins = []

    def check(server, session, envelope, mechanism, login):
        logins.append(tuple(login))
        return AuthResult(success=True)

    options = {"ssl_context": context, "authenticator": check, "auth_require_tls": False}
    server = Controller(inbox, "127.0.0.1", free_port(), **options)
    server.start()
    try:
        use_server(settings, f"smtps://me:p%40ss@127.0.0.1:{server.port}")
        User.objects.filter(username="student1").update(email="one@example.edu")
        forget("student1")
        assert (len(inbox.take()), logins) == (1, [(b"me", b"p@ss")])
    finally:
        server.stop()


def test_another_host_needs_tls_unless_the_url_says_not():
    assert environment.mail_server("smtp://mail.example.edu")["EMAIL_USE_TLS"]
    assert not environment.mail_server("smtp://mail.example.edu?tls=off")["EMAIL_USE_TLS"]


@pytest.mark.parametrize("url", ["mail.example.edu", "smtp://me:sec/ret@host", "smtp://host?x=1"])
def test_a_faulty_url_is_refused_and_not_repeated(url):
    with pytest.raises(JudgeError, match="JUDGE_EMAIL_URL") as raised:
        environment.mail_server(url)
    assert url not in str(raised.value)


def test_without_a_server_nothing_is_queued(world):
    assert (forget("student1").status_code, Letter.objects.count()) == (409, 0)
