"""The preset `think-first`: each cell gets its prompts, and each flaw carries over into the e-mail."""

import pytest

from tests.support.person import Person, pick
from tests.support.studies import launch, preset

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]
# How many prompts of each kind a plan comes with.
PROMPTS = {"none": (0, 0), "assumptions": (1, 0), "what_if": (0, 1), "both": (1, 1)}


def test_the_prompts_follow_the_cell_and_a_wrong_email_is_the_flawed_plans(installation, client, exported):
    study = preset("think-first")
    launch(installation, study.but(settings=study.settings.but(error_rate=1)))
    for _ in PROMPTS:
        person = Person.consenting(installation, client, "test")
        for page in ("practice", "task 1"):
            reads = person.until(page=page).until("plan_questions").reads
            shown = reads.count("take for granted"), reads.count("Suppose that")
            assert shown == PROMPTS[person.here.state.levels["prompt"]]
    person.until(page="task 4").finish()
    finished = [row for row in exported("trials") if row["finished"] == "1"]
    measures = [pick(row, "acc_e", "plan_quality", "failure_origin") for row in finished]
    assert measures == [["0", "2", "plan"]] * 4
