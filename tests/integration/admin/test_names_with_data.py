"""What Launch, the command line and the export do with names that change after people have taken part."""

import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study, set_status
from app.usecases.results.export import export_study
from tests.support.designs import design, form, number, text
from tests.support.person import Person, rows
from tests.support.studies import launch

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]

FORM = "design/questionnaire/about"


def test_swapped_items_do_not_open_and_a_renamed_one_splits_its_column(
    installation, client, admin, planlab, tmp_path
):
    launch(installation, design(form("about", number("age"), number("height")), text("Bye")))
    Person.consenting(installation, client, "test").answer(age="30", height="170")
    admin.visit(FORM).save({"items.0.id": "height", "items.1.id": "age"})
    said = "The column age, “What age?”, is now height."
    assert said in admin.visit("launch").forge(to="open", expect=400).reads
    refused = planlab("study", "open", "test")
    assert refused.exit_code and said in refused.output
    set_status(installation, "test", "paused")
    set_status(installation, "test", "open")

    admin.visit(FORM).save({"items.0.id": "years", "items.1.id": "height"})
    assert "A new name splits the data" in admin.visit("launch").reads
    opened = planlab("study", "open", "test").output
    assert "Version 2" in opened and "The column age, “What age?”, is now years." in opened
    Person.consenting(installation, client.application.test_client(), "test").answer(years="40", height="180")
    export_study(installation, "test", tmp_path / "export")
    people = rows(tmp_path / "export" / "participants.csv")
    answers = sorted((row["age"], row["years"], row["height"]) for row in people)
    assert answers == [("", "40", "180"), ("30", "", "170")]


@pytest.mark.parametrize(
    ("codes", "cuts", "said"),
    [
        ((1, 2, 3), (2,), ""),
        ((0, 5, 9), (2,), ""),
        ((10, 20, 30), (20,), "are now cut at 20"),
        ((3, 2, 1), (3,), "are now cut at 3"),
        ((2, 1, 3), (2,), "no cuts keep the same ones together"),
    ],
)
def test_the_cuts_of_a_stratum_follow_renumbered_options(installation, admin, codes, cuts, said):
    labels = ("Never", "Weekly", "Daily")
    options = [{"value": value, "label": label} for value, label in enumerate(labels, 1)]
    uses = {"id": "uses", "kind": "choice", "text": "How often?", "options": options}
    study = design(
        form("about", uses),
        text("Bye"),
        factors=[{"name": "tone", "levels": ["a", "b"]}],
        assignment={"stratify_by": {"item": "uses", "cut_at": 2}},
    )
    create_study(installation, study, "test")
    lines = "\n".join(f"{label} {{value: {code}}}" for label, code in zip(labels, codes, strict=True))
    admin.visit(FORM).save({"items.0.options": lines})
    assert draft_of(installation, "test").assignment.stratify_by[0].cut_at == cuts
    assert said in admin.message and ("strata" in admin.message) == bool(said)
