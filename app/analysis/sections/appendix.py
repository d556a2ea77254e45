"""The report's exploratory sections, in their order.

Each also files tests that it does not show, since results.csv has more than the page.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from app.analysis.comparisons import possible_comparisons
from app.analysis.data import StudyData
from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportSection
from app.analysis.sections.blocks import blocks
from app.analysis.sections.correlations import correlations
from app.analysis.sections.descriptives import descriptives
from app.analysis.sections.designs import designs
from app.analysis.sections.effects import effects
from app.analysis.sections.exclusions import repeat_without_exclusions
from app.analysis.sections.gaps import gaps
from app.analysis.sections.item_wording import item_wording
from app.analysis.sections.modes import modes
from app.analysis.sections.over_time import over_time
from app.analysis.sections.planted_errors import planted_errors
from app.analysis.sections.questionnaires import questionnaires
from app.analysis.sections.stimuli.effects import stimulus_tests
from app.analysis.sections.stimuli.outcomes import stimulus_outcomes
from app.analysis.sections.teamwork import teamwork
from app.analysis.sections.trial_models import trial_models
from app.analysis.sections.trust import trust
from app.domain.study.hypotheses.plan import Plan


def exploratory_sections(
    everyone: Analysis, plans: Sequence[Plan], is_from_first_release: bool
) -> list[ReportSection | None]:
    """Some may be empty. What `plans` test is not tested again in another form."""
    included = replace(everyone, data=everyone.data.included, declared=_declared(everyone.data, plans))
    comparisons = possible_comparisons(included)
    sections = [
        stimulus_outcomes(included),
        stimulus_tests(included),
        descriptives(included, knows_who_was_shown=not is_from_first_release),
        effects(included, comparisons),
        questionnaires(included),
        blocks(included),
        trial_models(included),
        trust(included),
        teamwork(included),
        planted_errors(included),
        designs(included),
        over_time(included),
        modes(included),
        correlations(included),
        None if is_from_first_release else item_wording(included.data),
    ]
    repeat_without_exclusions(included, comparisons, everyone.data.without_exclusions)
    return [*sections, gaps(included)]


def _declared(data: StudyData, plans: Sequence[Plan]) -> frozenset[tuple[str, frozenset[str]]]:
    """What the plans test on all rows. A test of only some rows asks another question."""
    measure_name: dict[str, Callable[[str], str]] = {
        "trials": str,
        "participants": data.page_measure,
        "blocks": data.blocks.measure_name,
        "judgements": data.judgements.measure_name,
    }
    found = set()
    for plan in plans:
        if not plan.filters and plan.table in measure_name:
            measure = measure_name[plan.table](plan.outcome.column)
            found.add((measure, frozenset(side.factor for side in plan.compared)))
    return frozenset(found)
