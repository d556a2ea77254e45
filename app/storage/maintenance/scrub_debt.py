"""Whether a scrub is owed. Files in the data folder say so, for every process and across restarts."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from app.storage.maintenance import disk


class ScrubDebt:
    """The deletions that the files may still hold traces of. A marker's time is that of its oldest."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # A scrub answers only for what was deleted before it began.
        self._due = folder / "scrub-due"
        self._begun = folder / "scrub-begun"
        self._obstacle = folder / "scrub-obstacle"

    def incur(self) -> None:
        """Notes a deletion. Call this in the transaction that deletes, so that no crash can lose the note."""
        with suppress(FileExistsError):
            self._due.touch(exist_ok=False)
        disk.sync_folder(self._folder)

    def begin(self) -> None:
        """Takes on all deletions so far. Call this in a transaction, so that none of them is under way."""
        if self._begun.exists():
            self._due.unlink(missing_ok=True)
        else:
            self._due.replace(self._begun)

    def finish(self) -> None:
        self.note_obstacle(None)
        self._begun.unlink(missing_ok=True)

    def has_grown(self) -> bool:
        """Whether anything was deleted since the last scrub began."""
        return self._due.exists()

    def since(self) -> datetime | None:
        times = []
        # In this order, a marker that is being renamed cannot be missed.
        for marker in (self._due, self._begun):
            with suppress(FileNotFoundError):
                times.append(datetime.fromtimestamp(marker.stat().st_mtime, UTC))
        return min(times, default=None)

    def obstacle(self) -> str | None:
        if not self.since():
            return None
        try:
            # A full disk takes the file, but not its text.
            return self._obstacle.read_text(encoding="utf-8") or "The disk is full."
        except FileNotFoundError:
            return None

    def note_obstacle(self, sentence: str | None) -> None:
        if sentence is None:
            self._obstacle.unlink(missing_ok=True)
        elif sentence != self.obstacle():
            draft = self._obstacle.with_suffix(".new")
            with suppress(OSError):
                draft.write_text(sentence, encoding="utf-8")
            with suppress(OSError):
                draft.replace(self._obstacle)
