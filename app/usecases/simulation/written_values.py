"""Finds the values that a service would read in what somebody wrote."""

from collections.abc import Sequence
from datetime import date

from simulated_apis.service import Action

_LONGEST_PHRASE = 5


def values_in(words: Sequence[str], action: Action, name: str, today: date) -> list[object]:
    """Every value of a parameter that the service would read in a few of these words in a row."""
    phrases = {
        " ".join(words[at : at + length]).strip(".,;:!?()\"'")
        for at in range(len(words))
        for length in range(1, _LONGEST_PHRASE + 1)
    }
    readings = (action.read({name: phrase}, today)[0] for phrase in phrases)
    return [reading[name] for reading in readings if name in reading]
