"""Marking as staff do it, through the pages."""

import html
import re

from judge.course.submissions import intake
from tests.course.world import RIGHT, Visitor, path


def pdf(words="MRV halves the tries"):
    """A whole PDF of one page, with a blue band across it."""
    drawing = f"0 0 1 rg 0 500 612 200 re f 0 g BT /F 24 Tf 72 730 Td ({words}) Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
    ]
    text, table = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    return f"{text}{table}trailer<</Size 5/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF\n".encode()


def hand_in(world, member=None, name="report.pdf", data=None, code=RIGHT):
    return world.submit(code, member, {"Report": intake.File(name, data or pdf())})


def words(response):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())


class Tab:
    """A page that is open in someone's browser. Its form sends back the stamp that it came with."""

    def __init__(self, who, name, *subjects):
        self.visitor, self.address = Visitor(who), path(name, *subjects)
        self.page = self.visitor.get(self.address)

    def hidden(self, name):
        return re.search(f'name="{name}" value="(.*?)"', self.page.text)[1]

    def save(self, **fields):
        response = self.visitor.post(self.address, {"seen": self.hidden("seen"), **fields})
        if response.status_code != 302:
            self.page = response
        return response


def marking(world, who=None, student=None):
    subjects = world.assignment, world.item, student or world.student
    return Tab(who or world.ta, "marking-student", *subjects)


def rubric(world, **points):
    return [world.item.lines.create(text=text, points=each).pk for text, each in points.items()]


def edit_rubric(world, tab=None, **changes):
    fields = {"start": "full"}
    for line in world.item.lines.all():
        fields |= {f"text-{line.pk}": line.text, f"points-{line.pk}": line.points}
    tab = tab or Tab(world.ta, "rubric", world.assignment, world.item)
    return tab.save(**fields | changes)


def points(world, member=None):
    return world.standing(member).marks.get(world.item.pk)
