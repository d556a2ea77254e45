"""A fault in what an author wrote, which knows where it lies, so that its line or field can be named."""

from collections.abc import Sequence

# The names and list indexes that lead to a value.
Location = tuple[str | int, ...]
_WORDS = {"when": "condition"}
_SINGULARS = {"hypotheses": "hypothesis", "sections": "passage", "intends": "intended action"}


def field_name(location: Location) -> str:
    """A location as messages give it: like `pages[2].title`, counting from 1."""
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


def place_in_words(location: Location) -> str:
    """A location for someone who sees no file: like `page 2, title`."""
    steps: list[str] = []
    for before, key in zip((None, *location), location, strict=False):
        if isinstance(key, str):
            steps.append("its name" if key == "[key]" else _WORDS.get(key, key.replace("_", " ")))
        elif isinstance(before, str) and before.endswith("s"):
            steps[-1] = f"{_SINGULARS.get(before, steps[-1].removesuffix('s'))} {key + 1}"
        else:
            steps.append(f"entry {key + 1}")
    return ", ".join(steps)


class FaultAt(ValueError):
    """For a validator to raise. `location` leads on from the value that it checks.

    `also` has the other values of a fault that lies between several, such as two settings that clash.
    """

    def __init__(self, location: Location, reason: str, also: Sequence[Location] = ()) -> None:
        super().__init__(reason)
        self.location, self.also = location, also
