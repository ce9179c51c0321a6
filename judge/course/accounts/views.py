"""One's own account, and the administrator's list of all."""

from django.conf import settings
from django.contrib import auth, messages
from django.db.models import Q
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect

from judge.core.locales import locales
from judge.core.messages import Message
from judge.course.accounts import links, tokens
from judge.course.accounts.forms import AddAccount, ChangePassword, EditAccount, Search
from judge.course.accounts.sign_in_views import check_password, require_passwords
from judge.course.models import Token, User
from judge.course.web.access import CheckedRequest
from judge.course.web.languages import django_code
from judge.course.web.pages import absolute, local_path, page, paged, posted, status_of
from judge.course.web.refusals import Refusal


def own_account(request: CheckedRequest) -> HttpResponse:
    user = request.user
    form = ChangePassword(posted(request), user)
    if form.is_valid():
        if check_password(request, user.username, form.cleaned_data["current"]):
            links.set_password(user, form.cleaned_data["password"], user.email)
            auth.update_session_auth_hash(request, user)
            messages.success(request, Message("accounts.password_changed"))
            return redirect("account")
        form.add_error("current", Message("accounts.not_current_password"))
    return _own_page(request, form)


def choose_language(request: CheckedRequest) -> HttpResponse:
    locale, back = request.POST.get("locale", ""), request.POST.get("next", "")
    if locale not in locales():
        raise Refusal(Message("web.stale_form"))
    if request.user.is_authenticated:
        User.objects.filter(pk=request.user.pk).update(locale=locale)
    response = HttpResponseRedirect(local_path(back))
    # For the pages before signing in. It ends with the browser, as lab machines are shared.
    response.set_cookie(settings.LANGUAGE_COOKIE_NAME, django_code(locale), samesite="Lax")
    return response


def token(request: CheckedRequest) -> HttpResponse:
    if "revoke" in request.POST:
        Token.objects.filter(user=request.user).delete()
        messages.success(request, Message("accounts.token_revoked"))
        return redirect("account")
    return _own_page(request, ChangePassword(None), tokens.issue(request.user))


def _own_page(request: CheckedRequest, form: ChangePassword, secret: str = "") -> HttpResponse:
    current = Token.objects.filter(user=request.user).first()
    return page(request, "accounts/own", status_of(form), form=form, token=current, secret=secret)


def list_accounts(request: CheckedRequest) -> HttpResponse:
    form = AddAccount(posted(request))
    if form.is_valid():
        account = form.save()
        if settings.JUDGE_PASSWORDS:
            return _link_page(request, account)
        return redirect("account-edit", account.pk)
    search = Search(request.GET, auto_id="search-%s")
    name = search.cleaned_data["name"] if search.is_valid() else ""
    users = User.objects.filter(Q(name__icontains=name) | Q(username__icontains=name))
    rows = paged(request, users.order_by("-is_admin", "-creates_courses", "username"))
    return page(request, "accounts/list", status_of(form), form=form, search=search, rows=rows)


def edit_account(request: CheckedRequest, user_id: int) -> HttpResponse:
    account = get_object_or_404(User, pk=user_id)
    form = EditAccount(posted(request), instance=account)
    if account == request.user:
        # So that the site always has an administrator.
        form.fields["is_admin"].disabled = form.fields["is_active"].disabled = True
    if form.is_valid():
        form.save(commit=False).save(update_fields=form.changed_data)
        messages.success(request, Message("accounts.saved", username=account.username))
        return redirect("accounts")
    places = account.memberships.select_related("course")
    return page(
        request, "accounts/edit", status_of(form), form=form, account=account, places=places
    )


def password_link(request: CheckedRequest, user_id: int) -> HttpResponse:
    return _link_page(request, get_object_or_404(User, pk=user_id))


def remove_ways_in(request: CheckedRequest, user_id: int) -> HttpResponse:
    account = get_object_or_404(User, pk=user_id)
    if account == request.user:
        raise Refusal(Message("identities.not_your_own"), status=409)
    links.remove_ways_in(account)
    messages.success(request, Message("identities.ways_in_removed", username=account.username))
    return redirect("account-edit", account.pk)


def _link_page(request: CheckedRequest, account: User) -> HttpResponse:
    require_passwords()
    if not account.is_active:
        raise Refusal(Message("accounts.inactive"), status=409)
    path = links.password_links(request.user, [account]).get(account.pk)
    if path is None:
        raise Refusal(Message("identities.no_password_link"), status=409)
    url = absolute(request, path)
    heading = Message("accounts.password_link_for", name=account.name)
    return page(request, "link", heading=heading, link=url)
