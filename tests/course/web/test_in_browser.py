"""Every page of the site, in Chromium. The routes are those of test_access."""

import pytest
from django.urls import reverse

from tests.browser import accessibility_faults, browser, scrolls_sideways  # noqa: F401
from tests.course.marking.test_in_browser import sign_in
from tests.course.web.test_access import routes, scene, walk  # noqa: F401

# ruff: noqa: F811


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_each_is_accessible_and_fits_a_phone(scene, browser, live_server):
    people, ids = scene
    paths = {
        each.name: reverse(each.name, kwargs={key: ids[key] for key in each.pattern.converters})
        for each in routes()
    }
    faults, seen = [], set()
    for who, locale in (("stranger", "en"), ("owner", "zh"), ("instructor", "en"), ("admin", "zh")):
        names = {
            name
            for name, _, response, _ in walk(people[who], ids, "GET")
            # A student's document is shown where no script runs, and so neither does axe-core.
            if response.status_code == 200 and b"site.js" in response.getvalue()
        }
        with browser.new_context(locale=locale, viewport={"width": 375, "height": 700}) as context:
            if people[who]:
                sign_in(context, people[who], live_server)
            page = context.new_page()
            for name in sorted(names - seen | names & {"course", "submission"}):
                page.goto(live_server.url + paths[name])
                faults += [f"{name}: {fault}" for fault in accessibility_faults(page)]
                faults += [f"{name} scrolls sideways"] * scrolls_sideways(page)
        seen |= names
    assert len(seen) > 35
    assert not faults, "\n".join(faults)
