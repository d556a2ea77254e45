"""Taking a preset as a participant, before any study is made of it.

Each try-out is a preview in a study of its own, which is in no list and no audit log.
"""

import secrets
import time

from sqlalchemy import Connection

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.storage.maintenance import purging
from app.storage.queries import media, studies
from app.usecases.authoring.gallery import Preset, find_preset
from app.usecases.authoring.media.intake import taking_in
from app.usecases.authoring.media.loading import preset_with_media
from app.usecases.authoring.studies import endpoint_obstacle
from app.usecases.installation import Installation, find_study
from app.usecases.participation.enrol import start_preview

# Enough for a class that tries presets at the same time. A new one deletes the oldest.
KEPT = 50


def obstacle_to_trying(installation: Installation, preset: Preset) -> str | None:
    if missing := endpoint_obstacle(installation, preset.study):
        return f"This preset needs a language model. {missing}"
    return None


def try_preset(installation: Installation, name: str, cell: str) -> str:
    """Starts a preview of a preset in this cell, and gives its token."""
    preset = find_preset(name)
    if cell not in preset.study.cells:
        raise Refused("Please choose one of the preset's conditions.")
    if obstacle := obstacle_to_trying(installation, preset):
        raise Refused(obstacle)
    # No slug that a researcher gives has a space.
    slug = f"{name} {secrets.token_hex(8)}"
    with taking_in(installation) as intake:
        study = preset_with_media(intake, name)
        with installation.db.write() as db:
            _add(db, slug, study)
            _delete_the_oldest(db)
    purging.purge_media(installation.db, time.sleep)
    return start_preview(installation, slug, cell)


def _add(db: Connection, slug: str, study: Study) -> None:
    studies.add(db, slug, study, secrets.randbits(48), secrets.token_hex(32), demo=False)
    study_id = find_study(db, slug).id
    studies.set_status(db, study_id, studies.TRY_OUT)
    media.use_in_draft(db, study_id, study.media.values())


def _delete_the_oldest(db: Connection) -> None:
    for study_id in studies.try_outs(db)[:-KEPT]:
        media.end_uses(db, study_id)
        media.discard_unused(db)
        studies.delete(db, study_id)
