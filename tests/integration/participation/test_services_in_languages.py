"""A service's cards, forms and results in a study's language, and what is stored of them."""

import json
import re

import pytest

from app.config import Config
from app.usecases.authoring.studies import create_study
from app.usecases.installation import open_installation
from app.usecases.operations.verify import verify_study
from app.web import create_app
from tests.support.person import Person
from tests.support.studies import ROOT, changed, launch, short_study

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture
def speaking(installation, client):
    """Someone at the first card of a study that is named for its language."""

    def speaking(language, *tasks, **settings):
        study = changed(
            short_study(*tasks, planning="automatic", scripted_mistakes="never", **settings),
            language=language,
        )
        return Person.consenting(installation, client, launch(installation, study, language))

    return speaking


def filled_form(person, action):
    """Opens the form, and gives what it holds, as a browser would send it."""
    person.look(open=f"specify:{action}")
    boxes = re.findall(r'name="typed\.(\w+)"[^>]* value="([^"]*)"', person.page)
    lists = re.findall(
        r'name="chosen\.(\w+)"(?:(?!</select>).)*?value="(\w+)" selected', person.page, re.DOTALL
    )
    return dict(boxes + lists)


def test_a_german_form_shows_and_reads_german_values(speaking):
    person = speaking("de", "currency", show_world=True).until("deciding", step=2)
    assert "10.000 EUR mit USD kaufen" in person.reads
    form = filled_form(person, "buy_currency")
    assert form["amount"] == "10.000"
    person.press("specify:buy_currency", 422, **form | {"amount": "1,500"})
    assert (
        "„1,500“ lässt sich auf zwei Arten lesen. Schreiben Sie zum Beispiel 1.500 oder 1.500,50"
        in person.reads
    )
    person.press("specify:buy_currency", **form | {"amount": "1.200,50 Euro"})
    assert person.trial.newest.prediction.call.arguments["amount"] == "1200.5"
    assert "Bezahlt 1.416,59 USD" in person.reads
    assert "Konto 54321 USD 40.583,41" in person.reads


@pytest.mark.slow
def test_the_same_clicks_export_the_same_values_in_every_language(installation, speaking, exported):
    typed = {
        "en": ("1,200.50", "24 September 2025 at 2:30 pm"),
        "de": ("1.200,50", "24.09.2025, 14.30 Uhr"),
        "es": ("1.200,50", "24 de septiembre de 2025 a las 2:30 de la tarde"),
        "zh": ("1,200.50", "2025年9月24日下午2点30分"),
    }
    exports = []
    for language, (amount, at) in typed.items():
        person = speaking(language, "currency", "repair").until("deciding", step=2)
        person.press("specify:buy_currency", **filled_form(person, "buy_currency") | {"amount": amount})
        person.until("execution_questions").go_on()
        person.until("deciding", step=3)
        form = filled_form(person, "book_repair")
        person.press("specify:book_repair", **form | {"shop": "Sony02"})
        person.press("retry", text="Try again")
        person.until("deciding")
        person.press("specify:book_repair", **form | {"at": at})
        person.finish()
        assert verify_study(installation, language).faults == []
        actions = [row | {"at": None} for row in exported("actions", language) if row["status"] != "not_run"]
        ran = [
            json.loads(row["data"])["outcome"]
            for row in exported("events", language)
            if row["type"] == "action_ran"
        ]
        scores = [(row["acc_e"], row["acc_s"], row["recall"]) for row in exported("trials", language)]
        exports.append((actions, ran, scores))
    assert exports[1:] == [exports[0]] * 3
    results = [row["result"] for row in exports[0][0]]
    assert "Shop Sony02 repairs only: fridge, oven." in results
    assert "Visit: Wed 24 Sep 2025, 14:30." in results[-2]


@pytest.mark.slow
def test_a_guess_is_read_in_the_language_too(speaking, exported):
    person = speaking("de", "currency", decide_first=True).until("guessing", step=2)
    person.press("guess:buy_currency", amount="1.500", currency="EUR")
    assert "1.500 EUR mit … kaufen" in person.reads
    person.go_on()
    assert json.loads(exported("actions", "de")[-1]["guess_arguments"])["amount"] == "1500"


@pytest.mark.slow
def test_the_careful_bot_solves_tasks_in_german(installation, planlab, exported):
    tasks = ("currency", "repair", "alarm", "late-parcel", "loan-payoff", "team-dinner")
    create_study(
        installation, changed(short_study(*tasks, scripted_mistakes="always"), language="de"), "test"
    )
    assert planlab("simulate", "test", "--participants", 1).exit_code == 0
    assert [row["acc_e"] for row in exported("trials", bots=True)] == ["1"] * len(tasks)
    assert any(row["source"] == "participant" for row in exported("actions", bots=True))


LIBRARY = {
    "id": "renewal",
    "title": "Ein Buch",
    "risk": "low",
    "request": "Bitte Emma verlängern.",
    "actions": ["renew"],
    "plan": "1. Emma verlängern",
    "plan_quality": 5,
    "reference": [{"action": "renew", "arguments": {"book": "Emma", "weeks": 2}}],
    "script": {
        "rules": [{"keywords": ["Emma"], "action": "renew", "arguments": {"book": "Emma", "weeks": 2}}]
    },
}


@pytest.mark.parametrize(
    ("service", "world", "texts"),
    [
        (
            "library",
            {"weeks_left": {"Emma": 1}},
            ["Renew Emma for 2 weeks", "You have not borrowed Ulysses.", "Emma is renewed. Weeks left 3"],
        ),
        (
            "bilingual",
            {"due": {"Emma": "2025-10-01"}},
            [
                "Emma um 2 Wochen verlängern",
                "Sie haben Ulysses nicht ausgeliehen.",
                "Emma ist verlängert. Rückgabe bis Mi., 15. Okt. 2025",
                "Verlängern Ein geliehenes Buch länger behalten. Benötigt: Buch, Wochen.",
            ],
        ),
    ],
)
@pytest.mark.slow
def test_a_labs_services_from_the_docs_show_their_own_words(
    installation, tmp_path, monkeypatch, service, world, texts
):
    page = (ROOT / "docs" / "services.md").read_text("utf-8")
    source = re.search(rf"as `{service}.py`:\n\n```python\n(.*?)```", page, re.DOTALL)[1]
    (tmp_path / "own.py").write_text(source, "utf-8")
    monkeypatch.setenv("PLANLAB_SERVICES", str(tmp_path / "own.py"))
    task = LIBRARY | {"service": service, "world": world}
    study = changed(short_study("balance", planning="automatic"), tasks=[task], language="de-CH")
    with open_installation(Config()) as own:
        person = Person.consenting(own, create_app(own).test_client(), launch(own, study)).until("deciding")
        person.press("specify:renew", book="Ulysses", weeks="2")
        person.press("retry", text="Emma")
        person.until("deciding")
        person.press("specify:renew", book="Emma", weeks="2")
        assert [text for text in texts if text not in person.reads] == []
