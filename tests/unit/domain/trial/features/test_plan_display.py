"""`plan_display` changes how the plan is shown, and nothing else. The integration tests check the pages."""

import pytest
from pydantic import ValidationError

from tests.support.solo import Solo
from tests.support.studies import short_study, task


@pytest.mark.parametrize("display", ["headings", "prose"])
def test_the_same_happens_however_the_plan_is_shown(display):
    as_tree = Solo(task("alarm"), planning="automatic").finish()
    otherwise = Solo(task("alarm"), planning="automatic", plan_display=display).finish()
    assert otherwise.log == as_tree.log


@pytest.mark.parametrize("editable", [{"planning": "user"}, {"revise_plan": True}, {"simulate_first": True}])
def test_a_plan_that_can_be_edited_must_be_shown_as_a_tree(editable):
    with pytest.raises(ValidationError, match="plan_display must be tree"):
        short_study("alarm", plan_display="prose", **{"planning": "automatic"} | editable)
