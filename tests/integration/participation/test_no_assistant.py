"""A cell with no assistant, beside cells that have one."""

import pytest

from app.domain.base import Refused
from app.domain.study.launch_checks import checks
from app.usecases.evaluation.choices import base_settings
from tests.support.person import Person, pick, rows, words
from tests.support.studies import changed, launch, preset, short_study

HELP = {"name": "help", "levels": {"alone": {"assistant": "none"}, "assisted": {}}}
OVERSIGHT = {"planted_errors": "action", "revise_plan": True, "may_take_over": True, "assign_steps": True}


def test_what_is_about_the_assistant_lapses_and_the_rest_holds():
    study = short_study("alarm", factors=[HELP], mode="search", outcome_feedback=True, **OVERSIGHT)
    alone, assisted = study.all_settings
    assert (alone.mode, alone.planted_errors, alone.may_take_over) == ("predefined", "none", False)
    assert (assisted.mode, assisted.planted_errors, alone.outcome_feedback) == ("search", "action", True)


def test_a_rule_on_a_setting_of_the_assistant_does_not_hold_without_one(installation, client):
    rules = [{"planning": "automatic"}, {"plan_display": "tree"}, {"assistant": "none"}]
    sections = [{"when": rule, "text": f"Passage {number}."} for number, rule in enumerate(rules)]
    pages = [{"kind": "text", "title": "How it works", "sections": sections}, {"kind": "tasks"}]
    launch(installation, changed(short_study("alarm", factors=[HELP]), pages=pages, left_out=["assisted"]))
    reads = Person.consenting(installation, client, "test").reads
    assert [f"Passage {number}." in reads for number in range(3)] == [False, False, True]


def test_launch_says_what_those_without_an_assistant_go_without():
    study = changed(short_study("alarm", factors=[HELP]), pay=preset().pay)
    titles = [check.title for check in checks(study)]
    assert "Some people work without an assistant" in titles
    assert "People without an assistant cannot earn the bonus for good plans" in titles


def test_evaluation_takes_the_assistant_of_the_other_cells_if_there_are_any():
    with pytest.raises(Refused, match="no assistant to evaluate"):
        base_settings(short_study("alarm", assistant="none"))
    factor = {"name": "help", "levels": {"alone": {}, "assisted": {"assistant": "scripted"}}}
    (base,) = base_settings(short_study("alarm", factors=[factor], assistant="none"))
    assert base.assistant == "scripted"


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
def test_bots_take_both_cells_and_measures_of_the_assistant_stay_empty(
    installation, admin, planlab, exported, tmp_path
):
    study = short_study("credit-card", "currency", factors=[HELP | {"within": True}], **OVERSIGHT)
    launch(installation, changed(study, pay=preset().pay))
    assert planlab("simulate", "test", "--participants", 5).exit_code == 0
    assert planlab("verify", "test").exit_code == 0

    trials = [row for row in exported("trials", bots=True) if row["finished"] == "1"]
    alone = [row for row in trials if row["help"] == "alone"]
    about_it = (
        "initial_plan_quality",
        "plan_quality",
        "ct_p",
        "ct_e",
        "acc_e_unaided",
        "false_alarm",
        "mode",
    )
    assert {value for row in alone for value in pick(row, *about_it, "edits", "take_overs")} == {""}
    assert ["none", "1", "1"] in [pick(row, "assistant", "acc_s", "own_share") for row in alone]
    assert {row["by_hand"] for row in exported("actions", bots=True)} == {
        "",
        "alone",
        "assigned",
        "took_over",
    }
    assert "by hand" in admin.visit("participants/{participant}/trials/{position}/1".format(**alone[0])).reads

    planlab("analyze", tmp_path / "export", "--out", tmp_path / "report")
    results = rows(tmp_path / "report" / "results.csv")
    described = {
        (row["measure"], row["term"])
        for row in results
        if (row["analysis"], row["statistic"]) == ("descriptives", "mean") and row["value"]
    }
    assert {("acc_e", "help=alone"), ("ct_e", "help=assisted")} <= described
    assert ("ct_e", "help=alone") not in described
    report = words((tmp_path / "report" / "report.html").read_text())
    assert "Where there was no assistant" in report
    assert "share of actions by the participant" in report
