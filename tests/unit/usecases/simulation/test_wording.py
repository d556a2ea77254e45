"""Whatever a built-in service says is kept as codes, reads as its English, and can be translated."""

import json
import re

import pytest

from app.domain.languages.codes import PSEUDO
from app.domain.languages.translator import Translator, translator_for
from app.domain.trial.attempts import Outcome
from app.domain.trial.said import Report
from app.domain.trial.service_phrases import WORDINGS
from app.web.http.language import speaking
from app.web.participant.actions import offered
from simulated_apis.gateway import BUILT_IN
from tests.support.catalogues import marked
from tests.support.services import TASKS, last_call
from tests.support.studies import ROOT, WORLDS, task

ACTIONS = [action for service in BUILT_IN for action in service.actions.values()]
# Between them, these are refused by every reader, and name what no world has.
WRONG_VALUES = [
    *["999999", "1", "0", "1.500", "5 €", "?", "9" * 201, True, "2025-09-01T10:00", "3/4/2025", "25:00"],
    *["tomorrow half past six", "tomorrow quarter to 12 am", "14:00 am", "mon except mon", "2 vegetarian"],
]


def translated(report, speaker):
    records = [report.details, *report.rows]
    texts = [report.message, *(text for record in records for pair in record.items() for text in pair)]
    return [speaker.text(text) for text in texts]


def answers(name):
    """Each call of a task's service that any task makes, in each of its worlds, and with wrong values."""
    chosen = task(name)
    kin = [other for other in map(task, TASKS) if other.service == chosen.service]
    usual = {action: {} for action in WORLDS.gateway.services[chosen.service].actions}
    usual |= {rule.action: rule.arguments for other in kin for rule in other.script.rules if rule.action}
    usual |= {call.action: call.arguments for other in (*kin, chosen) for call in other.reference}
    world, replies, panels = chosen.starting_world, [], []

    def run(action, arguments):
        replies.append((arguments, WORLDS.gateway.call(chosen.service, action, arguments, world)))
        return replies[-1][1].world or world

    for due in (*chosen.reference, None):
        panels += WORLDS.gateway.world(chosen.service, world).panel()
        for action, arguments in usual.items():
            run(action, arguments)
        if due:
            run(due.action, due.arguments | {"1": "1"})
            for parameter in due.arguments:
                for wrong in WRONG_VALUES:
                    run(due.action, due.arguments | {parameter: wrong})
            world = run(due.action, due.arguments)
    return [([arguments, reply.arguments], reply.receipt, reply.parts) for arguments, reply in replies] + [
        ([], receipt, receipt.parts) for receipt in panels
    ]


def words_in(*data):
    return set(re.findall("[a-z]{2,}", json.dumps(data).casefold()))


@pytest.mark.parametrize("name", TASKS)
@pytest.mark.slow
def test_every_answer_keeps_its_english_and_has_no_unmarked_word(name):
    pseudo = translator_for(PSEUDO)
    # Currencies, and the letters before a booking's number.
    of_the_world = words_in(
        task(name).starting_world,
        [list(call.arguments.values()) for call in task(name).reference],
        "USD EUR GBP JPY FX TK RP",
    )
    for arguments, receipt, parts in answers(name):
        logged = Report.of(parts).model_dump_json()
        report = Report.model_validate_json(logged)
        assert (report.message, report.details, list(report.rows)) == tuple(receipt.model_dump().values())
        assert '"phrase"' not in logged
        plain = set(re.findall("[a-z]{2,}", " ".join(translated(report, pseudo)).casefold()))
        assert plain <= of_the_world | words_in([list(given.values()) for given in arguments]), report.message


def test_no_service_says_a_plain_sentence_or_label():
    """This reaches the rejections that no built-in task can bring about."""
    files = [file for file in ROOT.glob("simulated_apis/**/*.py") if file.name != "service.py"]
    for file in files:
        source = file.read_text("utf-8")
        plain = re.findall(r'(?:Rejected\(|ValueError\(|message=|says=)\s*f?".*|"[A-Z][a-z ]+": .*', source)
        assert plain == [], file.name


@pytest.mark.slow
def test_the_codes_are_those_of_the_phrases_that_an_answer_can_hold():
    said = {english for english, wording in marked().items() if "simulated_apis" in "".join(wording.places)}
    on_cards = {text for action in ACTIONS for text in (action.says, action.purpose, *action.helps.values())}
    assert said - on_cards <= set(WORDINGS.values())
    assert len(set(WORDINGS.values())) == len(WORDINGS)


def test_every_action_is_offered_without_an_unmarked_word():
    with speaking(translator_for(PSEUDO)):
        for action in offered({action.name: action for action in ACTIONS}).values():
            texts = [action.sentence({}), *action.entry]
            for field in action.fields({}, {}):
                texts += [field.label, field.help, *(label for _, label in field.options)]
            assert set(re.findall("[A-Za-z]{2,}", " ".join(texts))) <= {"USD", "EUR", "GBP", "JPY"}


def test_the_log_holds_codes_and_values():
    assert json.loads(last_call("currency", 1).outcome.model_dump_json()) | {"arguments": None} == {
        "status": "ok",
        "arguments": None,
        "message": {"code": "bought", "values": {"amount": {"amount": "10000", "currency": "EUR"}}},
        "details": {
            "#paid": {"amount": "11800", "currency": "USD"},
            "#received": {"amount": "10000", "currency": "EUR"},
            "#trade_number": "FX-4101",
        },
        "rows": [],
    }


def test_an_outcome_from_before_there_were_codes_reads_as_it_did():
    old = {
        "status": "ok",
        "arguments": {},
        "message": "Bought {1}.",
        "details": {"Paid": "1,080 USD"},
        "rows": [],
    }
    outcome = Outcome.model_validate_json(json.dumps(old))
    assert outcome.text == "Bought {1}. Paid: 1,080 USD."
    assert json.loads(outcome.model_dump_json()) == old


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("de", ["Die Reparatur ist gebucht.", "Fernseher X800H, Bildschirm", "Di., 23. Sept. 2025, 18:00"]),
        ("zh", ["维修已预约。", "2025年9月23日周二 18:00"]),
    ],
)
def test_an_answer_is_worded_in_the_language_of_its_page(language, texts):
    assert set(texts) <= set(translated(last_call("repair", 2).outcome, translator_for(language)))


def test_a_study_rewords_a_service_and_the_assistant_reads_it_as_before():
    outcome = last_call("currency", 1).outcome
    reworded = Translator("en", [{"Bought {amount}.": "You now own {amount}."}])
    assert reworded.text(outcome.message) == "You now own 10,000 EUR."
    assert outcome.text.startswith("Bought 10,000 EUR.")


def test_a_value_that_cannot_be_read_is_shown_as_the_model_gave_it():
    with speaking(translator_for("de")):
        buy = offered(WORLDS.actions(task("currency")))["buy_currency"]
        for amount, shown in [("1,500", "1.500"), ("1,5000", "1,5000"), (1e300, "1e+300")]:
            assert buy.say(buy.declared.shown({"amount": amount}, task("currency").today)["amount"]) == shown
