"""The whole analysis, from an export's folder to a report's."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from app.analysis.data import read_data
from app.analysis.helpfulness.section import helpfulness
from app.analysis.hypotheses import questions
from app.analysis.inference import Analysis
from app.analysis.report.files import PLAN_SCORES, write_report
from app.analysis.report.parts import Chart, Report, ReportPart
from app.analysis.report.phrases import counted, level
from app.analysis.results import ResultKey, Results
from app.analysis.sections import notices
from app.analysis.sections.correlations import correlations
from app.analysis.sections.descriptives import descriptives
from app.analysis.sections.effects import effects
from app.analysis.sections.flow import flow
from app.analysis.sections.gaps import gaps
from app.analysis.sections.headline import headline
from app.analysis.sections.methods import methods
from app.analysis.sections.modes import modes
from app.analysis.sections.over_time import over_time, planted_errors
from app.analysis.sections.questionnaires import questionnaires
from app.analysis.sections.teamwork import teamwork
from app.analysis.sections.trial_models import models
from app.analysis.sections.trust import trust
from app.domain.study.definition import Study


def analyse(
    folder: Path, out: Path, versions: Mapping[int, Study], alpha: float | None, assumed: bool
) -> Report:
    """`assumed` says that the study is a guess, since the data came with none."""
    data, results = read_data(folder, versions), Results()
    everyone = Analysis(data, results, alpha or data.study.alpha)
    included = replace(everyone, data=data.included)
    simulated, cautions = notices.simulated(data, assumed), list(notices.cautions(data, folder, assumed))
    _note_the_data(everyone)
    asked = questions(included)
    plans, plan_scores = helpfulness(everyone, folder)
    body = [
        flow(everyone),
        plans,
        descriptives(included),
        effects(included, asked),
        *(
            make(included)
            for make in (
                questionnaires,
                models,
                trust,
                teamwork,
                planted_errors,
                over_time,
                modes,
                correlations,
            )
        ),
    ]
    opening = headline(included, asked, data.without_exclusions)
    sections = [
        replace(section, parts=shown)
        for section in (opening, *body, gaps(results))
        if (shown := list(filter(_has_content, section.parts)))
        or (section in (opening, plans) and section.intro)
    ]
    trials = f" and {counted(len(included.data.trials), 'trial')}" * bool(data.study.tasks)
    report = Report(
        title=folder.resolve().name if assumed else data.study.title,
        summary=(
            f"{counted(len(included.data.people), 'participant')}{trials} are included. A test counts as"
            f" significant, and its row is bold, when p is below {level(everyone.alpha)}."
        ),
        notices=[*simulated.values(), *cautions],
        mark=", ".join(simulated).capitalize(),
        sections=[*sections, methods(included, data, assumed)],
    )
    write_report(report, results, out, {} if plan_scores is None else {PLAN_SCORES: plan_scores})
    return report


def _note_the_data(everyone: Analysis) -> None:
    """results.csv may travel without the report, so it carries the same warnings as numbers."""
    data, results = everyone.data, everyone.results
    counts = {"bots": data.people["bot"].sum(), "pending_ratings": data.included.pending_ratings}
    if data.has("assistant"):
        counts["scripted_trials"] = (data.trials["assistant"] == "scripted").sum()
    for name, count in counts.items():
        results.add(ResultKey("data", name), {"count": count})
    results.add(ResultKey("data", "significance_level"), {"value": everyone.alpha})
    for factor in data.study.factors:
        if factor not in data.factors:
            results.skipped[f"Every test of {factor.name}"] = f"there is no column {factor.name}"
    for measure in data.unanswered:
        results.skipped[measure] = "participants.csv has no values of this score, or of all its items"
    for item in data.changed_kind:
        results.skipped[item] = "in another version this item's answers are not numbers"


def _has_content(part: ReportPart) -> bool:
    if isinstance(part, Chart):
        return any(
            "mean" in point for panel in part.panels for points in panel.series.values() for point in points
        )
    return bool(part.rows)
