import socket
import time

import pytest
from authlib.integrations.django_client import DjangoOAuth2App
from django.contrib.auth import get_user
from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey
from playwright.sync_api import expect

from judge.core.errors import JudgeError
from judge.course import environment
from judge.course.accounts import identities, links, tokens
from judge.course.models import Identity, Token, User
from judge.course.web.access import ONLY_COURSES
from tests.browser import accessibility_faults, browser, page  # noqa: F401
from tests.course.accounts.provider import provider, provider_server  # noqa: F401
from tests.course.world import PASSWORD, Visitor, World, account, path

pytestmark = pytest.mark.django_db
# ruff: noqa: F811


def on_roster(world, username):
    user = User.objects.create(username=username, name=username)
    return world.course.members.create(user=user, name=username)


def signed_in(visitor):
    return get_user(visitor).get_username()


def test_a_student_on_the_roster_signs_in_by_browser(transactional_db, live_server, provider, page):
    world = World()
    on_roster(world, "s1001")
    provider.knows("8f3a", preferred_username="S1001", name="学生甲")
    wanted = live_server.url + path("assignment", world.assignment)
    page.goto(wanted)
    assert accessibility_faults(page) == []
    # The provider's page asks another host for its style sheet.
    page.route("https://**", lambda route: route.abort())
    page.get_by_role("link", name="university account").click()
    page.locator("input[name=sub]").first.fill("8f3a")
    page.get_by_role("button", name="Authorize").click()
    expect(page).to_have_url(wanted)
    assert Identity.objects.get().user.username == "s1001"


def test_only_issuer_and_subject_count_after_the_first_time(world, provider):
    on_roster(world, "s1"), on_roster(world, "s2")
    provider.sign_in("a", preferred_username="s1")
    assert signed_in(provider.sign_in("a", preferred_username="s2")) == "s1"
    newcomer = provider.sign_in("b", preferred_username="s1")
    assert (newcomer.page.status_code, signed_in(newcomer)) == (409, "")


@pytest.mark.parametrize(
    ("trusted", "verified", "joins"),
    [("", True, False), ("email", False, False), ("email", "false", False), ("email", True, True)],
)
def test_a_roster_account_is_joined_only_by_a_trusted_claim(
    world, provider, settings, trusted, verified, joins
):
    settings.JUDGE_OIDC_USERNAME_CLAIM = trusted
    name = "s1@example.edu"
    on_roster(world, name)
    visitor = provider.sign_in("a", email=name, email_verified=verified, preferred_username=name)
    if not joins:
        visitor.send("first-sign-in", create=1)
    assert signed_in(visitor) and (signed_in(visitor) == name) == joins


def test_a_new_account_takes_the_trusted_name_for_a_later_roster(provider):
    visitor = provider.sign_in("a", preferred_username="s9", name="<b>Nine</b>")
    visitor.send("first-sign-in", create=1)
    assert signed_in(visitor) == "s9"
    assert "&lt;b&gt;Nine" in visitor.open("account").text


def test_an_account_with_a_password_takes_it_once_and_loses_it(world, provider):
    old_session = Visitor(world.student)
    visitor = provider.sign_in("a", preferred_username="student1")
    visitor.send("first-sign-in", create=1)
    visitor.send("first-sign-in", username="student1", password="a wrong guess")
    assert not signed_in(visitor)
    visitor.send("first-sign-in", username="student1", password=PASSWORD)
    assert (signed_in(visitor), signed_in(old_session)) == ("student1", "")
    assert Visitor().send("sign-in", username="student1", password=PASSWORD).status_code == 400


def test_a_name_that_someone_chose_is_not_shared_with_its_owner(provider):
    """They registered it by a join code, then connected a platform that trusts no claim."""
    identities.connect(identities.Person("https://lms.example.edu", "1"), account("s1"))
    assert not signed_in(provider.sign_in("a", preferred_username="s1"))


def test_two_ways_in_are_connected_only_soon_after_a_sign_in(world, provider, settings):
    settings.JUDGE_OIDC_USERNAME_CLAIM = ""
    visitor = provider.sign_in("a", Visitor(world.student))
    visitor.send("first-sign-in", current=1)
    assert not Identity.objects.exists()
    session = visitor.session
    session["vouched_at"] = time.time()
    session.save()
    visitor.send("first-sign-in", current=1)
    assert Identity.objects.get().user == world.student.user


def test_a_launch_cannot_be_turned_into_a_way_in_to_every_course(world, provider):
    visitor = provider.sign_in("a", Visitor(world.student))
    session = visitor.session
    session.update({"vouched_at": time.time(), ONLY_COURSES: [world.course.pk]})
    session.save()
    visitor.send("first-sign-in", current=1)
    assert not Identity.objects.exists()


def test_nobody_gets_a_password_link_for_an_identity(world, provider):
    member, instructor = on_roster(world, "s1"), Visitor(world.instructor)
    earlier = links.password_links(world.instructor.user, [member.user])[member.user_id]
    provider.sign_in("a", preferred_username="s1")
    assert Visitor().get(earlier).status_code == 404
    assert instructor.send("person-link", member).status_code == 403
    assert "/link/" not in instructor.send("password-links", world.course).text
    assert "Never signed in" not in instructor.open("people", world.course).text
    admin = Visitor(account("admin", is_admin=True))
    assert admin.send("account-link", member.user).status_code == 409


def test_disconnecting_ends_the_session_and_the_token(world, provider):
    member = on_roster(world, "s1")
    visitor = provider.sign_in("a", preferred_username="s1")
    tokens.issue(member.user)
    Visitor(account("admin", is_admin=True)).send("disconnect", member.user)
    assert (signed_in(visitor), Token.objects.count()) == ("", 0)
    assert signed_in(provider.sign_in("b", preferred_username="s1")) == "s1"


def test_a_blocked_account_stays_out(world, provider):
    User.objects.filter(pk=on_roster(world, "s1").user_id).update(is_active=False)
    assert provider.sign_in("a", preferred_username="s1").page.status_code == 403


def test_an_answer_works_once_and_only_in_its_browser(world, provider):
    on_roster(world, "s1")
    provider.knows("a", preferred_username="s1")
    visitor = Visitor()
    answer = provider.answer(visitor, "a", next="https://elsewhere.example/")
    assert "another browser" in Visitor().get(answer).text
    assert visitor.get(answer)["Location"] == "/"
    assert "used already" in visitor.get(answer).text


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({}, None),
        ({"exp": 1_000_000_000}, "clock"),
        ({"aud": "another client"}, "aud"),
        ({"aud": "another client", "azp": "judge"}, "aud"),
        ({"iss": "https://elsewhere.example"}, "iss"),
        ({"nonce": "an old one"}, "nonce"),
        ({"other_key": True}, "signature"),
    ],
)
def test_a_faulty_token_is_refused_with_its_cause(world, provider, monkeypatch, changes, says):
    """The provider's token is changed, and signed again by a key that it seems to publish."""
    on_roster(world, "s1")
    key = RSAKey.generate_key(2048, {"kid": "k"})
    signer = RSAKey.generate_key(2048, {"kid": "k"}) if "other_key" in changes else key
    fetch, real_keys = DjangoOAuth2App.fetch_access_token, DjangoOAuth2App.fetch_jwk_set

    def changed(client, **options):
        token = fetch(client, **options)
        claims = jwt.decode(token["id_token"], KeySet.import_key_set(real_keys(client))).claims
        token["id_token"] = jwt.encode({"alg": "RS256", "kid": "k"}, claims | changes, signer)
        return token

    monkeypatch.setattr(DjangoOAuth2App, "fetch_access_token", changed)
    monkeypatch.setattr(DjangoOAuth2App, "fetch_jwk_set", lambda *_, **__: KeySet([key]).as_dict())
    visitor = provider.sign_in("a", preferred_username="s1")
    assert signed_in(visitor) == ("" if says else "s1")
    if says:
        assert visitor.page.status_code == 400
        assert says in visitor.page.text.partition("<main")[2]


def test_a_provider_that_is_down_or_another_is_named(provider, settings):
    settings.JUDGE_OIDC_ISSUER = provider.url.replace("localhost", "LOCALHOST")
    assert "issuer" in Visitor().open("oidc-start").text.partition("<main")[2]
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.JUDGE_OIDC_ISSUER = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert Visitor().open("oidc-start").status_code == 503


def test_with_passwords_off_none_opens_anything(world, settings):
    member = on_roster(world, "s1")
    earlier = links.password_links(world.instructor.user, [member.user])[member.user_id]
    world.course.join_code = "ABC"
    world.course.save()
    settings.JUDGE_PASSWORDS = False
    visitor = Visitor()
    assert 'type="password"' not in visitor.open("sign-in").text
    assert visitor.send("sign-in", username="student1", password=PASSWORD).status_code == 403
    assert visitor.get(earlier).status_code == 404
    fields = {"name": "N", "username": "new", "password": PASSWORD, "again": PASSWORD}
    assert visitor.post("/join/?code=ABC", fields)["Location"].startswith("/sign-in/?next=")
    assert Visitor(world.instructor).send("person-link", member).status_code == 403


def test_a_recovery_link_lets_an_administrator_in_once(world, settings):
    settings.JUDGE_PASSWORDS = False
    account("admin", is_admin=True)
    assert links.recovery_links("instructor") == {}
    visitor, link = Visitor(), links.recovery_links(None)["admin"]
    visitor.get(link)
    assert not signed_in(visitor)
    visitor.post(link)
    assert (signed_in(visitor), Visitor().post(link).status_code) == ("admin", 404)


@pytest.mark.parametrize(
    ("issuer", "secret", "says"),
    [("https://id.example.edu", "", "CLIENT_SECRET"), ("http://id.example.edu", "s", "https://")],
)
def test_faulty_settings_are_named(monkeypatch, issuer, secret, says):
    monkeypatch.setenv("JUDGE_OIDC_ISSUER", issuer)
    monkeypatch.setenv("JUDGE_OIDC_CLIENT_ID", "judge")
    monkeypatch.setenv("JUDGE_OIDC_CLIENT_SECRET", secret)
    with pytest.raises(JudgeError, match=says):
        environment.provider()
