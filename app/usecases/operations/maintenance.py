"""Looking after an installation: checking it, backing it up, restoring it and moving it."""

from contextlib import closing
from pathlib import Path

from app.config import Config
from app.domain.base import Refused
from app.domain.participation.events import UNDER_WAY
from app.storage.engines.sqlite import Sqlite
from app.storage.maintenance import backups, schema
from app.storage.queries import studies, tallies
from app.usecases.installation import Installation, database_for


def back_up(config: Config, target: Path | None) -> Path:
    """This never migrates, so it also serves before an upgrade."""
    target = target or backups.usual_place(config.planlab_data_dir, "backup")
    with closing(database_for(config)) as database:
        database.back_up(target)
    return target


def restore(config: Config, backup: Path) -> Path | None:
    """Gives the file that now has what the database held, if it held anything."""
    schema.check_known(backups.revision_of(backup))
    aside = backups.usual_place(config.planlab_data_dir, "before-restore")
    with closing(database_for(config)) as database:
        return aside if database.restore(backup, aside) else None


def move_to_postgres(config: Config) -> Path:
    """Gives the SQLite file's new place. It leaves the data folder, so that no server goes on with it."""
    if not config.database_url:
        raise Refused("Set DATABASE_URL to the PostgreSQL database that the data should move to.")
    old = Sqlite(config.planlab_data_dir)
    if not old.file.is_file():
        raise Refused(f"There is no database at {old.file}. Is PLANLAB_DATA_DIR right?")
    old.check_unused()
    with closing(database_for(config)) as database, database.read() as db:
        if schema.revision(db) and (own := [row.slug for row in studies.every(db) if not row.demo]):
            raise Refused(f"PostgreSQL already holds study “{own[0]}”. To replace it, use planlab restore.")
    restore(config, old.file)
    old.move_to(aside := backups.usual_place(config.planlab_data_dir, "before-move"))
    return aside


def left_behind(config: Config) -> Path | None:
    """A SQLite file that this installation does not use, though its owner may think so."""
    file = Sqlite(config.planlab_data_dir).file
    return file if config.database_url and file.exists() else None


def check_services(installation: Installation) -> None:
    """A missing service must stop the server from starting, and not a participant in the middle of a task."""
    with installation.db.read() as db:
        for row in studies.every(db):
            in_use = {each.version_id for each in tallies.people(db, row.id) if each.status in UNDER_WAY}
            if row.status != "closed":
                in_use |= {version.id for version in studies.released(db, row.id)[-1:]}
            for task in (task for version in in_use for task in installation.version(db, version).all_tasks):
                if task.service not in installation.worlds.gateway.services:
                    raise Refused(
                        f"Study “{row.slug}” needs service {task.service}. Add its file to PLANLAB_SERVICES."
                    )
