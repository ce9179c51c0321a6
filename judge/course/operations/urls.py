from judge.course.access import Access, route
from judge.course.operations import views

urlpatterns = [
    route("health", views.health, Access.ANYONE, "health"),
    route("status/", views.status_page, Access.ANY_STAFF, "status"),
    route("status/retry/", views.retry, Access.ANY_STAFF, "status-retry", methods=("POST",)),
]
