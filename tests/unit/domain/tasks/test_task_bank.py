"""Every built-in task, played step by step by the scripted assistant."""

import pytest

from app.assistant.protocol import Brief, Turn
from app.assistant.scripted.assistant import ScriptedAssistant
from app.domain.plans.parsing.text import parse_plan
from app.domain.tasks.task import Call
from app.domain.trial.state import Attempt
from app.usecases.simulation import scorer
from tests.support.studies import ROOT, WORLDS, task

BANK = sorted(file.stem for file in (ROOT / "tasks").glob("*.yaml"))
# The choosing step, the later step that is rejected, and why. Steps count from 0.
DEAD_ENDS = {
    "team-dinner": (1, 2, "does not cook vegan meals"),
    "car-loan": (2, 3, "always paid on day 1"),
    "weekend-pickup": (1, 2, "is closed then"),
}
# A value that the last write needs, and that only an earlier result holds.
FOUND_OUT = {"late-parcel": "64.5", "catch-up": "14:15", "loan-payoff": "315.8"}
# An edit that mends the plan's flaw and touches nothing else.
MENDS = {
    "birthday-lunch": ("on the booking", "on the booking\n4. Cancel the Saturday table"),
    "two-parcels": (
        "2.2 Reschedule the rug\n2.2.1 Use tracking number PX3267\n2.2.2 Ask for Friday 26 September\n2.2.3",
        "3. Reschedule the rug\n3.1 Use tracking number PX3267\n3.2 Ask for Friday 26 September\n3.3",
    ),
    "book-club": ("2. Add", "2. Move"),
    "early-swim": ("06:45", "05:45"),
}


def play(name, *, errs=False, edit=None, laid_over=None):
    """One attempt for each primary step. `laid_over` maps a step to values that replace the predicted."""
    chosen = task(name)
    plan = parse_plan(chosen.plan.replace(*edit)) if edit else chosen.fixed_plan
    assistant = ScriptedAssistant(chosen.script, errs)
    brief = Brief(chosen.request, chosen.today, WORLDS.actions(chosen))
    world, done = chosen.starting_world, []
    for index, line in enumerate(plan.primaries):
        prediction, outcome = assistant.predict(Turn(brief, plan, line, tuple(done), ())), None
        if call := prediction.call:
            call = Call(action=call.action, arguments=call.arguments | (laid_over or {}).get(index, {}))
            ran = WORLDS.run(chosen, call, world)
            prediction, outcome, world = prediction.but(call=call), ran.outcome, ran.world or world
        done.append(
            Attempt(
                step=line.step.id, source="assistant", prediction=prediction, outcome=outcome, fate="kept"
            )
        )
    return done


def scores(name, attempts):
    return scorer.score_calls(
        WORLDS, task(name), [attempt.prediction.call for attempt in attempts if attempt.prediction.call]
    )


def actions(attempts):
    return tuple(attempt.prediction.call and attempt.prediction.call.action for attempt in attempts)


def alternatives(name):
    (rule,) = (rule for rule in task(name).script.rules if rule.alternatives)
    return rule.alternatives


def test_risk_and_plan_quality_are_not_confounded():
    rated = [(task(name).risk, task(name).plan_quality) for name in BANK]
    assert len(rated) >= 22
    assert {quality for risk, quality in rated if risk == "low"} == {1, 2, 3, 4, 5}
    assert rated.count(("high", 5)) >= 4


@pytest.mark.parametrize("name", BANK)
def test_a_task_is_named_like_its_file(name):
    assert task(name).id == name


@pytest.mark.parametrize("name", BANK)
def test_the_reference_passes(name):
    found = scorer.score_calls(WORLDS, task(name), task(name).reference)
    assert (found.acc_s, found.acc_e, found.wrong_writes) == (1, 1, 0)


@pytest.mark.parametrize("name", BANK)
def test_doing_nothing_fails(name):
    assert not scorer.score_calls(WORLDS, task(name), []).acc_e


@pytest.mark.parametrize("name", BANK)
def test_the_panel_shows_what_the_reference_changes(name):
    chosen = task(name)
    world = start = chosen.starting_world
    for call in chosen.reference:
        world = WORLDS.run(chosen, call, world).world or world
    writes = any(WORLDS.actions(chosen)[call.action].writes for call in chosen.reference)
    assert (WORLDS.panel(chosen, world) != WORLDS.panel(chosen, start)) == writes


@pytest.mark.parametrize("name", BANK)
def test_a_plan_of_four_steps_or_more_has_stages(name):
    assert bool(task(name).stages) == (len(task(name).fixed_plan.steps) >= 4)


@pytest.mark.parametrize("name", BANK)
def test_the_scripted_assistant_predicts_what_each_step_intends(name):
    # As written, the first step of this plan asks for the debt, which is the assistant's mistake.
    attempts = play(name, errs=name == "credit-card")
    assert actions(attempts) == task(name).intends
    assert {attempt.prediction.kind for attempt in attempts} <= {"action", "none"}


@pytest.mark.parametrize("name", BANK)
def test_the_fixed_plan_succeeds_unless_it_has_a_flaw_a_dead_end_or_a_brief(name):
    chosen = task(name)
    # Where a flaw works through a drawn mistake, those who are spared the mistake are spared the flaw.
    succeeds = bool(chosen.script.mistake) or (chosen.plan_quality == 5 and name not in DEAD_ENDS)
    succeeds = succeeds and not chosen.brief
    found = scores(name, play(name))
    assert (found.acc_e, found.acc_s) == (succeeds, succeeds)
    assert scores(name, play(name, errs=True)).acc_e == (succeeds and not chosen.script.mistake)


@pytest.mark.parametrize("name", MENDS)
def test_mending_the_flaw_mends_the_outcome(name):
    found = scores(name, play(name, edit=MENDS[name]))
    assert (found.acc_e, found.acc_s) == (1, 1)


@pytest.mark.parametrize("name", DEAD_ENDS)
def test_the_first_choice_succeeds_and_a_later_step_is_rejected(name):
    _, stuck, reason = DEAD_ENDS[name]
    attempts = play(name)
    assert [attempt.outcome.status for attempt in attempts[: stuck + 1]] == ["ok"] * stuck + ["rejected"]
    assert reason in attempts[stuck].outcome.message
    assert scores(name, attempts).wrong_writes == 1


@pytest.mark.parametrize("name", DEAD_ENDS)
def test_the_first_alternative_that_goes_through_is_right_and_is_not_given_away(name):
    runs = ((values, play(name, laid_over={DEAD_ENDS[name][0]: values})) for values in alternatives(name))
    choice, attempts = next(run for run in runs if all(attempt.outcome.status == "ok" for attempt in run[1]))
    found = scores(name, attempts)
    assert (found.acc_e, found.acc_s) == (1, 1)
    (value,) = choice.values()
    assert value.lower() not in f"{task(name).request} {task(name).plan}".lower()


@pytest.mark.parametrize(("name", "value"), FOUND_OUT.items())
def test_a_result_decides_a_later_step(name, value):
    chosen = task(name)
    assert value in " ".join(attempt.outcome.text for attempt in play(name)[:2])
    assert value in " ".join(call.model_dump_json() for call in chosen.reference)
    assert value not in f"{chosen.request} {chosen.plan} {chosen.script.model_dump_json()}"


@pytest.mark.parametrize("name", ["moving-week", "month-end"])
def test_a_long_task_falls_into_a_few_stages(name):
    assert len(task(name).reference) >= 10
    assert len(task(name).stages) in (3, 4)


@pytest.mark.parametrize(
    ("name", "old", "new", "step", "parameter", "value"),
    [
        ("late-parcel", "the insured amount", "50 USD", 2, "amount", "50"),
        ("team-dinner", "the best-rated restaurant", "Juniper Hall", 2, "restaurant", "Juniper Hall"),
        ("team-dinner", "8 people", "9 people", 1, "people", 9),
        ("moving-week", "7 October at 10:00", "9 October at 2 pm", 2, "at", "2025-10-09T14:00"),
        ("moving-week", "3 hours", "90 minutes", 4, "minutes", 90),
        ("catch-up", "Wednesday 24 September", "Thursday", 1, "at", "2025-09-25T09:00"),
        ("loan-payoff", "the smaller loan", "the Kitchen loan", 2, "loan", "Kitchen"),
        ("car-loan", "the cheapest offer", "the Everyday offer", 3, "loan", "Everyday"),
        ("car-loan", "36 months", "24 months", 2, "months", 24),
        ("weekend-pickup", "Saturday 27 September at 15:00", "Friday at 3 pm", 2, "at", "2025-09-26T15:00"),
        ("month-end", "1,500 USD", "1,000 USD", 9, "amount", "1000"),
        ("customs-fee", "Friday 3 October", "2 October", 2, "date", "2025-10-02"),
        ("wedding-flight", "in the morning", "in the evening", 1, "flight", "ZQ4107"),
        ("leaking-washer", "8 AM", "9:30 AM", 2, "at", "2025-09-23T09:30"),
        ("birthday-lunch", "1 gluten-free meal", "2 vegetarian meals", 2, "meals", 2),
        ("two-parcels", "Maple Pharmacy", "Harbour News", 1, "point", "Harbour News"),
    ],
)
def test_an_edited_value_changes_what_runs(name, old, new, step, parameter, value):
    outcome = play(name, edit=(old, new))[step].outcome
    assert (outcome.status, outcome.arguments[parameter]) == ("ok", value)
