"""Reports on label factors, late assignment, and people who differ in their tasks and pages."""

from xml.etree import ElementTree

import pandas as pd
import pytest
from scipy import stats

from app.analysis import routes
from app.analysis.loading import read_data
from app.analysis.sections import procedure
from app.analysis.sections.flow import drop_out, flow
from app.analysis.wording import rule_in_words
from app.domain.base import Refused
from tests.support.designs import FRAMING, STYLE, block, choice, design, form, group, number, tasks, text
from tests.support.made_up import analysed
from tests.support.made_up_blocks import analysis_of, blocks_of, people_of, ratings, saved

THREE_TASKS = ["alarm", "currency", "credit-card"]
SCREENING = form("screening", number("age"))
AFTER = form("after", number("liking"))


@pytest.fixture(scope="module")
def late():
    return design(SCREENING, AFTER, factors=[FRAMING], assignment={"after": "screening"})


def with_two_unassigned(study):
    """A researcher has included the second of them."""
    people = people_of(study, 8, age=[20, 30, 40, 50, 60, 70, 12, 13], liking=[1, 2, 3, 5, 2, 6, None, None])
    people.loc[6:, ["condition", "status"]] = [None, "screened_out"]
    people.loc[6, "included"] = 0
    return people


def test_a_level_named_all_is_not_taken_for_all_cells(tmp_path):
    study = design(AFTER, factors=[{"name": "shown", "levels": ["all", "none"]}])
    analysis = analysis_of(tmp_path, study, people_of(study, 4, liking=[1, 5, 3, 7]))
    means = [analysis.described("liking", group=name)["mean"] for name in ("shown=all", "none", "all")]
    assert means == [2, 6, 4]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("one", "other"),
    [
        (["NA", "null", "None"], ["all", "nan"]),
        (["1", "2", "010"], ["0.5", "10%"]),
        (["a-b", "a", "Größe groß"], ["b-c", "it's"]),
        (["工具" * 20, "伙伴", "أداة"], ["很长的名字" * 7 + "一", "很长的名字" * 7 + "二"]),
    ],
)
def test_levels_may_have_any_name(tmp_path, one, other):
    factors = [{"name": "lambda", "levels": one}, {"name": "none", "levels": other}, STYLE | {"levels": one}]
    study = design(block(form("each", number("load"))), AFTER, factors=factors)
    liking, load = ratings(36, 1)[:, 0], ratings(36, 3)
    people = people_of(study, 36, liking=liking)
    found = analysed(saved(tmp_path, study, people, blocks_of(study, people, load=load)))
    for index, cell in enumerate(study.cells):
        assert found("descriptives", "liking", cell, "mean") == pytest.approx(liking[index::6].mean())
    by_level = liking.reshape(6, 3, 2).transpose(1, 0, 2).reshape(3, 12)
    assert found("anova", "liking", "lambda") == pytest.approx(stats.f_oneway(*by_level).pvalue)
    assert found("two_way_anova", "load", "lambda:none")
    assert found("descriptives", "load", f"style={one[0]}", "mean") == pytest.approx(load[:, 0].mean())
    assert [row["all"] for row in found.table("block_orders")] == ["6"] * 6
    legend = "".join(ElementTree.parse(found.out / "figures" / "after_by_cell.svg").getroot().itertext())
    labels = [", ".join(levels.values()) for levels in study.cells.values()]
    assert all("".join(label.split()) in "".join(legend.split()) for label in labels)
    latex = (found.out / "tables" / "scores.tex").read_text("utf-8")
    assert ("XeLaTeX" in latex) == ("伙伴" in one)
    assert other[1].replace("%", r"\%") in latex


def test_the_unassigned_are_in_the_flow_table_and_nowhere_else(tmp_path, late):
    analysis = analysis_of(tmp_path, late, with_two_unassigned(late))
    assert analysis.described("age")["mean"] == 45
    everyone = read_data(tmp_path, {1: late})
    assert len(everyone.without_exclusions.people) == 6
    [counts] = flow(analysis.on(everyone, "")).parts
    assert counts.header[1:] == ["tool", "partner", "(not assigned)", "all"]
    rows = {name: entries for name, *entries in counts.rows}
    assert rows["Started"] == ["3", "3", "2", "8"]
    assert rows["Left before assignment"] == rows["Screened out"] == ["0", "0", "1", "1"]
    assert rows["Included"] == ["3", "3", "0", "6"]
    assert drop_out(analysis.on(everyone, "")) is None


@pytest.mark.slow
@pytest.mark.parametrize("column", ["condition", "framing"])
def test_the_unassigned_cause_no_notice(tmp_path, late, column):
    found = analysed(saved(tmp_path, late, with_two_unassigned(late).rename(columns={"condition": column})))
    assert 'class="notice' not in found.page
    assert "we included 6; 2 of the others left before they were assigned" in found.reads
    assert found("anova", "liking", "framing", "n") == 6


def test_a_level_that_was_lost_as_a_missing_value_is_not_taken_for_no_assignment(tmp_path):
    factors = [FRAMING | {"levels": ["NA", "EU"]}]
    study = design(SCREENING, AFTER, factors=factors, assignment={"after": "screening"})
    with pytest.raises(Refused, match=r"Line 2: condition is empty\. A program may have taken “NA”"):
        analysis_of(tmp_path, study, people_of(study, 2, condition=[None, "EU"]))


def test_what_follows_the_tasks_or_the_assignment_holds_through_nesting(late):
    pages = [group(SCREENING), group(block(form("each", number("load")), group(tasks())), group(AFTER))]
    nested = design(*pages, factors=[STYLE], tasks=THREE_TASKS[:2])
    for study in (nested, late):
        follows = {questionnaire.id: follows for questionnaire, follows in routes.questionnaire_pages(study)}
        assert follows == {"screening": False, "after": True}


def test_only_those_who_must_have_had_a_task_can_lack_one(tmp_path):
    given = [
        {"task": "alarm", "when": {"factor.framing": "tool"}},
        {"task": "currency", "when": {"answer.age": {"above": 30}}},
    ]
    study = design(SCREENING, tasks(), factors=[FRAMING], tasks=given)
    trials = pd.DataFrame({"participant": ["p00"], "task": ["alarm"]})
    assert analysis_of(tmp_path, study, people_of(study, 4), trials=trials).data.lacking_trials == ["p02"]


@pytest.mark.slow
def test_drawn_tasks_are_described_for_those_who_did_them(tmp_path):
    study = design(tasks(), tasks=THREE_TASKS, task_draw=2, task_order="random")
    done = [("p00", "alarm", 1), ("p00", "currency", 0), ("p01", "alarm", 1), ("p01", "credit-card", 1)]
    trials = pd.DataFrame(done, columns=["participant", "task", "acc_e"])
    found = analysed(saved(tmp_path, study, people_of(study, 2), trials=trials))
    assert [row["all"] for row in found.table("people_by_task")] == ["2", "1", "1"]
    assert [row["all"] for row in found.table("acc_e_by_task")] == ["1.00", "0.00", "1.00", "0.75"]
    assert "has no row for" not in found.reads
    assert "in random order. Each person's tasks were" in found.reads


def test_the_methods_tell_of_strata_blocks_and_random_or_conditional_pages():
    study = design(
        form("screening", number("age"), choice("pet", shuffle=True)),
        group(text("**One**"), text("Two"), AFTER, draw=2, shuffle=True),
        block(text("Hint", when={"answer.pet": "yes"}, min_seconds=5), {"kind": "break"}),
        text("End"),
        factors=[FRAMING, STYLE],
        assignment={"stratify_by": ["pet", {"item": "age", "cut_at": [30, 50]}]},
    )
    said = " ".join(
        [
            *procedure.conditions(study),
            *procedure.blocks(study),
            *procedure.sittings(study),
            *procedure.pages(study),
            *procedure.items(study),
        ]
    )
    for words in (
        "style (short, long) in 2 blocks",
        "one of the 2 orders of a balanced Latin square",
        "assigned only after “screening”",
        "stratified by pet and age (cut at 30 and 50)",
        "3 sittings",
        "(page “One”; page “Two”; questionnaire “after”), each person got 2",
        "drawn at random and in random order",
        "page “Hint” only if the answer to pet was yes",
        "at least 5 seconds for page “Hint”",
        "rows of pet were shuffled",
    ):
        assert words in said
    assert "newcomer" not in said and "across tasks" not in said


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        (
            {"language": "de-CH"},
            "German (Switzerland). Planlab's own phrases, such as buttons and notices, were model-",
        ),
        (
            {"language": "de", "phrases": {"Continue": "Los"}},
            "model-translated, except those that we replaced.",
        ),
        ({"language": "fr", "phrases": {"Continue": "Suite"}}, "French. We supplied the translations"),
        ({"language": "fr"}, "stayed in English."),
    ],
)
def test_the_methods_say_who_translated(late, fields, words):
    assert words in " ".join(procedure.language(late.but(**fields)))


def test_a_rule_reads_as_a_clause():
    either = [{"answer.age": {"at_least": 18, "below": 30}}, {"answer.age": {"answered": False}}]
    assert rule_in_words({"factor.framing": ["tool", "partner"], "any": either}) == (
        "framing was tool or partner and ((the answer to age was at least 18 and the answer to age was"
        " below 30) or age was not answered)"
    )
