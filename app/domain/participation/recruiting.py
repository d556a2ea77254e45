"""How participants come from a recruiter and go back: ids in the link, and a code or address at the end."""

import re
from collections.abc import Mapping
from string import Template
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import ConfigDict, Field, model_validator

from app.domain.base import Authored, Refused, Value, spelled, when_authored
from app.domain.faults import FaultAt
from app.domain.phrases import Phrase, _
from app.domain.value_labels import Labels
from app.domain.values import AnyCase, Prose, Slug


class Platform(NamedTuple):
    """What one recruiter sends and expects."""

    name: str
    # The link's parameters with the ids of the person and of their submission.
    person: str | None = None
    submission: str | None = None
    # The one with the id of the study at the recruiter, under which bonuses are paid.
    study: str | None = None
    # What the researcher adds to the study's link, for the recruiter to fill in.
    query: str = ""
    # The address that takes a completion code.
    exit: str | None = None


PLATFORMS = {
    "open": Platform("the study's link"),
    "prolific": Platform(
        "Prolific",
        person="PROLIFIC_PID",
        submission="SESSION_ID",
        study="STUDY_ID",
        query="?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}",
        exit="https://app.prolific.com/submissions/complete?cc=$code",
    ),
    # Connect adds its parameters to any link.
    "connect": Platform(
        "CloudResearch Connect", person="participantId", submission="assignmentId", study="projectId"
    ),
    "sona": Platform("SONA", person="id", query="?id=%SURVEY_CODE%"),
}
_USUAL_TEXTS = {
    "completed": _("Your answers are saved."),
    "no_consent": _("You chose not to take part, and nothing about you was stored."),
    "screened_out": _("This study is looking for a different group of people, so it ends here."),
    "failed_checks": _("The answers did not match the instructions, so the study ends here."),
    "full": _("This study has all the participants that it needs just now. Nothing about you was stored."),
    "repeated": _("You have taken part in this study or in a related one, so you cannot take part now."),
    "technical_failure": _("A technical problem on our side ends the study early. It is not your fault."),
    "missed_sitting": _("The time for your next sitting has passed, so the study ends here."),
    "withdrawn": _("You have left the study."),
}
USUAL_BREAK_TEXT = _("Thank you. That is all for today.")
_USUAL_BY_ENGLISH = {text.wording: text for text in (*_USUAL_TEXTS.values(), USUAL_BREAK_TEXT)}
RECRUITER_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,127}")
CompletionCode = Annotated[str, spelled(r"[A-Za-z0-9_-]{1,64}", "a code has letters, digits and hyphens")]
ProlificId = Annotated[str, spelled(r"[A-Za-z0-9]{24}", "Prolific's ids have 24 letters and digits")]
Parameter = Annotated[
    str, spelled(r"[A-Za-z][A-Za-z0-9_-]{0,39}", "give the parameter's name, like workerId")
]


class BadLink(Refused):
    """A link that does not say, or does not prove, who is coming."""


class Arrival(NamedTuple):
    """The recruiter's ids for someone who has followed the link."""

    person: str
    submission: str | None
    recruiter_study: str | None = None


class Recruiting(Authored):
    """Where a study's participants come from."""

    platform: Annotated[
        Literal["open", "prolific", "connect", "sona"],
        AnyCase,
        Labels(
            open="A link that I share, or another recruiter",
            prolific="Prolific",
            connect="CloudResearch Connect",
            sona="SONA",
        ),
    ] = Field(
        "open",
        title="Where participants come from",
        description="It decides which ids are read from the link, and how people are sent back",
    )
    signed: bool = Field(
        False, title="Verify Prolific's signed link", description="Turn it on at Prolific, too"
    )
    workspace_id: ProlificId | None = Field(
        None,
        title="Workspace id at Prolific",
        description="A signed link from any other workspace is refused",
    )
    study_ids: tuple[ProlificId, ...] = Field(
        (),
        title="Study ids at Prolific",
        description="A signed link from any other study is refused. List each sitting's",
    )
    id_parameter: Parameter | None = Field(
        None,
        title="Name of the person's id in the link",
        description="For a recruiter that Planlab does not know, like workerId",
    )
    submission_parameter: Parameter | None = Field(
        None,
        title="Name of the submission's id in the link",
        description="With it, someone can come back to where they left off",
    )
    keep_out: tuple[Slug, ...] = Field(
        (), title="Keep out people from", description="Earlier studies whose participants may not enter"
    )

    def check_rules(self) -> None:
        if self.signed and self.platform != "prolific":
            raise FaultAt(("signed",), "only Prolific signs its links", [("platform",)])
        if (self.workspace_id or self.study_ids) and not self.signed:
            raise FaultAt(
                ("workspace_id" if self.workspace_id else "study_ids",),
                "only a signed link proves which workspace and study it comes from",
                [("signed",)],
            )
        if not self.recruiter.person and (self.keep_out or self.submission_parameter):
            raise FaultAt(
                ("keep_out" if self.keep_out else "submission_parameter",),
                "this needs a link that carries people's ids; choose a platform",
                [("platform",)],
            )

    @property
    def recruiter(self) -> Platform:
        """The platform, with this study's names for the link's parameters."""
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
        """Who is coming, or None where links carry no ids. Raises `BadLink` if an id is missing."""
        recruiter = self.recruiter
        if not recruiter.person:
            return None
        person = _id_in(query, recruiter.person, recruiter)
        submission = _id_in(query, recruiter.submission, recruiter) if recruiter.submission else None
        return Arrival(person, submission, _optional_id_in(query, recruiter.study or ""))

    def without_prolific_ids(self) -> Self:
        return self.but(workspace_id=None, study_ids=())


def _optional_id_in(query: Mapping[str, str], parameter: str) -> str | None:
    given = {name.lower(): value.strip() for name, value in query.items() if name}
    value = given.get(parameter.lower(), "")
    return value if RECRUITER_ID.fullmatch(value) else None


def _id_in(query: Mapping[str, str], parameter: str, recruiter: Platform) -> str:
    value = _optional_id_in(query, parameter)
    if value:
        return value
    if recruiter.name == PLATFORMS["open"].name:
        raise BadLink(
            _(
                "This link does not carry your id, so you could not be paid. Please open the study from "
                "the study's link again. If that does not help, tell the researcher that {parameter} "
                "is not filled in.",
                parameter=parameter,
            )
        )
    raise BadLink(
        _(
            "This link does not carry your id, so you could not be paid. Please open the study from "
            "{recruiter} again. If that does not help, tell the researcher that {parameter} "
            "is not filled in.",
            recruiter=recruiter.name,
            parameter=parameter,
        )
    )


def _exit_address(url: str) -> str:
    if not re.fullmatch(r"https?://\S+", url):
        raise ValueError("give an http or https address")
    return url


class Ending(Value):
    """What the last page says, and how it leads back to the recruiter."""

    # In a file even the text may be left out, since `Endings` fills in the usual one.
    model_config = ConfigDict(json_schema_extra={"required": []})

    text: Prose = Field(title="What participants read", description="Markdown")
    code: CompletionCode | None = Field(
        None,
        title="Completion code",
        description="Copy it from your recruiter. It is shown only once the participant's data is saved",
    )
    url: Annotated[str, when_authored(_exit_address)] | None = Field(
        None,
        title="Address that leads back",
        description="$code and $id are filled in. Prolific needs only the code",
    )

    @property
    def usual_text(self) -> Phrase | None:
        """Its text as a phrase, if that is one of Planlab's own. A study stores these in English."""
        return _USUAL_BY_ENGLISH.get(self.text)

    def exit(self, recruiter: Platform, person: str | None) -> str | None:
        """The address that leads back, if there is one and it can be filled in."""
        url = self.url
        if not url and self.code:
            url = recruiter.exit
        if not url or ("$id" in url and not person):
            return None
        return Template(url).safe_substitute(code=self.code or "", id=person or "")

    def without_exits(self) -> Self:
        return self.but(code=None, url=None)


def _as_written(schema: dict[str, Any]) -> None:
    """Tells the schema of study files what `Endings._with_usual_texts` takes."""
    del schema["required"]
    for ending in schema["properties"].values():
        ending["anyOf"] = [{"$ref": ending.pop("$ref")}, {"type": "string"}, {"type": "null"}]


class Endings(Value):
    """An ending for each way in which a participation can end."""

    model_config = ConfigDict(json_schema_extra=_as_written)

    completed: Ending = Field(title="Finished", description="For someone who reaches the end")
    no_consent: Ending = Field(title="Did not consent", description="For someone who declines to take part")
    screened_out: Ending = Field(title="Screened out", description="After a failed screening question")
    failed_checks: Ending = Field(
        title="Failed checks",
        description="Of comprehension or attention. At Prolific, let this code ask for a return",
    )
    full: Ending = Field(title="Study is full", description="When every condition has all its participants")
    repeated: Ending = Field(
        title="Took part before",
        description="For someone from a study that is kept out, or who starts anew after their data was"
        " erased",
    )
    technical_failure: Ending = Field(
        title="Technical failure",
        description="After a long outage, or at a participant's cap on tokens. Pay these people",
    )
    missed_sitting: Ending = Field(
        title="Missed a sitting", description="For someone who comes back after a sitting's window has closed"
    )
    withdrawn: Ending = Field(
        title="Withdrew", description="For someone who leaves the study of their own accord"
    )

    @model_validator(mode="before")
    @classmethod
    def _with_usual_texts(cls, given: Any) -> Any:
        """Fills in the endings. One may be left out, or given as just its text, or just its code."""
        if not isinstance(given, dict):
            return given
        endings = dict(given)
        for name, usual_text in _USUAL_TEXTS.items():
            ending = given.get(name) or {}
            if isinstance(ending, str):
                endings[name] = {"text": ending}
            elif isinstance(ending, dict):
                endings[name] = {"text": usual_text.wording} | ending
        return endings

    def without_exits(self) -> Self:
        return self.but(**{name: ending.without_exits() for name, ending in self})
