"""A fault in what an author wrote, which knows where it lies, so that its line or field can be named."""

# The names and list indexes that lead to a value.
Location = tuple[str | int, ...]


def field_name(location: Location) -> str:
    """A location as messages give it: like `pages[2].title`, counting from 1."""
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


class FaultAt(ValueError):
    """For a validator to raise. `location` leads on from the value that it checks."""

    def __init__(self, location: Location, reason: str) -> None:
        super().__init__(reason)
        self.location = location
