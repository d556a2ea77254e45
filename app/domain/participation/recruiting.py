"""Recruiters as configurations of one mechanism: ids come in by the link, and a code or address leads out."""

import re
from collections.abc import Mapping
from string import Template
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from app.domain.base import Authored, Refused, Value, spelled, when_authored
from app.domain.values import AnyCase, Prose, Slug


class Platform(NamedTuple):
    """The link's parameters for the person and their submission, and what the recruiter must be given."""

    name: str
    person: str | None = None
    submission: str | None = None
    query: str = ""
    exit: str | None = None


PLATFORMS = {
    "open": Platform("the study's link"),
    "prolific": Platform(
        "Prolific",
        "PROLIFIC_PID",
        "SESSION_ID",
        "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}",
        "https://app.prolific.com/submissions/complete?cc=$code",
    ),
    # Connect adds its parameters to any link.
    "connect": Platform("CloudResearch Connect", "participantId", "assignmentId"),
    "sona": Platform("SONA", "id", None, "?id=%SURVEY_CODE%"),
}
_TEXTS = {
    "completed": "Your answers are saved.",
    "no_consent": "You chose not to take part, and nothing about you was stored.",
    "screened_out": "This study is looking for a different group of people, so it ends here.",
    "failed_checks": "The answers did not match the instructions, so the study ends here.",
    "full": "This study has all the participants that it needs just now. Nothing about you was stored.",
    "repeated": "You have taken part in this study or in a related one, so you cannot take part now.",
    "technical_failure": "A technical problem on our side ends the study early. It is not your fault.",
    "missed_sitting": "The time for your next sitting has passed, so the study ends here.",
    "withdrawn": "You have left the study.",
}
Parameter = Annotated[
    str, spelled(r"[A-Za-z][A-Za-z0-9_-]{0,39}", "give the parameter's name, like workerId")
]


class BadLink(Refused):
    """A link that does not say, or does not prove, who is coming."""


class Arrival(NamedTuple):
    person: str
    submission: str | None


class Recruiting(Authored):
    platform: Annotated[Literal["open", "prolific", "connect", "sona"], AnyCase] = "open"
    signed: bool = Field(
        False, title="Verify Prolific's signed link", description="Turn it on at Prolific, too"
    )
    id_parameter: Parameter | None = Field(
        None, description="For another recruiter: the link's parameter with the person's id"
    )
    submission_parameter: Parameter | None = Field(
        None, description="The one with their submission's id, which lets them come back"
    )
    keep_out: tuple[Slug, ...] = Field((), description="Earlier studies whose participants may not enter")

    def check_rules(self) -> None:
        if self.signed and self.platform != "prolific":
            raise ValueError("only Prolific signs its links")
        if not self.recruiter.person and (self.keep_out or self.submission_parameter):
            raise ValueError("this needs a link that carries people's ids; choose a platform")

    @property
    def recruiter(self) -> Platform:
        usual = PLATFORMS[self.platform]
        query = usual.query
        for old, new in ((usual.person, self.id_parameter), (usual.submission, self.submission_parameter)):
            query = re.sub(rf"(?<=[?&]){old}=", f"{new or old}=", query)
        return usual._replace(
            person=self.id_parameter or usual.person,
            submission=self.submission_parameter or usual.submission,
            query=query,
        )

    def arrival(self, query: Mapping[str, str]) -> Arrival | None:
        recruiter, given = self.recruiter, {name.lower(): value.strip() for name, value in query.items()}

        def read(parameter: str) -> str:
            if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,127}", value := given.get(parameter.lower(), "")):
                return value
            raise BadLink(
                f"This link does not carry your id, so you could not be paid. Please open the study from "
                f"{recruiter.name} again. If that does not help, tell the researcher that {parameter} "
                "is not filled in."
            )

        if not recruiter.person:
            return None
        return Arrival(read(recruiter.person), read(recruiter.submission) if recruiter.submission else None)


def _exit_address(url: str) -> str:
    if not re.fullmatch(r"https?://\S+", url):
        raise ValueError("give an http or https address")
    return url


class Ending(Value):
    text: Prose = Field(description="Markdown")
    code: Annotated[str, spelled(r"[A-Za-z0-9_-]{1,64}", "a code has letters, digits and hyphens")] | None = (
        None
    )
    url: Annotated[str, when_authored(_exit_address)] | None = Field(
        None, title="Exit address", description="$code and $id are filled in. Prolific needs only the code"
    )

    def exit(self, recruiter: Platform, person: str | None) -> str | None:
        url = self.url or (self.code and recruiter.exit)
        if not url or ("$id" in url and not person):
            return None
        return Template(url).safe_substitute(code=self.code or "", id=person or "")


class Endings(Value):
    completed: Ending
    no_consent: Ending
    screened_out: Ending
    failed_checks: Ending
    full: Ending
    repeated: Ending
    technical_failure: Ending
    missed_sitting: Ending
    withdrawn: Ending

    @model_validator(mode="before")
    @classmethod
    def _with_usual_texts(cls, given: Any) -> Any:
        """An ending may be left out, or given as just its text, or just its code."""

        def whole(name: str) -> Any:
            ending = given.get(name) or {}
            ending = {"text": ending} if isinstance(ending, str) else ending
            return {"text": _TEXTS[name]} | ending if isinstance(ending, dict) else ending

        return given | {name: whole(name) for name in _TEXTS} if isinstance(given, dict) else given

    def without_exits(self) -> Self:
        return self.but(**{name: ending.but(code=None, url=None) for name, ending in self})
