"""What an edit of a draft has done beyond the fields that were changed, in words."""

from collections.abc import Iterator

from app.domain.measures import trust
from app.domain.participation.recruiting import Recruiting
from app.domain.study.definition import Study
from app.domain.study.plain_text import joined

_TRUSTED = {"trust_p": "the plan", "trust_e": "the result"}
_MOST_NAMED = 5


def side_effects(before: Study, after: Study) -> Iterator[str]:
    yield from _of_trust_items(before, after)
    yield from _of_signed_links(before.recruiting, after.recruiting)


def _of_trust_items(before: Study, after: Study) -> Iterator[str]:
    """Calibrated trust knows its items by their names, so no rename can carry through to it."""
    for name, measure in trust.CALIBRATED.items():
        if trust.is_yes_no(before, name) and not trust.is_yes_no(after, name):
            yield (
                f"Calibrated trust in {_TRUSTED[name]} ({measure}) is no longer measured, since it needs a"
                f" yes-or-no item with the short name {name}. Undo brings it back."
            )


def _of_signed_links(before: Recruiting, after: Recruiting) -> Iterator[str]:
    """A study cannot hold the ids of links that it does not check."""
    if not before.signed or after.signed:
        return
    ids = [f"“{one}”" for one in (before.workspace_id, *before.study_ids) if one]
    if after.platform != before.platform:
        yield "Links are no longer checked for a signature, since only Prolific signs them."
    if ids:
        yield f"Prolific's ids went with the signed links: {joined(ids, _MOST_NAMED)}. Undo brings them back."
