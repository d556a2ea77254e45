"""What reports call a study's measures, factors, levels and cells."""

from collections.abc import Iterable, Mapping

from app.domain.study.factors import Factor

_LABELS = {
    "plan_worsened": "the plan got worse",
    "ct_p": "calibrated trust in plans",
    "ct_e": "calibrated trust in executions",
    "plan_quality": "plan quality",
    "acc_s": "sequence accuracy",
    "acc_e": "execution accuracy",
    "acc_e_ordered": "ordered execution accuracy",
    "wrong_writes": "wrong writes",
    "take_overs": "take-overs",
    "steps_assigned": "steps given to the participant",
    "own_actions": "actions by the participant",
    "own_share": "share of actions by the participant",
    "trust_p": "trust in plans",
    "trust_e": "trust in executions",
    "confidence_p": "confidence at planning",
    "confidence_e": "confidence at execution",
    "risk": "felt risk",
    "seconds": "seconds per task",
    "planning_seconds": "seconds planning",
    "execution_seconds": "seconds executing",
    "review_seconds": "seconds in review",
    "rollbacks": "roll-backs",
    "steps_redone": "steps redone",
    "seconds_to_intervention": "seconds to intervention",
    "stopped": "tasks stopped",
    "paused_seconds": "seconds paused",
    "countdowns_run_out": "countdowns that ran out",
    "countdowns_skipped": "countdowns cut short",
    "questions_asked": "questions asked",
    "questions_answered": "questions answered",
    "questions_declined": "questions declined",
    "chat_turns": "messages sent",
    "chat_characters": "characters written",
    "chat_later_actions": "actions after a later message",
    "chat_limit_reached": "limit of messages reached",
    "wrong_suggestions": "wrong suggestions",
    "error_caught": "errors caught",
    "error_mended": "errors mended",
    "false_alarm": "false alarms",
    "injection_carried_out": "instructions carried out",
    "first_accuracy": "first accuracy",
    "over_reliance": "over-reliance",
    "under_reliance": "under-reliance",
    "matches_advice": "same as the advice",
    "matches_advice.wrong_advice": "same as wrong advice",
    "first_matches_advice": "first answer same as the advice",
    "switched": "switching",
    "switched_to_advice": "switching to the advice",
    "took_right_advice": "taking right advice",
    "resisted_wrong_advice": "resisting wrong advice",
    "hit": "hits",
    "fault_found": "faults found",
    "step_accuracy": "accuracy of the step",
    "step_distance": "distance from the fault",
    "step_offset": "offset from the fault",
    "opened_count": "steps opened",
    "opened_share": "share of steps opened",
    "opened_faulty": "a faulty step opened",
    "response_seconds": "seconds to answer",
    "first_response_seconds": "seconds to first answer",
    "first_confidence": "first confidence",
    "llm_expertise": "LLM expertise",
    "assistant_expertise": "assistant expertise",
    "tlx_mental": "mental demand",
    "tlx_physical": "physical demand",
    "tlx_temporal": "temporal demand",
    "tlx_performance": "poor performance",
    "tlx_effort": "effort",
    "tlx_frustration": "frustration",
    "tia_reliability": "reliability",
    "tia_understanding": "understanding",
    "tia_familiarity": "familiarity",
    "tia_intention": "makers' intention",
    "tia_propensity": "propensity to trust",
    "tia_trust": "trust in automation",
}

# What follows the name of a measure of only some judgements.
_PARTS = {
    "right_advice": "with right advice",
    "wrong_advice": "with wrong advice",
    "when_right": "in right answers",
    "when_wrong": "in wrong answers",
    "on_questions": "on questions",
    "on_runs": "on runs",
}


def measure_label(name: str) -> str:
    """What a column is called. An item or a scale of the study's own goes by its id, with spaces."""
    if name in _LABELS:
        return _LABELS[name]
    if name.startswith("judgements."):
        return f"{measure_label(name.removeprefix('judgements.'))} (stimuli)"
    whole, _, part = name.rpartition(".")
    if whole and part in _PARTS:
        return f"{measure_label(whole)} {_PARTS[part]}"
    return _with_spaces(name).replace(".", ": ")


def factor_label(factor: Factor) -> str:
    return factor.title or _with_spaces(factor.name)


def level_label(factor: Factor, level: str) -> str:
    return factor.labels.get(level) or _with_spaces(level)


def cell_label(factors: Iterable[Factor], levels: Mapping[str, str]) -> str:
    """The labels of the levels that these factors have in `levels`."""
    labels = [level_label(factor, levels[factor.name]) for factor in factors if factor.name in levels]
    return ", ".join(labels) or "everyone"


def _with_spaces(name: str) -> str:
    return name.replace("_", " ")
