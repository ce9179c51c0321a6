from judge.course.marking import documents, views
from judge.course.web.access import Access, route

STAFF, INSTRUCTOR, OWNER_OR_STAFF = Access.STAFF, Access.INSTRUCTOR, Access.OWNER_OR_STAFF
FORM, ACTION = ("GET", "POST"), ("POST",)

M = "assignments/<int:assignment>/marking/"
W = M + "<int:item_id>/<int:student_id>/"

# fmt: off
urlpatterns = [
    route(M, views.overview, STAFF, "marking"),
    route(M + "all.zip", views.download_all, STAFF, "marking-zip"),
    route(M + "hold/", views.hold, INSTRUCTOR, "marking-hold", methods=ACTION),
    route(M + "sections/", views.divide, INSTRUCTOR, "marking-sections", methods=ACTION),
    route(M + "<int:item_id>/rubric/", views.rubric, STAFF, "rubric", methods=FORM),
    route(W, views.mark, STAFF, "marking-student", methods=FORM),
    route(W + "next/", views.step, STAFF, "marking-step"),
    route("files/<int:attachment>/view/", documents.show_attachment, OWNER_OR_STAFF, "attachment-view"),  # noqa: E501
    route("submitted/<int:file>/view/", documents.show_file, OWNER_OR_STAFF, "file-view"),
]
# fmt: on
