"""The job that sends released grades to a platform, by Assignment and Grade Services.

It compares the grades with the `Score` rows, then sends each row that is unsent. A row's value is
read under the same lock that gives it its next timestamp. So an older value never has a later
timestamp, whichever worker sends it and however late it arrives.
"""

import time
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Min
from django.db.models.functions import Least, Now
from django.utils import timezone
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiServiceException
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem as Column

from judge.core.message_json import stored
from judge.core.messages import Message
from judge.course.grades.gradebook import out_of
from judge.course.grades.standings import Standings
from judge.course.lti import claims
from judge.course.lti.changes import SCORES_INTERVAL, grades_may_have_changed, unsent
from judge.course.lti.connection import Connector, connected, refusal
from judge.course.models import LineItem, LinkedCourse, Score
from judge.course.queue.handlers import ServiceDown

_MEDIA_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"
_TURN_SECONDS = 30
"""Then other courses and the mail get their turn."""
_ABOUT_ONE_SCORE = (400, 403, 404, 409, 412, 422)
"""Other statuses are about the platform or our registration, so the whole job waits."""
_LONGEST_DELAY = timedelta(hours=6)
_SECOND = timedelta(seconds=1)
_NEVER = timedelta(days=36500)
_LAST_REFUSAL = 20
"""An archived course sends what is left, for about three days, and then rests."""
_VALUE = ("points", "out_of", "undecided")


def run(linked_id: int) -> None:
    row = LinkedCourse.objects.filter(pk=linked_id)
    # First, so that a change from now on makes it due again.
    is_archived = row.filter(course__archived=True).exists()
    row.update(scores_due_at=Now() + (_NEVER if is_archived else SCORES_INTERVAL))
    linked = row.select_related("course", "platform").first()
    if linked is None or claims.SCORE_SCOPE not in linked.scopes:
        return
    # Before any call, so that staff see what is unsent while the platform is down.
    compared = list(linked.line_items.values_list("id", flat=True))
    for line_item_id in compared:
        _compare(line_item_id)
    ends_at = time.monotonic() + _TURN_SECONDS
    with connected(linked.platform) as platform:
        listed = _find_line_items(linked, platform)
        for each in linked.line_items.exclude(pk__in=compared):
            _compare(each.pk)
        due = unsent(linked).filter(due_at__lte=timezone.now()).order_by("due_at", "id")
        for score_id in list(due.values_list("id", flat=True)):
            _send(platform, score_id, listed)
            if time.monotonic() > ends_at:
                break
    left = unsent(linked).filter(refusals__lt=_LAST_REFUSAL) if is_archived else unsent(linked)
    if next_at := left.aggregate(first=Min("due_at"))["first"]:
        row.update(scores_due_at=Least(F("scores_due_at"), next_at))


def _find_line_items(linked: LinkedCourse, platform: Connector) -> set[str] | None:
    """So that grades go to a new column before anyone has opened it. Returns the addresses of all
    our columns, or None if the platform does not list them."""
    scope = next((each for each in claims.LINE_ITEM_SCOPES if each in linked.scopes), None)
    if not (scope and linked.line_items_url):
        return None
    assignments = {str(each.key): each for each in linked.course.assignments.all()}
    listed = set()
    for page in platform.pages(scope, linked.line_items_url, _MEDIA_TYPE):
        if not isinstance(page, list) or not all(isinstance(each, dict) for each in page):
            raise ServiceDown(Message("lti.bad_columns"))
        for column in page:
            listed.add(url := claims.url(column.get("id")))
            if url and (assignment := assignments.get(claims.text(column.get("resourceId")))):
                # What a launch said of this column is newer, and stays.
                linked.line_items.get_or_create(url=url, defaults={"assignment": assignment})
            if isinstance(most := column.get("scoreMaximum"), int | float) and 0 <= most < 1e9:
                linked.line_items.filter(url=url).exclude(maximum=most).update(maximum=most)
    return listed


@transaction.atomic
def _compare(line_item_id: int) -> None:
    line_item = LineItem.objects.select_for_update(no_key=True).filter(pk=line_item_id).first()
    if line_item is None or not line_item.assignment.is_visible:
        return
    assignment = line_item.assignment
    standings, most, now = Standings([assignment]), out_of(assignment), timezone.now()
    old = {key: value for key, *value in line_item.scores.values_list("enrolment", *_VALUE)}
    changed = []
    for enrolment in line_item.linked_course.enrolments.select_related("member"):
        if enrolment.member is None or enrolment.member.is_staff:
            continue
        own = standings.of(assignment, enrolment.member).released
        value = [own.total, most, bool(own.undecided)]
        is_known = enrolment.pk in old
        if value != old.get(enrolment.pk) and (own.total is not None or is_known):
            fields: dict[str, Any] = dict(zip(_VALUE, value, strict=True))
            changed.append(Score(line_item=line_item, enrolment=enrolment, due_at=now, **fields))
    Score.objects.bulk_create(
        changed,
        batch_size=500,
        update_conflicts=True,
        unique_fields=["line_item", "enrolment"],
        update_fields=[*_VALUE, "sent", "refusals", "cause", "due_at"],
    )


def _send(platform: Connector, score_id: int, listed: set[str] | None) -> None:
    row = Score.objects.filter(pk=score_id)
    with transaction.atomic():
        score = row.select_for_update(no_key=True).filter(sent=False).first()
        if score is None:
            return
        timestamp = timezone.now()
        if score.timestamp:
            # Moodle compares whole seconds, and refuses an equal one.
            timestamp = max(timestamp, score.timestamp + _SECOND)
        row.update(timestamp=timestamp)
    unchanged = row.filter(**{name: getattr(score, name) for name in _VALUE})
    line_item = score.line_item
    # Apart, so that a refused access token is not taken for a refused score.
    platform.get_access_token([claims.SCORE_SCOPE])
    allowed: Any = {"scope": [claims.SCORE_SCOPE]}
    service = AssignmentsGradesService(platform, allowed)
    try:
        service.put_grade(_grade(score, timestamp), Column().set_id(line_item.url))
    except LtiServiceException as error:
        status = error.response.status_code
        if status == 404 and listed is not None and line_item.url not in listed:
            line_item.delete()
            return
        if status not in _ABOUT_ONE_SCORE:
            # To the end of the line, in case this score is the cause after all.
            row.update(due_at=timezone.now())
            raise
        delay = min(5 * _SECOND * 3 ** min(score.refusals, 10), _LONGEST_DELAY)
        cause = stored(refusal(error.response))
        unchanged.update(refusals=score.refusals + 1, cause=cause, due_at=timezone.now() + delay)
        return
    if not unchanged.update(sent=True, refusals=0, cause=None):
        # A newer value may have gone before this one, to a platform that ignores timestamps.
        row.update(sent=False)
        grades_may_have_changed(line_item.linked_course.course_id)


def _grade(score: Score, timestamp: datetime) -> Grade:
    grade = Grade().set_user_id(score.enrolment.subject)
    grade.set_timestamp(timestamp.astimezone(UTC).isoformat(timespec="milliseconds"))
    # Otherwise Canvas counts each score as an attempt, and as handed in at this moment.
    grade.set_extra_claims(
        {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}
    )
    if score.points is None:
        return grade.set_activity_progress("Initialized").set_grading_progress("NotReady")
    grade.set_score_given(score.points).set_score_maximum(score.out_of)
    grade.set_activity_progress("Completed")
    return grade.set_grading_progress("PendingManual" if score.undecided else "FullyGraded")
