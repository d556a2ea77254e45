"""The draft of a pre-registration, and the command and the page that give the materials."""

import json
import re
from datetime import date

import pytest
from markdown_it import MarkdownIt
from sqlalchemy import func, select

from app.domain.study.definition import Study
from app.export.selection import Selection
from app.storage.tables import metadata
from app.usecases.authoring.drafts import revise
from app.usecases.authoring.study_files import built_in
from app.usecases.materials.edition import Edition, named_edition, stored_edition
from app.usecases.materials.markdown import as_text
from app.usecases.materials.notes import arrangement_of, passing_answers
from app.usecases.materials.preregistration import preregistration
from app.usecases.results.export import export_study
from tests.support.media import picture, study_text, write_files
from tests.support.person import Person, words
from tests.support.rubrics import DEPTH, reasons
from tests.support.studies import changed, launch, preset, short_study, with_checks

TODAY = date(2026, 1, 2)
_MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])


def draft_of(study):
    return preregistration(Edition(study, "0" * 64), TODAY)


def hash_in(text):
    return re.search(r"\b[0-9a-f]{64}\b", text)[0]


def rows_in(installation):
    with installation.db.read() as db:
        return {
            name: db.scalar(select(func.count()).select_from(one)) for name, one in metadata.tables.items()
        }


@pytest.mark.parametrize(
    "text",
    [
        "# *Big* _news_ `x` ~~gone~~ a_b __c__",
        "1. <img src=x> &amp; [a](http://b) ![c](d) \\",
        "- one\n\n    two\n===\n| a | b |",
        "+ 3) > $x$",
    ],
)
def test_a_text_stays_text_in_markdown(text):
    html = _MARKDOWN.render(as_text(text))
    assert re.findall("<[^>]*>", html) == ["<p>", "</p>"]
    assert words(html) == " ".join(text.split())


def test_a_hypothesis_comes_with_its_items_wording_its_model_and_the_decision_rule():
    claim = "Editing <b>helps</b> *a lot*"
    factor = {"name": "framing", "within": True, "levels": ["tool", "partner"]}
    hypothesis = {"id": "H1", "claim": claim, "outcome": "trust_e", "factor": "framing"}
    study = changed(short_study("balance", "alarm", factors=[factor]), hypotheses=[hypothesis], target=30)
    reads = words(_MARKDOWN.render(draft_of(study)))
    assert f"Claim: {claim}" in reads
    assert f"the answer to “{study.item['trust_e'].text}”" in reads
    assert "Logistic regression on one value per trial" in reads
    assert "The hypothesis is supported if its p is below .0125." in reads
    assert "The target is 30 participants." in reads
    assert "one-way ANOVA" not in reads


def test_what_the_study_does_not_say_is_a_marked_blank():
    draft = draft_of(short_study("balance"))
    assert "declares no hypothesis" in draft
    for blank in ("Whether any data has been collected", "The number of participants", "Why this many"):
        assert f"> **TO FILL IN:** {blank}" in draft


def test_the_exclusions_are_those_of_the_study():
    checks = {"id": "awake", "check": "attention"}, {"id": "adult", "check": "screening"}
    rules = {"max_failed_attention_checks": 1, "max_low_quality_plans": 0, "low_quality": 2}
    draft = draft_of(with_checks(*checks, exclusions=rules))
    assert "- fails more than 1 attention check.\n- leaves any plan with a quality of 2 or less" in draft
    assert "- does not answer “Which?” with “a” or “b”.\n- fails 2 attention checks." in draft
    assert "attention check." not in draft_of(short_study("balance"))


@pytest.mark.parametrize("code", ["4821-7735", "_AB_7735", "C7735"])
def test_a_code_is_hidden_however_markdown_escapes_it(code):
    pages = [
        {"kind": "text", "title": title, "sections": [{"text": "Hi"}]} for title in (code, f"Use {code}")
    ]
    draft = draft_of(Study(title="A", consent="Yes?", pages=pages, endings={"completed": {"code": code}}))
    assert "- ••••••.\n- Use ••••••." in draft


@pytest.mark.slow
def test_tasks_are_shared_out_among_their_pages_and_blocks():
    def said(study):
        return [arrangement_of(study, one) for one in study.outline if one.page.holds_a_task]

    assert said(preset("longitudinal"))[1:] == [
        "Of the remaining tasks, 3 at most come here.",
        "The remaining tasks come here.",
    ]
    assert said(preset("oversight-blocks"))[0].endswith("They are shared out among the blocks.")


@pytest.mark.parametrize(
    ("kind", "check", "correct", "said"),
    [
        ("checkboxes", "screening", "a | b", "“a” or “b”"),
        ("checkboxes", "attention", "a | b", "“a” and “b” ticked, and nothing else"),
        ("ranking", "attention", "c | a | b", "the order “c”, “a”, “b”"),
    ],
)
def test_what_passes_a_check_depends_on_its_kind(kind, check, correct, said):
    study = with_checks({"id": "which", "kind": kind, "check": check, "correct": correct})
    assert passing_answers(study.item["which"]) == said


@pytest.mark.slow
def test_a_rated_outcome_comes_with_how_it_is_rated():
    hypotheses = [{"id": "H1", "outcome": "depth", "factor": "tone"}]
    draft = draft_of(reasons(DEPTH | {"instructions": "Be strict."}, hypotheses=hypotheses, target=9))
    assert "The instructions for “Depth” are: “Be strict.”" in draft
    assert "- Rated 1: A vague reason" in draft
    assert "**TO FILL IN:** Who rates" in draft
    assert "if its holder ends early or is idle" in draft


@pytest.mark.slow
def test_the_formula_gives_the_papers_sample():
    assert "(f = 0.25), 244 participants: 61 in each of 4 cells" in draft_of(preset())


@pytest.mark.slow
@pytest.mark.parametrize("name", built_in(Study))
def test_every_preset_has_a_draft_with_all_its_hypotheses(name):
    draft = draft_of(preset(name))
    assert draft.count("**Model:**") == len(preset(name).hypotheses)


@pytest.mark.slow
def test_a_file_has_the_hash_that_its_version_gets_and_leaves_no_row(installation, app, planlab, tmp_path):
    write_files(tmp_path, {"study.yaml": study_text(), "cat.png": picture()})
    before = rows_in(installation)
    assert planlab("study", "materials", tmp_path / "study.yaml", "--out", tmp_path / "out").exit_code == 0
    assert rows_in(installation) == before
    draft = (tmp_path / "out" / "preregistration.md").read_text("utf-8")
    assert "which is not frozen" in draft

    planlab("study", "create", tmp_path / "study.yaml", "--slug", "test")
    planlab("study", "open", "test")
    Person.consenting(installation, app.test_client(), "test")
    export_study(installation, "test", tmp_path / "export", Selection())
    manifest = json.loads((tmp_path / "export" / "manifest.json").read_text("utf-8"))
    assert hash_in(draft) == manifest["versions"][0]["digest"]

    before = rows_in(installation)
    assert "Version 1 of" in planlab("study", "materials", "test", "--out", tmp_path / "out").output
    assert rows_in(installation) == before
    pages = (tmp_path / "out" / "materials.html").read_text("utf-8")
    assert hash_in(pages) == hash_in(draft)
    assert 'src="data:image/png' in pages


@pytest.mark.slow
def test_it_says_how_many_have_begun_and_tells_a_changed_draft_from_its_version(installation, client):
    launch(installation, short_study("balance"))
    assert "Nobody has started" in preregistration(stored_edition(installation, "test"), TODAY)
    Person.consenting(installation, client, "test")
    revise(installation, "test", "admin", "Renamed", lambda study: study.but(title="Another"))
    draft, version = (preregistration(named_edition(installation, "test", one), TODAY) for one in (None, 1))
    assert "The draft of the study “test”, which is not frozen" in draft
    assert "1 person has started this study, 1 of them under this version" in version
    assert "Another" not in version
    assert hash_in(draft) != hash_in(version)


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["nothing"], "There is no stored study “nothing”"),
        (["test", "--version", 2], "has no version 2"),
        (["inbox", "--version", 1], "Only a stored study has versions"),
        (["test", "--cell", "other"], "There is no cell “other”"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(installation, planlab, tmp_path, arguments, reason):
    launch(installation, short_study("balance"))
    result = planlab("study", "materials", *arguments, "--out", tmp_path / "out")
    assert result.exit_code == 1
    assert reason in result.output
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_the_buttons_give_the_files_that_the_command_writes(installation, admin, planlab, tmp_path):
    launch(installation, short_study("balance"))
    planlab("study", "materials", "test", "--out", tmp_path)
    assert "/test/materials" in admin.visit("launch").page
    pages = admin.visit("materials").press("pages").page
    assert pages == (tmp_path / "materials.html").read_text("utf-8")
    draft = admin.visit("materials").press("preregistration").page
    assert (
        draft.partition("## ")[2] == (tmp_path / "preregistration.md").read_text("utf-8").partition("## ")[2]
    )
    assert hash_in(draft) in admin.visit("materials").reads
    admin.press("pages", first="two", expect=422)
    assert "Give a whole number" in admin.error_at("first")
