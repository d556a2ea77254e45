"""Which migration a database has reached, and taking it further."""

from sqlalchemy import Connection, inspect, text

from app.domain.base import Refused
from app.paths import data_folder


def revision(db: Connection) -> str | None:
    if not inspect(db).has_table("alembic_version"):
        return None
    found: str | None = db.scalar(text("SELECT max(version_num) FROM alembic_version"))
    return found


def is_current(reached: str | None) -> bool:
    """Refuses a database that a later release has written, which this one could only damage."""
    known = sorted(file.name.partition("_")[0] for file in data_folder("migrations").glob("versions/*.py"))
    if reached and reached not in known:
        raise Refused(f"The database was written by a newer Planlab (migration {reached}). Upgrade Planlab.")
    return reached == known[-1]


def upgrade(db: Connection, to: str = "head") -> None:
    # A server that has nothing to migrate saves 10 MiB by never loading Alembic.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(data_folder("migrations")).replace("%", "%%"))
    command.upgrade(config, to)
