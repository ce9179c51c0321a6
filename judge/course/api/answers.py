"""The API's answer as lines for a terminal.

Only keys that the manual lists are read, and verdicts and rules are plain text here, so an answer
from a later release, with other kinds of problem, prints too.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from judge.core.messages import Message
from judge.core.text import points, visible
from judge.course.api.client import Answer


def is_attachment(answer: Answer) -> bool:
    """The upload held no code, and was added to an earlier attempt."""
    return answer.get("used_attempt") is False


def receipt_lines(answer: Answer) -> list[str]:
    if answer.get("practice"):
        return [Message("practice.received"), visible(answer["url"])]
    lines: list[str]
    if is_attachment(answer):
        lines = [Message("submit.attached", number=answer["number"])]
        if answer["state"] == "no_code":
            lines.append(Message("marking.no_code_yet"))
    else:
        lines = [
            Message("submit.received", number=answer["number"], time=answer["received_at"]),
            f"SHA-256 {answer['checksum']}",
        ]
    if files := answer.get("files"):
        lines.append(Message("submit.saved", names=[file["name"] for file in files]))
    lines += [
        Message("submit.attachment", item=item, name=file["name"])
        for item, file in answer.get("attachments", {}).items()
    ]
    lines += [x["warning"] for x in answer.get("attachments", {}).values() if "warning" in x]
    lines.append(str(answer["url"]))
    if answer["days_late"] and not is_attachment(answer):
        percent = answer["penalty_percent"]
        lines.append(Message("submit.late", count=answer["days_late"], percent=percent))
    if answer["attempts_left"] is not None:
        lines.append(Message("submit.attempts_left", count=answer["attempts_left"]))
    return [visible(line) for line in lines]


def report_lines(answer: Answer) -> list[str]:
    """The report as the site words it, or a summary if the site sends none."""
    result, report = answer["result"], answer.get("report")
    lines: list[str] = report.splitlines() if report else list(_summary(result))
    if answer.get("spared"):
        lines.append(Message("practice.spared"))
    if answer.get("points", result["score"]) != result["score"]:
        lines.append(Message("submit.points", points=points(answer["points"])))
    return [visible(line) for line in lines]


def _summary(result: Mapping[str, Any]) -> Iterator[str]:
    for task in result["tasks"]:
        yield f"{task['name']}  {points(task['score'])} / {points(task['max_score'])}"
        for case in task["cases"]:
            if case["verdict"] != "accepted":
                yield _verdict_line(case["name"], case)
        for rule, finding in task["rules"].items():
            yield _verdict_line(rule, finding)
        if task["speed"]:
            yield f"  {Message('submit.speed', ratio=task['speed']['ratio'])}"
        yield ""
    yield Message("submit.score", score=points(result["score"]), most=points(result["max_score"]))


def _verdict_line(name: str, outcome: Mapping[str, Any]) -> str:
    return f"  {name}: {outcome['verdict'].replace('_', ' ')}. {outcome['message']}".rstrip()
