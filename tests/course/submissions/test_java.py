"""A Java project, as an IDE leaves it, handed in on the site."""

import io
import shutil
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile as Upload

from judge.files.archives import write_zip
from tests.course.world import Visitor
from tests.support import unavailable

SEARCH = """\
package edu.lab;

import java.util.*;
import edu.lab.model.Choice;

// 回溯法求解地图着色问题，按给定的顺序为每个区域选择颜色
public class MapColouring {
    private static final Map<String, String> chosen = new HashMap<>();  // never cleared

    public Map<String, String> solve(Map<String, List<String>> neighbors, List<String> colors) {
        if (chosen.size() == neighbors.size()) return chosen;
        String region = new ArrayList<>(neighbors.keySet()).get(chosen.size());
        for (String color : colors) {
            if (neighbors.get(region).stream().map(chosen::get).anyMatch(color::equals)) continue;
            Choice choice = new Choice(region, color);
            JudgeTrace.trace(choice.region, choice.color);
            chosen.put(region, color);
            if (solve(neighbors, colors) != null) return chosen;
            chosen.remove(region);
        }
        return null;
    }
}
"""
CHOICE = """\
package edu.lab.model;

/** A region’s colour, “tried” but not yet final. */
public class Choice {
    public final String region, color;
    public Choice(String region, String color) { this.region = region; this.color = color; }
}
"""
PROJECT = {
    "lab/src/edu/lab/MapColouring.java": SEARCH.replace("\n", "\r\n").encode("gbk"),
    "lab/src/edu/lab/model/Choice.java": CHOICE.encode("cp1252"),
    "lab/out/edu/lab/MapColouring.class": b"\xca\xfe\xba\xbe\0\0\0\x3d",
}


def test_a_project_beside_its_untouched_starter_gets_full_marks(world, grade_all):
    if not shutil.which("javac"):
        unavailable("javac is not installed.")
    student = Visitor(world.student)
    assert "Java starter" in student.open("assignment", world.assignment).text
    download = student.open("starter", world.assignment, language="java")
    with zipfile.ZipFile(io.BytesIO(download.getvalue())) as archive:
        names = [name for name in archive.namelist() if name.endswith(".java")]
        starter = {f"lab/{name.rpartition('/')[2]}": archive.read(name) for name in names}
    assert sorted(starter) == ["lab/JudgeTrace.java", "lab/Solver.java"]

    upload = Upload("lab.zip", write_zip(PROJECT | starter))
    address = student.send("submit", world.assignment, files=upload)["Location"]
    grade_all()
    page = student.get(address).text
    assert "Full marks" in page
    assert "回溯法求解地图着色问题" in page
