"""Commands that may cross the assistant's work on their way to the server."""

from typing import NamedTuple

from pydantic import NonNegativeInt

from app.domain.commands import Command
from app.domain.trial.state import Trial


class Sight(NamedTuple):
    """How far a trial had come on some page: its attempts, and how many of them no longer waited to run."""

    shown: int
    settled: int

    @classmethod
    def of(cls, trial: Trial) -> "Sight":
        shown = len(trial.attempts)
        return cls(shown, shown - 1 if has_waiting_attempt(trial) else shown)


def has_waiting_attempt(trial: Trial) -> bool:
    """Whether the newest attempt has neither run nor been put aside."""
    return bool(trial.attempts) and trial.newest.fate == "open" and trial.newest.outcome is None


class Interruption(Command):
    """A command that counts from any page of its trial, however far that has moved on since.

    Its button gives the trial's place on the route, and the page's `Sight`. Without them it is an ordinary
    command, which counts only from the current page.
    """

    button_fields = ("page", "shown", "settled")

    page: int | None = None
    shown: NonNegativeInt | None = None
    settled: NonNegativeInt | None = None

    @property
    def saw_an_action_wait(self) -> bool:
        return self.shown != self.settled

    def sight(self, trial: Trial) -> Sight:
        """What its sender had seen, which cannot be more than there is."""
        most = Sight.of(trial)
        if self.shown is None or self.settled is None:
            return most
        return Sight(min(self.shown, most.shown), min(self.settled, most.settled))


class PageSignal(Command):
    """A command that a page sends by itself. From an outdated page, it is dropped without a word."""
