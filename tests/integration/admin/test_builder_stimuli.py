"""Design > Stimuli: uploading, picking, marking and arranging, through the forms."""

import json
import re

import pytest
from sqlalchemy import func, select

from app.domain.stimuli.stimulus import Stimulus
from app.storage.tables import media_files
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.stimuli.setting_up import empty_study
from app.usecases.authoring.studies import create_study
from app.web.admin.builder.sections import SECTIONS
from tests.support.admin import Admin
from tests.support.pages import add_page
from tests.support.stimulus_uploads import QUESTIONS, picture, tau_file, tau_run, upload, zipped
from tests.support.studies import preset

pytestmark = pytest.mark.only_on("sqlite")
WITH_PICTURE = "id,question,answer,picture\n{},Is this red?,yes,img/spot.png\n"


@pytest.fixture
def draft(installation):
    create_study(installation, empty_study(installation), "test")
    return lambda: draft_of(installation, "test")


def open_run(admin, stimulus):
    return admin.visit(f"design/stimuli/run/{stimulus.id}")


def ids(study):
    return list(study.stimulus)


@pytest.fixture
def runs(admin, draft):
    """A run that went right and one that went wrong, each of a system prompt and three more steps."""
    upload(admin, {"tau.json": tau_file(1, 0)}).press("keep")
    return draft().stimuli


@pytest.mark.slow
def test_an_upload_is_shown_first_and_only_what_is_ticked_is_kept(admin, draft):
    upload(admin, {"results.txt": tau_file(1, 0, 0)})
    for shown in ("3 runs", "Please cancel booking B2.", "4 steps, 1 call", "1 went right", "mood"):
        assert shown in admin.reads
    assert draft().stimuli == ()
    review = admin.address
    assert "Confirm before you cancel" in admin.visit(f"{review}/{admin.fields['ticked']}").reads
    assert "Tick at least one" in admin.visit(review).press("none").press("keep", expect=422).alert
    admin.press("went-wrong").press("keep", hides_system_prompt="true")
    assert [(one.run.went_right, len(one.run.shown_steps)) for one in draft().stimuli] == [(False, 3)] * 2
    assert admin.reads.count("Needs a faulty step") == 2
    assert "added or discarded already" in admin.visit(review).message
    assert "Imported 2 stimuli from results.txt" in admin.visit("/admin/changes").reads


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"cut.json": tau_file(1)[:-30]}, "cut.json, line 1"),
        ({"cat.png": picture("red")}, "no file of runs"),
        ({"paper.pdf": b"%PDF-1.7\n\x81\x00"}, "paper.pdf is a PDF"),
        ({"all.zip": zipped({"a.csv": QUESTIONS})[:-9]}, "all.zip: the ZIP file is damaged"),
        (
            {"t.zip": zipped({"t.csv": WITH_PICTURE.format("a"), "spot.png": "words"})},
            "spot.png is no picture",
        ),
        (QUESTIONS + "cow,Is a cow a fish?,,No.,No.,no\n", "Row 4: answer"),
    ],
    ids=["cut off", "picture alone", "pdf", "broken zip", "false picture", "faulty row"],
)
def test_a_faulty_upload_is_refused_and_nothing_is_stored(installation, admin, draft, files, reason):
    before = draft()
    assert reason in upload(admin, files, expect=422).alert
    assert draft() == before
    with installation.db.read() as db:
        assert db.scalar(select(func.count()).select_from(media_files)) == 0
    if isinstance(files, str):
        assert admin.fields["text"] == files.replace("\n", "\r\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("joining", "expected"),
    [
        ("add", {"sun": "yes", "bat": "no", "sun-2": "no", "elk": "no"}),
        ("update", {"sun": "no", "bat": "no", "elk": "no"}),
        ("replace", {"sun": "no", "elk": "no"}),
    ],
)
def test_the_researcher_says_how_new_stimuli_join_the_old(admin, draft, joining, expected):
    upload(admin, QUESTIONS).press("keep")
    upload(admin, "id\tquestion\tanswer\nsun\tIs the sun cold?\tno\nelk\tIs an elk small?\tno\n")
    assert "Id in use" in admin.reads
    admin.press("keep", joining=joining)
    assert [(one.id, one.answer) for one in draft().stimuli] == list(expected.items())


@pytest.mark.slow
def test_a_picture_never_replaces_that_of_another_stimulus_and_goes_with_its_own(admin, draft):
    upload(admin, {"t.csv": WITH_PICTURE.format("a").encode(), "spot.png": picture("red")}).press("keep")
    packed = zipped({"set/t.csv": WITH_PICTURE.format("b"), "set/img/spot.png": picture("blue")})
    upload(admin, {"set.zip": packed}).press("keep")
    study = draft()
    shown = [admin.client.get(f"/media/{study.media[one.picture.file]}").data for one in study.stimuli]
    assert shown == [picture("red"), picture("blue")]
    admin.press("remove", ticked="a")
    assert ids(draft()) == ["a", "b"]
    admin.press("really-remove")
    assert (ids(draft()), list(draft().media)) == (["b"], [study.stimuli[1].picture.file])


@pytest.mark.slow
def test_a_missing_picture_is_named_and_can_be_supplied_later(admin, draft):
    assert "1 picture is missing" in upload(admin, WITH_PICTURE.format("a")).reads
    assert "Lacks 1 picture" in admin.press("keep").reads
    admin.visit("design/media").press("replace:img/spot.png", file=picture("red"))
    assert "Lacks" not in admin.visit("design/stimuli").reads


def test_a_run_is_marked_and_trimmed_and_the_trimming_undone(admin, draft, runs):
    open_run(admin, runs[0]).press("next")
    assert draft().stimuli == runs
    typed = {"faulty": "2", "trimmed": "0", "summary-2": "Cancels one", "request": "Cancel it", "id": "slip"}
    admin.press("save", typed, outcome="unknown", tags="topic: refunds")
    marked = draft().stimulus["slip"]
    assert (marked.text, marked.run.faulty_steps) == ("Cancel it", (2,))
    assert (marked.run.steps[2].summary, marked.tags) == ("Cancels one", {"topic": "refunds"})
    admin.press("next", trimmed=[])
    assert draft().stimulus["slip"].run.faulty_steps == (3,)
    assert "Went wrong at step 3" in admin.reads


@pytest.mark.slow
@pytest.mark.parametrize(
    ("marks", "reason"),
    [
        ({"faulty": "2", "trimmed": "2"}, "A faulty step is trimmed"),
        ({"faulty": "2", "outcome": "right"}, "went right has no faulty step"),
        ({"trimmed": ["0", "1", "2", "3"]}, "Every step is trimmed"),
        ({"tags": "refunds"}, "a name, a colon and a value"),
        ({"id": "No Id"}, "lower-case letters"),
    ],
)
def test_marks_that_cannot_be_are_refused_and_stay_in_the_form(admin, draft, runs, marks, reason):
    open_run(admin, runs[1]).press("save", marks | {"summary-1": "Typed"}, expect=422)
    assert reason in admin.alert
    assert admin.fields["summary-1"] == "Typed"
    assert draft().stimuli == runs


@pytest.mark.slow
def test_the_list_hides_system_prompts_moves_and_sets_outcomes(admin, draft, runs):
    open_run(admin, runs[1]).press("save", faulty="0")
    admin.visit("design/stimuli").press("hide-system")
    assert "but for any that is faulty" in admin.message
    assert [len(one.run.shown_steps) for one in draft().stimuli] == [3, 4]
    admin.press("show-system").press("move", ticked=runs[1].id, place="1")
    assert draft().stimuli[1] == runs[0]
    assert "has a faulty step" in admin.press("all").press("right", expect=422).alert
    admin.press("wrong")
    assert [one.run.went_right for one in draft().stimuli] == [False, False]


@pytest.mark.slow
def test_two_tabs_do_not_overwrite_each_other(app, admin, draft, runs):
    same_run, other_run, replacing = (Admin(app) for _ in range(3))
    open_run(same_run, runs[1])
    open_run(other_run, runs[0])
    upload(replacing, QUESTIONS)
    open_run(admin, runs[1]).press("save", faulty="2")
    other_run.press("save", request="Changed")
    assert "Someone else changed this" in same_run.press("save", faulty="3", expect=409).alert
    replacing.press("keep", joining="replace", expect=409)
    assert (draft().stimuli[0].text, draft().stimuli[1].run.faulty_steps) == ("Changed", (3,))
    same_run.press("save")
    assert draft().stimuli[1].run.faulty_steps == (4,)


@pytest.mark.slow
def test_a_question_has_a_form_and_a_new_one_can_be_written(admin, draft):
    upload(admin, QUESTIONS).press("keep")
    before = draft()
    admin.visit("design/stimuli/question/bat").save()
    assert draft() == before
    admin.visit("design/stimuli/question/bat").save({"advised": "maybe"}, expect=422)
    assert "is none of" in admin.error_at("f.advised")
    admin.save({"advised": "yes", "advice.1.value.advised": "no"})
    assert draft().stimulus["bat"].advised_by_level == {"hedged": "no"}
    typed = {"text": "Which?", "options": "Tea\nMilk", "answer": "Tea", "advised": "Milk"}
    admin.visit("design/stimuli/new-question").save(typed | {"advice.0.value.text": "Take milk."})
    new = draft().stimuli[-1]
    assert (new.id, new.options, new.advice) == ("q3", ("Tea", "Milk"), {"plain": "Take milk."})


@pytest.mark.slow
def test_the_levels_of_the_advice_become_a_factor_and_follow_its_renaming(admin, draft):
    run = tau_run(0, 1)
    run["traj"][1]["content"] = "Say ${factor.advice}"
    upload(admin, json.dumps([run])).press("keep")
    upload(admin, QUESTIONS).press("keep").press("add-factor", with_control="true")
    assert draft().factor["advice"].levels == {"plain": {}, "hedged": {}, "no-advice": {"assistant": "none"}}
    assert "add-factor" not in admin.buttons
    recorded = draft().stimuli[0]
    admin.visit("design/factors").save({"factors.0.name": "tone", "factors.0.levels.1.key": "unsure"})
    assert list(draft().stimulus["sun"].advice) == ["plain", "unsure"]
    assert draft().stimuli[0] == recorded


@pytest.mark.slow
def test_advice_stays_when_another_factors_level_of_the_same_name_is_renamed(admin, draft):
    upload(admin, QUESTIONS).press("keep").press("add-factor")
    font = {"factors.1.name": "font", "factors.1.levels.0.key": "plain", "factors.1.levels.1.key": "bold"}
    admin.visit("design/factors").edit("add:f.factors").save(font)
    admin.save({"factors.1.levels.0.key": "regular"})
    assert list(draft().stimulus["sun"].advice) == ["plain", "hedged"]


@pytest.mark.slow
def test_advice_for_a_combination_follows_each_of_its_levels(admin, draft):
    upload(admin, QUESTIONS).press("keep").press("add-factor")
    size = {
        "factors.1.name": "size",
        "factors.1.levels.0.key": "very-long",
        "factors.1.levels.1.key": "short",
    }
    admin.visit("design/factors").edit("add:f.factors").save(size)
    table = "id,question,answer,advice: plain,advice: hedged very long,advised\nelk,Elk?,no,Hm,Hmmm,no\n"
    upload(admin, table).press("keep")
    admin.visit("design/factors").save({"factors.0.levels.1.key": "unsure", "factors.1.levels.0.key": "long"})
    assert draft().stimulus["elk"].advice == {"plain": "Hm", "unsure-long": "Hmmm"}


@pytest.mark.slow
def test_runs_that_go_through_a_table_keep_what_it_cannot_hold_or_say_so(installation, admin):
    steps = [
        {"text": " Looks\r\nabout ", "calls": [{"action": "look", "result": {}}], "missing_subagents": 1},
        {"calls": [{"action": "a"}, {"action": "b"}], "stray_results": [{"text": "$", "is_joint": True}]},
        {"text": "Done"},
    ]
    run = Stimulus(id="one", picture="desk.png", run={"steps": steps, "notes": "Why", "model": "m"})
    create_study(installation, empty_study(installation).but(stimuli=(run,)), "test")
    assert "A table leaves out" in admin.visit("design/stimuli").reads
    table = admin.client.get("/admin/studies/test/design/stimuli/runs.csv").data

    def uploaded(content):
        upload(admin, {"runs.csv": content}).press("keep", joining="update")
        return draft_of(installation, "test").stimuli[0]

    assert uploaded(table) == run
    edited = uploaded(table.replace(b"Done", b"Finished"))
    assert edited.run == run.run.but(steps=(*run.run.steps[:2], run.run.steps[2].but(text="Finished")))
    assert "lost" not in admin.message
    uploaded(table.replace(b"Looks", b"Peeks"))
    assert "have lost parts" in admin.message


@pytest.mark.slow
def test_each_picture_of_a_run_gets_its_own_alternative_text(installation, admin):
    pictures = [{"file": "a.png", "alt": "Two\nlines"}]
    result = {"pictures": pictures}
    step = {"pictures": pictures, "calls": [{"action": "look", "result": result}], "stray_results": [result]}
    run = Stimulus(id="one", picture="a.png", run={"steps": [step, step]})
    create_study(installation, empty_study(installation).but(stimuli=(run,)), "test")
    open_run(admin, run).press("save", {"alt-0": "Above", "alt-2": "A result", "alt-6": "The last"})
    alts = [picture.alt for _, picture in draft_of(installation, "test").stimuli[0].pictures()]
    assert alts == ["Above", "Two\nlines", "A result", *["Two\nlines"] * 3, "The last"]
    admin.press("save", trimmed="0").visit("design/media")
    assert "Used in stimulus one, a trimmed step of run one, step 1 of run one" in admin.reads


@pytest.mark.slow
@pytest.mark.parametrize("button", ["views-between", "views-within"])
def test_one_button_makes_a_factor_of_the_views(admin, draft, runs, button):
    admin.press(button)
    [factor] = draft().factors
    assert factor.within == (button == "views-within")
    assert [level["run_view"] for level in factor.levels.values()] == ["whole", "steps", "summary"]
    assert button not in admin.buttons


@pytest.mark.slow
def test_a_table_that_begins_as_a_picture_does_is_a_table(admin, draft):
    assert "1 question" in upload(admin, {"t.csv": b"BMI,question,answer\n31,Obese?,yes\n"}).reads


@pytest.mark.slow
def test_a_heading_that_cannot_be_a_level_is_tidied_or_named(admin, draft):
    table = "id,question,answer,advised,advice: plain,advice: {}\na,A?,no,no,Hm,Ha\n"
    upload(admin, table.format("long" * 11)).press("keep").press("add-factor", expect=422)
    assert "Change the heading of the level “longlong" in admin.alert
    upload(admin, table.format("Sure (very)!")).press("keep", joining="replace").press("add-factor")
    assert list(draft().factor["advice"].levels) == ["plain", "Sure very"]
    assert "add-factor" not in admin.buttons


@pytest.mark.slow
def test_saving_any_other_section_leaves_the_stimuli_and_their_page_alone(admin, draft, runs):
    upload(admin, QUESTIONS).press("keep")
    before = draft()
    for name in SECTIONS:
        admin.visit(f"design/{name}").save()
    assert draft() == before


@pytest.mark.slow
def test_a_page_gets_items_that_another_page_shares(admin, draft, runs):
    admin.visit("design/page/1").save({"questionnaire": "+new", "count": "1"})
    add_page(admin, "2", "stimuli").save({"questionnaire": "each-stimulus", "ids": runs[0].id})
    admin.visit(re.search(r'href="([^"]+)">With each answer', admin.page)[1]).edit("add:f.items")
    admin.edit("refresh", {"items.0.kind": "text"}).save({"items.0.id": "why", "items.0.text": "Why?"})
    assert [[item.id for item in page.questionnaire.items] for page in draft().pages] == [["why"], ["why"]]
    admin.visit("design/questionnaire/each-stimulus/wording").press("save", text="id,text\nwhy,How so?\n")
    assert [page.questionnaire.items[0].text for page in draft().pages] == ["How so?", "How so?"]
    open_run(admin, runs[0]).press("save", id="first")
    assert draft().pages[1].ids == ("first",)
    admin.visit("design/stimuli").press("remove", ticked="first").press("really-remove", expect=422)
    assert "would be left with none" in admin.alert


@pytest.mark.slow
def test_importing_into_a_study_without_a_page_adds_one(installation, admin):
    create_study(installation, preset(), "test")
    assert "A page that shows them is added" in upload(admin, QUESTIONS).press("keep").message
    kinds = [page.kind for page in draft_of(installation, "test").pages]
    assert set(kinds[kinds.index("stimuli") + 1 :]) == {"questionnaire"}


@pytest.mark.slow
def test_a_new_study_starts_from_a_file_of_runs_unless_that_is_faulty(installation, admin):
    admin.visit("/admin/new?source=file").press("create", slug="test", file=tau_file(1)[:-9], expect=422)
    assert "cut off" in admin.error_at("file")
    admin.press("create", file=tau_file(1)).press("keep")
    study = draft_of(installation, "test")
    assert ([page.kind for page in study.pages], len(study.stimuli), study.tasks) == (
        ["text", "stimuli"],
        1,
        (),
    )
    assert "point to the step" in study.pages[0].sections[0].text
    assert study.alpha == 0.05
