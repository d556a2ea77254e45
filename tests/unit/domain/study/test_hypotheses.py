"""Which test a hypothesis gets, and which hypotheses are refused."""

import pytest

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.study.hypotheses import in_words
from app.export.measures import measures_of, plans_of
from app.usecases.authoring.documents import read_document
from app.usecases.authoring.study_files import study_from
from tests.support.studies import preset

STUDY = """
title: Tone
consent: Do you agree?
factors:
  - {name: tone, levels: [warm, cold, plain], labels: {warm: Warm words}}
  - {name: pace, levels: [fast, slow]}
  - {name: length, within: true, levels: [short, long]}
left_out: [plain-slow]
tasks: [alarm, currency]
pages:
  - {kind: tasks}
  - kind: questionnaire
    questionnaire:
      id: end
      title: The end
      items:
        - {id: liking, kind: likert, text: Liked, labels: [a, b, c, d, e]}
        - {id: calm, kind: slider, text: Calm, min: 0, max: 100, labels: [a, b]}
        - {id: again, kind: choice, text: Again, options: [gladly, perhaps, never]}
        - {id: why, kind: text, text: Why}
      scales: [{id: mood, items: [liking]}]
hypotheses:
"""


def loaded(*hypotheses, study=STUDY):
    text = study + "".join(f"  - {{{one}}}\n" for one in hypotheses)
    return study_from(read_document("study.yaml", text.encode()), None, None)


def plan(hypothesis):
    return plans_of(loaded(f"id: H1, {hypothesis}"))[0]


@pytest.mark.parametrize(
    ("outcome", "table", "model"),
    [
        ("ACC_E", "trials", "binary"),
        ("plan_quality", "trials", "ordinal"),
        ("wrong_writes", "trials", "count"),
        ("seconds", "trials", "time"),
        ("participants.seconds", "participants", "time"),
        ("liking", "participants", "ordinal"),
        ("calm", "participants", "linear"),
        ("mood", "participants", "linear"),
        ("again, counts: Gladly", "participants", "binary"),
    ],
)
def test_the_model_fits_the_outcome(outcome, table, model):
    planned = plan(f"factor: pace, outcome: {outcome}")
    assert (planned.table, planned.model) == (table, model)


def test_pooled_levels_weigh_equally_and_a_cell_left_out_takes_its_stratum_along():
    planned = plan("outcome: mood, factor: tone, contrast: [[warm, COLD], plain]")
    assert planned.weights == ({("warm",): 0.5, ("cold",): 0.5, ("plain",): -1},)
    assert planned.strata == (("fast",),)
    assert plan("outcome: mood, factor: tone, contrast: [warm, cold]").strata == (("fast",), ("slow",))


def test_an_interaction_is_a_difference_of_differences():
    planned = plan("outcome: acc_e, factor: tone, contrast: [cold, warm], interaction: length")
    signs = {("cold", "short"): 1, ("warm", "short"): -1, ("cold", "long"): -1, ("warm", "long"): 1}
    assert planned.weights == (signs,)
    assert len(plan("outcome: acc_e, factor: tone, interaction: length").weights) == 2


def test_a_subset_of_one_task_needs_no_baselines():
    assert plan("outcome: acc_e, factor: pace").has_unit_baselines
    assert not plan("outcome: acc_e, factor: pace, only: {task: Alarm}").has_unit_baselines


def test_a_test_is_told_with_labels():
    study = loaded(
        "id: H1, outcome: liking, factor: tone, contrast: [warm, cold], direction: Lower,"
        " only: {factor.pace: fast, calm: {'>=': 50}}"
    )
    [planned] = plans_of(study)
    assert in_words.comparison(study, planned).endswith(
        "is lower with “Warm words” than with “cold”, where pace is “fast” and calm is at least 50."
    )
    assert in_words.model(study, planned).startswith("Ordinal (cumulative logit) regression")
    assert Study.model_validate_json(study.model_dump_json()) == study


@pytest.mark.parametrize(
    ("hypothesis", "field", "reason"),
    [
        ("outcome: likng, factor: tone", "outcome", "did you mean liking"),
        ("outcome: why, factor: tone", "outcome", "is free text"),
        ("outcome: position, factor: tone", "outcome", "part of the design"),
        ("outcome: again, factor: tone", "counts", "name some of gladly, perhaps, never"),
        ("outcome: mood, factor: mood", "factor", "choose from tone, pace, length"),
        ("outcome: mood, factor: length", "factor", "no value for each level of length"),
        ("outcome: mood, factor: tone, contrast: [warm, hot]", "contrast", "no level of tone named “hot”"),
        ("outcome: mood, factor: tone, contrast: [warm, Warm]", "contrast", "named twice"),
        ("outcome: mood, factor: tone, contrast: [warm]", "contrast", "name two levels"),
        ("outcome: mood, factor: tone, direction: higher", "direction", "needs a contrast"),
        ("outcome: mood, factor: tone, interaction: pace", "factor", "left out"),
        ("outcome: mood, factor: pace, only: {pace: fast}", "only", "one side of the comparison"),
        ("outcome: mood, factor: pace, only: {task: alarm}", "only.task", "is in trials.csv"),
        ("outcome: acc_e, factor: pace, only: {task: trip}", "only.task", "choose from alarm, currency"),
        ("outcome: acc_e, factor: pace, equivalence: 10", "equivalence", "are written 0.1"),
        ("outcome: acc_e, factor: pace, model: count", "model", "use binary or linear"),
        ("outcome: acc_e, factor: pace, covariates: [tone]", "covariates[1]", "already accounts"),
        ("outcome: acc_e, factor: pace, tasks_as_sample: true", "tasks_as_sample", "at least 3"),
    ],
)
def test_a_hypothesis_that_cannot_be_tested_is_refused_at_its_line(hypothesis, field, reason):
    with pytest.raises(Refused) as refusal:
        plan(hypothesis)
    assert f"line 23: hypotheses[1].{field}: " in str(refusal.value)
    assert reason in str(refusal.value)


def test_a_measure_is_not_taken_for_another_of_its_name():
    study = loaded(
        "id: H1, outcome: agreement, factor: pace, covariates: [participants.seconds]",
        "id: H2, outcome: acc_e, factor: pace, covariates: participants.task, only: {participants.task: 3}",
        study=STUDY.replace("liking", "agreement").replace("id: calm", "id: task"),
    )
    first, second = plans_of(study)
    assert [one.label for one in first.measures] == ["agreement", "seconds in the study"]
    assert second.has_unit_baselines
    assert measures_of(preset("oversight-blocks"))["preferred.gated"].label.endswith("(rank, 1 = first)")


def test_a_mean_of_judgements_has_their_range():
    measures = measures_of(preset("hedged-advice"))
    means = [measures[f"mean_{name}"] for name in ("accuracy", "confidence", "response_seconds")]
    ranges = [("continuous", 0, 1), ("continuous", 1, 5), ("time", 0, None)]
    assert [(one.kind, one.low, one.high) for one in means] == ranges


def test_two_hypotheses_cannot_share_an_id():
    with pytest.raises(Refused, match=r"hypotheses\[2\].id: .*two hypotheses have this id"):
        loaded("id: H1, outcome: mood, factor: pace", "id: h1, outcome: calm, factor: pace")


def test_a_study_does_not_take_over_the_claims_of_its_base():
    assert preset().hypotheses and preset().compare_with
    study = study_from(read_document("study.yaml", b"based_on: replication"), None, None)
    assert (study.hypotheses, study.correction, study.compare_with) == ((), "holm", None)
    assert "hypotheses" not in study.model_dump()
