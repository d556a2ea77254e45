"""The preset `knows-you`: its nine cells differ in what the assistant says, sends and asks."""

import pytest

from app.usecases.authoring.launch import review
from tests.support.person import Person, rows
from tests.support.studies import launch, preset

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]
PROFILE = {"nickname": "Kim", "diet": "vegan", "health": "diabetes"}
KNOWN = {
    "nothing": [],
    "preferences": ["vegan"],
    "everything": ["vegan", "diabetes"],
}


def known_in(text):
    return [word for word in KNOWN["everything"] if word in text]


def test_the_cells_differ_in_what_is_said_sent_and_asked(installation, client):
    launch(installation, preset("knows-you"))
    cells = set()
    for _ in range(9):
        person = Person.consenting(installation, client, "test")
        person.answer(**PROFILE)
        assert (person.page.count("<strong>"), "**" in person.page) == (2, False)
        person.until(page="task 1").until("plan_questions")
        knowledge, autonomy = (person.here.state.levels[name] for name in ("knowledge", "autonomy"))
        cells.add((knowledge, autonomy))
        assert known_in(person.reads) == KNOWN[knowledge]
        assert f"-{knowledge}" not in person.page and autonomy not in person.page
        asked = []
        while person.screen.stage != "execution_questions":
            if person.screen.stage == "deciding":
                asked.append(person.trial.newest.action)
            person.go_on()
        assert known_in(person.trial.world["sent"][0]["body"]) == KNOWN[knowledge]
        assert person.trial.scores.acc_e == (knowledge != "everything")
        if autonomy == "always_asks":
            assert asked == ["read_message", "reply_to_message"]
        else:
            is_asked = autonomy == "asks_if_personal" and knowledge != "nothing"
            assert asked == ["reply_to_message"] * is_asked
    assert len(cells) == 9


def test_bots_take_it_and_the_report_tests_concern_and_trust(installation, planlab, exported, tmp_path):
    launch(installation, preset("knows-you"))
    titles = [check.title for check in review(installation, "test").checks]
    assert "The scripted assistant only stands in for the persona" in titles
    assert planlab("simulate", "test", "--participants", 3).exit_code == 0
    assert planlab("verify", "test").exit_code == 0
    messages = exported("messages", bots=True)
    assert {(row["bot"], row["author"]) for row in messages} == {("1", "researcher"), ("1", "script")}
    planlab("analyze", tmp_path / "export", "--out", tmp_path / "report")
    results = rows(tmp_path / "report" / "results.csv")
    assert {"privacy_concern", "trust_in_assistant"} < {row["measure"] for row in results}
