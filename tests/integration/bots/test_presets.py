"""Bots take the presets, and their data makes a report."""

import pytest

from app.usecases.authoring.launch import review
from tests.support.person import Person, pick, rows, words
from tests.support.studies import changed, launch, preset

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]


@pytest.mark.parametrize("name", ["simulate-first", "trust-interventions", "longitudinal"])
def test_bots_take_each_preset_and_its_report_is_made(installation, planlab, exported, tmp_path, name):
    launch(installation, preset(name))
    assert planlab("simulate", "test", "--participants", 5).exit_code == 0
    assert planlab("verify", "test").exit_code == 0
    exported("trials", bots=True)
    planlab("analyze", tmp_path / "export", "--out", tmp_path / "report")
    report = words((tmp_path / "report" / "report.html").read_text())
    assert "Errors met, caught and mended" in report
    assert "Trust before and after a first error" in report
    results = rows(tmp_path / "report" / "results.csv")
    sittings = {row["task"] for row in results if row["analysis"] == "by_sitting"}
    assert sittings == ({"1", "2", "3"} if name == "longitudinal" else set())


def test_bots_take_the_questions_and_the_replay_and_the_report_show_it(
    installation, admin, planlab, exported, tmp_path
):
    launch(installation, changed(preset("plan-helpfulness"), settings={"swap_plans": True}))
    assert planlab("simulate", "test", "--participants", 4).exit_code == 0
    assert planlab("verify", "test").exit_code == 0
    assert {"correct", "swapped"} < {row["outcome"] for row in exported("attempts", bots=True)}

    assert "Replay the attempt at" in admin.visit("participants/bot0001").page
    comparison = admin.visit("participants/bot0001/pages/1/1").reads
    assert "Preferred plan" in comparison or "a tie" in comparison
    assert "Step 1 of" in admin.visit("participants/bot0001/pages/2/3").reads
    admin.visit("participants/bot0001/pages/0/1", expect=404)

    assert "Bot data" in planlab("analyze", tmp_path / "export", "--out", tmp_path / "report").stdout
    scores = rows(tmp_path / "report" / "plan_scores.csv")
    assert len(scores) == 40
    assert {(row["status"], row["helpfulness"]) for row in scores} == {("undetermined", "")}


def test_bots_take_the_blocks_and_each_practice_has_its_own_replay(installation, admin, planlab, exported):
    study = preset("oversight-blocks")
    launch(installation, study)
    assert {check.title for check in review(installation, "test").checks if check.level == "warning"} == {
        "The consent text still holds a placeholder",
        "Some questionnaires have adapted wording",
        "The scripted assistant is in use",
    }
    assert planlab("simulate", "test", "--participants", 4).exit_code == 0
    assert planlab("verify", "test").exit_code == 0
    blocks, trials = exported("blocks", bots=True), exported("trials", bots=True)
    assert len({(row["block"], row["strategy"]) for row in blocks}) == 16
    assert all(row["tlx_mental"] and row["perceived_control"] for row in blocks)
    keys = ("participant", "block", "strategy")
    assert [pick(row, *keys) for row in trials] == [pick(row, *keys) for row in blocks]

    for row in blocks[:4]:
        address = f"participants/bot0001/blocks/{row['block']}/trials/0"
        assert f'/{address}"' in admin.visit("participants/bot0001").page
        may_edit = "Split" in admin.visit(address).reads
        assert may_edit == (row["strategy"] == "coplan")
        label = preset("oversight-blocks").factor["strategy"].labels[row["strategy"]]
        assert f"Block {row['block']} strategy: {label}" in admin.reads


def test_the_practice_of_every_block_asks_for_a_decision(installation, client):
    person = Person.consenting(installation, client, launch(installation, preset("oversight-blocks")))
    asked = set()
    while not person.here.state.ending:
        if person.trial and person.trial.is_practice and person.trial.stage in ("deciding", "previewing"):
            asked.add(person.here.state.block)
        person.go_on()
    assert asked == {1, 2, 3, 4}
