"""How two versions' pins differ, with a line for each task's in place of the replies."""

from collections import defaultdict
from collections.abc import Iterator

from app.domain.study.definition import Study
from app.domain.study.differences import Difference
from app.usecases.authoring.drafts import fingerprint


def pin_differences(before: Study, after: Study) -> Iterator[Difference]:
    old, new = _summaries(before), _summaries(after)
    for task in old | new:
        if old.get(task) != new.get(task):
            yield Difference(("Pinned answers", task), old.get(task), new.get(task))


def _summaries(study: Study) -> dict[str, str]:
    by_task = defaultdict(list)
    for pin in study.pins:
        by_task[pin.task].append(pin)
    summaries = {}
    for task, pins in by_task.items():
        mark = fingerprint(sorted(pin.model_dump_json() for pin in pins))[:6]
        edited = sum(pin.edited for pin in pins)
        summaries[task] = f"{len(pins):,} pinned, of which {edited:,} edited (fingerprint {mark})"
    return summaries
