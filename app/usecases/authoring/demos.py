"""Opens the demo studies when the server starts, and keeps them in step with the preset."""

from contextlib import suppress

from sqlalchemy import Connection

from app.assistant.factory import with_model
from app.domain.base import Refused
from app.domain.study.definition import Study
from app.storage.queries import audit_log, studies
from app.usecases.audit import StudySentence, is_edit
from app.usecases.authoring.history.keeping import Edit, store_edit
from app.usecases.authoring.studies import create_study, fits_the_data, open_study
from app.usecases.authoring.study_files import load_study
from app.usecases.installation import COMMAND_LINE, Installation, find_study

# A local model with no graphics card can take minutes over a plan.
DEMO_TIMEOUT_SECONDS = 300


def open_demos(installation: Installation) -> list[str]:
    """Opens the demos that this installation can run, and gives their slugs.

    One that someone has stopped or deleted stays so.
    """
    preset = load_study("plan-then-execute", installation.worlds)
    demos: dict[str, Study] = {"demo": preset}
    if installation.config.planlab_model:
        live = with_model(preset.settings).but(plan_source="live", timeout_seconds=DEMO_TIMEOUT_SECONDS)
        demos["demo-llm"] = preset.but(settings=live)
    opened = []
    for slug, study in demos.items():
        if _open_demo(installation, slug, study):
            opened.append(slug)
    return opened


def _open_demo(installation: Installation, slug: str, preset: Study) -> bool:
    """Creates, renews and opens one demo, as far as that is needed. Gives whether it is on offer."""
    with installation.db.read() as db:
        if not studies.find(db, slug) and _was_deleted(db, slug):
            return False
    # It is there already after the first start, or if another server was quicker.
    with suppress(Refused):
        create_study(installation, preset, slug, demo=True)
    with installation.db.write() as db:
        row = find_study(db, slug)
        if not row.demo or row.status not in ("draft", "open"):
            return False
        if studies.draft(db, row.id) != preset:
            if _was_edited(db, slug) or not fits_the_data(installation, db, row.id, preset):
                return True
            renewal = Edit.of(studies.draft_text(db, row.id), preset)
            store_edit(db, row.id, renewal, COMMAND_LINE, StudySentence.DEMO_RENEWED.value)
            audit_log.note(db, COMMAND_LINE, slug, StudySentence.DEMO_RENEWED.value)
    # Opening again makes a new version only if something changed, such as PLANLAB_MODEL.
    open_study(installation, slug)
    return True


def _was_deleted(db: Connection, slug: str) -> bool:
    return any(StudySentence.DELETED.matches(entry.what) for entry in audit_log.latest(db, None, slug))


def _was_edited(db: Connection, slug: str) -> bool:
    """Whether anyone has edited the draft. The log may also hold an earlier study of this name."""
    for entry in audit_log.latest(db, None, slug):
        if StudySentence.CREATED.matches(entry.what):
            break
        if is_edit(entry.what):
            return True
    return False
