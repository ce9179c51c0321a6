"""All that the site keeps. Files live here too, since workers share no disk with the site."""

from judge.course.models.assignments import (
    Assignment,
    Extension,
    MarkedItem,
    ProblemVersion,
    Regrade,
)
from judge.course.models.blobs import Blob
from judge.course.models.groups import Adjustment, Group, GroupInvitation, GroupMember, Share
from judge.course.models.lti import (
    Enrolment,
    Launch,
    LineItem,
    LinkedCourse,
    Platform,
    Score,
    ToolKey,
)
from judge.course.models.mail import Letter
from judge.course.models.marking import RubricLine, SavedComment, SectionMarker
from judge.course.models.people import Course, Identity, Link, Member, Role, Strike, Token, User
from judge.course.models.practice import PracticeRun
from judge.course.models.reviews import (
    Comment,
    CopyFlag,
    CopyScan,
    LogEntry,
    Mark,
    ReviewRequest,
    RuleOverride,
    SpeedOverride,
)
from judge.course.models.submissions import Attachment, Grading, Submission, SubmittedFile

__all__ = [
    "Adjustment",
    "Assignment",
    "Attachment",
    "Blob",
    "Comment",
    "CopyFlag",
    "CopyScan",
    "Course",
    "Enrolment",
    "Extension",
    "Grading",
    "Group",
    "GroupInvitation",
    "GroupMember",
    "Identity",
    "Launch",
    "Letter",
    "LineItem",
    "Link",
    "LinkedCourse",
    "LogEntry",
    "Mark",
    "MarkedItem",
    "Member",
    "Platform",
    "PracticeRun",
    "ProblemVersion",
    "Regrade",
    "ReviewRequest",
    "Role",
    "RubricLine",
    "RuleOverride",
    "SavedComment",
    "Score",
    "SectionMarker",
    "Share",
    "SpeedOverride",
    "Strike",
    "Submission",
    "SubmittedFile",
    "Token",
    "ToolKey",
    "User",
]
