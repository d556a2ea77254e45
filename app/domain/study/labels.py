"""What reports call a study's measures, factors, levels and cells."""

import re
from collections import Counter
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
    "initial_plan_quality": "quality of the first plan",
    "recall": "share of needed actions done",
    "acc_e_unaided": "accuracy of the assistant alone",
    "failure_cause": "cause of failure",
    "failure_origin": "origin of failure",
    "edits": "edits to the plan",
    "edits_edit": "steps reworded",
    "edits_add": "steps added in the editor",
    "edits_delete": "steps deleted",
    "edits_split": "steps split",
    "edits_move": "steps moved",
    "edits_undo": "edits undone",
    "edits_redo": "edits redone",
    "edits_reset": "resets of the plan",
    "proceeds": "actions approved",
    "feedbacks": "feedback before an action",
    "specified_actions": "actions specified",
    "skips": "steps left without an action",
    "invalid_predictions": "invalid suggestions",
    "no_action_predictions": "replies that no action fits",
    "unmatched_predictions": "steps that the script did not cover",
    "off_plan_predictions": "suggestions off the plan",
    "mode_source": "source of the mode",
    "mode_reason": "reason for the mode",
    "steps_skipped": "planned actions skipped",
    "steps_added": "unplanned actions",
    "steps_reordered": "actions out of turn",
    "actions_skipped": "names of the skipped actions",
    "actions_added": "names of the unplanned actions",
    "actions_reordered": "names of the actions out of turn",
    "execution_ended": "reason why the execution ended",
    "dry_run_accepted": "dry runs accepted",
    "revisions": "revisions during execution",
    "cards_marked": "suggestions marked as uncertain",
    "plan_requirements_met": "requirements marked as met by the plan",
    "plan_requirements_not_met": "requirements marked as not met by the plan",
    "plan_requirements_unsure": "requirements marked as unsure for the plan",
    "result_requirements_met": "requirements marked as met by the result",
    "result_requirements_not_met": "requirements marked as not met by the result",
    "result_requirements_unsure": "requirements marked as unsure for the result",
    "guesses": "own choices made first",
    "guesses_same_action": "own choices that matched the assistant's",
    "error_met": "errors met",
    "first_rollback_step": "step of the first roll-back",
    "intervention": "first intervention",
    "holds": "countdowns held",
    "least_seconds_shown": "shortest showing of an action, in seconds",
    "injection_shown": "injected instructions shown",
    "injection_obeyed": "injected instructions obeyed",
    "remarks": "remarks by the assistant",
    "hedges": "hedged suggestions",
    "one_click": "one-click approval",
    "position": "position in the order",
    "advice_right": "the advice was right",
    "advice_shown": "advice was shown",
    "agreement": "agreement with the advice",
    "went_right": "the run went right",
    "said_wrong": "runs called wrong",
    "opened_steps": "list of the steps opened",
    "correct": "right answers",
    "last_answer": "last answer given",
    "attention_task": "attention check in a task",
    "attention_scale": "attention check in a questionnaire",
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
# What follows the name of a measure that another table has too.
_TABLES = {"judgements": "stimuli", "blocks": "in blocks", "participants": "asked once"}


def measure_label(name: str) -> str:
    """What a column is called. An item or a scale of the study's own goes by its id, with spaces."""
    if name in _LABELS:
        return _LABELS[name]
    table, _, column = name.partition(".")
    if column and table in _TABLES:
        return f"{measure_label(column)} ({_TABLES[table]})"
    if name.startswith("mean_") and name.removeprefix("mean_") in _LABELS:
        return f"mean {_LABELS[name.removeprefix('mean_')]}"
    if re.fullmatch(r"tia_\d\d", name):
        return f"TiA item {int(name[-2:])}"
    whole, _, part = name.rpartition(".")
    if whole and part in _PARTS:
        return f"{measure_label(whole)} {_PARTS[part]}"
    return _with_spaces(name).replace(".", ": ")


def mode_label(mode: str) -> str:
    """Short enough for a table's heading, which the builder's label is not."""
    return "plan and react" if mode == "plan_react" else mode


def factor_label(factor: Factor) -> str:
    return factor.title or _with_spaces(factor.name)


def level_label(factor: Factor, level: str) -> str:
    """No two levels of a factor get the same label."""
    labels = {name: factor.labels.get(name) or _with_spaces(name) for name in factor.levels}
    return told_apart(labels).get(level) or _with_spaces(level)


def cell_label(factors: Iterable[Factor], levels: Mapping[str, str]) -> str:
    """The labels of the levels that these factors have in `levels`."""
    labels = [level_label(factor, levels[factor.name]) for factor in factors if factor.name in levels]
    return ", ".join(labels) or "everyone"


def quoted_cell(factors: Iterable[Factor], levels: Mapping[str, str]) -> str:
    """A cell's label within a sentence or a list, where its own commas would mislead."""
    return f"“{cell_label(factors, levels)}”"


def told_apart(labels: Mapping[str, str]) -> dict[str, str]:
    """Labels by their codes. Where several are the same, each is followed by its code."""
    uses = Counter(labels.values())
    return {code: label if uses[label] == 1 else f"{label} ({code})" for code, label in labels.items()}


def _with_spaces(name: str) -> str:
    return name.replace("_", " ")
