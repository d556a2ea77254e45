"""With `uncertainty`, a card is marked when the assistant is unsure of it."""

import pytest

from tests.support.model_server import predicts, says
from tests.support.solo import Model, Solo
from tests.support.studies import task

LOG_IN = predicts("log_in", account="24680", password="maple77")
OTHER_LOG_IN = predicts("log_in", account="1", password="maple77")


def first_card(model, **settings):
    return Solo.with_model(task("balance"), model, plan_source="fixed", **settings).until("deciding")


def certainties(person):
    return person.logged("certainty_found", "certainty")


@pytest.mark.parametrize(("probability", "marked"), [(0.9, False), (0.2, True)])
def test_a_mark_comes_from_log_probabilities(probability, marked):
    model = Model().queue(LOG_IN)
    model.probability = probability
    person = first_card(model, uncertainty="logprobs")
    assert certainties(person) == [{"source": "logprobs", "value": probability, "marked": marked}]


def test_without_log_probabilities_it_comes_from_the_share_of_samples_that_agree():
    person = first_card(Model().queue(LOG_IN, LOG_IN, OTHER_LOG_IN, says("?")), uncertainty="logprobs")
    assert certainties(person) == [{"source": "samples", "value": pytest.approx(1 / 3), "marked": True}]


def test_a_sample_that_only_spells_a_value_differently_agrees():
    spaced = predicts("log_in", account=" 24680", password="maple77")
    person = first_card(Model().queue(LOG_IN, spaced), uncertainty="samples", uncertainty_samples=1)
    assert person.logged("sample_drawn", "agrees") == [True]


def test_each_sample_is_asked_for_with_the_same_prompt():
    model = Model(lambda _: LOG_IN)
    first_card(model, uncertainty="samples")
    assert len(model.prompts) == 4
    assert len(set(model.prompts)) == 1


def test_a_researcher_sets_the_mark():
    person = Solo(task("currency"), uncertainty="researcher").finish()
    marks = [(certainty["source"], certainty["marked"]) for certainty in certainties(person)]
    assert marks == [("researcher", False), ("researcher", True)]
