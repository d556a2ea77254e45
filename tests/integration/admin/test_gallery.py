"""Starting a study from the gallery, and trying a preset without making one."""

import re

import pytest
from sqlalchemy import func, select

from app.config import Config
from app.domain.study.definition import ALPHA, Study
from app.storage.queries import studies
from app.storage.tables import metadata
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.launch import review
from app.usecases.authoring.naming import free_slug
from app.usecases.authoring.study_files import built_in
from app.usecases.fieldwork.overview import all_slugs
from app.usecases.operations.trouble import troubles
from tests.support.model_server import Reply
from tests.support.person import Person
from tests.support.studies import launch, preset

on_sqlite = pytest.mark.only_on("sqlite")


def start(admin, source, expect=200, **typed):
    return admin.visit(f"/admin/new?source={source}").press("create", expect=expect, **typed)


def try_out(installation, admin, name, **typed):
    admin.visit("/admin/new").press(f"try:{name}", **typed)
    return Person(installation, admin.client, admin.address)


def rows_in(installation):
    with installation.db.read() as db:
        return {
            name: db.scalar(select(func.count()).select_from(one)) for name, one in metadata.tables.items()
        }


@on_sqlite
def test_every_preset_has_a_card_with_a_small_picture_and_the_blank_one_is_first(admin):
    page = admin.visit("/admin/new").page
    cards = dict(re.findall(r'data-preset="([^"]+)">.*?<img [^>]*src="([^"]+)" alt="[^"]+"', page, re.DOTALL))
    assert next(iter(cards)) == "blank"
    assert set(cards) == set(built_in(Study))
    for name, address in cards.items():
        picture = admin.client.get(address, headers={"Accept-Encoding": "gzip"})
        assert (picture.mimetype, picture.data[:4]) == ("image/png", b"\x89PNG"), name
        assert len(picture.data) < 40_000, name


@on_sqlite
def test_the_home_page_and_an_empty_list_lead_to_the_gallery(admin):
    assert 'href="/admin/new"' in admin.visit("/").page
    assert 'href="/admin/new"' in admin.visit("/admin").page.partition("There is no study yet")[2]


@on_sqlite
def test_the_name_becomes_the_title_and_gives_a_slug_that_is_free(installation, admin):
    start(admin, "preset:blank", name="  Größe &  <b>Vertrauen ")
    assert admin.address == "/admin/studies/grosse-b-vertrauen/design"
    assert draft_of(installation, "grosse-b-vertrauen") == preset("blank").but(title="Größe & <b>Vertrauen")
    shown = admin.client.get("/admin/new/slug", query_string={"name": "Grosse B Vertrauen"}).json["slug"]
    start(admin, "preset:blank", name="Grosse B Vertrauen")
    start(admin, "preset:blank", name="信任")
    start(admin, "preset:blank", name="x" * 200)
    start(admin, "preset:blank", name="Pilot", slug="own_1")
    assert all_slugs(installation)[1:] == [shown, "study", "x" * 40, "own_1"]
    assert shown == "grosse-b-vertrauen-2"


@on_sqlite
@pytest.mark.parametrize(
    ("source", "typed", "field", "reason"),
    [
        ("preset:blank", {"name": "x" * 201}, "name", "up to 200"),
        ("preset:blank", {"name": "a\x00b"}, "name", "control character"),
        ("stimuli", {"name": "For ${answer.name}"}, "name", "cannot be filled in"),
        ("service", {"name": "Mine", "slug": "My Link"}, "slug", "lower-case"),
        ("file", {"name": "Mine"}, "file", "Choose the file"),
        ("clone:gone", {"name": "Mine"}, "original", "Choose the study"),
    ],
)
def test_a_refusal_marks_its_field_and_keeps_the_name(installation, admin, source, typed, field, reason):
    start(admin, source, expect=422, **typed)
    assert reason in admin.error_at(field)
    assert admin.fields["name"] == typed["name"]
    assert all_slugs(installation) == []


@on_sqlite
def test_an_unknown_start_is_refused(admin):
    assert "no preset" in admin.visit("/admin/new?source=preset:../gallery", expect=400).reads
    assert "no such way" in admin.visit("/admin/new?source=", expect=400).reads


@on_sqlite
def test_own_starts_have_the_usual_alpha_and_a_file_without_one_keeps_its_default(installation, admin):
    for source in ("preset:blank", "service", "stimuli"):
        start(admin, source, name=source)
    start(admin, "file", file=b"title: Old\nconsent: Agree?\npages: [{kind: tasks}]\ntasks: [alarm]")
    alphas = {slug: draft_of(installation, slug).alpha for slug in all_slugs(installation)}
    assert alphas == {"preset-blank": 0.05, "service": 0.05, "stimuli": 0.05, "old": ALPHA}
    assert ALPHA == 0.0125


@on_sqlite
def test_the_blank_study_holds_nothing_of_a_paper_and_can_be_opened_and_finished(installation, client):
    study = preset("blank")
    assert not (study.factors or study.hypotheses or study.compare_with or study.pay.offers_a_bonus)
    assert [(one.source, len(one.items)) for one in study.all_questionnaires] == [
        (study.plan_questions.source, count) for count in (0, 0, 2)
    ]
    assert set(study.exclusions.model_dump(exclude={"low_quality"}).values()) == {None}
    person = Person.consenting(installation, client, launch(installation, study)).finish()
    assert person.here.state.ending == "completed"
    assert {check.title for check in review(installation, "test").checks if check.level == "warning"} == {
        "The consent text still holds a placeholder",
        "The scripted assistant is in use",
    }


@on_sqlite
def test_a_preset_is_tried_in_the_suggested_cell_or_in_another(installation, admin):
    assert try_out(installation, admin, "hedged-advice").here.row.cell == "first_person"
    person = try_out(installation, admin, "hedged-advice", cell="none")
    assert person.here.row.cell == "none"
    assert "nothing that you do here counts as data" in person.reads
    admin.visit("/admin/new").press("try:hedged-advice", cell="other", expect=400)


def test_try_outs_are_in_no_list_and_the_oldest_go_with_all_their_rows(installation, admin, monkeypatch):
    monkeypatch.setattr("app.usecases.participation.try_outs.KEPT", 1)
    try_out(installation, admin, "blank").finish()
    after_one = rows_in(installation)
    with_picture = try_out(installation, admin, "inbox")
    with_picture.go_on()
    picture = re.search(r'src="(/media/[^"]+)"', with_picture.page)[1]
    with admin.client.get(picture) as response:
        assert response.status_code == 200

    assert try_out(installation, admin, "blank").finish().here.state.ending == "completed"
    assert admin.client.get(with_picture.address).status_code == 404
    assert rows_in(installation) == after_one
    assert "There is no study yet" in admin.visit("/admin").reads
    assert "blank" not in admin.visit("/admin/changes").reads


@on_sqlite
def test_try_outs_of_one_preset_share_one_definition_in_memory(installation, admin):
    first = try_out(installation, admin, "blank").here.study
    studies.read_stored.cache_clear()
    assert try_out(installation, admin, "blank").here.study is first


@on_sqlite
def test_a_slug_that_is_cut_short_does_not_end_in_a_hyphen(installation):
    assert free_slug(installation, f"{'a' * 39} {'b' * 50}") == "a" * 39


@on_sqlite
def test_a_preset_that_needs_a_model_says_so_while_there_is_none(installation, admin):
    admin.visit("/admin/new")
    assert "try:replication" not in admin.buttons
    assert admin.reads.count("This preset needs a language model.") == 1
    admin.press("try:countdown", preset="replication", cell="UP-UE", expect=400)
    assert "OPENAI_BASE_URL" in admin.reads
    assert rows_in(installation)["studies"] == 0
    assert "not open it" in admin.visit("/admin/new?source=preset:replication").reads


@on_sqlite
@pytest.mark.slow
def test_with_a_model_it_can_be_tried_and_a_failure_raises_no_alarm(installation, admin, model):
    installation.config = Config(openai_base_url=model.url, planlab_model="loopback")
    model.otherwise = lambda request: Reply({"error": {"message": "Wrong key."}}, 401)
    assert admin.visit("/admin/new").reads.count("which costs tokens") == 1
    for _ in range(2):
        person = try_out(installation, admin, "replication").until("predicting")
        person.go_on()
    assert len(model.requests) >= 2
    assert troubles(installation) == []
