"""A study's hypotheses over its versions: what an export records of them, and what a report makes of that."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection

from app.domain.faults import FaultAt
from app.domain.study.definition import Study
from app.domain.study.hypotheses.plan import Plan
from app.domain.study.hypotheses.planning import plan_for
from app.domain.study.hypotheses.record import fixed_tests
from app.domain.tables.manifest import FixedTests
from app.export.measures import measures_of
from app.storage.queries import studies, tallies
from app.usecases.installation import Installation


def planned(study: Study) -> tuple[list[Plan], dict[str, str]]:
    """The plans of a stored study, and by id why a hypothesis has none. Such a study is never refused."""
    measures = measures_of(study) if study.hypotheses else {}
    plans, reasons = [], {}
    for hypothesis in study.hypotheses:
        try:
            plans.append(plan_for(hypothesis, study, measures))
        except FaultAt as fault:
            reasons[hypothesis.id] = str(fault)
    return plans, reasons


def history_of(versions: Mapping[int, Study], with_people: Sequence[int]) -> list[FixedTests]:
    """What each version had fixed, from the first that a person took. `versions` has the oldest first."""
    numbers = list(versions)
    first = min((numbers.index(number) for number in with_people), default=len(numbers))
    return [fixed_tests(versions[one], planned(versions[one])[0], one or None) for one in numbers[first:]]


def recorded_history(
    installation: Installation, db: Connection, study_id: int, exported: Mapping[str, Study]
) -> dict[str, object]:
    """The manifest's entry. It has all versions and all people in view, whatever the export's filters.

    `exported` has the versions that those keep, by their labels.
    """
    rows = studies.released(db, study_id)
    versions = {row.number: installation.version(db, row.id) for row in rows if row.number}
    if not any(study.hypotheses for study in (*versions.values(), *exported.values())):
        return {}
    taken = {tally.version_id for tally in tallies.people(db, study_id, "participant")}
    history = history_of(versions, [row.number for row in rows if row.number and row.id in taken])
    newest = max((row.number or 0 for row in rows if row.label in exported), default=0)
    for version in history[1:]:
        version.is_left_out = (version.number or 0) > newest
    return {"hypotheses": [version.model_dump(mode="json") for version in history]}
