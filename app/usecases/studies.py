"""Creating, opening and closing studies."""

import hashlib
import re
import secrets

from sqlalchemy import Connection

from app.assistant import prompts
from app.assistant.chat import Outage, endpoint_for
from app.domain.base import Refused
from app.domain.study import Study
from app.storage import studies
from app.usecases.lab import Lab, find_study


def create_study(lab: Lab, study: Study, slug: str, demo: bool = False) -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", slug):
        reason = "A slug has up to 60 lower-case letters, digits, hyphens and underscores."
        raise Refused(reason, {"slug": reason})
    with lab.db.write() as db:
        if studies.find(db, slug):
            raise Refused(f"There is already a study “{slug}”.", {"slug": "This one is taken."})
        studies.add(db, slug, study, secrets.randbits(48), demo)


def open_study(lab: Lab, slug: str) -> int:
    """Let people in, and give the number of the version that they get."""
    with lab.db.write() as db:
        row = find_study(db, slug)
        digest, definition = _freeze(lab, studies.draft(db, row.id))
        released = studies.released(db, row.id)
        number = len(released)
        if not released or released[-1].digest != digest:
            number += 1
            studies.add_version(db, row.id, number, digest, definition)
        studies.set_status(db, row.id, "open")
    return number


def close_study(lab: Lab, slug: str) -> None:
    """Let nobody new in. Those who have begun can finish."""
    with lab.db.write() as db:
        studies.set_status(db, find_study(db, slug).id, "closed")


def preview_version(lab: Lab, db: Connection, study_id: int) -> int:
    """A frozen copy of the draft, which no real participant gets."""
    digest, definition = _freeze(lab, studies.draft(db, study_id))
    return studies.version_with(db, study_id, digest) or studies.add_version(
        db, study_id, None, digest, definition
    )


def filled_in(lab: Lab, draft: Study) -> Study:
    """The draft with the model's name and the prompts written out, so that neither can change under it."""
    if all(settings.assistant != "llm" for settings in draft.all_settings):
        return draft
    defaults = {
        "model": lab.config.planlab_model,
        "plan_prompt": prompts.PLAN_PROMPT,
        "action_prompt": prompts.ACTION_PROMPT,
    }

    def fill(settings: dict[str, object]) -> dict[str, object]:
        return {name: defaults.get(name) if value is None else value for name, value in settings.items()}

    factors = [
        each.but(levels={name: fill(level) for name, level in each.levels.items()}) for each in draft.factors
    ]
    return draft.but(settings=draft.settings.but(**fill(dict(draft.settings))), factors=tuple(factors))


def _freeze(lab: Lab, draft: Study) -> tuple[str, str]:
    study = filled_in(lab, draft)
    for settings in study.all_settings:
        if settings.assistant == "llm":
            try:
                endpoint_for(settings, lab.config)
            except Outage as unusable:
                raise Refused(str(unusable)) from None
    definition = study.model_dump_json()
    return hashlib.sha256(definition.encode()).hexdigest(), definition
