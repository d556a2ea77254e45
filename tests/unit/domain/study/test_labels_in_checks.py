"""Launch checks name cells and tasks as the builder does."""

from app.domain.study.brief_checks import brief_checks
from app.domain.study.design_checks import design_checks
from tests.support.designs import FRAMING, STYLE, design, tasks

LABELLED = FRAMING | {"labels": {"tool": "A tool", "partner": "A partner"}}


def test_uneven_shares_are_told_by_labels():
    factors = [LABELLED, STYLE | {"labels": {"short": "Terse", "long": "Wordy"}}]
    study = design(tasks(), factors=factors, tasks=["alarm", "flight", "credit-card"])
    [detail] = [check.detail for check in design_checks(study) if "divide evenly" in check.title]
    assert detail.startswith("Someone in “A tool” would get: ") and " in “Wordy”." in detail


def test_a_brief_that_cannot_be_passed_on_is_told_by_labels():
    study = design(tasks(), factors=[LABELLED], tasks=["alarm"])
    [check] = brief_checks(study.but(tasks=(study.tasks[0].but(brief="You get up at six."),)))
    assert check.detail.startswith("For “A tool”: “Set the week's alarms”. For “A partner”: ")
