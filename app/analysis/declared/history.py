"""The hypotheses that a report tests, and how they stand to those that were fixed before the data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from app.domain.study.hypotheses.plan import Plan
from app.domain.study.hypotheses.record import CORRECTION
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
    newest, history = history[-1], [version for version in history if not version.is_left_out]
    marks = {name: mark for name in now.hypotheses if (mark := _mark(name, now, history))}
    withdrawn = list(_withdrawn({*now.hypotheses, *uncomputable}, history))
    standing = _standing(now, history[0], len(marks))
    if (newest.hypotheses, newest.rules) != (history[-1].hypotheses, history[-1].rules):
        standing += f" Version {newest.number} declares other tests, but the export's filters leave it out."
    return Declared(plans, marks, withdrawn, standing.strip(), uncomputable)


def _mark(name: str, now: FixedTests, history: Sequence[FixedTests]) -> str | None:
    if name not in history[0].hypotheses:
        added_in = next((version for version in history if name in version.hypotheses), None)
        return f"Added {_when(added_in)}, {_AFTER}."
    changed = _changes(name, history[0], now)
    if not changed:
        return None
    since = None
    for version in reversed(history):
        if name not in version.hypotheses or _changes(name, version, now):
            break
        since = version
    return f"Changed {_when(since)}, {_AFTER}: the {joined(changed)}."


def _changes(name: str, earlier: FixedTests, now: FixedTests) -> list[str]:
    before, facts = earlier.hypotheses[name] | earlier.rules, now.hypotheses[name] | now.rules
    # A fact that an earlier Planlab did not record counts as unchanged.
    changed = [what for what, fact in facts.items() if before.get(what, fact) != fact]
    # With fewer tests, the others pass more easily. With more, they never do.
    if now.rules.get(CORRECTION) == "holm" and len(now.hypotheses) < len(earlier.hypotheses):
        changed.append("number of tests in Holm's correction")
    return changed


def _when(version: FixedTests | None) -> str:
    if not version:
        return "for this analysis"
    return f"in version {version.number}" if version.number else "in the newest version"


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
