"""Whose data an export holds, and whether it is made for sharing."""

from collections.abc import Collection
from datetime import date

from app.domain.base import Refused, Value
from app.domain.participation.events import STATUSES
from app.export.records import Record


class Selection(Value):
    """An empty filter lets everyone through. The days are those of consent, in UTC, and both count."""

    cells: tuple[str, ...] = ()
    versions: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    bots: bool = False
    share: bool = False

    def check(self, cells: Collection[str], versions: Collection[str]) -> None:
        for name, asked, known in (
            ("cell", self.cells, cells),
            ("version", self.versions, versions),
            ("status", self.statuses, STATUSES),
        ):
            if unknown := set(asked) - set(known):
                raise Refused(f"There is no {name} “{min(unknown)}”. Choose from: {', '.join(known)}.")
        if self.since and self.until and self.since > self.until:
            raise Refused(f"The first day, {self.since}, is after the last, {self.until}.")

    def admits(self, who: Record) -> bool:
        if (self.since or self.until) and who.erased:
            return False
        return (self.since or date.min) <= who.row.started_at.date() <= (self.until or date.max) and all(
            value in asked or not asked
            for value, asked in (
                (who.row.cell, self.cells),
                (who.version, self.versions),
                (who.row.status, self.statuses),
            )
        )

    @property
    def filters(self) -> dict[str, object]:
        return self.model_dump(mode="json", exclude_defaults=True, exclude={"bots", "share"})


EVERYONE = Selection()
