"""The routes of LTI. Those under `lti/` are the ones that a platform knows."""

from functools import partial

from judge.course.lti import course_views, launch_views, platform_views
from judge.course.web.access import Access, route

ADMIN = Access.ADMIN
form = partial(route, methods=("GET", "POST"))
action = partial(route, methods=("POST",))
public = partial(route, access=Access.ANYONE, cross_site=True, methods=("POST",))

C = "courses/<int:course>/platform/"

# fmt: off
urlpatterns = [
    route("lti/keys/", launch_views.public_keys, Access.ANYONE, "lti-keys"),
    public("lti/login/", launch_views.login, name="lti-login", methods=("GET", "POST")),
    public("lti/launch/", launch_views.launch, name="lti-launch"),
    public("lti/choose/", launch_views.choose, name="lti-choose"),
    public("lti/new-tab/", launch_views.new_tab, name="lti-new-tab"),
    route("lti/enter/", launch_views.enter, Access.ANYONE, "lti-enter"),
    form("lti/arrive/", launch_views.arrive, Access.SIGNED_IN, "lti-arrive"),
    public(
        "lti/register/<slug:secret>/", platform_views.register,
        name="lti-register", methods=("GET", "POST"),
    ),

    form("platforms/", platform_views.list_platforms, ADMIN, "platforms"),
    action("platforms/key/", platform_views.rotate_key, ADMIN, "platforms-key"),
    form("platforms/<int:platform_id>/", platform_views.edit_platform, ADMIN, "platform"),

    route(C, course_views.show, Access.STAFF, "linked-course"),
    action(C + "act/", course_views.act, Access.INSTRUCTOR, "linked-course-act"),
]
# fmt: on
