"""Hypotheses in the study builder: declaring them, and what other forms do to them."""

import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study, open_study
from tests.support.designs import FRAMING, choice, design, form, number, text
from tests.support.person import Person
from tests.support.rubrics import DEPTH, TOPIC, TOPICS, reasons
from tests.support.studies import preset

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]

TONE = {"name": "tone", "title": "the tone", "levels": ["warm", "cold", "flat"], "labels": {"cold": "Chilly"}}
LIKED = {"id": "liked", "kind": "likert", "text": "Did you like it?", "labels": ["No", "A bit", "Yes"]}
RICH = {
    "id": "rich",
    "outcome": "pet",
    "counts": ["cat"],
    "factor": "tone",
    "contrast": [["warm", "cold"], "flat"],
    "interaction": "framing",
    "interaction_contrast": ["partner", "tool"],
    "covariates": ["age", "liking"],
    "only": {"age": {"at_least": 18, "below": 65}, "home": "town"},
    "equivalence": [-0.1, 0.2],
}


@pytest.fixture
def survey(installation):
    """Creates the study `test` with some hypotheses, and gives a function that reads its draft."""

    def create(*hypotheses):
        asked = form(
            "asked", number("age"), choice("home", "town", "farm"), choice("pet", "cat", "dog", "eel"), LIKED
        )
        asked["questionnaire"]["scales"] = [{"id": "liking", "items": ["liked"]}]
        study = design(asked, text("End"), factors=[FRAMING, TONE], hypotheses=list(hypotheses))
        create_study(installation, study, "test")
        return lambda: draft_of(installation, "test")

    return create


def test_the_simple_case_takes_two_picks_and_no_redrawing(admin, survey):
    draft = survey()
    admin.visit("design/hypotheses").press("add:f.hypotheses")
    assert (
        "Liked: “Did you like it?”" in admin.reads and 'label="Asked once for each participant"' in admin.page
    )
    admin.save({"hypotheses.0.outcome": "liked", "hypotheses.0.factor": "tone|cold|warm", "alpha": "0.05"})
    assert [one.model_dump() for one in draft().hypotheses] == [
        {"id": "H1", "outcome": "liked", "factor": "tone", "contrast": (("cold",), ("warm",))}
    ]
    assert "differs between “Chilly” and “warm”" in admin.reads and "cumulative logit" in admin.reads
    assert draft().alpha == 0.05 and "data-has-participants" not in admin.page


def test_all_options_can_be_given_in_the_form(admin, survey):
    draft = survey(RICH)
    admin.visit("design/hypotheses").press("add:f.hypotheses")
    admin.edit(
        "add:f.hypotheses.1.covariates", {"hypotheses.1.outcome": "pet", "hypotheses.1.factor": "tone|*"}
    )
    admin.press("add:f.hypotheses.1.covariates")
    for row, key in enumerate(("age", "age", "home")):
        admin.press("add:f.hypotheses.1.only")
        test = ("at_least", "below", "is")[row]
        admin.edit("refresh", {f"hypotheses.1.only.{row}.key": key})
        admin.edit("refresh", {f"hypotheses.1.only.{row}.test": test})
    typed = {
        "counts": ["cat"],
        "contrast.first-tone": ["warm", "cold"],
        "contrast.second-tone": ["flat"],
        "interaction": "framing|partner|tool",
        "covariates.0.covariate": "age",
        "covariates.1.covariate": "liking",
        "only.0.number": "18",
        "only.1.number": "65",
        "only.2.home": ["town"],
        "equivalence": "-0.1 to 0.2",
    }
    admin.edit("up:f.hypotheses:1", {f"hypotheses.1.{name}": value for name, value in typed.items()}).save()
    made, written = draft().hypotheses
    assert made == written.but(id="H1")


@pytest.mark.parametrize(
    ("name", "typed", "reason"),
    [
        ("outcome", "joy", "no measure, item or scale “joy”"),
        ("factor", "tone|hot|warm", "no level of tone named “hot”"),
        ("equivalence", "0,5", "Give one number"),
    ],
)
def test_what_is_unknown_is_marked_and_kept(admin, survey, name, typed, reason):
    draft = survey({"id": "H1", "outcome": "liked", "factor": "tone"})
    before = draft()
    admin.visit("design/hypotheses").save({f"hypotheses.0.{name}": typed, "hypotheses.0.claim": "Mine"}, 422)
    assert reason in admin.error_at(f"f.hypotheses.0.{name}")
    assert (admin.fields[f"f.hypotheses.0.{name}"], admin.fields["f.hypotheses.0.claim"]) == (typed, "Mine")
    assert draft() == before


def test_saving_untouched_keeps_hypotheses_and_labels(installation, admin, survey):
    studies = {"test": survey(RICH)()} | {"inbox": preset("inbox")}
    for slug, study in studies.items():
        if slug != "test":
            create_study(installation, study, slug)
        for section in ("hypotheses", "factors"):
            admin.visit(f"/admin/studies/{slug}/design/{section}").save()
        assert draft_of(installation, slug).model_dump_json() == study.model_dump_json(), slug


def test_new_names_of_factors_and_levels_reach_hypotheses_and_labels(admin, survey):
    draft = survey(
        RICH, {"id": "H2", "outcome": "age", "factor": "framing", "only": {"tone": {"not": "cold"}}}
    )
    typed = {"1.name": "voice", "1.levels.1.key": "icy", "1.levels.0.label": "Kind", "0.levels.0.key": "aid"}
    admin.visit("design/factors").save({f"factors.{name}": value for name, value in typed.items()})
    rich, other = draft().hypotheses
    assert (rich.factor, rich.contrast) == ("voice", (("warm", "icy"), ("flat",)))
    assert (rich.interaction_contrast, other.only) == ((("partner",), ("aid",)), {"voice": {"not": "icy"}})
    assert (draft().factors[1].title, draft().factors[1].labels) == (
        "the tone",
        {"warm": "Kind", "icy": "Chilly"},
    )


def test_new_names_of_items_scales_and_options_reach_hypotheses(admin, survey):
    draft = survey(RICH)
    admin.visit("design/questionnaire/asked").press("up:f.items:2")
    typed = {"items.0.id": "years", "items.2.id": "animal", "scales.0.id": "joy"}
    code_box = {code: name.removeprefix("f.") for name, code in admin.fields.items() if ".codes." in name}
    admin.save(typed | {code_box["town"]: "city", code_box["cat"]: "kitten"})
    (rich,) = draft().hypotheses
    assert (rich.outcome, rich.counts, rich.covariates) == ("animal", ("kitten",), ("years", "joy"))
    assert rich.only == {"years": {"at_least": 18, "below": 65}, "home": "city"}


def test_new_names_of_rubrics_and_codes_reach_hypotheses(installation, admin):
    outcomes = [{"outcome": "depth"}, {"outcome": "topic", "counts": ["cost"]}, {"outcome": "topics.cost"}]
    hypotheses = [{"id": f"H{place}", "factor": "tone"} | one for place, one in enumerate(outcomes)]
    create_study(installation, reasons(DEPTH, TOPIC, TOPICS, hypotheses=hypotheses), "test")
    typed = {"0.id": "deep", "1.codes.1.value": "price", "2.id": "themes", "2.codes.1.value": "money"}
    admin.visit("design/rubrics").press("up:f.rubrics:1")
    admin.save({f"rubrics.{name}": value for name, value in typed.items()})
    found = [(one.outcome, one.counts) for one in draft_of(installation, "test").hypotheses]
    assert found == [("deep", ()), ("topic", ("price",)), ("themes.money", ())]


def test_a_rubric_follows_its_item_and_keeps_it_from_being_removed(installation, admin):
    create_study(installation, reasons(DEPTH), "test")
    admin.visit("design/questionnaire/reasons").save({"items.0.id": "reason"})
    assert draft_of(installation, "test").rubrics[0].item == "reason"
    admin.visit("design/questionnaire/reasons").edit("refresh", {"items.0.kind": "number"}).save(expect=422)
    assert "would break a rubric" in admin.alert and "under Rubrics" in admin.alert


def test_a_tasks_new_name_reaches_a_subset(installation, admin):
    study = preset()
    first = study.hypotheses[0].but(only={"task": {"not": "alarm"}})
    create_study(installation, study.but(hypotheses=(first,)), "test")
    admin.visit("design/task/alarm").save({"id": "wake-up"})
    assert draft_of(installation, "test").hypotheses[0].only == {"task": {"not": "wake-up"}}


def test_a_third_level_leaves_a_comparison_of_two_as_it_was(admin, survey):
    draft = survey({"id": "H1", "outcome": "liked", "factor": "framing", "direction": "higher"})
    admin.visit("design/factors").press("add:f.factors.0.levels").save({"factors.0.levels.2.key": "friend"})
    assert draft().hypotheses[0].contrast == (("tool",), ("partner",))


def test_what_a_hypothesis_names_can_be_removed_only_after_it(admin, survey):
    draft = survey(RICH, {"id": "H2", "outcome": "liked", "factor": "tone"})

    def replace_the_last_level(expect):
        admin.visit("design/factors").press("remove:f.factors.1.levels:2").press("add:f.factors.1.levels")
        admin.save({"factors.1.levels.3.key": "loud"}, expect)

    replace_the_last_level(422)
    assert "hypothesis rich" in admin.alert and "“flat”" in admin.alert and "under Hypotheses" in admin.alert
    admin.visit("design/questionnaire/asked").press("remove:f.items:0").save(expect=422)
    assert "hypothesis rich" in admin.alert and "“age”" in admin.alert
    admin.visit("design/hypotheses").press("clear:f.hypotheses").save()
    replace_the_last_level(200)
    assert not draft().hypotheses and "loud" in draft().factor["tone"].levels


def test_the_page_says_when_changes_will_be_marked(installation, app, admin, survey):
    survey()
    open_study(installation, "test")
    Person.consenting(installation, app.test_client(), "test")
    assert "The report will mark any hypothesis" in admin.visit("design/hypotheses").reads


def test_a_scale_is_offered_before_its_items(admin, survey):
    survey()
    page = admin.visit("design/hypotheses").page
    assert page.index('value="liking"') < page.index('value="liked"')
