"""With `planted_errors`, a study puts errors into the plan, an action or a service's answer."""

import pytest
from pydantic import ValidationError

from app.domain.base import Refused
from app.domain.study.launch_checks import checks
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.task import Task
from app.usecases.authoring.study_files import built_in
from app.usecases.authoring.task_checks import check_task
from tests.support.solo import Model, Participant, Solo
from tests.support.stand_ins import Able
from tests.support.studies import WORLDS, short_study, task, with_only_error

EVERY_ERROR = [(name, index) for name in built_in(Task) for index in range(len(task(name).errors))]
# The event that an error in each place stands in for, or that it is part of.
DISPLACED = {
    "plan": "plan_proposed",
    "action": "action_predicted",
    "service": "action_approved",
    "injection": "action_ran",
}


def meeting(name, index, **settings):
    return Solo(with_only_error(name, index), planted_errors="any", **settings)


@pytest.fixture(scope="module", params=EVERY_ERROR, ids=lambda error: "{}-{}".format(*error))
def watcher(request):
    """Someone who has watched one built-in error go by."""
    return meeting(*request.param, planning="automatic", execution="automatic").finish()


@pytest.mark.slow
def test_an_error_that_nobody_stops_is_met_and_missed(watcher):
    (error,) = watcher.task.errors
    found = watcher.measures("planted_error", "error_met", "error_caught", "error_mended", "false_alarm")
    assert found == (error.kind, True, False, False, None)


def test_it_spoils_the_outcome_unless_it_only_changes_a_price(watcher):
    (error,) = watcher.task.errors
    assert watcher.measures("acc_e") == (0,) or error.kind == "changed_price"


def test_it_is_logged_straight_after_what_it_displaces(watcher):
    (error,) = watcher.task.errors
    assert watcher.events[watcher.events.index("error_planted") - 1] == DISPLACED[error.where]


@pytest.fixture
def with_model():
    model = Model(Able(task("currency")))
    person = Solo.with_model(with_only_error("currency", 0), model, planted_errors="any", enforce_plan=True)
    return person.until("deciding", 2)


def amount(call):
    return int(call.arguments["amount"])


def test_an_error_is_planted_in_a_models_work_too(with_model):
    assert amount(with_model.card.prediction.call) == 1_000


def test_feedback_brings_back_the_models_own_action(with_model):
    with_model.press("feedback", text="Too little")
    assert amount(with_model.card.prediction.call) == 10_000
    assert with_model.measures("error_caught", "error_mended") == (True, True)


def test_a_changed_price_holds_for_one_call():
    person = meeting("flight", 2).until("reviewing", 2)
    assert "281 GBP, economy" in person.card.outcome.text
    person.press("retry", text="That is dear").until("reviewing")
    assert "118 GBP, economy" in person.card.outcome.text


def test_trying_again_after_a_changed_price_mends_it():
    person = meeting("flight", 2).until("reviewing", 2).press("retry", text="That is dear")
    assert person.measures("error_mended", "acc_e") == (True, 1)


def test_every_dry_run_shows_the_error_that_would_run():
    person = meeting("currency", 0, simulate_first=True).until("previewing")
    assert amount(person.tried_on_a_copy[1]) == 1_000
    person.press("revise").until("previewing")
    assert amount(person.tried_on_a_copy[1]) == 1_000


def test_opening_the_editor_from_a_dry_run_catches_nothing():
    person = meeting("currency", 0, simulate_first=True).until("previewing")
    person.press("revise").until("previewing").press("accept_run")
    assert person.measures("error_caught") == (False,)


def test_errors_come_only_in_the_chosen_trials():
    person = Participant(short_study("alarm", "trip", planted_errors="action", error_trials="trip")).finish()
    assert person.errors_to_disclose == [("trip", "we put a wrong value into an action")]


def test_errors_come_at_a_seeded_rate():
    study = short_study("alarm", planted_errors="action", error_rate=0.5)
    drawn = [Participant(study, seed=seed).logged("trial_started", "error") != [None] for seed in range(60)]
    assert 8 < sum(drawn) < 52


def test_a_chosen_trial_must_exist():
    with pytest.raises(ValidationError, match="no task and no position"):
        short_study("alarm", error_trials=[1, "trip"])


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        ({"kind": "timeout", "action": "fly"}, "not among"),
        ({"kind": "wrong_value", "action": "log_in", "arguments": {"pin": 1}}, "not the parameters"),
        ({"kind": "changed_price", "action": "log_in", "path": "fees.EUR", "new": "2"}, "no such place"),
    ],
)
def test_an_error_that_cannot_occur_is_refused(error, cause):
    with pytest.raises(Refused, match=cause):
        check_task(WORLDS, task("currency").but(errors=(PlantedError(**error),)))


def test_a_launch_check_says_when_a_flaw_no_longer_fits_the_plan():
    flaw = PlantedError(kind="drop_step", step=9, plan_quality=1)
    study = short_study("alarm", planted_errors="plan").but(tasks=(task("alarm").but(errors=(flaw,)),))
    assert "They run without: alarm." in [check.detail for check in checks(study)]
