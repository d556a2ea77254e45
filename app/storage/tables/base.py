"""What all tables share: their metadata and column types."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import (
    DateTime,
    Dialect,
    MetaData,
    TypeDecorator,
    types,
)


class Utc(TypeDecorator[datetime]):
    """A moment in time. It is stored without a zone, and always in UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        # Much quicker than `replace`, and an export reads millions.
        return datetime.combine(value, value.time(), UTC)

    def result_processor(self, dialect: Dialect, coltype: Any) -> Callable[[Any], datetime | None] | None:
        """SQLite gives text, which is read in one step where the usual way takes three."""
        if dialect.name == "sqlite":
            return _moment_in
        return super().result_processor(dialect, coltype)


# The events of one click share their time.
@lru_cache(8)
def _moment_in(text: str | None) -> datetime | None:
    return None if text is None else datetime.fromisoformat(text + "Z")


def storable(text: str) -> str:
    """The text without NUL, which a model or a mistyped link can send, and PostgreSQL refuses."""
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")


class _Storable(TypeDecorator[str]):
    impl = types.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value is None:
            return None
        return storable(value)


Text = types.Text().with_variant(_Storable(), "postgresql")


def now() -> datetime:
    return datetime.now(UTC)


metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)
