"""A registered platform, and browsers that come from it."""

import re

import requests
from django.db.models.functions import Now

from judge.course.accounts import identities
from judge.course.lti import keys
from judge.course.models import Platform, ToolKey
from judge.course.queue.models import Job
from judge.course.queue.services import ServiceRunner
from tests.course.lti.platform import CLIENT_ID, INSTRUCTOR, key_pair
from tests.course.world import Visitor, path


class Campus:
    def __init__(self, platform):
        self.platform, url = platform, platform.url
        private_pem, public_pem = key_pair("tool")
        ToolKey.objects.create(private_pem=private_pem, public_pem=public_pem)
        Platform.objects.create(
            name="Campus",
            origins=url,
            issuer=url,
            client_id=CLIENT_ID,
            login_url=f"{url}/authorize",
            token_url=f"{url}/token",
            keys_url=f"{url}/keys",
        )
        platform.tool = {
            "initiate_login_uri": f"http://testserver{path('lti-login')}",
            "redirect_uris": [f"http://testserver{path('lti-launch')}"],
        }
        self.fetch_keys()

    def fetch_keys(self):
        self.platform.tool_keys = {"keys": keys.published()}

    def trust(self, claim):
        Platform.objects.update(username_claim=claim)

    def token(self, visitor, subject, link="menu"):
        """The fields that the platform makes the browser post."""
        opened = f"{self.platform.url}/open/{subject}/{link}?window"
        login = requests.get(opened, allow_redirects=False).headers["Location"]
        form = requests.get(visitor.get(login)["Location"]).text
        return dict(re.findall(r'name="(\w+)" value="(.*?)"', form))

    def launch(self, subject, link="menu", visitor=None):
        visitor = visitor or Visitor()
        fields = self.token(visitor, subject, link)
        visitor.page = visitor.post(path("lti-launch"), fields, follow=True)
        if 'name="create"' in visitor.page.text:
            visitor.page = visitor.post(path("first-sign-in"), {"create": 1}, follow=True)
        return visitor

    def connect(self, member, **fields):
        subject = member.user.username
        self.platform.knows(subject, **fields)
        person = identities.Person(self.platform.url, subject, from_platform=True)
        identities.connect(person, member.user)
        member.user.refresh_from_db()

    def link(self, world):
        self.connect(world.instructor, roles=INSTRUCTOR)
        visitor = self.launch("instructor", visitor=Visitor(world.instructor))
        choice = {"choice": f"link-{world.course.pk}"}
        visitor.post(visitor.page.redirect_chain[-1][0], choice, follow=True)
        key = str(world.assignment.key)
        self.platform.add_link({"custom": {"assignment": key}, "lineItem": {"resourceId": key}})

    def work(self):
        """What a worker does, with no wait after a failure."""
        Job.objects.waiting().update(due_at=Now())
        ServiceRunner("test").run_due_jobs()
