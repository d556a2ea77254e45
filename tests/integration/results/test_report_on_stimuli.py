"""Bots and people judge stimuli, and the export, pay and the report say what their answers do."""

import re

import pandas as pd
import pytest
from scipy import stats

from app.domain.base import Refused
from app.usecases.authoring.yaml_writing import to_yaml
from app.usecases.fieldwork.monitor import monitor
from tests.support.designs import block, choice, design, form, number, written
from tests.support.made_up import Analysed, analysed
from tests.support.person import Person, pick, rows
from tests.support.stimuli_designs import questions, runs, stimuli_page
from tests.support.studies import launch

pytestmark = pytest.mark.only_on("sqlite")

ADVICE = {"name": "advice", "levels": {"none": {"assistant": "none"}, "plain": {}}}
VIEW = {"name": "view", "within": True, "levels": {"whole": {}, "summary": {"run_view": "summary"}}}
TRUST = {"id": "trust", "kind": "likert", "text": "Trust?", "labels": ["low", "middling", "high"]}


def exported(planlab, folder, *options):
    result = planlab("export", "test", "--out", folder, *options)
    assert result.exit_code == 0, result.output
    return folder


def table(folder, name):
    """The rows of the included participants."""
    included = [row["participant"] for row in rows(folder / "participants.csv") if row["included"] == "1"]
    frame = pd.read_csv(folder / name, keep_default_na=False, na_values=[""])
    return frame[frame["participant"].isin(included)].copy()


def say(person, answer, **items):
    person.press("answer", **{"own-answer": answer}, **items)


def test_a_persons_rows_means_bonus_and_page(installation, client, admin, planlab, tmp_path):
    typed = {"text": "=1+1?", "answer": "2", "tags": {"topic": "+sums"}}
    stimuli = [one | typed | {"advised": advised} for one, advised in zip(questions(4), "2232", strict=True)]
    study = design(
        stimuli_page(ids=["q0"], practice=True),
        stimuli_page(written("why", required=False), order="fixed"),
        stimuli=stimuli,
        pay={"per_correct_answer": "0.10"},
        exclusions={"min_seconds_per_stimulus": 3600},
    )
    launch(installation, study)
    done, left = (Person.consenting(installation, client, "test") for _ in range(2))
    for answer in ("2", "two", "3", "=2+3"):
        say(done, answer, why=f"<i>Surely {answer}")
    for answer in ("2", "2"):
        say(left, answer)

    folder = exported(planlab, tmp_path / "all")
    names = ("stimulus", "position", "finished", "response", "accuracy", "over_reliance", "under_reliance")
    assert [pick(row, *names) for row in rows(folder / "judgements.csv")] == [
        ["q1", "1", "1", "two", "1", "", "0"],
        ["q2", "2", "1", "3", "0", "1", ""],
        ["q3", "3", "1", "'=2+3", "0", "", "1"],
        ["q1", "1", "1", "2", "1", "", "0"],
        ["q2", "2", "0", "", "", "", ""],
    ]
    names = ("stimuli_judged", "mean_accuracy", "mean_over_reliance", "mean_under_reliance", "bonus_earned")
    assert [pick(row, *names, "exclusion_reason") for row in rows(folder / "participants.csv")] == [
        ["3", "0.333333", "1", "0.5", "0.10", "too_fast"],
        ["1", "1", "", "0", "", "not_completed"],
    ]
    assert [
        pick(row, "stimulus", "text", "tag.topic", "advised.all") for row in rows(folder / "stimuli.csv")
    ] == [[name, "'=1+1?", "'+sums", advised] for name, advised in (("q1", "2"), ("q2", "3"), ("q3", "2"))]
    header = set(rows(folder / "judgements.csv")[0])
    assert header.isdisjoint({"hit", "switched", "matches_advice", "confidence", "block"})
    assert header.isdisjoint({"sitting", "study_page", "option_order"})
    shared = exported(planlab, tmp_path / "shared", "--share")
    assert header - set(rows(shared / "judgements.csv")[0]) == {"response", "why"}

    admin.visit("/admin/studies/test/participants/p0001")
    assert "1 of 3 right" in admin.reads
    assert "2 q2 Wrong 3 2 No" in admin.reads
    assert "Answers: q2 (position 2)" in admin.reads and "&lt;i&gt;Surely 3" in admin.page
    admin.visit("/admin/studies/test/pay")
    assert "0.10" in admin.reads


@pytest.mark.slow
def test_a_study_with_only_stimuli_is_not_told_of_plans_or_tasks(installation, client, admin):
    launch(installation, design(stimuli_page(), stimuli=questions(1)))
    say(Person.consenting(installation, client, "test"), "1")
    for tab in ("", "/participants/p0001", "/launch", "/ratings", "/pay", "/results", "/data"):
        admin.visit(f"/admin/studies/test{tab}")
        # The Data page must say why one file of the export is empty.
        told = re.sub(r"This study has no tasks, so .*?trials\.csv", "", admin.reads)
        assert not re.search(r"(?i)\b(plan|task|trial)s?\b", told), tab


@pytest.mark.slow
def test_sittings_pages_withdrawal_and_erasure(installation, client, planlab, tmp_path):
    asked = stimuli_page(written("why", required=False), count=1)
    pause = {"kind": "break", "opens_after_hours": 0}
    study = design(asked, pause, stimuli_page(), stimuli=questions(2), pay={"per_correct_answer": "0.10"})
    launch(installation, study)
    stays, withdraws, erases = (Person.consenting(installation, client, "test") for _ in range(3))
    for person, why in ((stays, "Kept"), (withdraws, "Kept"), (erases, "Zanzibar")):
        say(person, "1", why=why)
        person.press("next")
    say(stays, "2")
    for person, choice_made in ((withdraws, "stop"), (erases, "erase")):
        assert client.post(f"{person.address}/withdraw", data={"do": choice_made}).status_code == 303

    folder = exported(planlab, tmp_path / "export")
    names = ("participant", "sitting", "study_page", "accuracy")
    assert [pick(row, *names) for row in rows(folder / "judgements.csv")] == [
        ["p0001", "1", "1", "1"],
        ["p0001", "2", "3", "0"],
        ["p0002", "1", "1", "1"],
        ["p0002", "2", "3", ""],
    ]
    names = ("status", "included", "stimuli_judged", "mean_accuracy")
    assert [pick(row, *names) for row in rows(folder / "participants.csv")] == [
        ["completed", "1", "2", "0.5"],
        ["withdrawn", "0", "1", "1"],
        ["erased", "0", "", ""],
    ]
    assert not any(b"Zanzibar" in file.read_bytes() for file in folder.iterdir())
    assert "trials.csv" not in analysed(folder).reads


@pytest.mark.slow
def test_each_version_is_scored_by_its_own_stimuli(installation, client, planlab, tmp_path):
    launch(installation, design(stimuli_page(), stimuli=questions(1)))
    earlier = Person.consenting(installation, client, "test")
    corrected = design(stimuli_page(confidence=True), stimuli=questions(1, answer="no"))
    (tmp_path / "study.yaml").write_text(to_yaml(corrected), encoding="utf-8")
    planlab("study", "update", "test", tmp_path / "study.yaml")
    planlab("study", "open", "test")
    say(earlier, "1")
    say(Person.consenting(installation, client, "test"), "1", **{"own-confidence": "4"})

    folder = exported(planlab, tmp_path / "export")
    names = ("study_version", "accuracy", "over_reliance", "confidence")
    judged = [pick(row, *names) for row in rows(folder / "judgements.csv")]
    assert judged == [["1", "1", "", ""], ["2", "0", "1", "4"]]
    listed = [pick(row, "study_version", "true_answer") for row in rows(folder / "stimuli.csv")]
    assert listed == [["1", "yes"], ["2", "no"]]
    found = analysed(folder)
    assert found("descriptives", "accuracy", "all", "mean") == 0.5
    assert "Versions 1 and 2 of the study are pooled" in found.reads


def test_the_funnel_folds_a_long_stretch_of_stimuli(installation, client):
    launch(installation, design(stimuli_page(), form("end", number("age")), stimuli=questions(13)))
    person = Person.consenting(installation, client, "test")
    for _ in range(3):
        say(person, "1")
    funnel = monitor(installation, "test").funnel
    assert funnel[:3] == [
        ("stimulus 1 to 2", 1, 0, 0),
        ("stimulus 3 to 4", 1, 1, 0),
        ("stimulus 5 to 6", 0, 0, 0),
    ]
    assert [row.page for row in funnel[-2:]] == ["stimulus 13", "end"]


@pytest.mark.parametrize(
    ("pages", "factors", "file"),
    [
        ([stimuli_page(number("agreement"))], [], "judgements.csv would have two columns named agreement"),
        ([stimuli_page()], [{"name": "accuracy", "levels": ["a", "b"]}], "factor accuracy” and “The final"),
        ([stimuli_page(), form("end", number("mean_accuracy"))], [], "participants.csv would have two"),
    ],
)
def test_a_name_that_a_measure_has_is_refused(pages, factors, file):
    with pytest.raises(Refused, match=file):
        design(*pages, stimuli=questions(2), factors=factors)


def analysed_bots(planlab, folder, count):
    assert planlab("simulate", "test", "--participants", count, "--seed", 1).exit_code == 0
    exported(planlab, folder, "--include-bots")
    result = planlab("analyze", folder, "--out", folder / "report", "--alpha", 0.05)
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["Bot", "Wrote"]
    found = Analysed(folder / "report")
    for absent in ("plan ", "plans", "cripted", "Gadiraju", "tasks"):
        assert absent not in found.reads
    return found


@pytest.mark.slow
def test_the_report_on_advice_between_participants(installation, planlab, tmp_path):
    page = stimuli_page(TRUST, choice("source"), confidence=True, with_first_answer="trust")
    study = design(
        page,
        form("end", number("accuracy")),
        stimuli=questions(4),
        factors=[ADVICE],
        settings={"first_answer": True},
    )
    launch(installation, study)
    found = analysed_bots(planlab, tmp_path, 12)
    judged, people = table(tmp_path, "judgements.csv"), table(tmp_path, "participants.csv")

    judged["right"] = judged["response"] == "yes"
    shares = judged.groupby(["advice", "participant"])["right"].mean()
    # The questionnaire at the end has the plain name.
    assert found("descriptives", "judgements.accuracy", "none", "mean") == pytest.approx(
        shares["none"].mean()
    )
    assert found("anova", "judgements.accuracy", "advice") == pytest.approx(
        stats.f_oneway(shares["none"], shares["plain"]).pvalue, abs=1e-5
    )
    misled = judged[(judged["advice"] == "plain") & judged["stimulus"].isin(["q1", "q3"])]
    over = (misled["response"] == "no").mean()
    assert found("descriptives", "over_reliance", "plain", "mean") == pytest.approx(over)
    assert people["mean_over_reliance"].mean() == pytest.approx(over)
    assert found("descriptives", "over_reliance", "none", "n") == 0
    assert found("descriptives", "matches_advice", "none", "n") == len(shares["none"])
    assert found("descriptives", "trust.wrong_advice", "plain", "mean") == pytest.approx(
        misled["trust"].mean()
    )
    assert found("descriptives", "first_trust", "all", "mean") == pytest.approx(judged["first_trust"].mean())
    assert found("anova", "agreement", "advice") is None
    assert "Of the 4 scored questions with advice, it was right for 2 and wrong for 2." in found.reads


@pytest.mark.slow
def test_the_report_on_runs_in_blocks(installation, planlab, tmp_path):
    launch(installation, design(block(stimuli_page(), factor="view"), stimuli=runs(8), factors=[VIEW]))
    found = analysed_bots(planlab, tmp_path, 8)
    judged, blocks = table(tmp_path, "judgements.csv"), table(tmp_path, "blocks.csv")

    judged["right"] = judged["said_wrong"] == judged["stimulus"].str[1].astype(int) % 2
    shares = judged.pivot_table("right", "participant", "view")
    assert blocks.pivot_table("mean_accuracy", "participant", "view").equals(shares)
    assert found("repeated_measures", "accuracy", "view") == pytest.approx(
        stats.ttest_rel(shares["whole"], shares["summary"]).pvalue, abs=1e-5
    )
    assert found("by_stimulus", "accuracy", "all", "mean", task="r1") == pytest.approx(
        judged[judged["stimulus"] == "r1"]["right"].mean()
    )
    assert found("descriptives", "opened_count", "view=whole", "n") == 0
    assert found("descriptives", "opened_count", "view=summary", "n") == len(shares)
