"""The hypotheses that a report tests, and how they stand to those that were fixed before the data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from app.domain.study.hypotheses.plan import Plan
from app.domain.study.plain_text import joined
from app.domain.tables.manifest import FixedTests

_AFTER = "after data collection began"


@dataclass(frozen=True)
class Declared:
    plans: list[Plan] = field(default_factory=list)
    # By id, a sentence for each hypothesis that is not as it was when data collection began.
    marks: dict[str, str] = field(default_factory=dict)
    # A sentence for each that was fixed once, and is no longer declared.
    withdrawn: list[str] = field(default_factory=list)
    # When the hypotheses were fixed.
    standing: str = ""
    # By id, why a hypothesis has no plan.
    uncomputable: dict[str, str] = field(default_factory=dict)


def compared_with_history(
    plans: list[Plan], uncomputable: dict[str, str], now: FixedTests, history: Sequence[FixedTests] | None
) -> Declared:
    """`history` begins with the version of the first participant, and is None where nothing is known."""
    if history is None:
        standing = "The data came with no record of when these hypotheses were fixed."
        return Declared(plans, standing=standing, uncomputable=uncomputable)
    if not history:
        standing = "No person has taken part yet, so the hypotheses can still be changed without a mark."
        return Declared(plans, standing=standing, uncomputable=uncomputable)
    marks = {name: mark for name in now.hypotheses if (mark := _mark(name, now, history))}
    withdrawn = list(_withdrawn({*now.hypotheses, *uncomputable}, history))
    return Declared(plans, marks, withdrawn, _standing(now, history[0], len(marks)), uncomputable)


def _mark(name: str, now: FixedTests, history: Sequence[FixedTests]) -> str | None:
    first, facts = history[0], now.hypotheses[name]
    if name not in first.hypotheses:
        return f"Added {_when(name, now, history)}, {_AFTER}."
    before = first.hypotheses[name] | first.rules
    # A fact that an earlier Planlab did not record counts as unchanged.
    changed = [what for what, fact in (facts | now.rules).items() if before.get(what, fact) != fact]
    if not changed:
        return None
    return f"Changed {_when(name, now, history)}, {_AFTER}: the {joined(changed)}."


def _when(name: str, now: FixedTests, history: Sequence[FixedTests]) -> str:
    """Since when it has been as it is."""
    since = "for this analysis"
    for version in reversed(history):
        if version.hypotheses.get(name) != now.hypotheses[name] or version.rules != now.rules:
            break
        since = f"in version {version.number}" if version.number else "in the newest version"
    return since


def _withdrawn(declared: set[str], history: Sequence[FixedTests]) -> Iterator[str]:
    first_in: dict[str, int | None] = {}
    for version in history:
        for name in version.hypotheses:
            first_in.setdefault(name, version.number)
    for name, number in first_in.items():
        if name not in declared:
            where = f"version {number}" if number else "the exported study"
            yield f"{name} was declared in {where}, and withdrawn {_AFTER}."


def _standing(now: FixedTests, first: FixedTests, marked: int) -> str:
    if not now.hypotheses:
        return ""
    if marked == len(now.hypotheses):
        return "No hypothesis stands as it did when data collection began."
    which = "The hypotheses without a mark were" if marked else "The hypotheses were"
    version = f" with version {first.number} of the study," if first.number else ""
    return f"{which} fixed{version} before the first participant."
