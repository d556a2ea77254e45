"""A hypothesis that is added, changed or withdrawn after the first participant is marked."""

import pytest

from app.domain.base import Refused
from app.export.selection import Selection
from app.usecases.authoring.amending import amend_study
from app.usecases.authoring.drafts import revise
from app.usecases.authoring.launch import version_of
from app.usecases.authoring.studies import open_study, set_status
from app.usecases.authoring.yaml_writing import to_yaml
from app.usecases.results.export import export_study
from tests.support.made_up import analysed
from tests.support.person import Person
from tests.support.studies import changed, launch, short_study

H1 = {"id": "H1", "outcome": "acc_e", "factor": "tone", "contrast": ["warm", "cold"]}
H2 = H1 | {"id": "H2", "outcome": "seconds"}
H3 = H1 | {"id": "H3", "outcome": "wrong_writes"}
H4 = H1 | {"id": "H4", "outcome": "recall"}


def declare(installation, *hypotheses, **fields):
    revise(
        installation, "test", "admin", "Edit", lambda draft: changed(draft, hypotheses=hypotheses, **fields)
    )


@pytest.fixture
def begun(installation, client):
    """Nobody took version 1, so what version 2 added is not late."""
    study = short_study("currency", factors=[{"name": "tone", "levels": ["warm", "cold"]}])
    launch(installation, changed(study, hypotheses=[H1]))
    declare(installation, H1, H2, H3)
    open_study(installation, "test")
    Person.consenting(installation, client, "test").finish()


@pytest.mark.slow
def test_the_report_marks_what_is_late_whatever_the_export_leaves_out(installation, client, begun, tmp_path):
    declare(installation, H1 | {"claim": "Reworded."}, H2 | {"direction": "lower"}, H4)
    open_study(installation, "test")
    Person.consenting(installation, client, "test").finish()
    export_study(installation, "test", tmp_path / "export", Selection(versions=("3",)))
    reads = analysed(tmp_path / "export").reads
    assert "The hypotheses without a mark were fixed with version 2 of the study" in reads
    assert "Changed in version 3, after data collection began: the direction." in reads
    assert "Added in version 3, after data collection began." in reads
    assert "H3 was declared in version 2, and withdrawn after data collection began." in reads

    export_study(installation, "test", tmp_path / "older", Selection(versions=("2",)))
    reads = analysed(tmp_path / "older").reads
    assert "Version 3 declares other tests" in reads
    assert "after data collection began" not in reads


@pytest.mark.slow
def test_an_edited_study_file_or_another_alpha_is_marked(installation, begun, tmp_path):
    folder = tmp_path / "export"
    export_study(installation, "test", folder)
    assert "after data collection began" not in analysed(folder).reads
    assert "for this analysis, after data collection began: the significance level" in (
        analysed(folder, alpha=0.1).reads
    )
    edited = changed(version_of(installation, "test", 2), hypotheses=[H1, H2, H3, H4])
    (folder / "study.yaml").write_text(to_yaml(edited), encoding="utf-8")
    assert "Added for this analysis, after data collection began." in analysed(folder).reads


@pytest.mark.only_on("sqlite")
def test_an_amendment_freezes_no_hypothesis_that_was_not_seen(installation, begun, admin):
    set_status(installation, "test", "closed")
    declare(installation, H1)
    admin.visit("launch").press("amend")
    declare(installation, H1, H4)
    assert "changed since you looked" in admin.press("confirm", expect=400).reads
    assert "Version 3" not in admin.visit("launch").reads


def test_a_closed_study_is_amended_and_stays_closed(installation, begun, admin):
    declare(installation, H1, H4, title="Another title")
    with pytest.raises(Refused, match="Only a paused or closed study"):
        amend_study(installation, "test")
    set_status(installation, "test", "closed")
    admin.visit("/admin/studies/test/launch")
    assert "cannot be undone" in admin.press("amend").reads
    admin.press("confirm")
    version = version_of(installation, "test", 3)
    assert ([one.id for one in version.hypotheses], version.title) == (["H1", "H4"], "A short study")
    assert "amend" not in admin.buttons
    with pytest.raises(Refused, match="nothing new"):
        amend_study(installation, "test")

    declare(
        installation,
        H1 | {"contrast": ["warm", "hot"]},
        factors=[{"name": "tone", "levels": ["warm", "hot"]}],
    )
    with pytest.raises(Refused, match="does not fit the version that people took"):
        amend_study(installation, "test")

    turned = {"name": "tone", "levels": ["cold", "warm", "hot"], "labels": {"hot": "Hot", "warm": "Warm"}}
    declare(installation, H1, factors=[turned])
    assert version_of(installation, "test", amend_study(installation, "test")).factors[0].labels == {
        "warm": "Warm"
    }
    implied = H1 | {"contrast": [], "direction": "higher"}
    declare(installation, implied, factors=[{"name": "tone", "levels": ["cold", "warm"]}])
    with pytest.raises(Refused, match="Name the two sides"):
        amend_study(installation, "test")
