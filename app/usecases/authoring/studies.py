"""A study's life cycle: draft, open, paused, closed, and deleted."""

import hashlib
import re
import secrets
import shutil
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from app.assistant.factory import missing_set_up
from app.assistant.llm import prompts
from app.domain.base import Refused, counted
from app.domain.study import design_changes, launch_checks, name_changes
from app.domain.study.check import Check, mended_in
from app.domain.study.definition import Study
from app.domain.study.media import media_checks
from app.domain.values import SLUG
from app.storage.queries import audit_log, media, studies, tallies
from app.usecases.audit import StudySentence
from app.usecases.authoring.drafts import broken_rule
from app.usecases.authoring.hypothesis_checks import hypothesis_checks
from app.usecases.authoring.language_checks import language_checks
from app.usecases.authoring.pins.coverage import needs_no_model
from app.usecases.authoring.rubric_checks import checks_against_data
from app.usecases.authoring.task_checks import check_task
from app.usecases.installation import COMMAND_LINE, Installation, find_study
from app.usecases.participation.spending import budget_obstacle, check_budget

_STATUS_SENTENCES = {
    "open": StudySentence.RESUMED,
    "paused": StudySentence.PAUSED,
    "closed": StudySentence.CLOSED,
}


class FrozenDraft(NamedTuple):
    """A draft as a version would store it: its JSON, and the hash of that."""

    digest: str
    definition: str


def create_study(
    installation: Installation, study: Study, slug: str, who: str = COMMAND_LINE, demo: bool = False
) -> None:
    with installation.db.write() as db:
        _check_slug(db, slug)
        studies.add(db, slug, study, secrets.randbits(48), secrets.token_hex(32), demo)
        if study.media:
            media.use_in_draft(db, find_study(db, slug).id, study.media.values())
        audit_log.note(db, who, slug, StudySentence.CREATED.value)


def check_slug(installation: Installation, slug: str) -> None:
    """Refuses now the slug that `create_study` would refuse, before any media are stored."""
    with installation.db.read() as db:
        _check_slug(db, slug)


def _check_slug(db: Connection, slug: str) -> None:
    if not re.fullmatch(SLUG, slug):
        raise Refused.at("slug", "A slug has up to 60 lower-case letters, digits, hyphens and underscores.")
    if studies.find(db, slug):
        raise Refused.at("slug", f"There is already a study “{slug}”.")


def open_study(
    installation: Installation, slug: str, who: str = COMMAND_LINE, reviewed: str | None = None
) -> int:
    """Lets people in on the draft, and gives its version's number. `reviewed` is the digest that was seen."""
    with installation.db.write() as db:
        row = find_study(db, slug)
        frozen = freeze(installation, check_openable(installation, db, slug, reviewed))
        released = studies.released(db, row.id)
        number = len(released)
        is_new = not released or not is_version(installation, db, released[-1], frozen)
        if is_new:
            number += 1
            studies.add_version(db, row.id, number, frozen.digest, frozen.definition)
            media.freeze_draft(db, row.id)
        if is_new or row.status != "open":
            studies.set_status(db, row.id, "open")
            audit_log.note(db, who, slug, StudySentence.OPENED.format(number=number))
    return number


def check_openable(installation: Installation, db: Connection, slug: str, reviewed: str | None) -> Study:
    """Gives the draft, unless something stands in the way of opening it. No model is asked."""
    study_id = find_study(db, slug).id
    draft = studies.draft(db, study_id)
    if reviewed is not None and reviewed != freeze(installation, draft).digest:
        raise Refused("The draft has changed since you looked at it. Please look again.")
    for check in (
        *obstacles(installation, db, study_id, draft),
        *definition_checks(installation, db, study_id, draft),
    ):
        if check.level == "obstacle":
            raise Refused(f"{check.title}. {check.detail}")
    for task in draft.all_tasks:
        check_task(installation.worlds, task)
    return draft


def definition_checks(installation: Installation, db: Connection, study_id: int, draft: Study) -> list[Check]:
    """The launch checks. A version that has been open may open again, although a later rule is against it."""
    checks = [
        *launch_checks.checks(draft),
        *mended_in("hypotheses", hypothesis_checks(draft)),
        *mended_in("language", language_checks(draft)),
        *mended_in("media", media_checks(draft)),
    ]
    checks += mended_in("rubrics", checks_against_data(installation, db, study_id, draft))
    checks += _label_checks(installation, db, study_id, draft)
    checks += name_checks(installation, db, study_id, draft)
    if _differs_from_latest(installation, db, study_id, draft):
        return checks
    return [check._replace(level="warning") if check.level == "obstacle" else check for check in checks]


def _label_checks(installation: Installation, db: Connection, study_id: int, draft: Study) -> list[Check]:
    latest = installation.latest(db, study_id)
    passed = list(design_changes.passed_labels(latest, draft)) if latest else []
    if not passed or not tallies.people(db, study_id):
        return []
    advice = "The report will call those who have taken part by the new labels. Check that these fit them."
    return [Check("warning", "A condition has another one's label", " ".join([*passed, advice]))]


def name_checks(installation: Installation, db: Connection, study_id: int, draft: Study) -> list[Check]:
    """What the draft's names would pool or split in the data so far."""
    latest, taken = installation.latest(db, study_id), _versions_taken(installation, db, study_id)
    return name_changes.checks(taken, filled_in(installation, draft), latest) if latest and taken else []


def _versions_taken(installation: Installation, db: Connection, study_id: int) -> list[Study]:
    ids = sorted({group.version_id for group in tallies.people(db, study_id)})
    return [installation.version(db, version_id) for version_id in ids]


def _differs_from_latest(installation: Installation, db: Connection, study_id: int, draft: Study) -> bool:
    return filled_in(installation, draft) != installation.latest(db, study_id)


def is_version(
    installation: Installation, db: Connection, version: studies.VersionRow, frozen: FrozenDraft
) -> bool:
    """Whether a draft is the same as a version.

    Their digests may differ only because an older release, with fewer settings, stored the version.
    """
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
            latest = installation.latest(db, row.id)
            check_budget(db, row.id, latest)
            if latest and (gone := _missing_to_keep_out(db, latest)):
                raise Refused(
                    f"This study keeps out the people of “{gone[0]}”, which has been deleted. "
                    "Take it off that list under Recruiting, and open the new version."
                )
        if row.status != status:
            studies.set_status(db, row.id, status)
            audit_log.note(db, who, slug, _STATUS_SENTENCES[status].value)


def delete_study(installation: Installation, slug: str, who: str, typed: str) -> None:
    """Deletes a study with all its data. `typed` is its slug, as the researcher typed it to confirm."""
    with installation.db.write() as db:
        row = find_study(db, slug)
        participants = sum(tallies.people(db, row.id).values())
        if participants and row.status != "closed":
            raise Refused.at("slug", "This study has data. Close it first.")
        if dependent := _study_keeping_out(installation, db, row):
            raise Refused.at(
                "slug",
                f"Study “{dependent}” keeps out this study's people, and could no longer tell who they are. "
                "Close it first, or open a version of it that does not keep them out.",
            )
        if typed.strip() != slug:
            raise Refused.at("slug", f"To delete the study, type its slug: {slug}")
        media.end_uses(db, row.id)
        media.discard_unused(db)
        studies.delete(db, row.id)
        installation.db.owe_scrub()
        audit_log.note(
            db, who, slug, StudySentence.DELETED.format(people=counted(participants, "participant"))
        )
    # A new study with this slug would else go on from its runs.
    shutil.rmtree(installation.config.evaluation_folder(slug), ignore_errors=True)
    installation.db.scrub()


def _study_keeping_out(installation: Installation, db: Connection, kept_out: studies.StudyRow) -> str | None:
    """The slug of an open or paused study that turns away the people of this one."""
    for row in studies.every(db):
        if row.id != kept_out.id and row.status in ("open", "paused"):
            latest = installation.latest(db, row.id)
            if latest and kept_out.slug in latest.recruiting.keep_out:
                return row.slug
    return None


def _missing_to_keep_out(db: Connection, study: Study) -> list[str]:
    return [slug for slug in study.recruiting.keep_out if not studies.find(db, slug)]


def preview_version(installation: Installation, db: Connection, study_id: int) -> int:
    """The id of a version that holds the draft. Unless it was opened, no real participant gets it."""
    draft = studies.draft(db, study_id)
    if obstacle := endpoint_obstacle(installation, draft):
        raise Refused(obstacle)
    frozen = freeze(installation, draft)
    released = studies.released(db, study_id)
    if released and is_version(installation, db, released[-1], frozen):
        return released[-1].id
    if stored := studies.version_with(db, study_id, frozen.digest):
        return stored
    media.freeze_draft(db, study_id)
    return studies.add_version(db, study_id, None, frozen.digest, frozen.definition)


def filled_in(installation: Installation, draft: Study) -> Study:
    """The draft with the model's name and the prompts written out, so that neither can change under it."""
    if not any(settings.assistant_abilities.calls_model for settings in draft.all_settings):
        return draft
    draft = prompts.written_out(draft)

    def with_model_named(settings: dict[str, object]) -> dict[str, object]:
        if "model" in settings and settings["model"] is None:
            return settings | {"model": installation.config.planlab_model}
        return settings

    factors = []
    for factor in draft.factors:
        levels = {name: with_model_named(settings) for name, settings in factor.levels.items()}
        factors.append(factor.but(levels=levels))
    return draft.but(
        settings=draft.settings.but(**with_model_named(dict(draft.settings))), factors=tuple(factors)
    )


def freeze(installation: Installation, draft: Study) -> FrozenDraft:
    definition = filled_in(installation, draft).model_dump_json()
    return FrozenDraft(hashlib.sha256(definition.encode()).hexdigest(), definition)


def obstacles(installation: Installation, db: Connection, study_id: int, draft: Study) -> list[Check]:
    """What the installation and the stored data hold against opening a draft."""
    is_new = _differs_from_latest(installation, db, study_id, draft)
    details = {
        ("The draft breaks a rule", "overview"): broken_rule(draft) if is_new else None,
        ("The model is not set up", "assistant"): endpoint_obstacle(installation, draft),
        ("The design has changed", "factors"): _design_obstacle(installation, db, study_id, draft),
        ("The budget is spent", "costs"): budget_obstacle(db, study_id, draft),
        ("A study to keep out does not exist", "recruiting"): ", ".join(_missing_to_keep_out(db, draft)),
    }
    return [Check("obstacle", title, detail, form) for (title, form), detail in details.items() if detail]


def endpoint_obstacle(installation: Installation, draft: Study) -> str | None:
    if draft.stimuli and not draft.all_tasks:
        # Only a task calls a model.
        return None
    for settings in draft.all_settings:
        if missing := missing_set_up(settings, installation.config):
            return None if needs_no_model(installation.worlds, filled_in(installation, draft)) else missing
    return None


def fits_the_data(installation: Installation, db: Connection, study_id: int, draft: Study) -> bool:
    """Whether its conditions and names may follow those of the versions that people have taken."""
    levels = [check.level for check in name_checks(installation, db, study_id, draft)]
    return "obstacle" not in levels and not _design_obstacle(installation, db, study_id, draft)


def _design_obstacle(installation: Installation, db: Connection, study_id: int, draft: Study) -> str | None:
    """Why the draft's factors cannot be used, if people have taken part under others."""
    latest = installation.latest(db, study_id)
    for taken in _versions_taken(installation, db, study_id):
        if reason := design_changes.conflict(taken, filled_in(installation, draft), latest):
            return reason
    return None
