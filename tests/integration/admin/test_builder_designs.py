"""Conditions, levels' texts, blocks and assignment, through the builder's forms."""

import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.integration.admin.test_builder import save_every_form
from tests.integration.participation.test_random_designs import Maker
from tests.support.designs import FRAMING, STYLE, block, choice, design, form, group, number, tasks, text

pytestmark = pytest.mark.only_on("sqlite")
ABOUT = form("about", choice("uses", "yes, daily", "no"), number("age"))
TEXTS = {
    "texts": {"who": {"tool": "the tool", "partner": ""}},
    "phrases": {"partner": {"Continue": "On we go"}},
}


@pytest.fixture
def saved(installation):
    study = design(ABOUT, text("Read"), tasks(), factors=[FRAMING | TEXTS, STYLE], tasks=["alarm", "flight"])
    create_study(installation, study, "test")
    return lambda: draft_of(installation, "test")


@pytest.mark.slow
def test_saving_a_design_untouched_changes_nothing(installation, admin):
    rules = [
        {
            "answer.uses": ["no", "yes, daily"],
            "answer.age": {"at_least": 18, "below": 30.5, "not": ["20", "21"]},
        },
        {
            "any": [
                {"factor.framing": "tool", "show_world": False},
                {"not": {"answer.age": {"answered": False}}},
            ]
        },
        {"all": [{"max_steps": None}, {"step_seconds": 2, "plan_prompt": "Plan\n$request"}]},
    ]
    study = design(
        ABOUT,
        block(group(*(text("A", ("B", rule), when=rule) for rule in rules), shuffle=True, draw=2), tasks()),
        factors=[FRAMING | TEXTS, STYLE],
        tasks=["alarm", "trip", {"task": "flight", "when": rules[0]}],
        task_draw=2,
        assignment={"after": "about", "stratify_by": ["uses", {"item": "age", "cut_at": [30, 50]}]},
    )
    save_every_form(installation, admin, study)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_any_design_goes_through_the_forms_without_loss(installation, admin, seed):
    save_every_form(installation, admin, Maker(seed).study())


def test_a_renamed_level_keeps_its_texts_and_phrases(admin, saved):
    admin.visit("design/factors").save(
        {"factors.0.levels.0.key": "partner", "factors.0.levels.1.key": "team mate"}
    )
    factor = saved().factors[0]
    assert factor.texts == {"who": {"partner": "the tool", "team mate": ""}}
    assert list(factor.phrases) == ["team mate"]


@pytest.mark.slow
def test_rules_pipes_and_blocks_follow_a_renamed_factor_and_its_levels(installation, admin):
    def study(name, first, second):
        rule = {"any": [{f"factor.{name}": first}, {"not": {f"factor.{name}": {"not": [first, second]}}}]}
        page = text("A", (f"${{factor.{name}.how}} $${{factor.style}} ${{factor.framing}} short", rule))
        texts = {"how": {first: "a", second: "b"}}
        return design(
            block(page, tasks(), factor=name),
            factors=[{"name": name, "within": True, "levels": [first, second], "texts": texts}, FRAMING],
            tasks=["alarm", {"task": "flight", "when": {f"factor.{name}": second}}],
        )

    create_study(installation, study("style", "short", "long"), "test")
    admin.visit("design/factors").save(
        {"factors.0.name": "size", "factors.0.levels.0.key": "long", "factors.0.levels.1.key": "longer"}
    )
    assert draft_of(installation, "test").model_dump() == study("size", "long", "longer").model_dump()


def test_a_condition_is_built_and_its_fault_is_marked_on_its_row(admin, saved):
    admin.visit("design/page/1").edit("add:f.when").edit("refresh", {"when.0.key": "answer.age"})
    admin.edit("refresh", {"when.0.test": "above"}).save({"when.0.number": "30"}, 422)
    assert "age is not answered yet" in admin.reads
    admin.visit("design/page/2").edit("add:f.when").edit("refresh", {"when.0.key": "answer.uses"})
    admin.save({"when.0.answer.uses": ["yes%2C%20daily"]})
    assert [page.when for page in saved().pages] == [{}, {"answer.uses": "yes, daily"}, {}]
