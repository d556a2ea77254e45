"""Checks a study's rubrics: against the rest of it, its services, and the ratings given so far."""

from collections.abc import Iterator

from sqlalchemy import Connection

from app.domain.faults import FaultAt
from app.domain.study.check import Check
from app.domain.study.definition import Study
from app.domain.study.rubrics.declaration import Rubric
from app.domain.study.rubrics.sources import source_faults, table_of
from app.export.layout import file_with_column
from app.storage.queries import studies, texts
from app.usecases.installation import Installation
from app.usecases.simulation.worlds import Worlds


def check_rubrics(study: Study, worlds: Worlds | None) -> None:
    """Raises `FaultAt` for one that has no text or no column. Without `worlds`, any parameter passes."""
    for index, rubric in enumerate(study.rubrics):
        for fault in _faults(rubric, study, study.rubrics[:index], worlds):
            raise FaultAt(("rubrics", index, *fault.location), str(fault))


def text_parameters(study: Study, worlds: Worlds) -> dict[str, list[str]]:
    """For each action of the study's tasks, its parameters that take free text."""
    found: dict[str, list[str]] = {}
    for task in filter(worlds.has_service, study.tasks):
        for name, action in worlds.actions(task).items():
            known = found.setdefault(name, [])
            for parameter, schema in action.schema["properties"].items():
                is_text = any(
                    one.get("type") == "string" and one.get("format") not in ("date", "time", "date-time")
                    for one in schema.get("anyOf", [schema])
                )
                if is_text and not action.options[parameter] and parameter not in known:
                    known.append(parameter)
    return found


def _faults(
    rubric: Rubric, study: Study, earlier: tuple[Rubric, ...], worlds: Worlds | None
) -> Iterator[FaultAt]:
    if any(other.id == rubric.id for other in earlier):
        yield FaultAt(("id",), "two rubrics have the same id")
    yield from source_faults(rubric, study)
    if file := file_with_column(study, rubric.id):
        yield FaultAt(("id",), f"{file} has a column named {rubric.id} already; give the rubric another id")
    if worlds and rubric.actions:
        parameters = text_parameters(study, worlds)
        for action in rubric.actions:
            if action in parameters and rubric.parameter not in parameters[action]:
                known = ", ".join(parameters[action]) or "none"
                reason = f"{action} has no text parameter {rubric.parameter}; it has: {known}"
                yield FaultAt(("parameter",), reason)


def checks_against_data(
    installation: Installation, db: Connection, study_id: int, draft: Study
) -> Iterator[Check]:
    """What opening the draft would do to earlier versions' columns, and to the ratings given so far."""
    latest = installation.latest(db, study_id)
    if not latest or not (draft.rubrics or latest.rubrics):
        return
    for number, version in enumerate(studies.released(db, study_id), 1):
        yield from _clashes(draft, installation.version(db, version.id), number)
    counts = texts.count_ratings(db, study_id)
    by_scheme = {rubric.scheme: rubric for rubric in draft.rubrics}
    for rubric in latest.rubrics:
        count = counts.get((rubric.id, rubric.scheme))
        if not count:
            continue
        if rubric.scheme not in by_scheme:
            detail = (
                f"Its ratings so far ({count:,}) will no longer count, and a changed rubric starts afresh."
                " They are kept, and count again if you put the rubric back as it was."
            )
            yield Check("warning", f"Rubric {rubric.id} is changed or gone", detail)
        elif by_scheme[rubric.scheme].instructions != rubric.instructions:
            detail = f"Its ratings so far ({count:,}) still count. To start afresh, give it another id."
            yield Check("warning", f"Rubric {rubric.id} has new instructions", detail)


def _clashes(draft: Study, earlier: Study, number: int) -> Iterator[Check]:
    """One scheme's texts must all be of one table, or the queue would hold some that give no result."""
    tables = {rubric.scheme: table_of(rubric, earlier) for rubric in earlier.rubrics}
    for rubric in draft.rubrics:
        if file := file_with_column(earlier, rubric.id):
            detail = f"Version {number} has {rubric.id} in {file}. Give the rubric another id."
            yield Check("obstacle", "A rubric has the name of an earlier column", detail)
        table = tables.get(rubric.scheme)
        if table and table != table_of(rubric, draft):
            detail = f"Version {number} has {rubric.item} in {table}.csv. Give the rubric another id."
            yield Check("obstacle", f"The item of rubric {rubric.id} has moved to another table", detail)
