"""What a platform says in a launch, and of a member in its roster."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from judge.course.accounts.identities import Person
from judge.course.environment import is_private
from judge.course.models import LinkedCourse, Platform, Role, User
from judge.course.people.rosters import USERNAME, is_address

_SPEC = "https://purl.imsglobal.org/spec/"
_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_ROLES = {
    # Canvas calls a TA an instructor too, so this comes first.
    f"{_MEMBERSHIP}/Instructor#TeachingAssistant": Role.TA,
    f"{_MEMBERSHIP}#Instructor": Role.INSTRUCTOR,
    f"{_MEMBERSHIP}#Learner": Role.STUDENT,
}
LINE_ITEM_SCOPES = tuple(f"{_SPEC}lti-ags/scope/lineitem{end}" for end in (".readonly", ""))
SCORE_SCOPE = f"{_SPEC}lti-ags/scope/score"
ROSTER_SCOPE = f"{_SPEC}lti-nrps/scope/contextmembership.readonly"


def text(value: object, longest: int = 255) -> str:
    """Storable and on one line. What is neither text nor a number counts as missing."""
    found = str(value) if type(value) in (str, int) else ""
    return " ".join(found.encode(errors="replace").decode().replace("\0", "").split())[:longest]


def identifier(value: object) -> str:
    """Empty if tidying would change it, so that two ids never become one."""
    return found if (found := text(value)) == str(value) else ""


def url(value: object) -> str:
    """Empty unless an access token may be sent to it."""
    return found if (found := text(value, 1000)) == value and is_private(found) else ""


def role(roles: object) -> str:
    """The role in the course, or none. A role in the institution gives none."""
    named = [str(each) for each in roles] if isinstance(roles, list) else []
    # Moodle's roster has the short names.
    full = {each if ":" in each else f"{_MEMBERSHIP}#{each}" for each in named}
    return next((ours for theirs, ours in _ROLES.items() if theirs in full), "")


@dataclass(frozen=True)
class Participant:
    person: Person
    role: str
    student_id: str
    email: str
    """Nobody has verified it, so it is used only as a roster's address is."""

    @classmethod
    def of(cls, platform: Platform, member: Mapping[str, Any]) -> "Participant":
        """From a member as Names and Roles writes it."""
        sis_id, address = text(member.get("lis_person_sourcedid"), 64), text(member.get("email"))
        trusted = {"sis_id": sis_id, "moodle_username": text(member.get("ext_user_username"))}
        username = User.normalize_username(trusted.get(platform.username_claim, ""))
        parts = (text(member.get(part)) for part in ("given_name", "family_name"))
        person = Person(
            issuer=platform.issuer,
            subject=identifier(member.get("user_id")),
            name=text(member.get("name") or " ".join(parts), 150),
            username=username if USERNAME.fullmatch(username) else "",
            from_platform=True,
        )
        is_active = member.get("status", "Active") == "Active"
        return cls(
            person,
            role(member.get("roles")) if is_active else "",
            sis_id,
            address if is_address(address) else "",
        )


@dataclass(frozen=True)
class Claims:
    """Of a token that has been checked."""

    platform: Platform
    token: Mapping[str, Any]

    def _object(self, name: str) -> Mapping[str, Any]:
        found = self.token.get(_SPEC + name)
        return found if isinstance(found, dict) else {}

    @property
    def participant(self) -> Participant:
        # Never from `custom`, which an instructor can fill in as they like.
        as_in_roster = {
            "user_id": self.token.get("sub"),
            "status": "Active",
            "roles": self.token.get(f"{_SPEC}lti/claim/roles"),
            "lis_person_sourcedid": self._object("lti/claim/lis").get("person_sourcedid"),
            "ext_user_username": self._object("lti/claim/ext").get("user_username"),
        }
        return Participant.of(self.platform, {**self.token, **as_in_roster})

    @property
    def context(self) -> dict[str, str]:
        """The fields by which a `LinkedCourse` is known."""
        return {
            "deployment_id": identifier(self.token.get(f"{_SPEC}lti/claim/deployment_id")),
            "context_id": identifier(self._object("lti/claim/context").get("id")),
        }

    @property
    def course_title(self) -> str:
        context = self._object("lti/claim/context")
        return text(context.get("title") or context.get("label") or context.get("id"), 150)

    @property
    def linked_course(self) -> LinkedCourse | None:
        return self.platform.courses.filter(**self.context).select_related("course").first()

    @property
    def services(self) -> dict[str, Any]:
        """The fields of a `LinkedCourse` that this launch tells. Not every launch tells all."""
        grades = self._object("lti-ags/claim/endpoint")
        roster = self._object("lti-nrps/claim/namesroleservice")
        scopes = grades.get("scope")
        found = {
            "members_url": url(roster.get("context_memberships_url")),
            "line_items_url": url(grades.get("lineitems")),
            "scopes": list(map(text, scopes)) if isinstance(scopes, list) else [],
        }
        return {name: value for name, value in found.items() if value}

    @property
    def line_item_url(self) -> str:
        return url(self._object("lti-ags/claim/endpoint").get("lineitem"))

    @property
    def assignment_key(self) -> str:
        return text(self._object("lti/claim/custom").get("assignment"))

    @property
    def deep_linking(self) -> Mapping[str, Any]:
        """Empty unless the platform asks us to choose an assignment."""
        asks = self.token.get(f"{_SPEC}lti/claim/message_type") == "LtiDeepLinkingRequest"
        return self._object("lti-dl/claim/deep_linking_settings") if asks else {}
