"""Keeps the stored spelling of whatever a form has not changed.

A file can say `days: Mon-Sat`, where the form has six ticks. Saving must not count that as an edit.
"""

from pydantic import JsonValue


def as_stored(stored: JsonValue, untouched: JsonValue, edited: JsonValue) -> JsonValue:
    """`edited`, with `stored` wherever it equals `untouched`, which is how the form reads `stored` back."""
    if _is_same(edited, untouched):
        return stored
    if isinstance(stored, dict) and isinstance(untouched, dict) and isinstance(edited, dict):
        known = stored.keys() & untouched.keys()
        return {
            name: as_stored(stored[name], untouched[name], value) if name in known else value
            for name, value in edited.items()
        }
    if not (isinstance(stored, list) and isinstance(untouched, list) and isinstance(edited, list)):
        return edited
    if len(stored) != len(untouched):
        return edited
    # Rows may have moved.
    spelled = {repr(read): original for read, original in zip(untouched, stored, strict=True)}
    return [spelled.get(repr(entry), entry) for entry in edited]


def _is_same(one: JsonValue, other: JsonValue) -> bool:
    """The order of a mapping counts, since participants see its rows in that order."""
    return repr(one) == repr(other)
