"""The routes of groups, below an assignment's address."""

from functools import partial

from judge.course.groups import staff_views, views
from judge.course.web.access import Access, route

MEMBER, STAFF, INSTRUCTOR = Access.MEMBER, Access.STAFF, Access.INSTRUCTOR
action = partial(route, methods=("POST",))

OWN = "assignments/<int:assignment>/group/"
ALL = "assignments/<int:assignment>/groups/"

urlpatterns = [
    route(OWN, views.show, MEMBER, "group"),
    action(OWN + "invite/", views.invite, MEMBER, "group-invite"),
    action(OWN + "invitations/<int:invitation_id>/", views.answer, MEMBER, "group-answer"),
    action(OWN + "leave/", views.leave, MEMBER, "group-leave"),
    route(ALL, staff_views.overview, STAFF, "groups"),
    route(ALL + "groups.csv", staff_views.export, STAFF, "groups-csv"),
    action(ALL + "adjust/", staff_views.adjust, STAFF, "groups-adjust"),
    action(ALL + "set/", staff_views.set_group, INSTRUCTOR, "groups-set"),
    action(ALL + "remove/<int:member_id>/", staff_views.remove, INSTRUCTOR, "groups-remove"),
    action(ALL + "import/", staff_views.upload, INSTRUCTOR, "groups-import", max_mb=4),
    action(ALL + "confirm/", staff_views.confirm, INSTRUCTOR, "groups-confirm"),
]
