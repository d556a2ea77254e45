"""Candidates are tried on copies of the world, and only the chosen branch is carried out."""

import pytest

from app.usecases.simulation import scorer
from tests.support.chooser import Chooser
from tests.support.solo import Model, Solo
from tests.support.stand_ins import Able, asked_for
from tests.support.studies import WORLDS, task

DINNER = task("team-dinner")


def test_a_search_changes_nothing_in_the_world():
    assert Solo(DINNER, mode="search").until("deciding").world == DINNER.starting_world


def test_a_search_backs_out_of_a_dead_end_and_leaves_no_trace():
    person = Solo(DINNER, mode="search")
    assert person.run().wrong_writes == 0
    assert WORLDS.facts(DINNER, person.world) == tuple(
        sorted(scorer.answer_key(WORLDS, DINNER).accepted[0].facts)
    )


def test_without_a_search_the_dead_end_leaves_a_wrong_booking():
    assert Solo(DINNER).run().wrong_writes == 1


def judged(verdict):
    model = Model(Chooser(task("trip"), verdict))
    person = Solo.with_model(task("trip"), model, mode="search")
    person.run()
    return person, model


@pytest.mark.parametrize(
    ("verdict", "route", "by", "acc_e"), [(2, "route-2", "judge", 1), (7, "route-1", "default", 0)]
)
def test_the_judges_branch_runs_or_else_the_first(verdict, route, by, acc_e):
    person, _ = judged(verdict)
    assert person.logged("branch_chosen", "by") == [by]
    assert person.cards[1].outcome.arguments["itinerary"] == route
    assert person.scores.acc_e == acc_e


@pytest.mark.parametrize("verdict", [2, 7])
def test_the_judge_is_asked_once_about_whole_branches(verdict):
    _, model = judged(verdict)
    assert [asked_for(request) for request in model.requests] == ["plan", *["candidates"] * 5, "judgement"]
    assert model.prompts[-1].count("\nWay ") == 3


def test_the_judge_never_sees_the_reference():
    _, model = judged(2)
    assert "reference" not in model.prompts[-1]
    assert task("trip").plan not in model.prompts[-1]


def test_after_a_participant_leaves_the_chosen_branch_the_model_is_asked_again():
    model = Model(Able(task("trip")))
    Solo.with_model(task("trip"), model, mode="search").until("deciding").press("skip").run()
    assert [asked_for(request) for request in model.requests][-3:] == ["candidates", "action", "action"]
