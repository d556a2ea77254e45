"""Bots take a study with blocks, and its report says what their answers do."""

import zipfile
from io import BytesIO

import pandas as pd
import pytest
from scipy import stats

from app.storage.queries.jobs import ANALYSIS
from app.usecases.jobs.runner import last_job
from tests.support.designs import block, choice, design, form, group, number, tasks, text
from tests.support.made_up import Analysed
from tests.support.studies import launch
from tests.support.waiting import wait_for

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]

FELT = {
    "id": "felt",
    "kind": "matrix",
    "text": "Wie war **${factor.style}**?",
    "labels": ["nie", "selten", "oft", "immer"],
    "rows": ["ruhig", "müde", {"label": "Bitte oft", "check": "attention", "correct": "oft"}],
    "shuffle": True,
}
TOOLS = {"id": "tools", "kind": "checkboxes", "text": "Womit?", "options": ["Mail", "Chat"], "other": True}


def study_with_blocks():
    each = form("each", FELT, {"id": "sure", "kind": "slider", "text": "Sicher?"}, choice("again"))
    each["questionnaire"]["scales"] = [{"id": "ease", "items": ["felt"], "reversed": ["felt.müde"]}]
    return design(
        form("about", choice("pet", kind="dropdown"), TOOLS | {"when": {"answer.pet": "yes"}}),
        block(tasks(), each),
        group(form("last", number("years", min=0, max=9)), text("Danke"), draw=1),
        language="de",
        factors=[
            {"name": "framing", "levels": ["all", "伙伴"]},
            {"name": "style", "within": True, "levels": ["NA", "sehr lang-ö"]},
        ],
        assignment={"stratify_by": "pet"},
        tasks=["alarm", "currency", "balance"],
        task_draw=2,
    )


def test_the_command_and_the_results_page_report_what_the_bots_answered(
    installation, admin, planlab, tmp_path
):
    launch(installation, study_with_blocks())
    assert planlab("simulate", "test", "--participants", 10, "--seed", 1).exit_code == 0
    folder = tmp_path / "export"
    planlab("export", "test", "--out", folder, "--include-bots")
    printed = planlab("analyze", folder, "--out", tmp_path / "report").stdout
    assert [line.split()[0] for line in printed.splitlines()] == ["Bot", "Scripted", "Wrote"]

    found = Analysed(tmp_path / "report")
    people, blocks = (
        pd.read_csv(folder / name, index_col="participant", keep_default_na=False, na_values=[""])
        for name in ("participants.csv", "blocks.csv")
    )
    people = people[people["included"] == 1]
    ease = blocks.loc[people.index].pivot(columns="style", values="ease")
    assert found("descriptives", "ease", "style=NA", "mean") == pytest.approx(ease["NA"].mean())
    expected = stats.ttest_rel(ease["NA"], ease["sehr lang-ö"]).pvalue
    assert found("repeated_measures", "ease", "style") == pytest.approx(expected)
    assert found("choices_shown", "tools", "all: Mail", "n") == (people["pet"] == "yes").sum()
    assert found("descriptives", "years", statistic="n") == people["years.shown"].sum()
    orders = {row["Order"]: int(row["all"]) for row in found.table("block_orders")}
    assert orders == dict(people["block_order"].value_counts())
    assert "Wie war [the level of style]? [müde]" in found.reads
    assert not [key for key in found.numbers if key[1].endswith((".shown", ".order", "bitte_oft"))]

    admin.visit("results").press("run", bots="on")
    wait_for(lambda: last_job(installation, "test", ANALYSIS).outcome, seconds=120)
    files = zipfile.ZipFile(BytesIO(admin.client.get("/admin/studies/test/results.zip").data))
    assert files.read("results.csv") == (found.out / "results.csv").read_bytes()
