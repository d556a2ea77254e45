"""The kinds of item: which are measures, and how the others are counted."""

import json

import pandas as pd
import pytest

from app.analysis.inference import Analysis
from app.analysis.loading import read_data
from app.analysis.results import ResultKey, Results
from app.analysis.sections.choices import choice_table
from app.analysis.sections.item_wording import item_wording
from app.analysis.wording import plain
from tests.support.designs import FRAMING, STYLE, block, choice, design, form, number
from tests.support.made_up import analysed
from tests.support.made_up_blocks import analysis_of, blocks_of, people_of, saved

TOOLS = {
    "id": "tools",
    "kind": "checkboxes",
    "text": "Which?",
    "options": ["Mail", "Chat"],
    "required": False,
}
CHECK = {"label": "Pick b", "check": "attention", "correct": "b"}


def test_shares_are_of_those_who_were_shown_the_item(tmp_path):
    tools = TOOLS | {"when": {"answer.pet": "cat"}}
    pet = choice("pet", "cat", "NA", kind="dropdown", required=False)
    study = design(form("about", pet, tools), factors=[FRAMING])
    people = people_of(study, 7, status=["completed"] * 6 + ["in_progress"])
    people["pet"] = ["cat", "cat", "cat", "cat", "NA", None, None]
    people["tools.shown"] = [1, 1, 1, 1, 0, 0, None]
    people["tools.mail"] = [1, 1, None, 0, None, None, None]
    people["tools.chat"] = [1, 0, None, 1, None, None, None]
    analysis = analysis_of(tmp_path, study, people)
    table = choice_table(analysis, "pages")
    assert table.header == ["Item", "Answer", "tool", "partner", "all"]
    assert table.rows == [
        ["pet", "Cat", "2 of 3 (67%)", "2 of 3 (67%)", "4 of 6 (67%)"],
        ["pet", "Na", "1 of 3 (33%)", "0 of 3 (0%)", "1 of 6 (17%)"],
        ["pet", "(no answer)", "0 of 3 (0%)", "1 of 3 (33%)", "1 of 6 (17%)"],
        ["tools", "Mail", "1 of 2 (50%)", "1 of 2 (50%)", "2 of 4 (50%)"],
        ["tools", "Chat", "1 of 2 (50%)", "1 of 2 (50%)", "2 of 4 (50%)"],
        ["tools", "(no answer)", "1 of 2 (50%)", "0 of 2 (0%)", "1 of 4 (25%)"],
    ]
    assert analysis.results[ResultKey("choices_shown", "tools", term="all: Mail")]["share"] == 0.5
    assert not analysis.data.scores

    without_shown = choice_table(analysis_of(tmp_path, study, people.drop(columns="tools.shown")), "pages")
    assert without_shown.rows[-1][-1] == "2 of 3 (67%)"
    assert "For tools the data does not say that" in without_shown.sentence


def test_a_choice_in_blocks_is_counted_by_level(tmp_path):
    study = design(block(form("after", choice("again"))), factors=[STYLE])
    people = people_of(study, 3)
    blocks = blocks_of(study, people, again=[["yes", "no"], ["yes", "yes"], ["no", "no"]])
    table = choice_table(analysis_of(tmp_path, study, people, blocks), "blocks")
    assert table.header[2:] == ["short", "long", "all"]
    assert table.rows[0] == ["again", "Yes", "2 of 3 (67%)", "1 of 3 (33%)", "3 of 6 (50%)"]


def test_an_option_counts_only_in_the_versions_that_offered_it(tmp_path):
    versions = {
        1: design(form("a", choice("pet", "cat", "dog"))),
        2: design(form("a", choice("pet", "cat", "eel"))),
    }
    people = people_of(versions[2], 5, study_version=[1, 1, 1, 2, 2], pet=["cat", "dog", "dog", "cat", "eel"])
    analysis = Analysis(read_data(saved(tmp_path, None, people), versions), Results(), 0.05)
    shares = {answer: entry for _, answer, entry in choice_table(analysis, "pages").rows}
    assert shares == {"Cat": "2 of 5 (40%)", "Eel": "1 of 2 (50%)", "Dog": "2 of 3 (67%)"}


def test_rows_ranks_and_sliders_are_measures_and_the_other_columns_are_not(tmp_path):
    items = [
        {"id": "felt", "kind": "matrix", "text": "**So**?", "labels": ["a", "b"], "rows": ["Müde", CHECK]},
        {"id": "seems", "kind": "bipolar", "text": "It is", "rows": ["dull | fun"], "min": -3, "max": 3},
        {"id": "sure", "kind": "slider", "text": "Sure?"},
        {"id": "best", "kind": "ranking", "text": "Rank", "options": ["x", "y"], "shuffle": True},
        {"id": "hint", "kind": "note", "text": "Read this."},
        number("best_order"),
        TOOLS,
    ]
    page = form("about", *items, max_seconds=60)
    page["questionnaire"]["scales"] = [{"id": "mix", "items": ["seems", "sure"], "reversed": ["seems"]}]
    study = design(page)
    answers = {"felt.müde": 2, "felt.pick_b": 2, "seems.dull_fun": -1, "sure": 80, "best.x": 2, "best.y": 1}
    others = {"best.order": "y | x", "best_order": 7, "tools.mail": 1, "tools.chat": 0, "about.timed_out": 0}
    data = analysis_of(tmp_path, study, people_of(study, 2, **answers, **others)).data
    assert data.scores == ["mix", "felt.müde", "best.x", "best.y", "best_order"]
    assert set(data.answers) == {*data.scores, "seems.dull_fun", "sure"}
    assert list(data.answers["mix"]) == [(1 + 80) / 2] * 2
    assert ["felt: müde", "So? [Müde]", "1 = a; 2 = b"] in item_wording(data).parts[0].rows


@pytest.mark.parametrize(
    ("written", "reads"),
    [
        ("Was **${factor.tool}** _good_?", "Was [the level of tool] good?"),
        (
            "You said ${answer.my_job}(!) of ${factor.tool.name}",
            "You said [the answer to my_job](!) of [the level's name]",
        ),
        (
            "# Look\n\n![A cat](cat.png) at [this](https://a.test):\n\n- one\n- `two`",
            "Look [A cat] at this: one two",
        ),
        ("1 < 2 &amp; <b>$${answer.x}</b>", "1 < 2 & <b>${answer.x}</b>"),
    ],
)
def test_wording_reads_as_plain_text(written, reads):
    assert plain(written) == reads


@pytest.mark.slow
def test_an_export_of_the_first_release_keeps_its_shares_of_the_answers_given(tmp_path):
    study = design(form("about", choice("pet", required=False)), factors=[FRAMING])
    saved(tmp_path, study, people_of(study, 3, pet=["yes", "no", None]))
    assert analysed(tmp_path).table("choices")[0]["all"] == "1 of 3 (33%)"
    files = {"participants.csv": {}, "trials.csv": {}}
    (tmp_path / "manifest.json").write_text(json.dumps({"files": files}))
    found = analysed(tmp_path)
    assert found.table("choices")[0] == {"Item": "pet", "Answer": "yes", "Chosen": "1 of 2 (50%)"}
    assert "What was asked" not in found.reads


@pytest.mark.slow
def test_boxes_in_trials_are_counted_and_never_averaged(tmp_path):
    questions = {"id": "execution", "title": "After", "items": [TOOLS]}
    study = design({"kind": "tasks"}, tasks=["alarm", "currency"], execution_questions=questions)
    trials = pd.DataFrame({"participant": ["p00", "p00", "p01", "p01"], "task": ["alarm", "currency"] * 2})
    trials = trials.assign(**{"tools.mail": [1, None, 1, 0], "tools.chat": [0, None, 0, 1]})
    found = analysed(saved(tmp_path, study, people_of(study, 2), trials=trials))
    assert found("choices_shown", "tools", "all: Mail", "share") == 0.5
    assert not [key for key in found.numbers if key[1].startswith("tools.")]
