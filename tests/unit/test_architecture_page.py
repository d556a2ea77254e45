"""docs/architecture.md draws every stage and the ways between them, and names only files that exist."""

import re
from itertools import pairwise
from pathlib import Path

import pytest

from app.domain.trial.modes import PLANNING_MODES
from app.domain.trial.stages import Awaits, Stage
from tests.support.solo import Model, Solo
from tests.support.stand_ins import Able
from tests.support.studies import task

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
SHAPES = {
    Awaits.PARTICIPANT: "([%s])",
    Awaits.ASSISTANT: "[%s]",
    Awaits.WORLD: "[(%s)]",
    Awaits.NOBODY: "{%s}",
}


def test_the_diagram_draws_each_stage_in_the_shape_of_whom_it_awaits():
    assert [stage for stage in Stage if f"{stage}{SHAPES[stage.awaits] % stage}" not in PAGE] == []


def drawn_ways():
    ways = set()
    diagram = re.search(r"flowchart TD\n(.*?)```", PAGE, re.DOTALL)[1]
    for line in diagram.splitlines():
        # Without labels and shapes, names and arrows take turns.
        words = re.sub(r" -- .*? -->", " -->", re.sub(r"[\[({]+\w+[\])}]+", "", line)).split()
        for (start, end), arrow in zip(pairwise(words[::2]), words[1::2], strict=True):
            ways.add((start, end))
            if arrow == "<-->":
                ways.add((end, start))
    return ways


@pytest.mark.parametrize("mode", PLANNING_MODES)
@pytest.mark.parametrize("live", [False, True])
def test_the_diagram_has_every_way_that_a_plain_trial_takes(mode, live):
    currency = task("currency")
    person = (
        Solo.with_model(currency, Model(Able(currency)), mode=mode) if live else Solo(currency, mode=mode)
    )
    stages = [stage for stage, _ in person.finish().record.log]
    taken = {(start, end) for start, end in pairwise([*stages, Stage.DONE]) if start != end}
    assert taken - drawn_ways() == set()


def test_every_path_exists():
    paths = re.findall(r"`((?:app|templates|tests|simulated_apis|migrations)/[\w/.]+)`", PAGE)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == ["app/_data"]
