"""Files by which the workers on one data folder know of each other, even while the database fails."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl


class WorkerMarks:
    """The folder `workers`. Its files are empty, so they serve on a full disk."""

    def __init__(self, data_folder: Path) -> None:
        self._folder = data_folder / "workers"
        self._failure = self._folder / "last-failure"
        self._held: BinaryIO | None = None

    def hold(self, name: str) -> None:
        """Marks this process as running, by a lock that the system frees when it dies."""
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            self._failure.open("ab").close()
            if sys.platform != "win32":
                self._held = self._mark(name).open("wb")
                try:
                    fcntl.flock(self._held, fcntl.LOCK_EX)
                except OSError:
                    # Some network drives have no locks, and a mark without one would say "stopped".
                    self.remove(name)

    def release(self) -> None:
        if self._held:
            self._held.close()

    def is_running(self, name: str) -> bool | None:
        """Whether a worker runs. Gives None if it has no mark here, as when it is on another machine."""
        if sys.platform == "win32":
            return None
        try:
            with self._mark(name).open("rb") as mark:
                fcntl.flock(mark, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except OSError:
            return None
        return False

    def remove(self, name: str) -> None:
        with suppress(OSError):
            self._mark(name).unlink()

    def note_failure(self) -> None:
        """Tells all workers that a write has failed."""
        with suppress(OSError):
            os.utime(self._failure)

    def last_failure(self) -> int:
        """A number that changes with each `note_failure`."""
        try:
            return self._failure.stat().st_mtime_ns
        except OSError:
            return 0

    def _mark(self, name: str) -> Path:
        return self._folder / f"{name}.lock"
