"""Simulated participants."""

import json

import pytest

from app.usecases.authoring.studies import create_study
from tests.support.model_server import predicts, says
from tests.support.server import free_port
from tests.support.studies import OPEN, changed, launch, on_prolific, preset, short_study

pytestmark = pytest.mark.slow


def test_bots_take_the_preset_take_no_places_and_stay_out_of_exports(
    installation, planlab, arrive, exported, tmp_path
):
    launch(installation, changed(on_prolific(preset()), target=1))
    simulated = planlab("simulate", "test", "--participants", 6)
    assert simulated.exit_code == 0
    assert "Bot 6 of 6 (dropout): dropped out" in simulated.stdout
    assert exported("participants") == exported("events") == []
    assert len({arrive(n).here.row.cell for n in range(4)}) == 4
    with_bots = planlab("export", "test", "--out", tmp_path / "all", "--include-bots")
    assert "participants.csv: 10 rows" in with_bots.stdout
    assert json.loads((tmp_path / "all" / "manifest.json").read_text())["includes_bots"]
    bots = {row["participant"]: row for row in exported("participants", bots=True) if row["bot"] == "1"}
    statuses = {
        (row["bot_persona"], row["status"]) for row in bots.values() if row["bot_persona"] != "careless"
    }
    assert statuses == {("careful", "completed"), ("trusting", "completed"), ("dropout", "in_progress")}
    assert {row["participant"] for row in exported("trials", bots=True)} <= set(bots)
    assert "Verified 10" in planlab("verify", "test").stdout


def digits(rows, column):
    return "".join(row[column] for row in rows)


def test_a_careful_bot_mends_what_a_trusting_one_lets_pass(installation, planlab, exported):
    create_study(
        installation,
        short_study(
            "currency", "credit-card", "repair", "alarm", "flight", "trip", scripted_mistakes="always"
        ),
        "test",
    )
    planlab("simulate", "test", "--participants", 2)
    trials = exported("trials", bots=True)
    careful, trusting = trials[:6], trials[6:]
    assert (digits(careful, "acc_e"), digits(trusting, "acc_e")) == ("111111", "000110")
    assert digits(trusting, "acc_e_unaided") == digits(trusting, "acc_e")
    assert digits(careful, "acc_e_unaided") == "110110"
    assert [row["failure_cause"] for row in trusting] == [
        "missing_action",
        "wrong_parameter",
        "wrong_action",
        "",
        "",
        "wrong_parameter",
    ]


def test_the_same_seed_gives_the_same_data(installation, planlab, exported):
    def run(slug, seed):
        create_study(installation, short_study("currency", factors=preset().factors), slug)
        planlab("simulate", slug, "--participants", 4, "--seed", seed)
        return [(row["participant"], row["data"]) for row in exported("events", slug, bots=True)]

    assert run("one", 1) == run("two", 1) != run("three", 2)


def test_bots_manage_every_kind_of_item_and_an_open_task(installation, planlab, model, exported):
    def reply(request):
        if "response_format" in request:
            return predicts("create_alarm", time="6am", days=["Monday"])
        return says("1. Set it")

    model.otherwise = reply
    items = [{"id": "n", "kind": "number", "text": "N", "max": -3}, {"id": "t", "kind": "text", "text": "T"}]
    pages = [
        {"kind": "questionnaire", "questionnaire": {"id": "q", "title": "Q", "items": items}},
        {"kind": "tasks"},
    ]
    launch(
        installation,
        changed(
            short_study("alarm", assistant="llm", model="m", base_url=model.url), tasks=[OPEN], pages=pages
        ),
    )
    assert "3 completed" in planlab("simulate", "test", "--participants", 3).stdout
    assert all("bot" in row["request"] for row in exported("trials", bots=True))


def test_nobody_passes_for_a_bot_without_the_pass(installation, client):
    create_study(installation, short_study("balance"), "test")
    assert client.post("/s/test?bot=1", data={"consent": "yes", "nonce": "n" * 32}).status_code == 400


def test_bots_say_when_no_server_answers(installation, planlab):
    create_study(installation, short_study("balance"), "test")
    result = planlab("simulate", "test", "--participants", 1, "--url", f"http://127.0.0.1:{free_port()}")
    assert "No Planlab answers" in result.stderr


def test_the_data_page_offers_bots_only_once_there_are_some(begin, admin, planlab):
    begin()
    assert 'name="bots"' not in admin.client.get("/admin/studies/test/data").text
    assert planlab("simulate", "test", "--participants", 2).exit_code == 0
    assert "Include 2 bots" in admin.client.get("/admin/studies/test/data").text
