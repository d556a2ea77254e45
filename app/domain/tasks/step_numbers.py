"""Numbers of primary steps, as a study or a task lists them."""

from typing import Annotated

from pydantic import AfterValidator, Field

from app.domain.base import MAX_STEPS
from app.domain.values import Shorthand


def _as_list(given: object) -> object:
    """They may be written as a list, as one number, or with commas between."""
    parts = given if isinstance(given, list | tuple) else [] if given is None else [given]
    return [number for part in parts for number in str(part).replace(",", " ").split()]


StepNumbers = Annotated[
    tuple[Annotated[int, Field(ge=1, le=MAX_STEPS)], ...],
    Shorthand(_as_list, json_schema_input_type=str | None),
    AfterValidator(lambda numbers: tuple(sorted(set(numbers)))),
]
