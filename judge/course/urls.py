"""Every route, with who may reach it."""

from functools import partial

from django.urls import include, path

from judge.course.accounts import identity_views, sign_in_views
from judge.course.accounts import views as accounts
from judge.course.api import practice_views as api_practice
from judge.course.api import views as api
from judge.course.assignments import views as posting
from judge.course.courses import views as courses
from judge.course.limits import API_REQUEST_MB, REQUEST_MB
from judge.course.mail import views as mail
from judge.course.people import views as people
from judge.course.practice import editor_views
from judge.course.practice import views as practice
from judge.course.reviewing import class_views
from judge.course.reviewing import views as reviewing
from judge.course.submissions import handing_in_views as handing_in
from judge.course.submissions import views as submissions
from judge.course.web import error_views
from judge.course.web.access import Access, route

ANYONE, SIGNED_IN, CREATOR, ADMIN = Access.ANYONE, Access.SIGNED_IN, Access.CREATOR, Access.ADMIN
MEMBER, STAFF, INSTRUCTOR = Access.MEMBER, Access.STAFF, Access.INSTRUCTOR
OWNER, OWNER_OR_STAFF = Access.OWNER, Access.OWNER_OR_STAFF

form = partial(route, methods=("GET", "POST"))
action = partial(route, methods=("POST",))
upload_form = partial(form, max_mb=REQUEST_MB)
upload = partial(action, max_mb=REQUEST_MB)
api_upload = partial(form, max_mb=API_REQUEST_MB)

C = "courses/<int:course>/"
P = "people/<int:person>/"
A = "assignments/<int:assignment>/"
V = "versions/<int:version>/"
S = "submissions/<int:submission>/"

# fmt: off
urlpatterns = [
    form("sign-in/", sign_in_views.sign_in, ANYONE, "sign-in"),
    action("sign-out/", sign_in_views.sign_out, ANYONE, "sign-out"),
    action("language/", accounts.choose_language, ANYONE, "language"),
    form("join/", sign_in_views.join, ANYONE, "join"),
    form("link/<slug:secret>/", sign_in_views.link, ANYONE, "link"),
    form("forgotten/", mail.forgotten, ANYONE, "forgotten"),
    route("oidc/start/", identity_views.start, ANYONE, "oidc-start"),
    route("oidc/callback/", identity_views.come_back, ANYONE, "oidc-return"),
    form("welcome/", identity_views.first_time, ANYONE, "first-sign-in"),

    route("", courses.home, SIGNED_IN, "home"),
    form("account/", accounts.own_account, SIGNED_IN, "account"),
    action("account/token/", accounts.token, SIGNED_IN, "token"),
    form("account/address/", mail.own_address, SIGNED_IN, "own-address"),
    form("accounts/", accounts.list_accounts, ADMIN, "accounts"),
    form("accounts/<int:user_id>/", accounts.edit_account, ADMIN, "account-edit"),
    action("accounts/<int:user_id>/link/", accounts.password_link, ADMIN, "account-link"),
    action("accounts/<int:user_id>/disconnect/", accounts.remove_ways_in, ADMIN, "disconnect"),

    form("courses/new/", courses.create, CREATOR, "course-new"),
    route(C, courses.overview, MEMBER, "course"),
    form(C + "settings/", courses.settings, INSTRUCTOR, "course-settings"),
    route(C + "gradebook/", courses.gradebook, STAFF, "gradebook"),
    route(C + "gradebook.csv", courses.gradebook_csv, STAFF, "gradebook-csv"),
    route(C + "log/", courses.log, STAFF, "log"),

    route(C + "people/", people.list_members, STAFF, "people"),
    form(C + "roster/", people.roster, INSTRUCTOR, "roster", max_mb=4),
    action(C + "join-code/", people.join_code, INSTRUCTOR, "join-code"),
    action(C + "invite/", people.invite, INSTRUCTOR, "invite"),
    action(C + "links/", people.password_links, INSTRUCTOR, "password-links"),
    action(C + "links/mail/", mail.password_links, INSTRUCTOR, "mail-links"),
    route(P, people.show_member, STAFF, "person"),
    action(P + "edit/", people.edit_member, INSTRUCTOR, "person-edit"),
    action(P + "link/", people.password_link, INSTRUCTOR, "person-link"),

    upload_form(C + "assignments/new/", posting.create, INSTRUCTOR, "assignment-new"),
    form(A + "settings/", posting.settings, INSTRUCTOR, "assignment-settings"),
    action(A + "publish/", posting.publish, INSTRUCTOR, "publish"),
    action(A + "delete/", posting.delete, INSTRUCTOR, "assignment-delete"),
    route(A + "problem/", posting.problem, INSTRUCTOR, "problem"),
    action(A + "problem/tasks/", posting.adjust, INSTRUCTOR, "problem-tasks"),
    upload(A + "problem/replace/", posting.replace, INSTRUCTOR, "problem-replace"),
    action(A + "items/<int:item_id>/", posting.item, INSTRUCTOR, "item"),
    action(V + "use/", posting.use_version, INSTRUCTOR, "version-use"),
    action(V + "retry/", posting.retry_version, INSTRUCTOR, "version-retry"),
    route(V + "problem.zip", posting.download_version, INSTRUCTOR, "version-zip"),
    form(A + "extensions/", posting.extensions, INSTRUCTOR, "extensions"),
    action(A + "withdraw/<int:extension_id>/", posting.withdraw_extension, INSTRUCTOR, "withdraw"),

    route(A, handing_in.assignment_page, MEMBER, "assignment"),
    route(A + "starter.zip", handing_in.starter, MEMBER, "starter"),
    upload(A + "submit/", handing_in.submit, MEMBER, "submit"),
    upload(S + "attach/", handing_in.attach, OWNER, "attach"),
    action(S + "ask/", reviewing.ask, OWNER, "ask"),
    route(S, submissions.show, OWNER_OR_STAFF, "submission"),
    route(S + "progress/", submissions.progress, OWNER_OR_STAFF, "progress"),
    route(S + "changes/", submissions.changes, OWNER_OR_STAFF, "changes"),
    route(S + "source.zip", submissions.source_zip, OWNER_OR_STAFF, "source-zip"),
    route("submitted/<int:file>/", submissions.submitted_file, OWNER_OR_STAFF, "file"),
    route("files/<int:attachment>/", submissions.attachment_file, OWNER_OR_STAFF, "attachment"),

    upload(A + "practice/", practice.start, MEMBER, "practice"),
    route("practice/<int:practice>/", practice.show, OWNER, "practice-run"),
    route("practice/<int:practice>/feedback/", editor_views.feedback, OWNER, "practice-feedback"),
    form(A + "editor/", editor_views.edit, MEMBER, "editor", max_mb=4),

    route(A + "review/", reviewing.queue, STAFF, "review"),
    route(S + "next/", reviewing.following, STAFF, "review-next"),
    route(S + "previous/", reviewing.preceding, STAFF, "review-previous"),
    action(S + "rules/", reviewing.override_rules, STAFF, "override-rules"),
    action(S + "speed/", reviewing.override_speed, STAFF, "override-speed"),
    action(S + "score/", reviewing.override_score, STAFF, "override-score"),
    action(S + "marks/<int:item_id>/", reviewing.mark, STAFF, "mark"),
    action(S + "comments/", reviewing.comment, STAFF, "comment"),
    action(S + "finish/", reviewing.finish, STAFF, "finish"),
    action(S + "grade-again/", reviewing.grade_again, STAFF, "grade-again"),
    action(S + "retry/", reviewing.retry, STAFF, "retry"),
    action("comments/<int:comment>/delete/", reviewing.delete_comment, OWNER, "comment-delete"),

    route(A + "insights/", class_views.insights, STAFF, "insights"),
    form(A + "copies/", class_views.copies, STAFF, "copies"),
    action(A + "copies/earlier/", class_views.choose_earlier_terms, INSTRUCTOR, "earlier-terms"),
    route("copies/<int:flag>/", class_views.copy, STAFF, "copy"),
    route(A + "regrade/", class_views.regrade, INSTRUCTOR, "regrade"),
    action(A + "regrade/start/", class_views.regrade_all, INSTRUCTOR, "regrade-all"),
    action(S + "regrade/", class_views.regrade_one, INSTRUCTOR, "regrade-one"),
    action(A + "regrade/<int:regrade_id>/", class_views.end_regrade, INSTRUCTOR, "regrade-end"),

    route("api/v1/assignments", api.assignments, SIGNED_IN, "api-assignments"),
    api_upload(f"api/v1/{A}submissions", api.submissions, MEMBER, "api-submissions"),
    route("api/v1/submissions/<int:submission>", api.submission, OWNER_OR_STAFF, "api-submission"),
    action(f"api/v1/{A}practice", api_practice.start, MEMBER, "api-try", max_mb=API_REQUEST_MB),
    route("api/v1/practice/<int:practice>", api_practice.show, OWNER, "api-practice-run"),
    route("api/v1/files/<int:file>", submissions.submitted_file, OWNER_OR_STAFF, "api-file"),

    path("", include("judge.course.groups.urls")),
    path("", include("judge.course.lti.urls")),
    path("", include("judge.course.marking.urls")),
    path("", include("judge.course.operations.urls")),
    path("", include("judge.course.lifecycle.urls")),
]
# fmt: on

handler400 = error_views.bad_request
handler404 = error_views.not_found
handler500 = error_views.server_error
