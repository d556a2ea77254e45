"""Whose data an export holds, and whether it is made for sharing."""

from collections.abc import Collection
from datetime import date

from app.domain.base import Refused, Value
from app.domain.participation.events import STATUSES
from app.export.records import Record


class Selection(Value):
    """The filters and options of one export.

    An empty filter lets everyone through. The days are those of consent, in UTC, and both count.
    """

    cells: tuple[str, ...] = ()
    versions: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    bots: bool = False
    share: bool = False

    def check(self, cells: Collection[str], versions: Collection[str]) -> None:
        """Refuses a filter that names something the study lacks, or days in the wrong order."""
        for name, asked, known in (
            ("cell", self.cells, cells),
            ("version", self.versions, versions),
            ("status", self.statuses, STATUSES),
        ):
            if unknown := set(asked) - set(known):
                raise Refused(f"There is no {name} “{min(unknown)}”. Choose from: {', '.join(known)}.")
        if self.since and self.until and self.since > self.until:
            raise Refused(f"The first day, {self.since}, is after the last, {self.until}.")

    def admits(self, record: Record) -> bool:
        if self.cells and record.row.cell not in self.cells:
            return False
        if self.versions and record.version not in self.versions:
            return False
        if self.statuses and record.row.status not in self.statuses:
            return False
        if not (self.since or self.until):
            return True
        if record.erased:
            # Their day of consent is no longer known.
            return False
        return (self.since or date.min) <= record.row.started_at.date() <= (self.until or date.max)

    @property
    def filters(self) -> dict[str, object]:
        """The filters that are set, for the manifest."""
        return self.model_dump(mode="json", exclude_defaults=True, exclude={"bots", "share"})

    @property
    def in_words(self) -> list[str]:
        """What sets it apart from the export of everyone."""
        words = []
        if self.share:
            words.append("for sharing")
        if self.bots:
            words.append("with bots")
        for name, values in (("cell", self.cells), ("version", self.versions), ("status", self.statuses)):
            if values:
                words.append(f"{name} {' or '.join(values)}")
        if self.since:
            words.append(f"began on or after {self.since}")
        if self.until:
            words.append(f"began on or before {self.until}")
        return words


EVERYONE = Selection()
