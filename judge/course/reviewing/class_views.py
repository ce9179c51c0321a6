"""Staff's views across a class: what to teach next, copies, and regrades."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from judge.core.messages import Message
from judge.course.assignments import versions
from judge.course.assignments.forms import Reason
from judge.course.grades import regrades
from judge.course.grades.standings import class_standings
from judge.course.models import Assignment, CopyFlag, CopyScan, Regrade, Submission
from judge.course.queue import jobs
from judge.course.reviewing import copy_scans, earlier_terms
from judge.course.web.access import CheckedRequest
from judge.course.web.fields import StudentFilter
from judge.course.web.pages import page, paged, refusals_into, status_of
from judge.course.web.refusals import Refusal
from judge.grading.insights import SolverFault, distribution
from judge.grading.lessons import lessons


def insights(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    """The class's scores and commonest faults, in the attempts that count or in first attempts."""
    form = StudentFilter(assignment.course, request.GET)
    first = request.GET.get("attempt") == "first"
    standings = [
        standing
        for student, standing in class_standings(assignment)
        if form.cleaned_data.get("section", "") in ("", student.section)
    ]
    chosen = [
        next((each for each in standing.attempts if each.score is not None), None)
        if first
        else standing.counted
        for standing in standings
    ]
    scores = {each.id: each.score for each in chosen if each and each.score is not None}
    findings = Submission.objects.filter(pk__in=scores).values_list("findings", flat=True)
    most = assignment.version.max_score if assignment.version else 0
    tasks = versions.problem_of(assignment.version).tasks if assignment.version else ()
    return page(
        request,
        "reviewing/insights",
        assignment=assignment,
        form=form,
        first=first,
        students=len(standings),
        spread=distribution(list(scores.values()), most),
        lessons=lessons((map(SolverFault.from_row, rows) for rows in findings), tasks),
    )


def copies(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    if request.method == "POST":
        copy_scans.start(assignment)
        return redirect("copies", assignment.pk)
    copy_scans.refresh(assignment)
    flags = CopyFlag.objects.filter(submission__assignment=assignment).order_by("-share", "id")
    flags = flags.select_related("submission__student", "other__student__course")
    offered = earlier_terms.offered(request.user, assignment)
    return page(
        request,
        "reviewing/copies",
        assignment=assignment,
        scan=CopyScan.objects.filter(assignment=assignment).first(),
        rows=paged(request, flags),
        staffed=earlier_terms.staffed_courses(request.user),
        compared=list(earlier_terms.compared_with(assignment)),
        offered=offered if request.member.is_instructor else (),
    )


def choose_earlier_terms(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    """What another instructor chose from courses of their own stays."""
    offered, ticked = (
        earlier_terms.offered(request.user, assignment),
        request.POST.getlist("earlier"),
    )
    with transaction.atomic():
        copy_scans.start(assignment)
        assignment.compared_with.remove(*offered)
        assignment.compared_with.add(*(each for each in offered if str(each.pk) in ticked))
    return redirect("copies", assignment.pk)


def copy(request: CheckedRequest, flag: CopyFlag) -> HttpResponse:
    if not earlier_terms.may_compare(request.user, flag):
        raise Refusal(Message("lifecycle.other_course"), status=403)
    return page(
        request,
        "reviewing/copy",
        assignment=flag.submission.assignment,
        flag=flag,
        comparison=copy_scans.comparison(flag),
    )


def regrade(
    request: CheckedRequest, assignment: Assignment, form: Reason | None = None
) -> HttpResponse:
    form = form or Reason()
    staged = Regrade.objects.filter(assignment=assignment).first()
    tally = (
        staged.gradings.aggregate(
            all=Count("id"), finished=Count("finished_at"), failed=Count("id", ~Q(fault=""))
        )
        if staged
        else assignment.submissions.exclude(state=Submission.State.NO_CODE).aggregate(
            all=Count("id"), outdated=Count("id", ~Q(version=assignment.version_id))
        )
    )
    changes = regrades.changes(staged) if staged and tally["finished"] == tally["all"] else []
    return page(
        request,
        "posting/regrade",
        status_of(form),
        assignment=assignment,
        staged=staged,
        tally=tally,
        rows=paged(request, changes),
        grades_changed=sum(each.before.total != each.after.total for each in changes),
        form=form,
        workers=jobs.grading_is_possible(),
    )


def regrade_all(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    submissions = assignment.submissions.all()
    if "outdated" in request.POST:
        submissions = submissions.exclude(version=assignment.version_id)
    regrades.start(request.member, assignment, submissions)
    return redirect("regrade", assignment.pk)


def regrade_one(request: CheckedRequest, submission: Submission) -> HttpResponse:
    only = Submission.objects.filter(pk=submission.pk)
    regrades.start(request.member, submission.assignment, only)
    return redirect("regrade", submission.assignment_id)


def end_regrade(request: CheckedRequest, assignment: Assignment, regrade_id: int) -> HttpResponse:
    """The id ties the decision to the regrade that was on the screen."""
    staged = get_object_or_404(Regrade, assignment=assignment, pk=regrade_id)
    match request.POST.get("action"):
        case "apply":
            form = Reason(request.POST)
            if form.is_valid():
                with refusals_into(form):
                    regrades.apply(request.member, staged, form.cleaned_data["reason"])
                    messages.success(request, Message("grades.regrade_applied"))
            if form.errors:
                return regrade(request, assignment, form)
        case "cancel":
            regrades.cancel(request.member, staged)
            messages.success(request, Message("grades.regrade_cancelled"))
        case "retry":
            with transaction.atomic():
                for each in staged.gradings.exclude(fault="").values_list("id", flat=True):
                    jobs.retry(regrades.JOB, each)
        case _:
            raise Refusal(Message("grades.choose_regrade_action"))
    return redirect("regrade", assignment.pk)
