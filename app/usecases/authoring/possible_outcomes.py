"""Which measures a study can produce. The export has more, which in this study are always empty or 0."""

from collections.abc import Callable
from typing import get_args

from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.study.hypotheses.measures import Measure, Measures
from app.domain.study.hypotheses.planning import factors_of
from app.domain.trial.events import EditKind
from app.domain.trial.features import FEATURES, active_features
from app.domain.trial.features.dry_run import DryRun
from app.domain.trial.features.revising import RevisingSettings
from app.usecases.authoring.hypothesis_checks import why_no_value

_OF_APPROVAL = ("proceeds", "feedbacks", "specified_actions", "retries", "skips")
# What must hold in some cell for a column of trials.csv to tell anything.
_NEEDS: dict[str, Callable[[Settings], bool]] = {
    **dict.fromkeys(_OF_APPROVAL, lambda one: one.execution == "user" or bool(active_features(one))),
    **dict.fromkeys(("executor", "mode_source"), lambda one: one.mode_abilities.routes),
    "automatic_approvals": lambda one: one.execution != "user" or bool(active_features(one)),
    "mode": lambda _: False,
    "candidates_tried": lambda one: (
        one.mode_abilities.searches or one.mode_abilities.routes or DryRun().is_on(one)
    ),
    "unreadable_plans": lambda one: one.assistant_abilities.calls_model,
    "unmatched_predictions": lambda one: not one.assistant_abilities.calls_model,
}


def possible_outcomes(study: Study, measures: Measures) -> dict[str, Measure]:
    all_settings = study.all_settings
    idle = _idle_in_trials(study, all_settings) | _idle_in_participants(study)
    return {
        name: one
        for name, one in measures.items()
        if one.can_be_outcome
        and (one.is_own or (one.table, one.column) not in idle)
        and _can_be_compared(study, one)
        and not all(why_no_value(study, one, levels) for levels in study.all_levels)
    }


def _idle_in_trials(study: Study, all_settings: list[Settings]) -> set[tuple[str, str]]:
    in_use = {feature for settings in all_settings for feature in active_features(settings)}
    idle = {column.name for feature in FEATURES if feature not in in_use for column in feature.columns()}
    idle -= _NEEDS.keys()
    idle |= {name for name, is_met in _NEEDS.items() if not any(map(is_met, all_settings))}
    if not any(one.planning == "user" or one.of(RevisingSettings).revise_plan for one in all_settings):
        idle |= {"edits", *(f"edits_{kind}" for kind in get_args(EditKind))}
    asked = {item.id for questionnaire in study.trial_questionnaires for item in questionnaire.items}
    idle |= {name for name, item in (("ct_p", "trust_p"), ("ct_e", "trust_e")) if item not in asked}
    return {("trials", name) for name in idle}


def _idle_in_participants(study: Study) -> set[tuple[str, str]]:
    checks = {
        check.kind for asked in study.all_questionnaires for item in asked.items for check in item.checks
    }
    is_in_use = {
        "failed_attention_checks": "attention" in checks,
        "failed_comprehension_tries": "comprehension" in checks,
        "bonus_earned": study.pay.offers_a_bonus,
    }
    return {("participants", name) for name, is_used in is_in_use.items() if not is_used}


def _can_be_compared(study: Study, outcome: Measure) -> bool:
    return not study.factors or bool(factors_of(study, outcome.table))
