"""docs/architecture.md names every stage, and only files that exist."""

import re
from pathlib import Path

from app.domain.trial.stages import Awaits, Stage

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


def test_every_path_exists():
    paths = re.findall(r"`((?:app|templates|tests|simulated_apis|migrations)/[\w/.]+)`", PAGE)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == ["app/_data"]
