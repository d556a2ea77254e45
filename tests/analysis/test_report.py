"""What the report says of thin, incomplete or hostile data, and the files that it writes."""

import math
import re
import shutil
from xml.etree import ElementTree

import pandas as pd
import pytest

from app.analysis.report.latex import as_latex
from app.analysis.report.parts import ReportTable
from app.usecases.authoring.yaml_writing import to_yaml
from tests.support.made_up import analysed, made_up, save
from tests.support.studies import changed, preset

MOOD = {
    "id": "mood",
    "title": "Mood",
    "items": [
        {"id": name, "kind": "likert", "text": "Well?", "labels": list("abcde")}
        for name in ("m1", "m2", "m3", "m4")
    ],
    "scales": [{"id": "calm", "items": ["m1", "m2", "m3", "m4"], "reversed": ["m4"]}],
}


def small(questionnaire=MOOD, **fields):
    pages = [{"kind": "tasks"}, {"kind": "questionnaire", "questionnaire": questionnaire}]
    return changed(preset(), **{"tasks": preset().tasks[:2], "pages": pages} | fields)


def only(trials, *names):
    return trials[["participant", "task", *names]]


@pytest.mark.slow
def test_three_participants_give_descriptives_and_no_test(tmp_path):
    found = analysed(save(tmp_path, *made_up(preset(), 3), preset()))
    assert found("descriptives", "tlx_mental", statistic="n") == 3
    assert not [key for key in found.numbers if key[4] in ("p", "alpha", "d_prime")]
    assert all(map(math.isfinite, found.numbers.values()))
    assert not re.search(r"\b(nan|inf)\b", found.reads)
    assert "it needs at least 2 groups of two or more" in found.reads
    assert "No exploratory test could be computed" in found.reads


@pytest.mark.parametrize("kept", [0, 4])
def test_nobody_included_or_no_rows_at_all_still_gives_a_report(tmp_path, kept):
    people, trials = made_up(small(), 4)
    found = analysed(save(tmp_path, people[:kept].assign(included=0), trials[: 2 * kept], small()))
    assert "0 participants and 0 trials are included" in found.reads
    assert found("flow", "started", statistic="count") == kept


@pytest.mark.slow
def test_an_empty_cell_and_a_constant_measure_are_named_and_the_rest_is_computed(tmp_path):
    people, trials = made_up(small(), 32)
    people = people[people["condition"] != "UP-UE"]
    trials = only(trials[trials["condition"] != "UP-UE"], "acc_e", "trust_e").assign(acc_s=0)
    found = analysed(save(tmp_path, people, trials, small()))
    assert found("two_way_anova", "calm", "planning")
    assert not found("two_way_anova", "calm", "planning:execution")
    assert (
        "a cell of the design has no values calm (planning \N{MULTIPLICATION SIGN} execution)" in found.reads
    )
    assert found("descriptives", "calm", "UP-UE", "n") == 0
    assert found("descriptives", "calm", "UP-UE", "mean") is None
    assert found("kruskal", "acc_s", "planning") is None
    assert found("kruskal", "acc_e", "planning")
    assert "the measure is constant sequence accuracy" in found.reads


@pytest.mark.slow
def test_an_item_that_was_not_reversed_is_flagged(tmp_path):
    people, trials = made_up(small(), 40)
    save(tmp_path, people, only(trials), small())
    right = analysed(tmp_path)
    assert "No item was found to run against" in right.reads
    (tmp_path / "other.yaml").write_text(
        to_yaml(small(MOOD | {"scales": [MOOD["scales"][0] | {"reversed": []}]}))
    )
    wrong = analysed(tmp_path, study=str(tmp_path / "other.yaml"))
    assert "Running against the rest of its scale: m4." in wrong.reads
    assert (
        wrong("reliability", "calm", statistic="alpha")
        < 0.3
        < 0.8
        < right("reliability", "calm", statistic="alpha")
    )


@pytest.mark.slow
def test_exclusions_are_counted_by_cell_and_unequal_losses_are_named(tmp_path):
    people, trials = made_up(small(), 120, calm=("planning", "UP", 1.2))
    up = people.index[people["planning"] == "UP"]
    people.loc[up[:20], ["included", "exclusion_reason", "m1", "m2", "m3", "m4"]] = [
        0,
        "attention_checks",
        1,
        1,
        1,
        5,
    ]
    people.loc[up[20:22], ["included", "exclusion_reason", "status"]] = [0, "not_completed", "withdrawn"]
    found = analysed(save(tmp_path, people, only(trials), small()))
    flow = {row["Participants"]: row for row in found.table("flow")}
    assert list(flow["Excluded for attention checks"].values())[1:6] == ["0", "0", "10", "10", "20"]
    assert "User planning, User execution" in flow["Started"]
    assert [(stage, row["all"]) for stage, row in flow.items()] == [
        ("Started", "120"),
        ("Withdrew", "2"),
        ("Excluded for attention checks", "20"),
        ("Included", "98"),
    ]
    assert found("flow", "status: withdrawn", statistic="count") == 2
    assert [
        found(name, "calm", "planning", "n") for name in ("two_way_anova", "two_way_anova_no_exclusions")
    ] == [98, 118]
    assert "The conditions differ in “not included”" in found.reads.partition("All declared hypotheses")[0]


@pytest.mark.slow
def test_pending_ratings_make_the_tests_that_rest_on_them_provisional(tmp_path):
    people, trials = made_up(small(), 32)
    trials = only(trials, "initial_plan_quality", "plan_quality", "trust_p", "trust_e", "acc_e")
    trials = trials.assign(plan_quality=trials["plan_quality"].where(trials.index >= 3))
    found = analysed(save(tmp_path, people, trials, small()))
    assert [row["Id"] for row in found.table("hypotheses") if "provisional" in row["Verdict"]] == [
        "H1",
        "H3",
        "H4",
    ]
    assert found("hypothesis", "ct_p", "H1", "pending_ratings") == 3
    assert "Provisional: it rests on ratings, with 3 still pending" in found.reads
    assert "Provisional] For calibrated trust in plans" in found.reads
    assert "plan ratings are pending for 3 trials" in found.reads


HOSTILE = r"=<script>$\x$"
HOSTILE_CHOICE = {
    "id": "pick",
    "kind": "choice",
    "text": "?",
    "options": [{"value": HOSTILE, "label": "a"}, {"value": "b", "label": "b"}],
}


def with_a_choice():
    return small(MOOD | {"items": [*MOOD["items"], HOSTILE_CHOICE]}, title=HOSTILE)


@pytest.fixture(scope="module")
def hostile_report(tmp_path_factory):
    """The report on bots, with a formula, a script and LaTeX in the title, a task's id and an answer."""
    study = with_a_choice()
    people, trials = made_up(study, 12)
    trials = only(trials, "acc_e", "assistant").replace({"currency": HOSTILE})
    return analysed(save(tmp_path_factory.mktemp("hostile"), people.assign(pick=HOSTILE), trials, study))


def test_bot_data_is_announced_at_the_top_and_marked_in_every_table_and_figure(hostile_report):
    reads, out = hostile_report.reads, hostile_report.out
    assert reads.index("Bot data: bots are 12 of 12") < reads.index("Scripted assistant") < 400
    files = [*(out / "tables").iterdir(), *(out / "figures").iterdir()]
    assert all("Bot data, scripted assistant" in file.read_text(encoding="utf-8") for file in files)


def test_the_page_runs_no_script_and_needs_no_other_file(hostile_report):
    assert "<script" not in hostile_report.page
    assert not re.search(r'(src|href)="(?!#|data:)|url\((?!#)|@import', hostile_report.page)


def test_a_figure_keeps_text_as_text(hostile_report):
    figure = ElementTree.parse(hostile_report.out / "figures" / "accuracy_by_task.svg").getroot()
    assert HOSTILE in " ".join(figure.itertext()).replace("\n", "")


def test_no_csv_file_holds_a_formula(hostile_report):
    for file in hostile_report.out.rglob("*.csv"):
        assert not pd.read_csv(file, dtype=str).stack().dropna().str.match(r"[=+@]|-\D").any(), file


def test_a_new_report_removes_the_earlier_ones_files_and_no_others(hostile_report, tmp_path):
    out = shutil.copytree(hostile_report.out, tmp_path / "report")
    (out / "tables" / "mine.csv").write_text("kept")
    assert (out / "tables" / "choices.csv").exists()
    people, trials = made_up(with_a_choice(), 12)
    analysed(save(tmp_path, people, only(trials), with_a_choice()), out)
    assert (out / "tables" / "mine.csv").exists()
    assert not (out / "tables" / "choices.csv").exists()


def test_latex_gets_text_and_never_commands():
    table = ReportTable("t", "50% & more", ["a_b", "p"], [[r"[x] \input{y}", "<.0001"]], "η² #1")
    text = as_latex(table, "")
    assert r"{[}x{]} \textbackslash{}input\{y\} & \textless{}.0001 \\" in text
    assert r"\caption{50\% \& more}" in text
    assert r"a\_b" in text
    assert r"$\eta$$^2$ \#1" in text
