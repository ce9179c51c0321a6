"""Copying, archiving, exporting and deleting. All of it works in an archived course too."""

from functools import partial

from judge.course.lifecycle import views
from judge.course.web.access import Access, route

INSTRUCTOR = Access.INSTRUCTOR
form = partial(route, methods=("GET", "POST"), when_archived=True)

C = "courses/<int:course>/"
P = "people/<int:person>/"

urlpatterns = [
    form(C + "copy/", views.copy, INSTRUCTOR, "course-copy"),
    form(C + "archive/", views.archive, INSTRUCTOR, "course-archive", methods=("POST",)),
    form(C + "delete/", views.delete_course, INSTRUCTOR, "course-delete"),
    route(C + "my-data.zip", views.own_data, Access.MEMBER, "own-data"),
    route(P + "data.zip", views.student_data, INSTRUCTOR, "person-data"),
    form(P + "delete/", views.delete_student, INSTRUCTOR, "person-delete"),
]
