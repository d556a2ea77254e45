"""How a study is going. It reads tallies and the latest rows, so its cost does not grow with the study."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from statistics import median
from typing import NamedTuple

from app.domain.participation.events import UNDER_WAY
from app.domain.participation.route import page_names
from app.storage.queries import llm_calls, participants, tallies
from app.storage.queries.tallies import Whereabouts
from app.usecases.fieldwork.overview import Overview, overview_in
from app.usecases.installation import Installation, find_study
from app.usecases.participation.admission import idle_cut_off
from app.usecases.participation.shut_out import reason_for_pause
from app.usecases.participation.spending import budget_obstacle

RECENT = 200
LATEST_ERRORS = 5


class Headcount(NamedTuple):
    """`dropped` have gone idle. `stopped` had another ending, or completed but failed an attention check."""

    target: int | None
    started: int
    active: int
    completed: int
    dropped: int
    stopped: int
    minutes: float | None


class FunnelRow(NamedTuple):
    page: str
    reached: int
    active: int
    left: int


class ModelHealth(NamedTuple):
    tally: tallies.ModelTally
    median_ms: float | None
    slow_ms: float | None


class Monitor(NamedTuple):
    about: Overview
    total: Headcount
    cells: dict[str, Headcount]
    funnel: list[FunnelRow]
    models: list[ModelHealth]
    errors: list[llm_calls.CallTiming]
    bots: int
    spent: str | None
    shut_out: str | None


def monitor(installation: Installation, slug: str, kind: participants.Kind = "participant") -> Monitor:
    with installation.db.read() as db:
        about = overview_in(installation, db, find_study(db, slug), kind)
        study_id = about.row.id
        active = participants.active(db, study_id, kind, idle_cut_off(about.study))
        active.update({at: count for at, count in about.people.items() if at.status == "between_sittings"})
        taken = participants.durations(db, study_id, kind, RECENT)
        versions = sorted({at.version_id for at in about.people}, reverse=True)
        pages = {version: page_names(installation.version(db, version)) for version in versions}
        calls, models = llm_calls.latest(db, study_id, RECENT), tallies.models(db, study_id)
        bots = sum(tallies.people(db, study_id, "bot").values())
        spent = budget_obstacle(db, study_id, about.study)
        shut_out = reason_for_pause(db, about.row)
    return Monitor(
        about,
        _progress(about, active, taken, None),
        {cell: _progress(about, active, taken, cell) for cell in about.cells},
        list(_funnel(about.people, active, pages)),
        [_health(tally, calls) for tally in models],
        [call for call in calls if call.error][:LATEST_ERRORS],
        bots,
        spent,
        shut_out,
    )


def _progress(
    about: Overview, active: Counter[Whereabouts], taken: Sequence[tuple[str, timedelta]], cell: str | None
) -> Headcount:
    started, going = about.count_of(cell), sum(about.count_of(cell, status) for status in UNDER_WAY)
    completed = sum(
        n
        for at, n in about.people.items()
        if cell in (None, at.cell) and at.status == "completed" and at.holds_place
    )
    here = sum(count for at, count in active.items() if cell in (None, at.cell))
    minutes = [time.total_seconds() / 60 for name, time in taken if cell in (None, name)]
    target = sum(about.study.target_for(name) or 0 for name in about.study.cells if cell in (None, name))
    return Headcount(
        target or None,
        started,
        here,
        completed,
        going - here,
        started - going - completed,
        median(minutes) if minutes else None,
    )


def _funnel(
    people: Mapping[Whereabouts, int], active: Counter[Whereabouts], pages: Mapping[int, list[str]]
) -> Iterator[FunnelRow]:
    """Versions' pages are matched by name, and by turn where two have the same."""
    keys = {
        version: [(name, names[:index].count(name)) for index, name in enumerate(names)]
        for version, names in pages.items()
    }
    reached, here, left = (Counter[tuple[str, int]]() for _ in range(3))
    for at, count in people.items():
        route = keys[at.version_id][: at.page_number + 1]
        reached.update(dict.fromkeys(route, count))
        if at.status != "completed":
            here[route[-1]] += active[at]
            left[route[-1]] += count - active[at]
    for key in dict.fromkeys(key for route in keys.values() for key in route):
        yield FunnelRow(key[0], reached[key], here[key], left[key])


def _health(tally: tallies.ModelTally, calls: Sequence[llm_calls.CallTiming]) -> ModelHealth:
    times = sorted(
        call.latency_ms
        for call in calls
        if call.model == tally.model and call.latency_ms is not None and not call.error
    )
    if not times:
        return ModelHealth(tally, None, None)
    return ModelHealth(tally, median(times), times[math.ceil(0.95 * len(times)) - 1])
