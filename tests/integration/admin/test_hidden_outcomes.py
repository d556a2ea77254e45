"""The outcomes that the form of a hypothesis does not offer tell nothing in the export of bots' data."""

import pytest

from app.export.measures import measures_of
from app.usecases.authoring.possible_outcomes import possible_outcomes
from app.usecases.authoring.studies import create_study
from app.usecases.fieldwork.rehearsal import send_bots
from tests.support.studies import short_study

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]

# They repeat a setting.
OF_THE_DESIGN = {"mode", "executor"}


@pytest.mark.parametrize("settings", [{"execution": "automatic"}, {"simulate_first": True}])
def test_a_hidden_outcome_is_empty_or_0(installation, app, exported, settings):
    study = short_study("currency", **settings)
    create_study(installation, study, "test")
    send_bots(installation, "test", app, count=2, seed=1, concurrency=1, on_finished=lambda _: None)
    measures = measures_of(study)
    hidden = measures.keys() - possible_outcomes(study, measures).keys() - OF_THE_DESIGN
    tables = {table: exported(table, bots=True) for table in ("participants", "trials")}
    assert all(tables.values())
    assert len(hidden) > 10
    filled = {
        name
        for name, one in measures.items()
        if name in hidden and one.can_be_outcome
        if any(row[one.column] not in ("", "0", "0.00") for row in tables[one.table])
    }
    assert not filled
