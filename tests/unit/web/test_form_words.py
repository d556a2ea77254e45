"""A clash of settings, as a form says it."""

import pytest

from app.domain.settings import Settings
from app.domain.trial.clashes import all_clashes
from app.web.admin.builder.forms.form_words import in_form_words


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (
            {"mode": "sequential", "checklist": "plan"},
            "“Display of the plan” and “Checklist of requirements” for the plan need a plan, and"
            " “Way of planning” set to “Decide one step at a time” has none",
        ),
        (
            {"execution": "user", "countdown_seconds": 5},
            ": “Approving actions” set to “Actions run without asking”, or “Which actions need approval”"
            " other than “Every action”",
        ),
        (
            {"execution": "user", "revise_plan": True, "mode": "plan_react"},
            "does nothing with “Way of planning” set to “Write a plan, then act freely”, whose actions"
            " follow no steps",
        ),
        ({"execution": "user", "approval": "values"}, "needs “Approval rules”"),
        ({"planted_errors": "any", "error_trials": "mode"}, "” names mode, which is no task and no position"),
    ],
)
def test_a_clash_reads_as_a_sentence_with_labels(settings, expected):
    [reason] = all_clashes(Settings.model_validate(settings), [])
    assert in_form_words(("settings", "mode"), reason).endswith(expected)


def test_a_factor_is_not_taken_for_the_setting_of_its_name():
    said = in_form_words(("factors", 1, "levels", "a", "mode"), "planning and style both set mode")
    assert said == "planning and style both set “Way of planning”"
