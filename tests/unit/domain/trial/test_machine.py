"""What holds for the trial's machine, whichever designs of oversight are listed."""

from collections import defaultdict

import pytest

from app.domain.base import Refused
from app.domain.events import Event, ImpossibleEvent, PageFinished
from app.domain.participation.events import PageOpened
from app.domain.participation.pages import PAGE_KINDS
from app.domain.participation.state import State, apply
from app.domain.participation.vocabulary import COMMANDS, read_command
from app.domain.settings import GROUPS, Settings
from app.domain.trial import machine
from app.domain.trial.events import BranchChosen, StepStarted
from app.domain.trial.features import FEATURES, active_features
from app.domain.trial.features.dry_run import DryRunOffered
from app.domain.trial.stages import Stage
from tests.support.solo import Solo
from tests.support.studies import task


class Unlisted(Event):
    type: str = "unlisted"


@pytest.mark.parametrize(
    "event", [Unlisted(), PageFinished(), BranchChosen(end=0, by="default"), DryRunOffered()], ids=repr
)
def test_an_event_that_a_trial_cannot_fold_is_an_error(event):
    with pytest.raises(ImpossibleEvent, match=event.type):
        machine.apply(Solo(task("alarm")).trial, event)


@pytest.mark.parametrize("event", [Unlisted(), StepStarted(step=1)], ids=repr)
def test_an_event_that_a_participant_cannot_fold_is_an_error(event):
    on_a_text = apply(State(), PageOpened(page=0, name="Welcome"))
    with pytest.raises(ImpossibleEvent, match=event.type):
        apply(on_a_text, event)


def test_every_design_is_off_by_default():
    """So a study that was stored before a design existed runs as it did."""
    assert active_features(Settings()) == ()


def test_every_setting_is_in_exactly_one_group():
    assert [name for group in GROUPS for name in group.model_fields] == list(Settings.model_fields)


@pytest.mark.parametrize(
    "names",
    [
        pytest.param(
            [*Stage, *(stage for feature in FEATURES for stage in feature.stages or ())], id="stages"
        ),
        pytest.param([feature.state.__name__ for feature in FEATURES if feature.state], id="states"),
        pytest.param([event.__name__ for feature in FEATURES for event in feature.events], id="events"),
        pytest.param([verb for command in COMMANDS for verb in command.verbs()], id="buttons"),
        pytest.param([column.name for feature in FEATURES for column in feature.columns()], id="columns"),
    ],
)
def test_no_two_share_a_name(names):
    assert sorted(names) == sorted(set(names))


def test_only_kinds_of_page_that_fold_alike_share_an_event():
    """Of two that fold one event, the later would get the events of both."""
    folded_by = defaultdict(set)
    for kind in PAGE_KINDS:
        for event in kind.events:
            folded_by[event].add(kind.apply.__func__)
    assert [event for event, folds in folded_by.items() if len(folds) > 1] == []


@pytest.mark.parametrize(
    "button", ["proceed:1", "next:2", "answer:1", "delete:1:2", "specify:a:b", "prefer:a:"]
)
def test_a_button_with_a_surplus_part_is_refused(button):
    with pytest.raises(Refused, match="could not be understood"):
        read_command(button, {})


def test_a_state_comes_back_from_its_json_with_each_designs_stage_and_memory():
    person = Solo(task("trip"), decide_first=True, planted_errors="action").until("guessing", step=2)
    stored = State.model_validate_json(person.here.state.model_dump_json())
    assert stored == person.here.state
    assert stored.trial.stage is person.trial.stage
