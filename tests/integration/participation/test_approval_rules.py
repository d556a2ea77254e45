"""Approval by values, on the participant's pages and in the builder."""

import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.support import designs
from tests.support.person import Person
from tests.support.studies import changed, launch, short_study

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]


def asking_by_level(*rules):
    levels = {name: {"approval": "values", "approval_rules": rules} for name in ("one", "two")}
    page = designs.form("you", designs.written("secret", required=False))
    study = short_study("month-end", planning="automatic")
    return changed(study, pages=[page, designs.tasks()], factors=[{"name": "asks", "levels": levels}])


def test_a_card_says_that_it_contains_the_participants_own_answer(installation, client):
    study = asking_by_level({"contains": "${answer.secret}"})
    person = Person.consenting(installation, client, launch(installation, study))
    person.answer(secret="ROOF")
    person.until("deciding")
    assert person.trial.newest.action == "repay_loan"
    assert "Needs your approval: “Loan” contains “ROOF”" in person.reads


def test_an_item_that_was_left_empty_is_contained_in_nothing(installation, client, exported):
    study = asking_by_level({"contains": "${answer.secret}"})
    person = Person.consenting(installation, client, launch(installation, study))
    person.answer(secret="")
    person.finish()
    assert [row["automatic_approvals"] for row in exported("trials")] == ["11"]


def test_the_builder_edits_the_rules(installation, admin):
    study = asking_by_level({"detail": "amount", "above": 500})
    create_study(installation, study, "test")
    admin.visit("design/factors").save()
    assert draft_of(installation, "test") == study
    create_study(installation, short_study("currency"), "plain")
    admin.visit("/admin/studies/plain/design/oversight").press("way:approve_risky")
    admin.edit("refresh", {"approval": "values"}).edit("add:f.approval_rules")
    assert '<option value="currency">Currency</option>' in admin.page
    admin.save({"approval_rules.0.outside": "EUR\nGBP"}, expect=422)
    assert "need a detail" in admin.reads
    admin.save({"approval_rules.0.detail": "currency"})
    (rule,) = draft_of(installation, "plain").settings.approval_rules
    assert (rule.detail, rule.outside) == ("currency", ("EUR", "GBP"))


def test_a_card_names_a_detail_that_is_no_parameter(installation, client):
    study = short_study("printer-ink", approval="values", approval_rules=[{"detail": "amount", "above": 20}])
    person = Person.consenting(installation, client, launch(installation, study)).until("deciding")
    assert "Needs your approval: “Total” is above 20" in person.reads


def test_a_card_gives_an_orders_total_in_the_studys_language(installation, client):
    study = changed(short_study("printer-ink"), language="de")
    person = Person.consenting(installation, client, launch(installation, study)).until("deciding", 4)
    assert (
        "2 \u00d7 Black ink cartridge, 300 series" in person.reads
        and "37,80" in person.reads.split("Inhalt")[-1]
    )
