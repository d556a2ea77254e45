"""In mode `routed`, the assistant declares which executor suits the task."""

import pytest

from app.domain.trial.modes import EXECUTORS
from tests.support.model_server import answers, says
from tests.support.solo import Model, Solo
from tests.support.stand_ins import Able
from tests.support.studies import task

ALARM = task("alarm")


@pytest.mark.parametrize("executor", EXECUTORS)
def test_the_declared_mode_picks_the_executor(executor):
    person = Solo.with_model(ALARM, Model(Able(ALARM, executor.upper())), mode="routed")
    assert person.executor == executor
    assert person.run().acc_e == 1


@pytest.mark.parametrize("reply", [says("Search, I think."), answers(mode="plan_react"), says("", "length")])
def test_an_unreadable_declaration_takes_the_default_and_says_so(reply):
    person = Solo.with_model(ALARM, Model(Able(ALARM)).queue(reply), mode="routed", default_mode="sequential")
    assert person.measures("executor", "mode_source", "plan_enforced") == ("sequential", "default", True)


@pytest.mark.parametrize("examples", [False, True])
def test_the_router_is_given_examples_only_on_request(examples):
    model = Model(Able(ALARM))
    Solo.with_model(ALARM, model, mode="routed", router_examples=examples)
    assert ("Examples:" in model.prompts[0]) == examples
