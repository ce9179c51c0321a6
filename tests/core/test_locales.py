import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from jinja2 import Environment

from judge.core.errors import ProblemError, SubmissionError
from judge.core.jinja import add_translation
from judge.core.locales import using_locale
from judge.core.messages import Message, all_translated, translated
from judge.grading.grader import ungradable
from judge.grading.result import Result
from judge.problems.loading import problem_from_files

PROBLEM = "title: T\nkind: queens\ntasks: [{name: a, points: 1, cases: [{n: 4}]}]\n"


def listed():
    return Message("common.sentences", first=Message("common.more", count=1200), rest="x")


def test_a_message_is_worded_again_for_another_reader_with_the_messages_inside_it():
    english = listed()
    with using_locale("zh"):
        assert translated(english) == listed() == "另外 1,200 个x"
        chinese = translated(english)
    assert translated(chinese) == english == "1,200 more x"


def test_one_reader_does_not_change_the_language_of_another_thread():
    with using_locale("zh"), ThreadPoolExecutor() as pool:
        assert pool.submit(listed).result() == "1,200 more x"


@pytest.mark.parametrize("code", ["common.dropped", "dropped.area", "common.more"])
def test_a_message_that_another_release_stored_keeps_its_text(code):
    stored = Message.restore("Old words.", code, {"other": 1})
    with using_locale("zh"):
        assert translated(stored) == "Old words."


def test_a_result_is_stored_in_english_and_read_in_any_language():
    problem = problem_from_files("p", {"problem.yaml": PROBLEM.encode()})
    english = ungradable(problem, SubmissionError(listed()), "none", 0).to_json()
    with using_locale("zh"):
        result = ungradable(problem, SubmissionError(listed()), "none", 0)
        assert json.loads(result.to_json()) == json.loads(english)
        read = all_translated(Result.from_json(english))
    assert read.tasks[0].cases[0].message == "另外 1,200 个x"


def test_a_template_words_its_messages_for_its_reader():
    template = add_translation(Environment()).from_string("{{ locale() }} {{ message }}")
    message = listed()
    with using_locale("zh"):
        assert template.render(message=message) == "zh 另外 1,200 个x"


def test_a_problem_names_its_language_or_is_told_which_there_are():
    def load(locale):
        return problem_from_files("p", {"problem.yaml": f"{PROBLEM}locale: {locale}".encode()})

    assert load("ZH").locale == "zh"
    with pytest.raises(ProblemError, match="zh"):
        load("chinese")
