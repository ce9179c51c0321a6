"""How the work on a roster and a gradebook grows with the class.

    python -m benchmarks.rosters [--students 5000]

Each job runs once for a fifth of the class and once for all of it, so a ratio of 5 is linear.
Times are this process's CPU time. The site's jobs are whole requests, in a test database.
"""

import argparse
import re
import time

from benchmarks.site import temporary_site


def cpu_seconds(job):
    start = time.process_time()
    value = job()
    return time.process_time() - start, value


def roster_jobs(students):
    from django.core.files.uploadedfile import SimpleUploadedFile

    from tests.course.world import Visitor, World
    from tests.files.workbooks import workbook

    world = World(f"size{students}")
    visitor = Visitor(world.instructor)

    def rows(section):
        people = ((f"u{students}-{n}", f"学生{n}", f"2026{n:05}", section) for n in range(students))
        return [("用户名", "姓名", "学号", "班级"), *people]

    def text(section):
        return "\r\n".join(map(",".join, rows(section)))

    def preview(data):
        file = SimpleUploadedFile("roster", data)
        seconds, page = cpu_seconds(lambda: visitor.send("roster", world.course, file=file))
        assert f"学生{students - 1}<" in page.text
        return seconds, re.search(r'name="rows" value="([^"]+)"', page.text)[1]

    def apply(section):
        _, signed = preview(text(section).encode())
        seconds, _ = cpu_seconds(lambda: visitor.send("roster", world.course, rows=signed))
        assert world.course.students().filter(section=section).count() == students
        return seconds

    return {
        "Roster preview, UTF-8": preview(text("一班").encode())[0],
        "Roster preview, GBK": preview(text("一班").encode("gbk"))[0],
        "Roster preview, .xlsx": preview(workbook(List=rows("一班")))[0],
        "Roster applied, all new": apply("一班"),
        "Roster applied, all changed": apply("二班"),
        "Moodle worksheet filled in, groups of 4": worksheet_job(students),
    }


def worksheet_job(students):
    from judge.classroom.gradebook import fill_gradebook, read_gradebook
    from judge.classroom.students import Layout, Student

    lines = ["Identifier,Full name,Status,Group,Grade,Maximum grade"]
    lines += [f"Participant {n},Student {n},Submitted,Team {n // 4},,100" for n in range(students)]
    data = "\n".join(lines).encode()
    groups = [
        Student(f"Team {n}_{n}", {}, Layout.MOODLE, f"Team {n}", str(n))
        for n in range((students + 3) // 4)
    ]
    scores = {group.name: 50 for group in groups}
    seconds, filled = cpu_seconds(lambda: fill_gradebook(read_gradebook(data, ""), groups, scores))
    assert filled.count == students
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=5000)
    students = parser.parse_args().students
    with temporary_site() as connection:
        roster_jobs(20)  # Imports and templates are loaded once, and not timed.
        small, large = roster_jobs(students // 5), roster_jobs(students)
        print(f"| {connection.vendor} | ms for {students // 5:,} | ms for {students:,} | Ratio |")
    print("|---|--:|--:|--:|")
    for job, seconds in large.items():
        print(
            f"| {job} | {small[job] * 1e3:.0f} | {seconds * 1e3:.0f} | {seconds / small[job]:.1f} |"
        )


if __name__ == "__main__":
    main()
