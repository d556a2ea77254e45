"""The caps on a study's model calls. Those of the latest version hold for everyone, so they can be raised."""

from sqlalchemy import Connection

from app.domain.base import Refused, counted
from app.domain.study.definition import Study
from app.domain.study.spending import Spending
from app.storage.queries import audit_log, studies, tallies
from app.usecases.audit import StudySentence
from app.usecases.installation import Installation

# Who the audit log names for a change that no person made.
PLANLAB = "Planlab itself"


def caps_for(installation: Installation, db: Connection, study_id: int, version: Study) -> Spending:
    """The caps for a participant on `version`, whose own hold only until the study is first opened."""
    latest = installation.latest(db, study_id)
    return (latest or version).spending


def budget_obstacle(db: Connection, study_id: int, study: Study) -> str | None:
    """Why the study may take nobody new, if it has reached its cap on tokens."""
    cap = study.spending.tokens_per_study
    if not cap:
        return None
    spent = sum(model.tokens for model in tallies.models(db, study_id))
    if spent < cap:
        return None
    used = counted(spent, "token")
    return f"The study has used {used}, and its cap is {cap:,}. Raise it, and open a new version."


def check_budget(db: Connection, study_id: int, study: Study | None) -> None:
    if study and (obstacle := budget_obstacle(db, study_id, study)):
        raise Refused(obstacle)


def pause_if_spent(installation: Installation, db: Connection, study_id: int) -> None:
    study = installation.latest(db, study_id)
    if not (study and budget_obstacle(db, study_id, study)):
        return
    row = studies.by_id(db, study_id)
    if row.status == "open":
        studies.set_status(db, study_id, "paused")
        audit_log.note(db, PLANLAB, row.slug, StudySentence.PAUSED_AT_CAP.value)
