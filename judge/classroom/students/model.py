"""Who is in a download, and which files are theirs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from judge.core.messages import Message


class Layout(StrEnum):
    PLAIN = "plain"
    CANVAS = "canvas"
    MOODLE = "moodle"
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"
    GRADESCOPE = "gradescope"
    SECTIONS = "sections"
    """Only ever asked for. Each section has one of the other layouts."""


@dataclass(frozen=True)
class Student:
    name: str
    """Unique in the class, and the same in every download."""
    files: Mapping[str, str]
    """What is graded: each file's name in the hand-in, and its path in the download."""
    layout: Layout = Layout.PLAIN
    person: str = ""
    """The name as the course system gives it. For a group's work, it is the group's name.

    Canvas and Moodle name a group's files as they name a person's, so only a gradebook can tell
    which it is. Moodle turns `_` into a space and drops what a file name cannot hold. Before 4.1
    it gives each member a copy, as `Group name-Full name` with that member's participant id.
    """
    id: str = ""
    """Canvas: the user id (of one member, for a group). Moodle: the participant's id, or the
    group's, or none for the default group. Blackboard: the username. Brightspace: the user's or
    group's id. Gradescope: the student id from the roster."""
    late: bool = False
    notes: tuple[Message, ...] = ()
    email: str = ""
    """Only Gradescope gives one."""
    section: str = ""
    """The folder that the student was found in, if the class is in folders by section."""
    other_files: Mapping[str, str] = field(default_factory=dict)
    """Kept but not graded: earlier attempts, and the course system's receipts."""
    doubts: tuple[Message, ...] = ()
    """Why `files` may not be the work that was meant. A person then looks at the hand-in."""
    graded_as: str = ""
    """The teammate whose result this student shares, where a system lists a group's members."""


@dataclass(frozen=True)
class ClassList:
    layout: Layout
    students: tuple[Student, ...]
    skipped: tuple[str, ...] = ()
    """What is in the download and is nobody's submission."""
    notes: tuple[Message, ...] = ()
    """How the download was read, where staff may want to check."""


class LayoutError(Exception):
    """It is not clear whose the files are, so nobody is graded."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
