"""A course as a whole: its assignments, its gradebook and its log."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect

from judge.core.messages import Message
from judge.course.courses.forms import CourseForm
from judge.course.grades.gradebook import Gradebook, assignments_of
from judge.course.grades.standings import Standings
from judge.course.lti import changes
from judge.course.models import Course, LinkedCourse, Member, Role
from judge.course.reviewing.forms import LogFilter
from judge.course.reviewing.tallies import tallies
from judge.course.web.access import CheckedRequest
from judge.course.web.fields import StudentFilter
from judge.course.web.pages import download, page, paged, posted, status_of
from judge.files.sheets import write_sheet


def home(request: CheckedRequest) -> HttpResponse:
    places = request.user.places().select_related("course")
    return page(request, "home", places=places.order_by("course__archived", "-course_id"))


def create(request: CheckedRequest) -> HttpResponse:
    form = CourseForm(posted(request))
    if form.is_valid():
        with transaction.atomic():
            course = form.save()
            course.members.create(user=request.user, name=request.user.name, role=Role.INSTRUCTOR)
        return redirect("course", course.pk)
    return page(request, "courses/new", status_of(form), form=form)


def settings(request: CheckedRequest, course: Course) -> HttpResponse:
    form = CourseForm(posted(request), instance=Course.objects.get(pk=course.pk))
    if form.is_valid():
        form.save()
        messages.success(request, Message("web.saved"))
        return redirect("course", course.pk)
    return page(request, "courses/settings", status_of(form), form=form)


def overview(request: CheckedRequest, course: Course) -> HttpResponse:
    assignments = list(assignments_of(course))
    if not request.member.is_staff:
        visible = [each for each in assignments if each.is_visible]
        own = Standings(visible, [request.member])
        rows = [(each, own.of(each, request.member).released) for each in visible]
        return page(request, "courses/student", rows=rows)

    counts = tallies(course, assignments)
    linked = LinkedCourse.objects.filter(course=course).select_related("platform").first()
    link = {"linked": linked, "unsent": changes.unsent(linked).count() if linked else 0}
    return page(request, "courses/staff", 200, assignments=assignments, **link, **vars(counts))


def matching(members: QuerySet[Member], form: StudentFilter) -> QuerySet[Member]:
    name, section = form.cleaned_data.get("name", ""), form.cleaned_data.get("section")
    found = members.select_related("user").filter(
        Q(name__icontains=name) | Q(user__username__icontains=name) | Q(student_id__icontains=name)
    )
    return found.filter(section=section) if section else found


def gradebook(request: CheckedRequest, course: Course) -> HttpResponse:
    form = StudentFilter(course, request.GET)
    rows = paged(request, matching(course.students(), form))
    book = Gradebook(course, list(rows))
    return page(request, "courses/gradebook", form=form, book=book, rows=rows)


def gradebook_csv(request: CheckedRequest, course: Course) -> HttpResponse:
    students = list(matching(course.students(), StudentFilter(course, request.GET)))
    data = write_sheet(Gradebook(course, students).table())
    return download(data, f"{course.name} grades.csv", "text/csv; charset=utf-8")


def log(request: CheckedRequest, course: Course) -> HttpResponse:
    form = LogFilter(request.GET)
    form.is_valid()
    entries = course.log.select_related("actor", "student", "assignment").order_by("-id")
    if kind := form.cleaned_data.get("kind"):
        entries = entries.filter(kind=kind)
    if name := form.cleaned_data.get("name"):
        entries = entries.filter(student__name__icontains=name)
    return page(request, "courses/log", form=form, rows=paged(request, entries))
