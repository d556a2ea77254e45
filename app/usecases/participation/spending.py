"""The caps on a study's model calls. Those of the latest version hold for everyone, so they can be raised."""

from sqlalchemy import Connection

from app.domain.base import Refused
from app.domain.study.costs import Spending
from app.domain.study.definition import Study
from app.storage.queries import audit_log, studies, tallies
from app.usecases.installation import Installation

PLANLAB = "Planlab itself"


def caps_for(installation: Installation, db: Connection, study_id: int, own: Study) -> Spending:
    return (installation.latest(db, study_id) or own).spending


def budget_obstacle(db: Connection, study_id: int, study: Study) -> str | None:
    cap = study.spending.tokens_per_study
    if cap and (spent := sum(model.tokens for model in tallies.models(db, study_id))) >= cap:
        return (
            f"The study has used {spent:,} tokens, and its cap is {cap:,}. Raise it, and open a new version."
        )
    return None


def check_budget(db: Connection, study_id: int, study: Study | None) -> None:
    if study and (obstacle := budget_obstacle(db, study_id, study)):
        raise Refused(obstacle)


def pause_if_spent(installation: Installation, db: Connection, study_id: int) -> None:
    study = installation.latest(db, study_id)
    if (
        study
        and budget_obstacle(db, study_id, study)
        and (row := studies.by_id(db, study_id)).status == "open"
    ):
        studies.set_status(db, study_id, "paused")
        audit_log.note(db, PLANLAB, row.slug, "Paused the study at its cap on tokens")
