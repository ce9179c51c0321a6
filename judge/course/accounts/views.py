"""One's own account, and the administrator's list of all."""

from django.contrib import auth, messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from judge.course.accounts import links, tokens
from judge.course.accounts.forms import AddAccount, ChangePassword, EditAccount, Search
from judge.course.accounts.sign_in_views import check_password
from judge.course.models import Token, User
from judge.course.web.access import Visit
from judge.course.web.pages import absolute, page, paged, posted, status_of
from judge.course.web.refusals import Refusal


def own(request: Visit) -> HttpResponse:
    user = request.user
    form = ChangePassword(posted(request), user)
    if form.is_valid():
        if check_password(request, user.username, form.cleaned_data["current"]):
            links.set_password(user, form.cleaned_data["password"])
            auth.update_session_auth_hash(request, user)
            messages.success(request, "Password changed. Other sessions and your token have ended.")
            return redirect("account")
        form.add_error("current", "That is not your current password.")
    return _own_page(request, form)


def token(request: Visit) -> HttpResponse:
    if "revoke" in request.POST:
        Token.objects.filter(user=request.user).delete()
        messages.success(request, "The token is revoked.")
        return redirect("account")
    return _own_page(request, ChangePassword(None), tokens.issue(request.user))


def _own_page(request: Visit, form: ChangePassword, secret: str = "") -> HttpResponse:
    current = Token.objects.filter(user=request.user).first()
    return page(request, "accounts/own", status_of(form), form=form, token=current, secret=secret)


def everyone(request: Visit) -> HttpResponse:
    form = AddAccount(posted(request))
    if form.is_valid():
        return _link_page(request, form.save())
    search = Search(request.GET, auto_id="search-%s")
    name = search.cleaned_data["name"] if search.is_valid() else ""
    users = User.objects.filter(Q(name__icontains=name) | Q(username__icontains=name))
    rows = paged(request, users.order_by("-is_admin", "-creates_courses", "username"))
    return page(request, "accounts/list", status_of(form), form=form, search=search, rows=rows)


def other(request: Visit, user_id: int) -> HttpResponse:
    account = get_object_or_404(User, pk=user_id)
    form = EditAccount(posted(request), instance=account)
    if account == request.user:
        # So that the site always has an administrator.
        form.fields["is_admin"].disabled = form.fields["is_active"].disabled = True
    if form.is_valid():
        form.save(commit=False).save(update_fields=form.changed_data)
        messages.success(request, f"Saved {account.username}.")
        return redirect("accounts")
    places = account.memberships.select_related("course")
    return page(
        request, "accounts/edit", status_of(form), form=form, account=account, places=places
    )


def password_link(request: Visit, user_id: int) -> HttpResponse:
    return _link_page(request, get_object_or_404(User, pk=user_id))


def _link_page(request: Visit, account: User) -> HttpResponse:
    if not account.is_active:
        raise Refusal("This account may not sign in. Allow that first.", status=409)
    url = absolute(request, links.password_links(request.user, [account])[account.pk])
    return page(request, "link", heading=f"Password link for {account.name}", link=url)
