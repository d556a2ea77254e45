"""A release's people are owed what the export says, and what was uploaded about them still holds."""

from decimal import Decimal
from functools import partial

import pytest

from app.usecases.fieldwork import earnings, pay
from app.usecases.installation import find_study
from app.usecases.results.export import records
from tests.release.releases import slugs


@pytest.mark.slow
def test_stored_earnings_give_the_amounts_of_the_export(installation, kept):
    total = Decimal(0)
    for slug in slugs(kept.name):
        earnings.work_out(installation, slug, lambda *_: None, partial(earnings.store, installation))
        with installation.db.read() as db:
            everyone = records(installation, db, find_study(db, slug).id)
            exported = [(record.bonus or 0, record.paid) for record in everyone]
        accounts = pay.books(installation, slug).accounts
        assert [(account.earned, account.paid) for account in accounts] == exported, slug
        total += sum(account.earned for account in accounts)
    assert total > 1


def test_the_statuses_that_were_uploaded_are_still_compared(installation):
    comparison = pay.books(installation, "paid").comparison
    assert [(row.pseudonym, row.there) for row in comparison.only_here] == [("p0008", "not_listed")]
