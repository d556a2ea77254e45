"""What the gallery and the command say of each preset."""

import os
from pathlib import Path

import pytest

from app.domain.study.definition import Study
from app.domain.study.design_in_brief import design_in_brief
from app.usecases.authoring.gallery import presets
from app.usecases.authoring.study_files import built_in
from tests.pictures.presets import SCENES
from tests.support.studies import changed, preset


@pytest.mark.parametrize(
    ("name", "design"),
    [
        ("blank", "One condition, 1 task"),
        ("plan-then-execute", "2 x 2 between people, 6 tasks"),
        ("checkpoints", "2 x 2 within people, 4 tasks"),
        ("inbox", "2 between x 2 within people, 2 tasks"),
        ("longitudinal", "3 conditions between people, 9 tasks, 3 sittings"),
        ("hedged-advice", "4 conditions between people, 8 questions"),
        ("spot-the-error", "3 conditions between people, 6 recorded runs"),
        ("plan-helpfulness", "One condition, 8 questions"),
    ],
)
def test_the_design_is_worked_out_from_the_study(name, design):
    assert presets()[name].design.replace("\N{MULTIPLICATION SIGN}", "x") == design


def test_the_design_counts_the_tasks_that_one_person_gets():
    assert design_in_brief(changed(preset(), task_draw=2)).endswith(", 2 tasks")


def test_every_preset_suggests_one_of_its_cells_and_has_a_scene_for_its_picture():
    assert set(presets()) == set(SCENES) == set(built_in(Study))
    assert [name for name, one in presets().items() if one.suggested_cell not in one.study.cells] == []


def test_the_command_lists_the_presets_without_a_database(planlab):
    lines = planlab("study", "presets").stdout.splitlines()
    assert [line.split()[0] for line in lines] == list(presets())
    assert lines[2].endswith("says that it is not sure? (4 conditions between people, 8 questions)")
    assert not Path(os.environ["PLANLAB_DATA_DIR"]).exists()
