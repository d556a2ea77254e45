"""Which migration a database has reached, and taking it further."""

from sqlalchemy import Connection, inspect, text

from app.domain.base import Refused
from app.paths import data_folder


def revision(db: Connection) -> str | None:
    """The last migration that was applied, or None for an empty database."""
    if not inspect(db).has_table("alembic_version"):
        return None
    found: str | None = db.scalar(text("SELECT max(version_num) FROM alembic_version"))
    return found


def is_current(reached: str | None) -> bool:
    """Whether a database has reached this release's last migration. One that has gone further is refused."""
    check_known(reached)
    return reached == _known_revisions()[-1]


def check_known(reached: str | None) -> None:
    """Refuses a database that a later release has written, which this one could only damage."""
    if reached and reached not in _known_revisions():
        raise Refused(f"The database was written by a newer Planlab (migration {reached}). Upgrade Planlab.")


def _known_revisions() -> list[str]:
    return sorted(file.name.partition("_")[0] for file in data_folder("migrations").glob("versions/*.py"))


def upgrade(db: Connection, to: str = "head") -> None:
    # A server that has nothing to migrate saves 10 MiB by never loading Alembic.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(data_folder("migrations")).replace("%", "%%"))
    command.upgrade(config, to)
