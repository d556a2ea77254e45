"""Reads a pasted list of a factor's conditions."""

from collections.abc import Iterable

from app.usecases.authoring.pasted_lists import PastedLine, check_all_are_entries, pasted_lines

MAX_PASTED_CONDITIONS = 50

_LONGEST_LABEL = 80
_HEADINGS = ("condition", "conditions", "level", "levels", "groups")


def read_conditions(text: str, existing: Iterable[str]) -> list[str]:
    """Their labels, which must differ from the `existing` ones. Raises `Refused` for a bad line."""
    lines = pasted_lines(text, MAX_PASTED_CONDITIONS, "conditions")
    if len(lines) > 1 and _is_heading(lines[0]):
        del lines[0]
    check_all_are_entries(lines)
    seen = {label.casefold() for label in existing}
    for line in lines:
        label, *others = line.cells
        if others:
            raise line.fault("has several columns. Paste only the conditions' names.")
        if len(lines) == 1 and ("," in label or ";" in label):
            raise line.fault("may be several conditions. Put each on its own line, or type this one above.")
        if len(label) > _LONGEST_LABEL:
            raise line.fault(f"is too long for a name. The limit is {_LONGEST_LABEL} characters.")
        if label.casefold() in seen:
            raise line.fault("names a condition that is there already.")
        seen.add(label.casefold())
    return [line.cells[0] for line in lines]


def _is_heading(line: PastedLine) -> bool:
    return not line.is_marked and line.cells[-1].casefold().rstrip(":") in _HEADINGS
