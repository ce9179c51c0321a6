"""What students are given: the statement and the starter files.

Both follow from the tasks unless the author supplies them. Neither holds anything of a hidden
case or of a sample.
"""

import base64
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

import jinja2
from markdown_it.token import Token
from markupsafe import Markup

from judge.core.instance import NOUNS, Instance
from judge.core.jinja import add_translation
from judge.core.locales import current_locale, locales, using_locale
from judge.core.messages import Message, sentences, translated
from judge.core.terms import Language, Rule, Step
from judge.files.text import decode
from judge.handout.markdown import parser
from judge.handout.practice import has_practice, practice_files
from judge.intake.course_files import PRACTICE
from judge.kinds.assets import asset_name, read_asset
from judge.problems.loading import PROBLEM_FILE, STATEMENT, STATEMENTS, bundled_problems
from judge.problems.model import Bands, Problem, Task
from judge.resources import PROBLEMS, TEMPLATES
from judge.sandbox.languages import LANGUAGES, starter_files, trace_files
from judge.sandbox.python_version import OWN_PYTHON

_TASKS_MARK = re.compile(
    r"^[ \t]*<!--\s*tasks(?P<no_docstring> without docstring)?\s*-->[ \t]*$",
    re.MULTILINE | re.IGNORECASE,
)
_PICTURES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
_SUFFIXES = {
    Language.PYTHON: {".py", ".ipynb"},
    Language.GO: {".go"},
    Language.CPP: {".cpp", ".cc", ".cxx", ".h", ".hpp"},
    Language.JAVA: {".java"},
}
_ORDERING = {Rule.FIXED_ORDER, Rule.MRV, Rule.DEGREE, Rule.LCV}


def handout(
    problem: Problem, language: Language = Language.PYTHON, python: str = OWN_PYTHON
) -> dict[str, bytes]:
    """All that a student needs, by relative path. `python` is the version that grades."""
    practice = {} if _is_bundled(problem) else practice_files(problem, _example(problem))
    return {
        STATEMENT: statement(problem, python).encode(),
        **{name: problem.files[name] for _, name in pictures(problem) if name},
        **starter(problem, language, python),
        **{f"{PRACTICE}/{name}": data for name, data in practice.items()},
    }


def handed_out(problem: Problem, python: str = OWN_PYTHON) -> Iterator[dict[str, bytes]]:
    """Every file that some student may have got. Only the starter differs by language."""
    first, *others = problem.languages
    for locale in locales():
        with using_locale(locale):
            files = [handout(problem, first, python)]
            files += [starter(problem, language, python) for language in others]
        yield from files


def statement_file(problem: Problem) -> str | None:
    """The author's text for this reader. One in another language is better than none."""
    names = (STATEMENTS[current_locale()], STATEMENT, *STATEMENTS.values())
    return next((name for name in names if name in problem.files), None)


def statement(problem: Problem, python: str = OWN_PYTHON) -> str:
    """The statement as Markdown, in the reader's language."""

    def tasks(mark: re.Match[str]) -> str:
        text = _render("tasks.md.j2", problem, python, docstring=not mark["no_docstring"])
        return text.strip()

    if name := statement_file(problem):
        text = re.sub(r"\r\n?", "\n", decode(problem.files[name], errors="replace").text)
    else:
        text = _render("statement.md.j2", problem, python)
    return _TASKS_MARK.sub(tasks, text)


def statement_html(problem: Problem, python: str = OWN_PYTHON) -> Markup:
    """The statement as HTML that holds none of the author's own, and loads nothing."""
    markdown = parser()
    tokens = markdown.parse(statement(problem, python))
    for token in _nested(tokens):
        if token.type == "image":
            _embed(token, problem)
    return Markup(markdown.renderer.render(tokens, markdown.options, {}))


def pictures(problem: Problem) -> list[tuple[str, str | None]]:
    """Each picture that the statement asks for, and its file if the problem has one."""
    tokens = _nested(parser().parse(statement(problem)))
    return [(str(t.attrs["src"]), _picture(t, problem)) for t in tokens if t.type == "image"]


def starter(
    problem: Problem, language: Language = Language.PYTHON, python: str = OWN_PYTHON
) -> dict[str, bytes]:
    """The files that a student begins with, by relative path."""
    own = _authors_starter(problem, language)
    support = _without_other_languages(problem.course.support, language)
    written = [] if problem.has_adapter else [task for task in problem.tasks if not task.tests]
    if language is Language.PYTHON:
        trace = {"judge_trace.py": _render("judge_trace.py.j2", problem, python).encode()}
        if written and not own:
            name = next((n for n in problem.course.names if n.endswith(".py")), "solver.py")
            own = {name: _render("solver.py.j2", problem, python).encode()}
        return trace | own | support
    if not written:
        return trace_files(language) | own | support
    signatures = {task.entry: task.signature for task in written if not task.step}
    return (own or starter_files(language, signatures)) | support


def _authors_starter(problem: Problem, language: Language) -> dict[str, bytes]:
    """The `starter/` folder without other languages' sources; empty if it has none of this one."""
    files = problem.starter_files
    if not any(_suffix(name) in _SUFFIXES[language] for name in files):
        return {}
    return _without_other_languages(files, language)


def _without_other_languages(files: Mapping[str, bytes], language: Language) -> dict[str, bytes]:
    foreign = set().union(*_SUFFIXES.values()) - _SUFFIXES[language]
    return {name: data for name, data in files.items() if _suffix(name) not in foreign}


def _is_bundled(problem: Problem) -> bool:
    """Every student who has the judge has this very problem."""
    own = {PROBLEM_FILE, *(problem.tasks[0].kind.practice_files() or ())}
    return problem.name in bundled_problems() and all(
        (file := PROBLEMS / problem.name / name).is_file()
        and file.read_bytes() == problem.files[name]
        for name in own
    )


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _nested(tokens: Iterable[Token]) -> Iterable[Token]:
    for token in tokens:
        yield token
        yield from _nested(token.children or ())


def _picture(image: Token, problem: Problem) -> str | None:
    name = unquote(str(image.attrs["src"])).removeprefix("./")
    return name if name in problem.files and _suffix(name) in _PICTURES else None


def _embed(image: Token, problem: Problem) -> None:
    """Put a picture of the problem's folder into the page; leave the words of any other."""
    if name := _picture(image, problem):
        data = base64.b64encode(problem.files[name]).decode()
        image.attrs["src"] = f"data:image/{_PICTURES[_suffix(name)]};base64,{data}"
    else:
        image.type, image.children = "text", None


def _render(template: str, problem: Problem, python: str, docstring: bool = True) -> str:
    searches = [task for task in problem.tasks if task.cases]
    first = (searches or problem.tasks)[0]
    kind, signature = first.kind, first.kind.signature(first.goal)
    rules = {rule for task in searches for rule in task.requires}
    entries: dict[str, list[Task]] = {}
    for task in (task for task in problem.tasks if not task.tests):
        entries.setdefault(task.entry, []).append(task)

    def with_mrv(rule: Rule) -> bool:
        return any({Rule.MRV, rule} <= set(task.requires) for task in searches)

    return (
        _environment()
        .get_template(template)
        .render(
            problem=problem,
            python=python,
            with_docstring=docstring,
            kind_text=asset_name(kind, "handout.j2"),
            words=kind.words,
            **{noun: kind.words[noun] for noun in NOUNS},
            signature=signature,
            parameters=signature.parameter_list,
            goals={goal: kind.words.say(f"kind.goal_{goal}") for goal in kind.goals},
            trace_note=kind.trace_note(rules),
            asked={task.goal for task in searches},
            step_tasks=[task for task in problem.tasks if task.step],
            step_returns={step: kind.words.say(f"steps.returns_{step}") for step in Step},
            entries=entries,
            rules=rules,
            ordered=bool(rules & _ORDERING),
            with_mrv=with_mrv,
            timed=any(task.speed for task in problem.tasks),
            example=_example(problem),
            skeleton_traces=any(b"trace(" in data for data in problem.course.support.values()),
            bundled=_is_bundled(problem),
            practice=has_practice(problem) and PRACTICE,
        )
    )


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [jinja2.FunctionLoader(read_asset), jinja2.FileSystemLoader(TEMPLATES / "handout")]
        ),
        autoescape=False,  # Markdown and Python; the filters below quote for each.
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "text": _as_text,
        "translated": translated,
        "code": lambda name: f"`{name.replace('`', '')}`",
        "literal": lambda value: json.dumps(value, ensure_ascii=False),
        "number": lambda value: f"{round(value, 2):g}",
        "language": lambda language: LANGUAGES[language].title,
        "series": _series,
        "commas": lambda items: Message("starter.commas", items=list(items)),
        "sentences": lambda texts: sentences(*map(Message.verbatim, filter(None, texts))),
    }
    helpers: dict[str, Any] = {
        "Rule": Rule,
        "bands": _bands,
    }
    environment.globals.update(helpers)
    return add_translation(environment)


def _as_text(words: str) -> str:
    """Markdown that shows these words as they are."""
    return re.sub(r"[\\`*\[\]<>|&~#$]|\b_|_\b", r"\\\g<0>", " ".join(translated(words).split()))


def _series(items: Iterable[str], conjunction: str) -> str:
    *most, last = items
    first = Message("starter.commas", items=most)
    code = "common.and" if conjunction == "and" else "common.or"
    return Message(code, first=first, last=last) if most else last


def _bands(problem: Problem, task: Task) -> dict[Bands, list[Language]]:
    languages: dict[Bands, list[Language]] = {}
    for language in problem.languages:
        languages.setdefault(task.speed[language], []).append(language)
    return languages


def _example(problem: Problem) -> Instance:
    sources = [case.source for task in problem.tasks for case in task.cases if not case.hidden]
    return problem.tasks[0].kind.example_from(sources)
