"""Whatever the settings and whatever anyone does, the scored calls are those that made the final world."""

import json
from collections import Counter
from random import Random

import pytest

from app.assistant.llm.assistant import LlmAssistant
from app.assistant.llm.chat import Completion
from app.domain.base import Refused
from app.domain.settings import Settings
from app.domain.tasks.task import Call
from app.domain.trial.clashes import clashes
from app.domain.trial.features.planted_errors.faults import run_with_fault
from app.domain.trial.features.planted_errors.state import Planting
from app.domain.trial.modes import PLANNING_MODES
from app.usecases.simulation import scorer
from tests.support.solo import Solo
from tests.support.studies import TASKS, WORLDS, task

CHOICES = {
    "planning": ["automatic", "user"],
    "execution": ["automatic", "user", "user", "user"],
    "move_and_undo": [True, False],
    "retry_restores_world": [True, False],
    "simulate_first": [True, False],
    "revise_plan": [True, False],
    "preview_actions": [True, False],
    "approval": ["every", "every", "changes", "risky"],
    "uncertainty": ["none", "logprobs", "samples", "researcher"],
    "checklist": ["none", "both"],
    "decide_first": [True, False],
    "outcome_feedback": [True, False],
    "planted_errors": ["none", "plan", "action", "service", "any"],
    "mode": PLANNING_MODES,
    "enforce_plan": [True, False],
    "default_mode": ["predefined", "sequential", "hierarchical", "search"],
    "max_steps": [2, 8, 8],
    "max_calls": [None, None, 6],
    "assistant": ["scripted", "llm"],
    "plan_source": ["fixed", "live"],
    "scripted_mistakes": ["always", "never"],
    "may_decline": [True, False],
    "prompt_style": ["guided", "original"],
}
BUTTONS = ["proceed", "proceed", "next_step", "skip", "accept_run", "revise", "preview", "undo", "end_task"]


def random_settings(rng):
    """Each setting in turn takes a random value, unless that clashes with those before it."""
    chosen = {}
    for name in ["assistant", "planning", "execution", *rng.sample(sorted(CHOICES), len(CHOICES))]:
        tried = {name: rng.choice(CHOICES[name])} | chosen
        if not any(clashes(Settings(**tried))):
            chosen = tried
    return chosen


def random_call(rng, trial_task):
    call = rng.choice(rng.choice(trial_task.reference).accepted)
    wrong = [
        error.arguments for error in trial_task.errors if error.action == call.action and not error.instead
    ]
    return {"action": call.action, "arguments": call.arguments | rng.choice([{}, {}, *wrong])}


def random_model(rng, trial_task):
    def ask(question):
        call = random_call(rng, trial_task)
        step = {"step": f"Do {call['action']}", "action": rng.choice([call["action"]] * 5 + ["finished"])}
        steps = [{"step": f"Do {due.action}", "action": due.action} for due in trial_task.reference]
        answer = {
            "call": call,
            "calls": [call, random_call(rng, trial_task)],
            "steps": steps,
            "stages": ["All"],
            **step,
        }
        text = json.dumps(answer | {"mode": rng.choice(CHOICES["default_mode"]), "best": 1})
        if "response_format" not in question.parameters:
            text = trial_task.plan
        return Completion(raw="", text="Hmm." if rng.random() < 0.1 else text)

    return lambda settings: LlmAssistant(settings, ask)


def press_something(rng, person):
    trial_task, trial = person.task, person.trial
    words = rng.choice(rng.choice(trial_task.script.rules).keywords)
    step = rng.choice([line.step.id for line in trial.plan.lines] or [0])
    do, fields = rng.choice(
        [
            (rng.choice(BUTTONS), {}),
            ("feedback", {"text": words}),
            ("retry", {"text": words}),
            ("specify", {"call": random_call(rng, trial_task)}),
            ("back", {"step": rng.choice(trial.begun or [0])}),
            ("add", {"step": step, "place": "after", "text": words}),
            (rng.choice(["edit", "split"]), {"step": step, "text": words}),
            ("delete", {"step": step}),
        ]
    )
    try:
        person.press(do, **fields)
    except Refused:
        if rng.random() < 0.3:
            person.go_on()


def replayed(trial_task, trial):
    """The scored calls on a fresh world, where a planted fault hits the same call as it did."""
    world = trial_task.starting_world
    for index, attempt in enumerate(trial.attempts):
        if not (attempt.scored and attempt.outcome):
            continue

        def run(on, call=attempt.prediction.call):
            return WORLDS.run(trial_task, call, on)

        planting = trial.state_of(Planting)
        ran = run_with_fault(planting.error, run, world) if index == planting.faulty_attempt else run(world)
        assert ran.outcome == attempt.outcome
        world = ran.world or world
    return world


@pytest.mark.parametrize("seeds", [range(first, first + 1000) for first in (0, 1000, 2000)])
@pytest.mark.slow
def test_the_scored_calls_replayed_on_a_fresh_world_give_the_final_world(seeds):
    fates, used = Counter(), set()
    for seed in seeds:
        rng = Random(seed)
        trial_task, settings = task(rng.choice(TASKS)), random_settings(rng)
        person = Solo(trial_task, random_model(rng, trial_task), seed, **settings)
        for _ in range(80):
            if person.stage == "execution_questions":
                break
            press_something(rng, person)
        trial = person.until("execution_questions").trial
        assert replayed(trial_task, trial) == trial.world, seed
        if trial.state_of(Planting).faulty_attempt is None:
            calls = [card.prediction.call if card.action else Call(action="") for card in trial.scored]
            alone = scorer.score_calls(WORLDS, trial_task, calls)
            assert trial.scores.but(wrong_writes=0) == alone.but(wrong_writes=0), seed
        caught, mended, acc_e = person.measures("error_caught", "error_mended", "acc_e")
        assert not mended or (caught and acc_e), seed
        fates.update(card.fate for card in trial.attempts)
        used |= settings.items()
    assert fates.keys() >= {"kept", "undone", "stayed", "replaced", "skipped"}
    assert used == {(name, value) for name, values in CHOICES.items() for value in values}


def test_a_booking_that_a_retry_leaves_in_the_world_is_scored():
    person = Solo(task("flight"), retry_restores_world=False)
    person.reach(lambda: person.stage == "deciding" and person.card.action == "book_flight")
    person.press("specify", call={"action": "book_flight", "arguments": {"flight": "KL23377"}})
    person.press("retry", text="Book KL23313")
    assert person.measures("acc_s", "acc_e", "acc_e_ordered", "wrong_writes") == (0, 0, 0, 1)


def test_a_retry_that_adds_the_missing_trade_is_right():
    person = Solo(task("currency"), retry_restores_world=False)
    person.reach(lambda: person.stage == "reviewing" and person.card.action == "buy_currency")
    person.press("retry", text="Now also sell")
    assert person.measures("acc_s", "acc_e", "acc_e_ordered", "recall", "wrong_writes") == (1, 1, 1, 1, 0)


def test_a_look_up_that_is_tried_again_is_dropped_since_it_left_nothing_behind():
    person = Solo(task("flight"), retry_restores_world=False).until("reviewing").press("retry", text="Search")
    assert person.measures("acc_s", "retries") == (1, 1)
