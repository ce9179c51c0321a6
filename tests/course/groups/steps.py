"""Forming and ending groups, through the pages."""

import re

from judge.course.groups import sharing
from tests.course.world import Visitor


def invite(world, sender, recipient):
    name = recipient.user.username.upper()
    return Visitor(sender).send("group-invite", world.assignment, username=name)


def accept(world, recipient):
    invitation = world.assignment.invitations.filter(recipient=recipient).latest("id")
    return Visitor(recipient).send("group-answer", world.assignment, invitation, accept=1)


def pair(world, sender=None, recipient=None):
    invite(world, sender or world.student, recipient or world.classmate)
    return accept(world, recipient or world.classmate)


def confirm(world, preview, reason="Asked for"):
    plan = re.search(r'name="plan" value="([^"]+)"', preview.text)[1]
    visitor = Visitor(world.instructor)
    return visitor.send("groups-confirm", world.assignment, plan=plan, reason=reason)


def set_group(world, *members):
    names = ", ".join(each.user.username for each in members)
    return Visitor(world.instructor).send("groups-set", world.assignment, students=names)


def take_out(world, member, **fields):
    preview = Visitor(world.instructor).send("groups-remove", world.assignment, member, **fields)
    assert confirm(world, preview).status_code == 302


def partners(world, member):
    return sharing.with_partners(world.assignment, member)[1:]
