"""A notebook that uses NumPy and networkx, from the upload in Chromium to a TA's comment."""

import pytest
from playwright.sync_api import expect

from judge.course.assignments import versions
from judge.course.submissions import results
from judge.problems.loading import problem_from_files
from tests.browser import browser, page  # noqa: F401
from tests.course.queue.draining import drain
from tests.course.test_term import choose_file, fill, press, says
from tests.course.world import PASSWORD, World, path
from tests.intake.hand_ins import notebook
from tests.sandbox.backends import opened
from tests.wheels import REAL_PACKAGES

PROBLEM = f"""
title: Colour the town
kind: coloring
packages: {REAL_PACKAGES}
tasks:
  - name: search
    entry: solve
    points: 40
    requires: [backtracking, mrv]
    cases: [{{name: oz, map: australia, colors: 3}}]
  - {{name: again, entry: again, points: 10, cases: [{{name: oz, map: australia, colors: 3}}]}}
"""
SEARCH = """\
def solve(neighbors, colors):
    graph, assignment = nx.Graph(neighbors), {}

    def legal(region):
        return [c for c in colors if all(assignment.get(n) != c for n in graph[region])]

    def search():
        waiting = [region for region in graph if region not in assignment]
        if not waiting:
            return True
        region = waiting[np.argmin([len(legal(each)) for each in waiting])]
        for color in legal(region):
            assignment[region] = color
            if search():
                return True
            del assignment[region]
        return False

    return assignment if search() else None
"""
LAB = notebook(
    "!pip install networkx\n%matplotlib inline\n"
    "import matplotlib.pyplot as plt\nimport networkx as nx\nimport numpy as np",
    SEARCH,
    "k = int(input('How many colours? '))\nanswer = solve(nx.petersen_graph(), range(k))",
    "while True:\n    plt.show()",
    "def again(neighbors, colors):\n    order = np.array(colors)\n    return order[9]",
)


def sign_in(page, site, member):  # noqa: F811
    page.context.clear_cookies()
    page.goto(site.url)
    fill(page, Username=member.user.username, Password=PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Password", exact=True)).to_have_count(0)


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_notebook_is_graded_with_the_problems_packages(live_server, page):  # noqa: F811
    expect.set_options(timeout=30_000)
    world = World()
    problem = problem_from_files("town", {"problem.yaml": PROBLEM.encode()})
    version = versions.post(world.assignment, problem, check=True)
    with opened("bubblewrap") as sandbox:
        drain(sandbox)
        version.refresh_from_db()
        assert (version.state, len(version.packages)) == ("sound", 2)

        sign_in(page, live_server, world.student)
        page.goto(live_server.url + path("assignment", world.assignment))
        says(page, "Python has numpy and networkx>=3")
        choose_file(page, "Your code", "实验.ipynb", LAB)
        press(page, "Submit")
        says(page, "SHA-256")
        drain(sandbox)

    address = page.url
    page.reload()
    says(page, "Points: 40 / 50")
    says(page, "实验.ipynb, cell 6, line 3: IndexError")
    says(page, ", ".join(version.packages))
    [submission] = world.assignment.submissions.all()
    rules = results.full_result(submission).tasks[0].rules
    assert [finding.verdict for finding in rules.values()] == ["used", "used"]

    sign_in(page, live_server, world.ta)
    page.goto(address)
    page.locator("#commenting summary").click()
    page.locator("#comment-file").select_option("实验.ipynb, cell 3")
    page.locator("#comment-line").fill("11")
    page.locator("#comment-text").fill("This is MRV.")
    page.locator("form", has=page.locator("#comment-text")).get_by_role("button").click()
    says(page, "This is MRV.")
    sign_in(page, live_server, world.student)
    page.goto(address)
    says(page, "This is MRV.")
    assert list(submission.comments.values_list("file", "line")) == [("实验.ipynb, cell 3", 11)]
