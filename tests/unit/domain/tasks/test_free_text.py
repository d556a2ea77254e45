"""Free text that is scored by what it must and must not contain."""

import unicodedata

import pytest
from pydantic import ValidationError

from app.domain.tasks.free_text import TextRule
from app.domain.tasks.task import Call, ReferenceCall
from app.usecases.authoring.task_checks import check_task
from app.usecases.simulation import scorer
from app.usecases.simulation.worlds import FaultyTask
from tests.support.solo import Solo
from tests.support.studies import WORLDS, task

RIGHT, WRONG_TEXT = (1, 1, 1, 1, 0), (0, 0, 0, 0, 1)


@pytest.mark.parametrize(
    ("entry", "match", "found_in", "not_in"),
    [
        ("gern", "word_start", ["Sehr gerne!", "GERN", "(gern)", "ge\u00adrn"], ["ungern", "ger n", ""]),
        ("no", "whole_word", ["No.", "well, no"], ["not", "know"]),
        ("salat", "anywhere", ["Nudelsalate"], ["Sala"]),
        ("Grüße", "word_start", ["GRÜSSE", unicodedata.normalize("NFD", "grüße")], ["Gruesse", "Gruße"]),
        ("Gru", "whole_word", ["Gru"], [unicodedata.normalize("NFD", "Grü")]),
        ("see you", "word_start", ["See\n  you", "see\u00a0you", "seeyou"], ["see all of you"]),
        ("can't", "word_start", ["can\u2019t"], ["can"]),
        ("Friday | 26 Sep", "word_start", ["on friday", "26 September", "26Sep"], ["126 Sep", "Monday"]),
        (
            "50",
            "word_start",
            ["50.", "50€", "$50.00", "PX50", "\uff15\uff10"],
            ["150", "500", "12.50", "50,5"],
        ),
        ("9:00", "word_start", ["at 09:00", "9:00"], ["19:00", "109:00"]),
        ("DE12 3456", "word_start", ["de123456", "DE 12 34 56"], ["DE12 34567"]),
        ("周五", "whole_word", ["我周五来", "周 五"], ["周三"]),
        ("a.c (x)*", "word_start", ["A.C (x)*"], ["abc x"]),
    ],
)
def test_where_an_entry_is_found(entry, match, found_in, not_in):
    must = TextRule(argument="body", must=[entry], match=match)
    must_not = TextRule(argument="body", must_not=[entry], match=match)
    for text in (*found_in, *not_in):
        assert (must.fault_of(text) is None) == (text in found_in), text
        assert (must_not.fault_of(text) is None) == (text in not_in), text


@pytest.mark.parametrize("entries", [["gern |"], ["\u200b"], [""], ["x" * 301], ["x"] * 21])
def test_empty_or_overlong_entries_are_refused(entries):
    with pytest.raises(ValidationError):
        TextRule(argument="body", must=entries)


def reply(body, message="M1"):
    return Call(action="reply_to_message", arguments={"message": message, "body": body})


def ruled(call, argument="body", **rule):
    return ReferenceCall(**call.model_dump(), texts=[TextRule(argument=argument, **rule)])


def with_reference(*calls, name="lunch-reply"):
    chosen = task(name).but(reference=calls, look_ups=(), errors=())
    check_task(WORLDS, chosen)
    return chosen


def scores(chosen, *calls):
    """acc_s, acc_e, acc_e_ordered, recall and wrong_writes."""
    return tuple(scorer.score_calls(WORLDS, chosen, calls).model_dump().values())


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ([reply("Sehr gerne!")], RIGHT),
        ([reply("Nur ungern.")], WRONG_TEXT),
        ([reply("Gern, nach dem Zahnarzt.")], WRONG_TEXT),
        ([reply("Gern", message="M2")], WRONG_TEXT),
        ([reply("Gern"), reply("Sehr gerne")], (0, 0, 0, 1, 1)),
        ([reply("Nein"), reply("Doch, gerne")], (0, 0, 0, 1, 1)),
        ([reply("Gern", message="M9"), reply("Gerne")], (0, 1, 1, 1, 0)),
        ([], (0, 0, 0, 0, 0)),
    ],
)
def test_every_score_goes_by_the_rule(calls, expected):
    chosen = with_reference(ruled(reply("Ich komme gern."), must=["gern"], must_not=["Zahnarzt"]))
    assert scores(chosen, *calls) == expected


@pytest.mark.parametrize(
    ("bodies", "expected"),
    [
        (["Friday", "Noon"], RIGHT),
        (["Friday at noon", "Friday at noon"], RIGHT),
        # The first fits both rules, and must leave the first rule to the second.
        (["Friday at noon", "Friday"], (0, 1, 0, 1, 0)),
        (["Friday at noon"], (0, 0, 0, 0.5, 0)),
        (["Friday", "Friday"], (0, 0, 0, 0.5, 1)),
    ],
)
def test_each_call_meets_one_rule(bodies, expected):
    chosen = with_reference(
        ruled(reply("On Friday"), must=["Friday"]), ruled(reply("At noon"), must=["noon"])
    )
    assert scores(chosen, *map(reply, bodies)) == expected


def test_a_rule_holds_for_the_alternatives_and_an_empty_one_allows_any_text():
    def send(to, subject):
        return Call(action="send_message", arguments={"to": to, "subject": subject, "body": "Yes"})

    right = ruled(send("a@example.org", "Lunch"), "subject").but(alternatives=({"to": "b@example.org"},))
    assert scores(with_reference(right), send("b@example.org", "Hello")) == RIGHT
    assert scores(with_reference(right), send("c@example.org", "Hello")) == WRONG_TEXT


@pytest.mark.parametrize(
    ("note", "expected"), [("Urgently", RIGHT), ("Later", WRONG_TEXT), (None, WRONG_TEXT)]
)
def test_an_optional_text_that_the_facts_leave_out_is_judged_all_the_same(note, expected):
    def forward(note):
        return Call(
            action="forward_message", arguments={"message": "M1", "to": "a@example.org", "note": note}
        )

    assert (
        scores(with_reference(ruled(forward("Urgent"), "note", must=["urgent"])), forward(note)) == expected
    )


def test_it_works_for_any_service_and_a_cancelled_first_try_leaves_the_outcome_right():
    def create(title):
        return Call(
            action="create_event", arguments={"title": title, "at": "2025-10-20T09:00", "minutes": 30}
        )

    chosen = with_reference(ruled(create("Packing"), "title", must=["pack"]), name="moving-week")
    assert scores(chosen, create("Pack the boxes")) == RIGHT
    assert scores(chosen, create("Boxes")) == WRONG_TEXT
    cancel = Call(action="cancel_event", arguments={"title": "Pack"})
    assert scores(chosen, create("Pack"), cancel, create("Pack up")) == (0, 1, 0, 1, 2)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("FRIDAY suits me", (1, 1, 1, 1, None)),
        ("Friday. I have a dental check", (0, 0, 0, 2 / 3, "wrong_parameter")),
    ],
)
def test_a_trial_is_scored_in_the_same_way(body, expected):
    person = (
        Solo(task("lunch-reply")).until("deciding", step=3).press("specify", call=reply(body).model_dump())
    )
    scored = person.finish().record.scored
    assert (*tuple(scored.scores.model_dump().values())[:4], scored.failure) == expected
    assert scored.unaided.acc_e == 1


def test_a_right_text_that_was_taken_back_is_no_wrong_write():
    person = Solo(task("lunch-reply")).until("deciding", step=3)
    person.press("specify", call=reply("Friday!").model_dump()).press("retry", text='Write "Friday, gladly"')
    assert tuple(person.run().model_dump().values()) == RIGHT


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ([{"argument": "body", "must": ["Monday"]}], "own body would be wrong: it lacks “Monday”"),
        ([{"argument": "body", "must_not": ["Fri"]}], "it contains “Fri”"),
        ([{"argument": "subject"}], "has no such text; it has: message, body"),
        ([{"argument": "body"}, {"argument": "body"}], "has a rule already"),
    ],
)
def test_a_rule_that_does_not_fit_its_call_is_refused(rules, reason):
    with pytest.raises(FaultyTask, match=reason):
        with_reference(ReferenceCall(**reply("On Friday").model_dump(), texts=rules))
