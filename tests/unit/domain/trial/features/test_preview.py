"""With `preview_actions`, the editor knows the action that each block would become."""

import pytest

from tests.support.solo import Solo
from tests.support.studies import task


@pytest.fixture
def person():
    return Solo(task("currency"), preview_actions=True)


def previewed(person):
    return [call.action for call in person.tried_on_a_copy]


def test_the_actions_are_predicted_before_the_plan_is_edited(person):
    assert person.stage == "editing"
    assert previewed(person) == ["log_in", "buy_currency"]


def test_an_edit_does_not_predict_them_again(person):
    person.split("2.2", "Sell dollars")
    assert previewed(person) == ["log_in", "buy_currency"]


def test_asking_again_predicts_the_edited_plans_actions(person):
    person.split("2.2", "Sell dollars").press("preview")
    assert person.stage == "editing"
    assert previewed(person) == ["log_in", "buy_currency", "sell_currency"]


def test_a_preview_leaves_nothing_behind_in_the_real_run(person):
    person.split("2.2", "Sell dollars").press("preview")
    assert person.run().acc_s == 1


@pytest.mark.parametrize("stage", ["editing", "deciding"])
def test_without_the_setting_there_is_no_preview(stage):
    assert Solo(task("alarm")).until(stage).refusal("preview")
