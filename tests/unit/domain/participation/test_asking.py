"""Follow-ups, shuffling and page times, on the machine alone."""

import pytest

from app.domain.participation.answering import NotYet
from tests.support.designs import choice, design, form, number, text, written
from tests.support.solo import Participant

AFTER_YES = {"answer.uses": "yes"}
NOTE = {"id": "more", "kind": "note", "text": "More."}


def shown(person, **typed):
    page = person.here.page
    return page.definition.asking(page, person.here.state).items(typed)


def shuffled(*items):
    page = form("f", *items)
    page["questionnaire"]["shuffle"] = True
    return design(page)


def test_even_an_optional_follow_up_is_shown_before_the_page_is_left():
    person = Participant(design(form("f", choice("uses"), written("why", when=AFTER_YES, required=False))))
    with pytest.raises(NotYet):
        person.press("answer", uses="yes")


def test_an_answer_to_a_follow_up_that_no_longer_applies_is_not_stored():
    deeper = written("more", when={"answer.hours": {"above": 2}})
    person = Participant(design(form("f", choice("uses"), number("hours", when=AFTER_YES), deeper)))
    person.press("answer", uses="no", hours="5", more="Much")
    assert person.logged("answered", "answers", "presentation") == [
        ({"uses": "no"}, {"hours.shown": 0, "more.shown": 0})
    ]


@pytest.mark.parametrize(("required", "at_first"), [(True, []), (False, ["Why ?"])])
def test_a_text_waits_for_the_answer_that_it_quotes_if_that_must_come(required, at_first):
    quoting = written("why", text="Why ${answer.uses}?")
    person = Participant(design(form("f", choice("uses", required=required), quoting)))
    assert [item.text for item in shown(person)[1:]] == at_first
    assert shown(person, uses="no")[1].text == "Why No?"


def test_shuffled_items_keep_to_their_notes_anchors_and_parents():
    items = [choice("uses"), choice("a"), written("why", when=AFTER_YES), NOTE, choice("b"), choice("c")]
    study = shuffled(*items, choice("last", anchored=True))
    orders = {
        " ".join(item.id for item in shown(Participant(study, seed=seed), uses="yes")) for seed in range(20)
    }
    assert orders == {
        f"{one} more {two} last" for one in ("uses why a", "a uses why") for two in ("b c", "c b")
    }


def test_the_order_that_was_shown_is_the_one_that_is_logged():
    options = ["a", "b", "c", {"label": "unsure", "anchored": True}]
    study = shuffled(
        choice("x"), {"id": "y", "kind": "choice", "text": "Y?", "options": options, "shuffle": True}
    )
    orders = set()
    for seed in range(20):
        person = Participant(study, seed=seed)
        items = {item.id: item for item in shown(person)}
        person.press("answer", x="no", y="a")
        assert person.logged("answered", "presentation") == [
            {"y.order": list(items["y"].values), "f.item_order": list(items)}
        ]
        orders.add(items["y"].values)
    assert len(orders) > 3 and {order[-1] for order in orders} == {"unsure"}


def test_a_page_cannot_be_left_before_its_least_time():
    person = Participant(design(text("Read", min_seconds=600)))
    with pytest.raises(NotYet):
        person.wait(seconds=500).press("next")
    assert person.wait(seconds=200).press("next").ending == "completed"


def test_at_the_most_time_what_can_be_read_is_kept():
    matrix = {"id": "m", "kind": "matrix", "text": "M?", "rows": ["a", "b"], "labels": ["No", "Yes"]}
    items = [choice("uses"), written("why", when=AFTER_YES), number("age"), matrix]
    person = Participant(design(form("f", *items, max_seconds=600)))
    typed = {"uses": "yes", "age": "old", "m.a": "2"}
    assert "need another look" in person.refusal("answer", **typed)
    person.wait(seconds=700).press("answer", **typed)
    [(answers, presentation)] = person.logged("answered", "answers", "presentation")
    assert (answers, person.ending) == ({"uses": "yes", "m": {"a": 2}}, "completed")
    assert (presentation["f.timed_out"], presentation["why.shown"], presentation["age.shown"]) == (1, 0, 1)


def test_a_check_that_the_time_cuts_off_fails_and_the_next_try_has_its_own_clock():
    check = choice("rule", check="comprehension", correct="yes")
    person = Participant(design(form("f", check, min_seconds=300, max_seconds=600)))
    person.wait(seconds=700).press("answer")
    assert (person.ending, person.events.count("answering_began")) == (None, 2)
    assert person.wait(seconds=-700).press("answer", rule="yes").ending == "completed"
