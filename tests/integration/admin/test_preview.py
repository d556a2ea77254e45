"""The preview beside the builder's forms, and the previews that begin at a page."""

import html
import re
from urllib.parse import urlencode

import pytest

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.storage.queries import log
from app.usecases.authoring.drafts import draft_of, revise
from app.usecases.authoring.media.intake import taking_in
from app.usecases.authoring.media.loading import study_on_disk
from app.usecases.authoring.studies import create_study
from app.usecases.authoring.study_files import built_in
from app.usecases.operations.verify import verify_study
from app.usecases.participation import enrol
from app.usecases.participation.refolding import refolded
from app.usecases.previews.arrival import arrival_at
from app.usecases.previews.spots import spots_of
from tests.support import media
from tests.support.admin import Admin
from tests.support.designs import block, design, form, group, text, written
from tests.support.pages import add_page
from tests.support.person import Person, hidden, words
from tests.support.stimuli_designs import questions, stimuli_page
from tests.support.studies import changed, launch, preset, short_study, task

pytestmark = pytest.mark.only_on("sqlite")

PANE = "/admin/studies/test/preview/pane"
TONE = {
    "name": "tone",
    "levels": ["warm", "cold_open"],
    "labels": {"warm": "Friendly"},
    "texts": {"hello": {"warm": "Hello, friend", "cold_open": "Good day"}},
}
PACE = {"name": "pace", "within": True, "levels": ["slow", "fast"]}
PETS = {
    "id": "pets",
    "title": "Pets",
    "items": [
        {"id": "has", "kind": "choice", "text": "Any pets?", "options": ["yes", "no"]},
        {"id": "which", "kind": "text", "text": "Which ones?", "when": {"answer.has": "yes"}},
    ],
}


def two_tones(**fields):
    pages = [
        text("Welcome", "${factor.tone.hello}"),
        text("Extra", "Only for some", when={"factor.tone": "warm"}),
        {"kind": "questionnaire", "questionnaire": PETS},
        text("Owners", "You said ${answer.has}", when={"answer.has": "yes"}),
        {"kind": "tasks"},
    ]
    return changed(short_study("currency", "balance"), **{"factors": [TONE], "pages": pages} | fields)


def drawn(pane):
    """The participant's page in a pane."""
    found = re.search(r'srcdoc="([^"]*)"', pane)
    return html.unescape(found[1]) if found else ""


def options(pane, name):
    select = pane.partition(f'<select id="{name}"')[2].partition("</select>")[0]
    return {
        html.unescape(value): words(label)
        for value, label in re.findall(r'<option value="([^"]*)"[^>]*>([^<]*)', select)
    }


def look(admin, **choices):
    return admin.visit(f"{PANE}?{urlencode(choices)}").page


def follow_frame(admin):
    return admin.visit(html.unescape(re.search(r'<iframe [^>]*src="([^"]*)"', admin.page)[1])).page


def said(pane):
    """What the pane itself says."""
    return words(re.sub(r'srcdoc="[^"]*"|<select.*?</select>', "", pane, flags=re.DOTALL))


def try_it(admin, installation):
    """Presses the pane's button."""
    start = admin.page.partition('<form id="start"')[2].partition("</form>")[0]
    assert "disabled" not in start
    fields = {name: hidden(start, name) for name in ("csrf_token", "at", "cell", "level")}
    response = admin.client.post("/admin/studies/test/preview", data=fields)
    assert response.status_code == 303, words(response.text)
    return Person(installation, admin.client, response.location)


def typing(admin, typed, expect=200, **choices):
    """Sends the open form as the pane's script does, and gives the pane."""
    fields = admin.fields
    for name, value in {**typed, "do": "preview", "preview": urlencode(choices)}.items():
        fields[name] = value
    response = admin.client.post(admin.address, data=fields)
    assert response.status_code == expect
    return response.text


def dump(installation):
    with installation.db.read() as db:
        return [db.execute(table.select()).all() for table in log.events.metadata.sorted_tables]


def comparable(page):
    """A participant's page, but for their own address and what counts their clicks."""
    body = page.partition("<body>")[2].replace("autofocus", "data-start")
    return re.sub(r'/p/[\w-]+|data-owner="[^"]*"|name="revision" value="\d+"| action="[^"]*"', "", body)


@pytest.fixture
def study(installation):
    create_study(installation, two_tones(), "test")


def test_the_drawn_pages_are_those_that_a_participant_of_the_cell_gets(installation, admin, client):
    pets = PETS | {"items": PETS["items"][:1]}
    pages = [text("Welcome", "${factor.tone.hello}"), {"kind": "questionnaire", "questionnaire": pets}]
    study = two_tones(pages=[*pages, {"kind": "tasks"}], language="de", debrief="Why", left_out=["warm"])
    launch(installation, study)
    assert words(drawn(look(admin))) == words(client.get("/s/test").text)

    person = Person.consenting(installation, client, "test")
    assert comparable(drawn(look(admin, at="page:1"))) == comparable(person.page)
    person.go_on()
    assert comparable(drawn(look(admin, at="questionnaire:pets"))) == comparable(person.page)
    for stage in ("editing", "deciding", "execution_questions"):
        person.until(stage)
        assert comparable(drawn(look(admin, at="task:currency", screen=stage))) == comparable(person.page)
    person.finish()
    assert comparable(drawn(look(admin, at="debrief"))) == comparable(person.page)


def test_cells_are_offered_by_their_labels_and_remembered(study, admin):
    assert options(look(admin), "cell") == {"warm": "Friendly", "cold_open": "cold open"}
    assert "Hello, friend" in drawn(look(admin, at="page:1"))
    assert "Good day" in drawn(look(admin, at="page:1", cell="cold_open"))
    assert "Good day" in drawn(look(admin, at="page:1"))
    assert "Good day" in drawn(look(admin, at="page:1", cell="gone"))
    assert "Try this cell: Friendly" in admin.visit("launch").reads


def test_the_builders_address_picks_the_cell(study, admin):
    pane = follow_frame(admin.visit("design/consent?cell=cold_open"))
    assert '<option value="cold_open" selected>' in pane


def test_a_page_that_the_cell_never_sees_names_those_that_do(study, admin):
    pane = look(admin, at="page:2", cell="cold_open")
    assert "People in “cold open” never see this. It is shown in “Friendly”." in said(pane)
    assert not drawn(pane)
    refused = admin.forge(to="preview", at="page:2", cell="cold_open", expect=400)
    assert "nobody in this cell comes to that page" in refused.reads


def test_what_depends_on_an_answer_is_shown_with_a_note(study, admin):
    pane = look(admin, at="page:4")
    assert "You said [answer: has]" in drawn(pane)
    assert "Shown only if" in said(pane)
    pane = look(admin, at="page:3")
    assert "Which ones?" in drawn(pane)
    assert "“Which ones?” is asked only if" in said(pane)


def test_a_block_is_shown_and_tried_under_the_chosen_level(installation, admin):
    each = block(text("Now", "Go ${factor.pace}"), {"kind": "tasks"}, factor="pace")
    create_study(installation, two_tones(factors=[PACE], pages=[text("All", "Hi"), each]), "test")
    assert not options(look(admin, at="page:1"), "level")
    for level in ("slow", "fast"):
        pane = look(admin, at="page:2", level=level)
        assert options(pane, "level") == {"slow": "slow", "fast": "fast"}
        assert f"Go {level}" in drawn(pane)
        assert f"Go {level}" in try_it(admin, installation).reads
        look(admin, at="task:balance", level=level)
        page = try_it(admin, installation).here.page
        assert (page.task_id, page.sure_levels) == ("balance", {"pace": level})


def test_what_only_some_people_draw_can_be_jumped_to(installation, admin):
    one_of = group(*(text(name, f"Text {name}") for name in "ABC"), draw=1)
    create_study(installation, two_tones(pages=[one_of, {"kind": "tasks"}], task_draw=1), "test")
    wanted = {f"page:1.{number}": f"Text {name}" for number, name in enumerate("ABC", 1)}
    for at, shown in (
        wanted | {f"task:{name}": task(name).title for name in ("currency", "balance")}
    ).items():
        assert shown in words(drawn(look(admin, at=at)))
        assert shown in try_it(admin, installation).reads


@pytest.mark.parametrize("order", ["latin", "random"])
def test_a_page_that_follows_one_task_is_found_in_any_order(installation, admin, order):
    pages = [
        {"kind": "tasks", "count": 1},
        form("after", written("why"), when={"task": "trip"}),
        {"kind": "tasks"},
    ]
    tasks = [task(name).model_dump() for name in ("currency", "balance", "alarm", "trip")]
    create_study(installation, two_tones(pages=pages, tasks=tasks, task_order=order), "test")
    assert "Your why?" in drawn(look(admin, at="page:2"))
    assert "Your why?" in try_it(admin, installation).reads


def test_any_stimulus_is_shown_under_any_level_of_a_block(installation, admin):
    stimuli = [one | {"text": f"About {one['id']}, ${{factor.pace}}"} for one in questions(6)]
    each = block(stimuli_page(count=1), factor="pace")
    create_study(installation, design(each, factors=[PACE], stimuli=stimuli), "test")
    assert options(look(admin), "at")["stimulus:q3"].startswith("q3: About q3")
    for name, level in (("q0", "slow"), ("q0", "fast"), ("q5", "fast")):
        assert f"About {name}, {level}" in drawn(look(admin, at=f"stimulus:{name}", level=level))
        assert f"About {name}, {level}" in try_it(admin, installation).reads


def test_the_debriefing_lists_planted_errors_only_in_cells_that_have_them(installation, admin):
    create_study(installation, preset("longitudinal"), "test")
    assert "We put errors" in drawn(look(admin, at="debrief", cell="early"))
    assert "We put errors" not in drawn(look(admin, at="debrief", cell="never"))


def test_a_model_is_not_asked_and_its_stand_in_is_marked(installation, admin):
    create_study(installation, short_study("currency", assistant="llm", plan_source="live"), "test")
    before = dump(installation)
    pane = look(admin, at="tasks")
    assert task("currency").fixed_plan.steps[0].text in words(drawn(pane))
    assert "Stand-in" in said(pane)
    assert {"editing", "deciding", "execution_questions"} <= options(pane, "screen").keys()
    assert dump(installation) == before


def test_a_task_that_cannot_be_finished_is_drawn_as_far_as_it_goes(installation, admin):
    exercise = {"plan": "1. Look\n1.1 Closely", "hint": "Split it"}
    practice = {"kind": "practice", "task": task("alarm").model_dump(), "split_exercise": exercise}
    study = two_tones(pages=[practice, {"kind": "tasks"}])
    page, tasks = study.pages
    # An earlier release could store one.
    nothing_to_split = page.but(split_exercise=page.split_exercise.but(plan="1. Look"))
    create_study(installation, study.but(pages=(nothing_to_split, tasks)), "test")
    pane = look(admin, at="task:alarm")
    assert 'data-stage="editing"' in drawn(pane)
    assert "later screens cannot be drawn" in said(pane)


def test_the_questions_of_every_task_open_at_their_screen(study, admin):
    asked = preset().execution_questions
    assert asked.items[0].text in words(drawn(look(admin, at=f"questionnaire:{asked.id}")))


@pytest.mark.parametrize("at", ["page:99", "task:", "stimulus:none", "page:1.", "\0<b>"])
def test_an_unknown_spot_is_an_empty_pane(study, admin, at):
    assert "nothing to show yet" in said(look(admin, at=at, level="?", screen="?"))


def test_an_unsaved_form_is_drawn_and_not_stored(study, installation, admin):
    admin.visit("design/consent")
    before = dump(installation)
    pane = typing(admin, {"f.consent": 'Read "this" <script>alert(1)</script> autofocus'})
    assert "Read &quot;this&quot; &lt;script&gt;alert(1)&lt;/script&gt; autofocus" in drawn(pane)
    assert "alert(1)</script>" not in pane
    assert "Save first" in said(pane)
    assert "Save first" not in said(typing(admin, {}))
    assert "Good day" in drawn(typing(admin, {"f.title": "New"}, at="page:1", cell="cold_open"))
    typing(admin, {"f.title": ""}, expect=204)
    assert dump(installation) == before


def test_a_renamed_questionnaire_is_still_shown(study, admin):
    admin.visit("design/questionnaire/pets")
    assert "Animals" in drawn(typing(admin, {"f.id": "animals", "f.title": "Animals"}))


def test_a_renamed_level_keeps_the_chosen_cell(study, admin):
    admin.visit("design/factors")
    pane = typing(admin, {"f.factors.0.levels.1.key": "formal"}, at="page:1", cell="cold_open")
    assert '<option value="formal" selected>' in pane
    assert "Good day" in drawn(pane)


def test_a_new_page_or_questionnaire_is_shown_before_it_is_saved(study, admin):
    add_page(admin.visit("design"), "1", "text")
    assert "Brand new" in drawn(typing(admin, {"f.title": "Brand new", "f.sections.0.text": "Words"}))
    assert not drawn(follow_frame(admin))
    admin.visit("design/new-questionnaire")
    assert "I like it" in drawn(typing(admin, {"f.title": "Liking", "f.items.0.text": "I like it"}))


def test_the_drafts_media_and_look_show(installation, admin, tmp_path):
    files = {
        "cats.yaml": media.study_text(more="logo: cat.png\naccent: '#116644'"),
        "cat.png": media.picture(),
    }
    with taking_in(installation) as intake:
        path = str(media.write_files(tmp_path, files) / "cats.yaml")
        create_study(installation, study_on_disk(intake, path, {}), "test")
    page = drawn(look(admin, at="page:1"))
    assert media.shown(admin.client, page) == [media.picture()] * 2
    assert "accent-116644.css" in page


def test_only_the_pane_can_be_framed_and_only_by_this_site(installation, app, admin, client):
    launch(installation, two_tones())
    person = Person.consenting(installation, client, "test")

    def ancestors(address):
        [policy] = admin.client.get(address).headers.getlist("Content-Security-Policy")
        return policy.partition("frame-ancestors ")[2]

    assert ancestors(PANE) == "'self'"
    for address in ("/", "/admin", "/admin/studies/test/design", "/s/test", person.address):
        assert ancestors(address) == "'none'"
    assert 'sandbox="allow-same-origin allow-scripts"' in look(admin)
    assert "participant.js" not in drawn(admin.page)
    assert client.get(PANE).location.startswith("/admin/login")
    for role in ("analyst", "rater"):
        other = Admin(app, role, role)
        other.forge(to="preview", cell="warm", at="page:1", expect=403)
        other.visit(PANE, expect=403)


def test_a_preview_from_a_task_works_to_the_end_and_is_no_data(installation, admin, exported):
    launch(installation, two_tones())
    look(admin, at="task:balance", cell="cold_open")
    person = try_it(admin, installation)
    assert "Task 2 of 2" in person.reads
    assert person.here.state.levels == {"tone": "cold_open"}

    here = person.finish().here
    assert here.state.ending == "completed"
    with installation.db.read() as db:
        assert refolded(here.row, log.read(db, here.row.id)) == here.state
    assert verify_study(installation, "test") == (0, 0, [])
    assert exported("participants") == []


def test_others_can_write_while_the_way_to_a_spot_is_sought(study, installation, monkeypatch):
    def seek_while_someone_edits(*given):
        revise(installation, "test", "ada", "Edited", lambda draft: draft.but(pages=draft.pages[1:]))
        return arrival_at(*given)

    monkeypatch.setattr(enrol, "arrival_at", seek_while_someone_edits)
    with pytest.raises(Refused, match="changed just now"):
        enrol.start_preview(installation, "test", "warm", "page:5")


def test_a_participant_cannot_jump(installation, client):
    launch(installation, two_tones())
    link = "/s/test?at=debrief&cell=warm"
    page = client.get(link).text
    sent = {name: hidden(page, name) for name in ("nonce", "text")} | {"consent": "yes", "at": "debrief"}
    person = Person(installation, client, client.post(link, data=sent).location)
    person.look(at="debrief")
    assert person.here.state.page_name == "Welcome"


def jump_everywhere(installation, admin, cells):
    """Draws every spot, and checks that a preview which starts there is on that page."""
    draft = draft_of(installation, "test")
    for spot in spots_of(draft):
        for cell in cells:
            pane = look(admin, at=spot.key, cell=cell)
            if not drawn(pane):
                assert re.search("never see this|Nobody sees this", said(pane)), (spot.key, said(pane))
                continue
            assert re.search("<h1[^>]*>", drawn(pane)), spot.key
            if spot.pages and cell == cells[0]:
                page = try_it(admin, installation).here.page
                assert page.location in [placed.location for placed in spot.pages], spot.key
                assert spot.task_id in ("", page.task_id)
                assert spot.stimulus_id in ("", page.stimulus_id)
                assert spot.question_id in ("", page.question_id)
        for screen in options(pane, "screen") if spot.kind in ("page", "debrief") else ():
            assert drawn(look(admin, at=spot.key, cell=cell, screen=screen))


@pytest.mark.slow
@pytest.mark.parametrize("name", built_in(Study))
def test_every_spot_of_a_preset_is_drawn_in_every_cell(installation, admin, model, name):
    # A preview of a study with a model starts only where one is set up. These stop before it is asked.
    installation.config.openai_base_url = model.url
    installation.config.planlab_model = "any"
    with taking_in(installation) as intake:
        study = study_on_disk(intake, name, {})
        create_study(installation, study, "test")
    jump_everywhere(installation, admin, list(study.cells))
    assert not model.requests
