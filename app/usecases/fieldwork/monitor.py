"""How a study is going. It reads tallies and the latest rows, so its cost does not grow with the study."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from itertools import chain
from statistics import median
from typing import NamedTuple

from app.domain.study.assignment import page_names
from app.domain.study.definition import Study
from app.storage.queries import llm_calls, participants, tallies
from app.storage.queries.tallies import Whereabouts
from app.usecases.fieldwork.click_latency import ClickLatency, click_latency
from app.usecases.fieldwork.funnel import FunnelRow, with_stimuli_folded
from app.usecases.fieldwork.overview import Overview, overview_in
from app.usecases.fieldwork.standing import Headcount, attendance_in
from app.usecases.installation import Installation, find_study
from app.usecases.participation.denied_access import reason_for_pause
from app.usecases.participation.spending import budget_obstacle

# Times come from so many of the latest participants, and of the latest model calls.
RECENT = 200
LATEST_ERRORS = 5


class ModelHealth(NamedTuple):
    """A model's totals, and how long its recent answers took. `slow_ms` is the 95th percentile."""

    tally: tallies.ModelTally
    median_ms: float | None
    slow_ms: float | None


class Monitor(NamedTuple):
    """All that the monitor shows. `spent` and `access_denied` say why the study cannot use its model."""

    overview: Overview
    total: Headcount
    cells: dict[str, Headcount]
    unassigned: Headcount
    # The median time to complete, by cell, and under None of all.
    minutes: dict[str | None, float]
    funnel: list[FunnelRow]
    models: list[ModelHealth]
    errors: list[llm_calls.CallTiming]
    bots: int
    spent: str | None
    access_denied: str | None
    latency: ClickLatency | None


class _PageKey(NamedTuple):
    """What makes a page the same across versions: its name, and how many before it have that name."""

    name: str
    repeat: int


def monitor(
    installation: Installation, slug: str, kind: participants.ParticipantKind = "participant"
) -> Monitor:
    with installation.db.read() as db:
        overview = overview_in(installation, db, find_study(db, slug), kind)
        study_id = overview.row.id
        attendance = attendance_in(installation, db, overview, kind)
        durations = participants.durations(db, study_id, kind, RECENT)
        newest_first = sorted({where.version_id for where in overview.people}, reverse=True)
        routes = {version_id: _route(installation.version(db, version_id)) for version_id in newest_first}
        calls = llm_calls.latest(db, study_id, RECENT)
        return Monitor(
            overview=overview,
            total=attendance.total,
            cells=attendance.cells,
            unassigned=attendance.unassigned,
            minutes=_median_minutes(durations),
            funnel=_funnel(overview.people, attendance.present, routes),
            models=[_health(tally, calls) for tally in tallies.models(db, study_id)],
            errors=[call for call in calls if call.error][:LATEST_ERRORS],
            bots=sum(tallies.people(db, study_id, "bot").values()),
            spent=budget_obstacle(db, study_id, overview.study),
            access_denied=reason_for_pause(db, overview.row),
            latency=click_latency(db, study_id),
        )


def _median_minutes(durations: Sequence[tuple[str, timedelta]]) -> dict[str | None, float]:
    minutes: dict[str | None, list[float]] = defaultdict(list)
    for cell, duration in durations:
        for key in (cell, None):
            minutes[key].append(duration.total_seconds() / 60)
    return {key: median(values) for key, values in minutes.items()}


def _route(version: Study) -> list[_PageKey]:
    names = page_names(version)
    return [_PageKey(name, names[:index].count(name)) for index, name in enumerate(names)]


def _funnel(
    people: Mapping[Whereabouts, int], active: Counter[Whereabouts], routes: Mapping[int, list[_PageKey]]
) -> list[FunnelRow]:
    """A row for each page of any version. `routes` has each version's pages, by the version's id."""
    reached: Counter[_PageKey] = Counter()
    on_page: Counter[_PageKey] = Counter()
    left: Counter[_PageKey] = Counter()
    for where, count in people.items():
        visited = routes[where.version_id][: where.page_number + 1]
        for page in visited:
            reached[page] += count
        if where.status != "completed":
            on_page[visited[-1]] += active[where]
            left[visited[-1]] += count - active[where]
    pages = dict.fromkeys(chain.from_iterable(routes.values()))
    rows = [FunnelRow(page.name, reached[page], on_page[page], left[page]) for page in pages if page.name]
    return list(with_stimuli_folded(rows))


def _health(tally: tallies.ModelTally, calls: Sequence[llm_calls.CallTiming]) -> ModelHealth:
    answered = [call for call in calls if call.model == tally.model and not call.error]
    times = sorted(call.latency_ms for call in answered if call.latency_ms is not None)
    if not times:
        return ModelHealth(tally, None, None)
    return ModelHealth(tally, median(times), times[math.ceil(0.95 * len(times)) - 1])
