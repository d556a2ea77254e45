"""The forms of factors and cells, and what a study with data may not do in them."""

import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.support.designs import design, text
from tests.support.person import Person
from tests.support.studies import launch, preset

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]

TONE = {
    "name": "tone",
    "levels": ["warm", "cool"],
    "texts": {"hi": {"warm": "Helo, friend", "cool": "Begin."}},
}
SIZE = {"name": "size", "levels": ["long", "short"]}
BY_CELL = {"targets": {"warm-long": 9}, "left_out": ["cool-short"], "pay": {"per_cell": {"cool-long": 2}}}


@pytest.fixture
def start(installation, admin):
    def start(study):
        create_study(installation, study, "test")
        admin.visit("design/factors")
        return lambda: draft_of(installation, "test")

    return start


def crossed(**fields):
    return design(text("Hello"), factors=[TONE, SIZE], **{"target": 5} | BY_CELL | fields)


def by_cell(study):
    return study.targets, list(study.left_out), study.pay.per_cell


def test_the_empty_factor_is_not_saved_and_half_a_one_is_refused(admin, start):
    draft = start(preset("blank"))
    admin.save()
    assert draft() == preset("blank")
    admin.visit("design/factors").save({"factors.0.levels.0.label": "Warm"}, 422)
    assert admin.error_at("f.factors.0.title") == "Say what is compared"
    assert "Name at least two conditions" in admin.reads


def test_conditions_in_plain_words_get_names_and_their_text_reaches_a_page(admin, start):
    draft = start(preset("blank"))
    typed = {"title": "Tone of voice", "levels.0.label": "Very warm", "pasted": "1. Cool\n2. No greeting"}
    admin.edit("add:f.factors.0.texts", {f"factors.0.{name}": words for name, words in typed.items()})
    assert (admin.fields["f.factors.0.levels.2.label"], admin.fields["f.factors.0.pasted"]) == ("Cool", "")
    admin.save({"factors.0.texts.0.value.0": "Dear you", "factors.0.texts.0.value.2": "Begin."})
    [factor] = draft().factors
    assert factor.labels == {"very_warm": "Very warm", "cool": "Cool", "no_greeting": "No greeting"}
    assert factor.texts == {"text": {"very_warm": "Dear you", "cool": "Begin.", "no_greeting": ""}}
    assert draft().pages[0].sections[-1].text == "${factor.tone_of_voice.text}"
    assert "at the end of page 1" in admin.message

    before = draft()
    admin.visit("design/factors").save({"factors.0.title": "Manner", "factors.0.levels.0.label": "Kind"})
    assert (draft().design, draft().pages) == (before.design, before.pages)
    admin.visit("design/factors").edit("remove:f.factors:0").save()
    assert draft() == preset("blank") and "gone from page 1" in admin.message


def test_a_text_stays_with_its_pasted_condition_when_more_are_pasted(admin, start):
    draft = start(preset("blank"))
    admin.edit("add:f.factors.0.texts", {"factors.0.title": "Tone", "factors.0.pasted": "Warm\nCool"})
    admin.save({"factors.0.texts.0.value.2": "Dear you", "factors.0.pasted": "Flat"})
    assert draft().factors[0].texts == {"text": {"warm": "Dear you", "cool": "", "flat": ""}}


def test_a_bad_line_among_pasted_conditions_is_named_and_kept(admin, start):
    start(crossed())
    admin.save({"factors.0.pasted": "Flat\nWarm"}, 422)
    assert "Line 2 (“Warm”) names a condition that is there already" in admin.error_at("f.factors.0.pasted")
    assert admin.fields["f.factors.0.pasted"] == "Flat\r\nWarm"


def test_cells_keep_what_they_have_when_factors_are_reordered_and_levels_swap_names(admin, start):
    draft = start(crossed())
    admin.edit("up:f.factors:1").save({"factors.0.levels.0.key": "cool", "factors.0.levels.1.key": "warm"})
    assert by_cell(draft()) == ({"long-cool": 9}, ["short-warm"], {"long-warm": 2})
    assert admin.message == "Saved to the draft."


def test_a_new_factor_hands_down_what_a_cell_had_and_says_so(admin, start):
    draft = start(crossed())
    admin.edit("add:f.factors").save({"factors.2.title": "Font", "factors.2.pasted": "A\nB"})
    assert by_cell(draft())[:2] == ({"warm-long-a": 9, "warm-long-b": 9}, ["cool-short-a", "cool-short-b"])
    assert "Bonus: what held for cool-long (2) now holds for each" in admin.message


@pytest.mark.parametrize(
    ("button", "typed"), [("remove:f.factors:1", {}), ("refresh", {"factors.1.within": "true"})]
)
def test_cells_that_merge_keep_what_they_agree_on_and_the_rest_is_told(admin, start, button, typed):
    draft = start(crossed(targets={"warm-long": 9, "warm-short": 9}))
    admin.edit(button, typed).save()
    assert by_cell(draft()) == ({"warm": 9}, [], {})
    assert "Bonus: dropped for cool-long (2)" in admin.message
    assert "Left out: dropped for cool-short" in admin.message


def test_a_level_that_replaces_another_gets_a_target_where_every_cell_needs_one(admin, start):
    draft = start(design(text("Hello"), factors=[SIZE], targets={"long": 9, "short": 4}))
    admin.edit("remove:f.factors.0.levels:1").save({"factors.0.pasted": "Tiny"})
    assert draft().targets == {"long": 9, "tiny": 9}
    assert "dropped for short (4)" in admin.message and "tiny got the largest, 9" in admin.message


def test_the_table_of_cells_has_labels_and_marks_a_faulty_number(admin, start):
    start(preset())
    admin.visit("design/cells").save({"targets.UP-UE": "many"}, 422)
    assert admin.error_at("f.targets.UP-UE")
    assert "Participants edit the plan" in admin.reads


def test_swapped_names_do_not_open_once_there_is_data_but_a_mended_typo_does(
    installation, client, admin, planlab
):
    launch(installation, design(text("Hello", "${factor.tone.hi}"), text("Bye"), factors=[TONE]))
    Person.consenting(installation, client, "test")
    swap = {"factors.0.levels.0.key": "cool", "factors.0.levels.1.key": "warm"}
    admin.visit("design/factors").save(swap)
    assert "would pool people" in admin.visit("launch").forge(to="open", expect=400).reads
    refused = planlab("study", "open", "test")
    assert refused.exit_code and "would pool people" in refused.output

    back = {"factors.0.levels.0.key": "warm", "factors.0.levels.1.key": "cool"}
    admin.visit("design/factors").save(back | {"factors.0.texts.0.value.0": "Hello, friend"})
    assert "version 2" in planlab("study", "open", "test").output.lower()


def test_a_swap_in_two_steps_is_held_against_every_version_with_people(installation, client, admin):
    launch(installation, design(text("Hello", "${factor.tone.hi}"), text("Bye"), factors=[TONE]))
    Person.consenting(installation, client, "test")
    admin.visit("design/factors").save({"factors.0.texts.0.value.0": "Welcome"}).visit("launch").press("open")
    admin.visit("design/factors").save({"factors.0.texts.0.value.1": "Helo, friend"})
    assert "cool now has the wording of the text hi that warm had" in admin.visit("launch").reads


def test_swapped_labels_pool_nobody_and_get_a_warning(installation, client, admin):
    launch(installation, design(text("Hello", "${factor.tone.hi}"), text("Bye"), factors=[TONE]))
    Person.consenting(installation, client, "test")
    admin.visit("design/factors").save(
        {"factors.0.levels.0.label": "cool", "factors.0.levels.1.label": "warm"}
    )
    assert "“cool” was the label of cool, and is now that of warm" in admin.visit("launch").reads
    assert "open" in admin.buttons
