"""A study's life cycle: draft, open, paused, closed, and deleted."""

import hashlib
import re
import secrets
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from app.assistant.llm import prompts
from app.assistant.llm.chat import Outage, endpoint_for
from app.domain.base import Refused
from app.domain.study import launch_checks
from app.domain.study.definition import Study
from app.domain.study.launch_checks import Check
from app.domain.values import SLUG
from app.storage.queries import audit_log, studies, tallies
from app.usecases.authoring.drafts import broken_rule
from app.usecases.authoring.task_checks import check_task
from app.usecases.installation import COMMAND_LINE, Installation, find_study
from app.usecases.participation.spending import budget_obstacle, check_budget


class FrozenDraft(NamedTuple):
    digest: str
    definition: str


def create_study(
    installation: Installation, study: Study, slug: str, who: str = COMMAND_LINE, demo: bool = False
) -> None:
    if not re.fullmatch(SLUG, slug):
        raise Refused.at("slug", "A slug has up to 60 lower-case letters, digits, hyphens and underscores.")
    with installation.db.write() as db:
        if studies.find(db, slug):
            raise Refused.at("slug", f"There is already a study “{slug}”.")
        studies.add(db, slug, study, secrets.randbits(48), secrets.token_hex(32), demo)
        audit_log.note(db, who, slug, "Created the study")


def open_study(
    installation: Installation, slug: str, who: str = COMMAND_LINE, reviewed: str | None = None
) -> int:
    """Let people in on the draft, and give its version's number. `reviewed` is the digest that was seen."""
    with installation.db.write() as db:
        row = find_study(db, slug)
        frozen = freeze(installation, check_openable(installation, db, slug, reviewed))
        released = studies.released(db, row.id)
        number = len(released)
        if not released or not is_version(installation, db, released[-1], frozen):
            number += 1
            studies.add_version(db, row.id, number, *frozen)
        if row.status != "open" or number > len(released):
            studies.set_status(db, row.id, "open")
            audit_log.note(db, who, slug, f"Opened version {number}")
    return number


def check_openable(installation: Installation, db: Connection, slug: str, reviewed: str | None) -> Study:
    """Gives the draft, unless something stands in the way of opening it. No model is asked."""
    study_id = find_study(db, slug).id
    draft = studies.draft(db, study_id)
    if reviewed not in (None, freeze(installation, draft).digest):
        raise Refused("The draft has changed since you looked at it. Please look again.")
    for found in (
        *obstacles(installation, db, study_id, draft),
        *definition_checks(installation, db, study_id, draft),
    ):
        if found.level == "obstacle":
            raise Refused(f"{found.title}. {found.detail}")
    for task in draft.all_tasks:
        check_task(installation.worlds, task)
    return draft


def definition_checks(installation: Installation, db: Connection, study_id: int, draft: Study) -> list[Check]:
    """The checklist. A version that has been open may open again, although a later rule is against it."""
    found = list(launch_checks.checks(draft))
    if filled_in(installation, draft) != installation.latest(db, study_id):
        return found
    return [each._replace(level="warning") if each.level == "obstacle" else each for each in found]


def is_version(
    installation: Installation, db: Connection, version: studies.VersionRow, frozen: FrozenDraft
) -> bool:
    """Digests may differ only because an older release, with fewer settings, stored the version."""
    return (
        version.digest == frozen.digest
        or installation.version(db, version.id).model_dump_json() == frozen.definition
    )


def set_status(
    installation: Installation,
    slug: str,
    status: Literal["open", "paused", "closed"],
    who: str = COMMAND_LINE,
) -> None:
    """Changes who may enter, and never the version. Those who have begun can always finish."""
    with installation.db.write() as db:
        row = find_study(db, slug)
        if row.status == "draft":
            raise Refused(f"Study “{slug}” has never been open.")
        if status == "open":
            check_budget(db, row.id, installation.latest(db, row.id))
        if row.status != status:
            studies.set_status(db, row.id, status)
            audit_log.note(
                db, who, slug, f"{'Resumed' if status == 'open' else status.capitalize()} the study"
            )


def delete_study(installation: Installation, slug: str, who: str, typed: str) -> None:
    with installation.db.write() as db:
        row = find_study(db, slug)
        people = sum(tallies.people(db, row.id).values())
        if people and row.status != "closed":
            raise Refused.at("slug", "This study has data. Close it first.")
        if typed.strip() != slug:
            raise Refused.at("slug", f"To delete the study, type its slug: {slug}")
        studies.delete(db, row.id)
        installation.db.owe_scrub()
        audit_log.note(db, who, slug, f"Deleted the study, with the data of {people:,} participants")
    installation.db.scrub()


def preview_version(installation: Installation, db: Connection, study_id: int) -> int:
    """A frozen copy of the draft, which no real participant gets."""
    draft = studies.draft(db, study_id)
    if obstacle := endpoint_obstacle(installation, draft):
        raise Refused(obstacle)
    frozen = freeze(installation, draft)
    released = studies.released(db, study_id)
    if released and is_version(installation, db, released[-1], frozen):
        return released[-1].id
    return studies.version_with(db, study_id, frozen.digest) or studies.add_version(
        db, study_id, None, *frozen
    )


def filled_in(installation: Installation, draft: Study) -> Study:
    """The draft with the model's name and the prompts written out, so that neither can change under it."""
    if all(settings.assistant != "llm" for settings in draft.all_settings):
        return draft
    draft = prompts.written_out(draft)

    def fill(own: dict[str, object]) -> dict[str, object]:
        if "model" in own and own["model"] is None:
            return own | {"model": installation.config.planlab_model}
        return own

    factors = [
        each.but(levels={name: fill(level) for name, level in each.levels.items()}) for each in draft.factors
    ]
    return draft.but(settings=draft.settings.but(**fill(dict(draft.settings))), factors=tuple(factors))


def freeze(installation: Installation, draft: Study) -> FrozenDraft:
    definition = filled_in(installation, draft).model_dump_json()
    return FrozenDraft(hashlib.sha256(definition.encode()).hexdigest(), definition)


def obstacles(installation: Installation, db: Connection, study_id: int, draft: Study) -> list[Check]:
    """What the installation and the stored data hold against opening a draft."""
    unknown = [slug for slug in draft.recruiting.keep_out if not studies.find(db, slug)]
    is_new = filled_in(installation, draft) != installation.latest(db, study_id)
    found = {
        "The draft breaks a rule": broken_rule(draft) if is_new else None,
        "The model is not set up": endpoint_obstacle(installation, draft),
        "The design has changed": design_obstacle(installation, db, study_id, draft),
        "The budget is spent": budget_obstacle(db, study_id, draft),
        "A study to keep out does not exist": ", ".join(unknown),
    }
    return [Check("obstacle", title, detail) for title, detail in found.items() if detail]


def endpoint_obstacle(installation: Installation, draft: Study) -> str | None:
    try:
        for settings in draft.all_settings:
            if settings.assistant == "llm":
                endpoint_for(settings, installation.config)
    except Outage as unusable:
        return str(unusable)
    return None


def design_obstacle(installation: Installation, db: Connection, study_id: int, draft: Study) -> str | None:
    taken = next(iter(tallies.people(db, study_id)), None)
    if taken and installation.version(db, taken.version_id).design != draft.design:
        return (
            "People have taken part with other factors or levels, so their cells could not be compared. "
            "Undo that change, or clone the study."
        )
    return None
