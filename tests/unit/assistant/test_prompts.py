"""How a model is asked for a plan and for actions, and how its plan is read."""

import json
import re

import pytest

from app.assistant.factory import assistant_for
from app.assistant.llm import prompts
from app.assistant.llm.chat import Completion
from app.assistant.llm.prompts import guided, original
from app.assistant.protocol import ActionRequest, Brief, PlanRequest, Turn
from app.domain.base import Refused
from app.domain.plans.parsing.text import parse_plan
from app.domain.settings import Settings
from app.domain.study.factors import Factor
from app.domain.tasks.task import Task
from app.domain.trial.attempts import Attempt, Prediction
from app.usecases.authoring.study_files import built_in, load_study
from tests.support.studies import WORLDS, changed, short_study, task


def brief(name):
    return Brief(task(name).request, task(name).today, WORLDS.actions(task(name)))


def assistant(text, **settings):
    """An assistant whose model always replies with this text, and the list of what it was asked."""
    asked = []

    def call_model(request):
        asked.append(request)
        return Completion(raw=text, text=text)

    return assistant_for(Settings(assistant="llm", **settings), call_model), asked


def plan_from(reply):
    model, _ = assistant(reply)
    return model.answer(PlanRequest(brief("alarm")))


def outline(*steps):
    return json.dumps(
        {"steps": [dict(zip(("step", "action", "sentences"), step, strict=True)) for step in steps]}
    )


def test_a_plan_is_asked_for_with_one_of_the_tasks_actions_to_a_step():
    reply = outline(
        ("Set\nit", "create_alarm", ["At 07:30", " "]), ("", "cancel_alarm", []), ("Rest", "nap", [])
    )
    model, asked = assistant(reply)
    plan = model.answer(PlanRequest(brief("alarm")))
    assert plan.text == "1. Set it\n1.1 At 07:30\n2. Cancel alarm\n3. Rest"
    assert [step.intends for step in plan.steps] == ["create_alarm", "cancel_alarm", None]
    assert len({line.step.id for line in plan.lines}) == 4
    block = asked[0].parameters["response_format"]["json_schema"]["schema"]["properties"]["steps"]["items"]
    assert block["properties"]["action"]["enum"] == ["list_alarms", "create_alarm", "cancel_alarm"]


def test_a_models_own_numbering_stays_out_of_the_steps():
    reply = outline(("Step 1: Set it", "create_alarm", ["1.1 At 7", "2 more days", "7.30 am"]))
    plan = plan_from(reply)
    assert plan.text == "1. Set it\n1.1 At 7\n1.2 2 more days\n1.3 7.30 am"
    assert parse_plan(plan.text).text == plan.text


def test_a_step_with_no_heading_takes_the_title_of_its_action():
    block = {"step": "Set it", "action": "create_alarm", "sentences": ["At 7"]}
    reply = json.dumps({"steps": [block, block | {"step": "", "sentences": []}]})
    assert plan_from(reply).text == "1. Set it\n1.1 At 7\n2. Create alarm"


@pytest.mark.parametrize(
    ("block", "text", "intends"),
    [
        ({"step": "Set it", "action": "create_alarm", "sentences": "At 7"}, "1.1 At 7", "create_alarm"),
        ({"step": "Set it", "action": None, "sentences": None}, "", None),
        ({"step": 1, "title": "Set it", "details": ["At 7"]}, "1.1 At 7", None),
        ({"step": 1, "action": "Set it", "description": None, "details": "At 7"}, "1.1 At 7", None),
        ({"id": 1, "name": "Set it", "substeps": [{"id": 2, "text": "At 7"}]}, "1.1 At 7", None),
        ({"step": "Set it", "action": "create_alarm", "arguments": {"at": 7}}, "1.1 at: 7", "create_alarm"),
        ({"step": "Set it", "warning": "Not on Sunday"}, "1.1 warning: Not on Sunday", None),
        ("Set it", "", None),
    ],
)
def test_a_step_in_a_models_own_fields_keeps_its_text(block, text, intends):
    plan = plan_from(json.dumps({"steps": [block]}))
    assert (plan.text, plan.steps[0].intends) == (f"1. Set it\n{text}".strip(), intends)


@pytest.mark.parametrize(
    "reply",
    [
        '[{"step": "Set it"}]',
        'Here it is:\n```json\n[\n  {"step": "Set it"}\n]\n```',
        '{"name": "plan", "arguments": {"steps": [{"step": "Set it"}]}}',
        'These are the "steps":\n1. Set it',
    ],
)
def test_an_outline_is_found_in_other_wrappings(reply):
    assert plan_from(reply).text == "1. Set it"


def test_numbered_lines_are_read_where_the_schema_was_ignored():
    plan = plan_from("1. Set it [create_alarm]\n1.1 At 07:30")
    assert (plan.text, plan.steps[0].intends) == ("1. Set it\n1.1 At 07:30", "create_alarm")


@pytest.mark.parametrize(
    "reply",
    [
        outline(),
        outline(("", None, [])),
        outline(("x" * 2001, "list_alarms", [])),
        outline(("Look", "list_alarms", ["x"] * 200)),
        outline(("Set it", "create_alarm", []))[:-5],
    ],
)
def test_a_plan_that_is_empty_too_big_or_broken_is_refused(reply):
    with pytest.raises(Refused):
        plan_from(reply)


@pytest.mark.parametrize("settings", [{"plan_prompt": "Plan $request"}, {"prompt_style": "original"}])
def test_a_prompt_for_numbered_lines_is_sent_with_no_schema(settings):
    model, asked = assistant("1. Set it", **settings)
    assert model.answer(PlanRequest(brief("alarm"))).text == "1. Set it" and not asked[0].parameters


def test_the_model_is_told_the_coming_days_the_forms_of_values_and_each_row_of_a_result():
    flight = task("flight")
    search = flight.reference[0]
    ran = WORLDS.run(flight, search, flight.starting_world).outcome
    done = Attempt(step=1, source="assistant", prediction=Prediction(kind="action", call=search), outcome=ran)
    model, asked = assistant("")
    model.answer(
        ActionRequest(Turn(brief("flight"), flight.fixed_plan, flight.fixed_plan.primaries[1], [done]))
    )
    lines = asked[0].prompt.splitlines()
    assert "Tomorrow is Tuesday 2025-09-23." in asked[0].prompt and "Monday 2025-09-29" in asked[0].prompt
    assert "  - date: The day of the flight (YYYY-MM-DD)" in lines
    assert "  - period (one of morning, afternoon, evening, or null)" in lines
    assert "    Flight: JL98642; Leaves: Tue 23 Sep 2025, 09:40; Fares from: 132 GBP" in lines
    assert lines[-1] == "2.2 Confirm that the ticket is issued"


def spaced(text):
    return " ".join(re.findall(r"\w+", str(text).casefold()))


def borrowed(prompt, source):
    """A task's actions, values, and runs of five words from its request or plan, that the prompt holds."""
    phrases = list(source.actions)
    for call in source.reference:
        for value in call.arguments.values():
            phrases += map(spaced, value if isinstance(value, list) else [value])
    words = spaced(f"{source.request} {source.fixed_plan.text}").split()
    phrases += [" ".join(words[at : at + 5]) for at in range(len(words) - 4)]
    written = f" {spaced(prompt)} "
    return {phrase for phrase in phrases if len(phrase) > 1 and f" {phrase} " in written}


def test_the_guided_prompts_hold_nothing_of_any_task():
    written = " ".join(guided.PROMPTS.values())
    found = {name: borrowed(written, task(name)) for name in built_in(Task)}
    assert found == {name: set() for name in built_in(Task)}


@pytest.mark.parametrize("hint", ["create_alarm", "07:30", "Thursday", "because I work a night"])
def test_a_hint_about_a_task_would_be_noticed_in_a_prompt(hint):
    assert borrowed(f"Think of {hint}.", task("alarm")) == {spaced(hint)}


def test_the_replication_keeps_the_original_prompts():
    frozen = prompts.written_out(load_study("replication", WORLDS)).settings
    assert (frozen.action_prompt, frozen.outline_prompt) == (original.ACTION_PROMPT, None)


def test_where_the_style_is_a_factor_each_level_is_frozen_with_its_own_prompts():
    styles = Factor(name="style", levels={name: {"prompt_style": name} for name in ("guided", "original")})
    study = changed(prompts.written_out(short_study("alarm", factors=[styles], assistant="llm")))
    assert [(settings.action_prompt, prompts.plan_prompt(settings)) for settings in study.all_settings] == [
        (guided.ACTION_PROMPT, "outline_prompt"),
        (original.ACTION_PROMPT, "plan_prompt"),
    ]
