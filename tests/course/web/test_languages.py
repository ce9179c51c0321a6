"""Each reader gets their own language, from one stored course."""

from judge.course.accounts import tokens
from judge.course.models import LogEntry
from tests.course.world import CRASHES, Visitor

CHINESE = {"Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8"}


def test_a_page_follows_the_browser_until_the_person_chooses(world):
    student = Visitor(world.student, headers=CHINESE)
    assert "提交作业" in student.open("assignment", world.assignment).text
    assert student.send("language", locale="en", next="/account/")["Location"] == "/account/"
    elsewhere = Visitor(world.student, headers=CHINESE).open("assignment", world.assignment).text
    assert "Hand in" in elsewhere and 'lang="en"' in elsewhere
    assert (
        "提交作业"
        in Visitor(world.classmate, headers=CHINESE).open("assignment", world.assignment).text
    )


def test_a_visitor_can_choose_before_signing_in_and_is_sent_back_only_to_this_site(db):
    visitor = Visitor(headers={"Accept-Language": "fr"})
    assert "Sign in" in visitor.open("sign-in").text
    assert visitor.send("language", locale="zh", next="//example.org/")["Location"] == "/"
    assert "这个字段是必填项" in visitor.send("sign-in", username="x").text
    assert visitor.send("language", locale="xx").status_code == 400


def test_the_log_is_stored_in_english_and_read_in_either_language(world, grade_all):
    submission = world.submit(CRASHES)
    grade_all()
    Visitor(world.ta, headers=CHINESE).send("override-score", submission, score=3, reason="Why")
    assert LogEntry.objects.latest("id").what.startswith("Score set by staff")
    assert "Score set by staff" in Visitor(world.instructor).open("log", world.course).text
    assert "设定了分数" in Visitor(world.instructor, headers=CHINESE).open("log", world.course).text


def test_the_api_has_the_same_result_in_both_languages_and_words_only_the_report(world, grade_all):
    submission = world.submit(CRASHES)
    grade_all()
    token = {"Authorization": f"Bearer {tokens.issue(world.student.user)}"}
    english, chinese = (
        Visitor(headers=token | more).open("api-submission", submission).json()
        for more in ({}, CHINESE)
    )
    assert english["result"] == chinese["result"]
    assert "用例" in chinese["report"] and "用例" not in english["report"]
