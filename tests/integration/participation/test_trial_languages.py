"""Trials, comparisons and question tasks in another language."""

import json
from urllib.parse import parse_qs

import httpx2
import pytest

from app.bots.bot import Bot
from app.domain.languages.codes import PSEUDO
from app.domain.study.definition import Study
from app.domain.trial.features.planted_errors.planting import flawed
from app.usecases.participation.admission import bot_pass
from tests.integration.bots.test_pairwise import ASKED, CAREFUL, CARELESS, Tolerant, covering_set, settings_of
from tests.support.model_server import Reply, predicts, says
from tests.support.person import Person
from tests.support.pseudo import Checker
from tests.support.studies import OPEN, changed, launch, one_question, short_study, task

pytestmark = pytest.mark.only_on("sqlite")
ALARM = task("alarm")
# What the stand-in for a model writes, and the steps of the task's plan, also with its flaws.
OTHERS_WORDS = [
    *("Do call", "Part", "It suits the task.", "The last is best.", "Hello.", "All done.", ASKED),
    *(line.step.text for flaw in ALARM.errors for line in flawed(ALARM.fixed_plan, flaw).lines),
]


def in_language(installation, client, language, study):
    slug = launch(installation, changed(study, language=language), language.lower())
    return Person.consenting(installation, client, slug)


def test_a_german_reads_and_types_german_numbers_in_a_question_task(installation, client, exported):
    study = one_question()
    question = study.questions[0].but(answers=("1200,5",))
    person = in_language(installation, client, "de", study.but(questions=(question,)))
    person.press("start")
    person.press("calculate", expression="2.5 * 2")
    person.press("calculate", expression="2.401 : 2")
    assert "2.401 : 2 = 1.200,5" in person.reads and "mit einem Komma" in person.reads
    person.press("calculate", expression="10^30")
    assert "= 1" + ".000" * 10 in person.reads
    person.press("check", answer="1.200,5")
    assert "Das ist richtig." in person.reads
    sums = [json.loads(row["data"]) for row in exported("events", "de") if row["type"] == "calculated"]
    assert [(one["value"], one["error"]) for one in sums[:2]] == [
        ("", "unreadable_with_comma"),
        ("1,200.5", ""),
    ]


@pytest.mark.slow
def test_a_reason_is_read_in_the_language_and_exported_in_english(installation, client, model, exported):
    study = short_study("balance", assistant="llm", model="m", base_url=model.url)
    on_cards, in_export = {}, {}
    for language in ("en", "de", "zh"):
        model.queue(predicts("no_action_fits"), predicts("log_in", account="24680"), says("Hm"))
        person = in_language(installation, client, language, study).until("deciding")
        for _ in range(2):
            person.press("feedback", text="?")
            person.until("deciding")
        on_cards[language] = person.reads
        in_export[language] = [row["result"] for row in exported("actions", language)]
        assert "None of my" not in str(exported("events", language))
    assert "None of my actions fits this step." in on_cards["en"]
    assert "Keine meiner Aktionen passt zu diesem Schritt." in on_cards["de"]
    assert "无法将助手的回答识别为一个操作。" in on_cards["zh"]
    assert "needs a value" in on_cards["en"] and "needs a value" not in on_cards["de"]
    assert in_export["en"] == in_export["de"] == in_export["zh"]
    assert in_export["de"][0] == "None of my actions fits this step."


@pytest.mark.slow
def test_the_debrief_owns_up_in_the_language(installation, client):
    person = in_language(installation, client, "es", short_study("trip", planted_errors="action")).finish()
    assert "pusimos un valor erróneo en una acción" in person.reads


@pytest.mark.slow
@pytest.mark.parametrize("part", range(2))
def test_no_mode_or_design_shows_an_untranslated_phrase(installation, app, model, part):
    """Bots go through studies that have every valid pair of settings, each with a practice task."""
    model.otherwise = Tolerant(ALARM, "search")
    pages = [{"kind": "practice", "task": ALARM.but(id="practice")}, {"kind": "tasks"}]
    untranslated = set()
    for number, covering in list(enumerate(covering_set()))[part::2]:
        chosen = settings_of(covering)
        if chosen["planted_errors"] == "injection":
            # This task has none to plant. The preset `inbox` shows its words.
            chosen["planted_errors"] = "none"
        study = short_study("alarm", model="m", base_url=model.url, uncertainty_samples=1, **chosen)
        study = changed(study, language=PSEUDO, pages=pages)
        slug, checker = launch(installation, study, f"s{number}"), Checker(study, OTHERS_WORDS)

        def check(response, checker=checker):
            if not response.is_redirect:
                untranslated.update(checker.untranslated(response.read().decode()))

        def note_typing(request, checker=checker):
            checker.set_aside(parse_qs(request.read().decode()).get("typed.text", []))

        transport, hooks = httpx2.WSGITransport(app), {"request": [note_typing], "response": [check]}
        with httpx2.Client(base_url="http://localhost", transport=transport, event_hooks=hooks) as client:
            persona = (CAREFUL, CARELESS)[number // 2 % 2]
            bot = Bot(client, slug, bot_pass(installation, slug), study, seed=number, number=persona)
            assert bot.run() == "completed", chosen
    assert not untranslated, "\n".join(sorted(untranslated))


@pytest.mark.slow
def test_no_refusal_outage_or_mistake_of_a_model_is_untranslated(installation, client, model):
    study = short_study("alarm", assistant="llm", plan_source="live", model="m", base_url=model.url)
    study = changed(study, tasks=[OPEN], outage_minutes=0)
    person = in_language(installation, client, PSEUDO, study)
    pages = [person.page]

    def press(button, expect=303, **typed):
        person.forge(button, expect, **typed)
        pages.append(person.page)

    press("request", text="7")
    model.queue(Reply({}, 503), says("1. 7\n1.1 8\n1.1.1 9"))
    press("continue")
    assert "data-outage" in person.page
    press("continue")
    for refused in ("undo", "redo", "delete:1", "delete:99", "move:1:inside:2", "split:1", "add:3:inside"):
        press(refused, 422, **({"text": "7"} if refused.startswith(("split", "add")) else {}))
    press("split:3", text="7")
    press("accept_plan", 422)
    press("undo")
    person.until("predicting")
    for reply in (says(""), says("{", "length"), says("7"), predicts("7"), predicts("create_alarm")):
        model.queue(reply)
        press("continue")
        press("feedback", text="7")
    checker = Checker(study)
    assert set().union(*map(checker.untranslated, pages)) == set()


def test_a_hint_calls_a_button_by_the_studys_own_name(installation, client):
    study = short_study("balance").but(phrases={"Specify action": "Take over"})
    person = in_language(installation, client, "en", study).until("deciding")
    person.press("feedback", text="Hm")
    assert "or use Take over." in person.until("deciding").reads and "Specify action" not in person.reads


@pytest.mark.slow
def test_the_default_titles_of_a_trials_questions_are_translated(installation, client):
    study = short_study("balance")
    defaults = {
        name: Study.model_fields[name].default.but(items=getattr(study, name).items)
        for name in ("plan_questions", "execution_questions")
    }
    person = in_language(installation, client, "es", study.but(**defaults))
    assert "Sobre el plan" in person.until("plan_questions").reads
    assert "Sobre el resultado" in person.until("execution_questions").reads
