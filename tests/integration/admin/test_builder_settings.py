"""The sections of settings: what they hide, the ways of oversight, and the settings of a condition."""

import re

import pytest

from app.domain.settings import Settings
from app.domain.study.effects import clashes_in
from app.domain.study.ways import ADDED_WAYS, BASIC_WAYS, with_way
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.support.studies import preset, short_study

pytestmark = pytest.mark.only_on("sqlite")

SECTIONS = ("assistant", "mode", "oversight", "interventions")
CONTROL = {"name": "control", "levels": {"none": {"execution": "automatic"}, "full": {"execution": "user"}}}


@pytest.fixture
def start(installation):
    """Creates the study `test`, and gives a function that reads its draft."""

    def create(study=None, **settings):
        create_study(installation, study or short_study("alarm", **settings), "test")
        return lambda: draft_of(installation, "test")

    return create


def shown(admin):
    """The settings that have a control."""
    return {name.split(".")[1] for name in admin.fields if name.startswith("f.")}


def ways_on(admin):
    return re.findall(r'value="way:(\w+)"[^>]*aria-pressed="true"', admin.page)


def test_the_form_follows_a_choice_and_a_hidden_setting_keeps_its_value(admin, start):
    draft = start(temperature=0.3, action_prompt="Do\n\n$step")
    assert shown(admin.visit("design/assistant")).isdisjoint({"temperature", "action_prompt"})
    assert "The model that drafts and rates plans for you" in admin.reads
    admin.save({"scripted_mistakes": "never"})
    assert (draft().settings.temperature, draft().settings.action_prompt) == (0.3, "Do\n\n$step")
    admin.visit("design/assistant").edit("refresh", {"assistant": "llm"})
    assert admin.fields["f.temperature"] == "0.3"
    assert "scripted_mistakes" not in shown(admin)


def test_a_setting_that_was_not_sent_keeps_its_value(admin, start):
    draft = start(temperature=0.3, may_decline=False)
    admin.visit("design/assistant").forge({"do": "save", "f.assistant": "llm", "out_of_view": ""})
    assert (draft().settings.temperature, draft().settings.may_decline) == (0.3, False)


def test_a_personas_occasions_are_ticked_and_keep_their_order(admin, start):
    draft = start(persona_prompt="Be kind.", persona_speaks="end, plan")
    admin.visit("design/assistant").save()
    assert draft().settings.persona_speaks == "end, plan"
    admin.save({"persona_speaks": ["", "error"]})
    assert draft().settings.persona_speaks == "error"


def test_a_hidden_setting_that_is_refused_comes_back_into_view(admin, start):
    start(assistant="llm")
    admin.visit("design/assistant").save({"temperature": "hot", "assistant": "scripted"}, 422)
    assert admin.error_at("f.temperature")


@pytest.mark.parametrize("name", ["blank", "spot-the-error"])
def test_every_setting_can_be_reached(admin, start, name):
    start(preset(name))
    reached = set()
    for section in SECTIONS:
        reached |= shown(admin.visit(f"design/{section}").press("refresh", {"f:all": "true"}))
        reached |= set(re.findall(r'data-decided="f\.(\w+)"', admin.page))
    assert reached == Settings.names()


def test_a_study_of_stimuli_has_nothing_to_set_about_the_assistant(admin, start):
    start(preset("spot-the-error"))
    assert shown(admin.visit("design/assistant")) == set()
    assert "There is nothing to set here" in admin.reads


def test_a_setting_that_a_factor_decides_has_a_link_in_place_of_its_control(admin, start):
    levels = {"plain": {"checklist": "none"}, "aided": {"checklist": "both", "outcome_feedback": True}}
    start(factors=[{"name": "aid", "levels": levels}])
    admin.visit("design/interventions")
    assert "checklist" not in shown(admin)
    assert re.search(r'The factor <a href="[^"]+/design/factors">aid</a> decides this', admin.page)
    assert "outcome_feedback" in shown(admin)
    assert "The factor “aid” changes this in “aided”" in admin.reads


def test_a_way_shows_its_details_only_once_it_is_chosen(admin, start):
    draft = start(planning="automatic")
    admin.visit("design/oversight")
    assert ways_on(admin) == ["approve_each"]
    assert shown(admin).isdisjoint({"approval_above", "countdown_seconds", "max_rollbacks", "chat_turns"})
    admin.press("way:approve_risky").press("way:countdown").press("way:final_review")
    assert ways_on(admin) == ["approve_risky", "countdown", "final_review"]
    admin.save({"approval_above": "3", "countdown_seconds": "8", "max_rollbacks": "1"})
    saved = draft().settings
    assert (saved.approval, saved.approval_above, saved.countdown_seconds) == ("risky", 3, 8)
    assert (saved.final_review, saved.max_rollbacks) == (True, 1)


def test_a_way_turns_off_what_it_cannot_go_with_and_says_so(admin, start):
    draft = start(preview_actions=True)
    admin.visit("design/oversight").press("way:chat")
    assert "“Edit the plan” is now off." in admin.reads
    admin.save()
    saved = draft().settings
    assert (saved.mode, saved.planning, saved.preview_actions) == ("chat", "automatic", False)


def test_a_way_leaves_a_choice_alone_that_is_only_unfinished(admin, start):
    start(approval="risky")
    admin.visit("design/oversight").edit("way:stop", {"approval": "values"})
    assert admin.fields["f.approval"] == "values"


def test_trying_no_assistant_loses_nothing(admin, start):
    draft = start(assistant="llm", may_stop=True)
    before = draft()
    admin.visit("design/oversight").press("way:alone")
    assert "way:stop" not in admin.buttons
    admin.press("way:approve_each").save()
    assert draft() == before


def test_a_clash_with_another_section_is_marked_on_the_way(admin, start):
    start(planning="automatic", plan_display="prose")
    admin.visit("design/oversight").press("way:edit_plan").save(expect=422)
    assert re.search(r'id="f.planning-error"[^>]*>“Display of the plan” must be', admin.page)


def test_a_way_that_a_factor_decides_has_no_button(admin, start):
    start(factors=[CONTROL])
    admin.visit("design/oversight")
    assert {"way:watch", "way:approve_each"}.isdisjoint(admin.buttons)
    assert "For people in “full”. Decided by the factor “control”" in admin.reads


@pytest.mark.parametrize("first", BASIC_WAYS[:3], ids=lambda way: way.name)
def test_any_two_added_ways_can_be_chosen_and_leave_no_clash(first):
    study = short_study("alarm")
    for one in ADDED_WAYS:
        for other in ADDED_WAYS:
            for way in (first, one, other):
                study = study.but(settings=with_way(study, way))
                assert way.is_on(study.settings)
                assert not clashes_in(study)


def test_one_choice_makes_a_condition_a_way_of_oversight(admin, start):
    draft = start(preset("blank"))
    names = {"title": "Control", "levels.0.label": "Ask", "levels.1.label": "Veto"}
    admin.visit("design/factors").edit("refresh", {f"factors.0.{name}": text for name, text in names.items()})
    admin.edit("refresh", {"factors.0.levels.0.value:way": "approve_risky"})
    assert admin.fields["f.factors.0.levels.0.value:way"] == ""
    admin.save({"factors.0.levels.1.value:way": "countdown"})
    assert list(draft().factors[0].levels.values()) == [
        {"execution": "user", "approval": "risky"},
        {"execution": "automatic", "countdown_seconds": 5},
    ]


def test_one_choice_keeps_a_task_to_one_condition(admin, start):
    labelled = CONTROL | {"title": "Say over actions", "labels": {"full": "Full control"}}
    draft = start(short_study("alarm", "trip", factors=[labelled]))
    admin.visit("design/tasks").edit("add:f.tasks.1.when")
    assert '<option value="factor.control=full">Say over actions is Full control</option>' in admin.page
    admin.save({"tasks.1.when.0.key": "factor.control=full"})
    assert draft().tasks[1].when == {"factor.control": "full"}


def test_rules_and_costs_leave_out_what_the_study_has_no_use_for(admin, start):
    draft = start(preset("spot-the-error"))
    before = draft()
    names = {*admin.visit("design/rules").fields}
    admin.save()
    names |= {*admin.visit("design/costs").fields}
    admin.save()
    assert {"f.exclusions.min_seconds_per_stimulus", "f.pay.per_correct_answer"} <= names
    assert names.isdisjoint({"f.accuracy", "f.pay.per_good_plan", "f.spending.tokens_per_study"})
    assert draft() == before


def test_prolifics_fields_come_with_prolific(admin, start):
    start()
    assert "f.recruiting.signed" not in admin.visit("design/recruiting").fields
    admin.edit("refresh", {"recruiting.platform": "prolific"}).edit("refresh", {"recruiting.signed": "true"})
    assert "f.recruiting.workspace_id" in admin.fields
