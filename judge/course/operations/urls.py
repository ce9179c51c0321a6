from judge.course.operations import views
from judge.course.web.access import Access, route

urlpatterns = [
    route("health", views.health, Access.ANYONE, "health"),
    route("status/", views.status_page, Access.ANY_STAFF, "status"),
    route("status/retry/", views.retry, Access.ANY_STAFF, "status-retry", methods=("POST",)),
]
