"""The form of a questionnaire: pasted lists, names that are made, and renaming inside it."""

import pytest

from app.domain.study.definition import Study
from app.export.measures import measures_of, plans_of
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.possible_outcomes import possible_outcomes
from app.usecases.authoring.studies import create_study
from app.usecases.authoring.study_files import built_in
from tests.support.designs import FRAMING, choice, design, form, text, written
from tests.support.studies import changed, preset

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]

TRUST = {"pasted.lines": "1. I trust it.\n2. I am wary of it. (R)", "pasted.scale": "Trust in AI"}
FELT = {
    "id": "felt",
    "kind": "matrix",
    "text": "So?",
    "rows": ["Calm", "Tense, a bit"],
    "labels": ["No", "Yes"],
}


@pytest.fixture
def start(installation):
    def start(*items, scales=()):
        page = form("asked", *items)
        page["questionnaire"]["scales"] = list(scales)
        create_study(installation, design(page, text("End")), "test")
        return lambda: draft_of(installation, "test").questionnaires[-1]

    return start


def test_no_more_items_are_pasted_than_the_form_can_show(admin, start):
    last = start(*(written(f"item_{number}") for number in range(301)))
    lines = "\n".join(f"Statement {number}" for number in range(200))
    admin.visit("design/questionnaire/asked").save({"pasted.lines": lines}, 422)
    assert "at most 500 items" in admin.error_at("f.pasted.lines")
    assert len(last().items) == 301


def test_a_pasted_list_becomes_a_questionnaire_with_a_scale(admin, start):
    last = start(written("trust_in_ai_1"))
    admin.visit("design/new-questionnaire").save(
        {"title": "Your views", "pasted.points": "agreement-7"} | TRUST
    )
    assert last().id == "your_views"
    assert [(item.id, item.text, len(item.labels)) for item in last().items] == [
        ("trust_in_ai_2", "I trust it.", 7),
        ("trust_in_ai_3", "I am wary of it.", 7),
    ]
    admin.visit("design/questionnaire/your_views").save(TRUST | {"pasted.lines": "I rely on it."})
    [scale] = last().scales
    assert (scale.id, len(scale.items), scale.reversed) == ("trust_in_ai", 3, ("trust_in_ai_3",))


def test_a_pasted_list_can_be_one_matrix_with_own_points(admin, start):
    last = start(written("name"))
    admin.visit("design/questionnaire/asked").edit(
        "refresh", {"pasted.kind": "matrix", "pasted.points": "own"}
    )
    admin.save(TRUST | {"pasted.text": "Agree?", "pasted.labels": "No"}, 422)
    assert "from 2 to 11 labels" in admin.error_at("f.pasted.labels")
    admin.save({"pasted.labels": "No\nYes"})
    assert last().items[1].values == ("I trust it.", "I am wary of it.")
    assert last().scales[0].reversed == ("trust_in_ai_rows.i_am_wary_of_it",)


def test_a_bad_line_is_marked_and_the_list_stays(admin, start):
    start(written("name"))
    admin.visit("design/questionnaire/asked").save(TRUST | {"pasted.scale": ""}, 422)
    assert admin.error_at("f.pasted.lines").startswith(
        "Line 2 (“I am wary of it. (R)”) is marked as reversed"
    )
    assert "I trust it." in admin.fields["f.pasted.lines"]


def test_an_item_gets_an_id_that_is_free_and_keeps_it(admin, start):
    last = start(written("name"))
    admin.visit("design/questionnaire/asked").edit("add:f.items").edit("add:f.items")
    admin.edit("add:f.items").save({"items.2.text": "Name?", "items.3.text": "Status"})
    admin.visit("design/questionnaire/asked").save({"items.1.text": "Your surname?"})
    assert [item.id for item in last().items] == ["name", "name_2", "status_2"]


def test_a_check_row_and_a_fixed_row_need_no_braces_and_follow_their_words(admin, start):
    last = start(FELT)
    admin.visit("design/questionnaire/asked").edit("add:f.items.0.checks", {"items.0.shuffle": "true"})
    tense = "Tense%2C%20a%20bit"
    admin.save({"items.0.checks.0.row": tense, "items.0.checks.0.correct": "2", "items.0.in_place": [tense]})
    assert admin.visit("design/questionnaire/asked").fields["f.items.0.rows"] == "Calm\r\nTense, a bit"
    admin.save({"items.0.rows": "Calm\nPick yes"})
    rows = [(row.label, row.check, row.correct, row.anchored) for row in last().items[0].rows]
    assert rows == [("Calm", None, None, False), ("Pick yes", "attention", "2", True)]
    admin.visit("design/questionnaire/asked").save({"items.0.rows": "Calm"}, 422)
    assert "Choose a row" in admin.error_at("f.items.0.checks.0.row")


@pytest.mark.parametrize("redraws", [False, True])
def test_follow_ups_checks_and_scales_follow_new_names_in_their_own_form(admin, start, redraws):
    pet = choice("pet", "cat", "dog", check="attention", correct="cat")
    why = written("why", when={"answer.pet": "cat", "answer.felt.calm": "2"}, text="${answer.pet}?")
    last = start(pet, FELT, why, scales=[{"id": "mood", "items": ["felt"], "reversed": ["felt.calm"]}])
    typed = {"items.0.id": "felt", "items.1.id": "pet", "items.1.rows": "Quiet\nTense, a bit"}
    typed["items.0.options"] = "Cat {value: kitten}\nDog {value: dog}"
    admin.visit("design/questionnaire/asked")
    if redraws:
        admin.edit("refresh", typed).save()
    else:
        admin.save(typed)
    assert last().items[0].correct == "kitten"
    assert last().items[2].when == {"answer.felt": "kitten", "answer.pet.quiet": "2"}
    assert last().items[2].text == "${answer.felt}?"
    assert last().scales[0].reversed == ("pet.quiet",)


def test_a_first_hypothesis_is_ready_and_offers_only_what_the_study_measures(installation, admin):
    study = changed(preset("blank"), factors=[FRAMING])
    create_study(installation, study, "test")
    admin.visit("design/hypotheses").save()
    assert draft_of(installation, "test").hypotheses == ()
    offered = [
        name for name in ("acc_e", "retries", "error_caught", "ct_e", "edits") if f'"{name}"' in admin.page
    ]
    assert offered == ["acc_e", "retries"]
    admin.save({"hypotheses.0.outcome": "would_rely"})
    [hypothesis] = draft_of(installation, "test").hypotheses
    assert (hypothesis.id, hypothesis.contrast) == ("H1", (("tool",), ("partner",)))


def test_the_outcome_of_every_presets_hypotheses_is_on_offer():
    for study in map(preset, built_in(Study)):
        offered = possible_outcomes(study, measures_of(study))
        assert {plan.outcome.name for plan in plans_of(study)} <= offered.keys()
