"""Looking after an installation: starting up, backing up and restoring."""

from pathlib import Path

from app.config import Config
from app.domain.base import Refused
from app.storage import backups, jobs, llm_calls, studies, tallies
from app.storage.database import is_current
from app.usecases.lab import Lab


def recover(lab: Lab) -> None:
    """Whatever was under way when the server stopped is over, and nobody should wait for it."""
    with lab.db.write() as db:
        llm_calls.end_leases(db)
        jobs.end_all(db, "It was cut short when the server stopped.")
    lab.db.scrubber.settle()


def back_up(config: Config, target: Path | None) -> Path:
    """This never migrates, so it also serves before an upgrade."""
    return backups.back_up(
        config.database_file, target or backups.usual_place(config.database_file, "backup")
    )


def restore(config: Config, backup: Path) -> Path | None:
    is_current(backups.revision_of(backup), backup)
    config.planlab_data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    return backups.restore(backup, config.database_file)


def check_services(lab: Lab) -> None:
    """A missing service must stop the server from starting, and not a participant in the middle of a task."""
    with lab.db.read() as db:
        for row in studies.every(db):
            in_use = {each.version_id for each in tallies.people(db, row.id) if each.status == "in_progress"}
            if row.status != "closed":
                in_use |= {version.id for version in studies.released(db, row.id)[-1:]}
            for task in (task for version in in_use for task in lab.version(db, version).all_tasks):
                if task.service not in lab.worlds.gateway.services:
                    raise Refused(
                        f"Study “{row.slug}” needs service {task.service}. Add its file to PLANLAB_SERVICES."
                    )
