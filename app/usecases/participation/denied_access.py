"""Pauses enrolment when an endpoint turns a study away, so that no newcomer's time is wasted."""

from sqlalchemy import Connection

from app.domain.settings import Settings
from app.storage.queries import audit_log, studies
from app.usecases.audit import StudySentence
from app.usecases.installation import Installation
from app.usecases.participation.spending import PLANLAB

_PAUSED = StudySentence.PAUSED_BY_ENDPOINT
_OTHER_CHANGES_OF_STATUS = (
    StudySentence.OPENED,
    StudySentence.PAUSED,
    StudySentence.PAUSED_AT_CAP,
    StudySentence.RESUMED,
    StudySentence.CLOSED,
)
_ENTRIES_SEARCHED = 200


def pause_if_access_denied(
    installation: Installation, db: Connection, study_id: int, settings: Settings, reason: str
) -> None:
    """Pauses an open study whose newcomers would call the model that was denied.

    A preview or an older version may use a model that newcomers do not get.
    """
    row = studies.by_id(db, study_id)
    study = installation.latest(db, study_id)
    if row.status == "open" and study and _access(settings) in map(_access, study.all_settings):
        studies.set_status(db, study_id, "paused")
        audit_log.note(db, PLANLAB, row.slug, _PAUSED.format(cause=f"{settings.model}: {reason}"))


def reason_for_pause(db: Connection, row: studies.StudyRow) -> str | None:
    """The endpoint's words, while the pause that they caused lasts."""
    if row.status != "paused":
        return None
    for entry in audit_log.latest(db, _ENTRIES_SEARCHED, row.slug):
        if _PAUSED.matches(entry.what):
            return entry.what.removeprefix(_PAUSED.opening_words)
        if any(sentence.matches(entry.what) for sentence in _OTHER_CHANGES_OF_STATUS):
            return None
    return None


def _access(settings: Settings) -> tuple[object, ...]:
    """The settings that decide whether an endpoint lets a call in."""
    calls_model = settings.assistant_abilities.calls_model
    return calls_model, settings.model, settings.base_url, settings.key_variable, settings.extra_body
