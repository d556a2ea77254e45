"""The whole analysis, from an export's folder to a report's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from app.analysis.declared.history import Declared
from app.analysis.declared.section import declared_hypotheses
from app.analysis.helpfulness.section import helpfulness
from app.analysis.inference import Analysis
from app.analysis.loading import read_data
from app.analysis.reading import BLOCKS, manifest
from app.analysis.report.files import write_report
from app.analysis.report.parts import Report, ReportSection
from app.analysis.report.phrases import listed, significance_level
from app.analysis.results import ResultKey, Results
from app.analysis.sections import notices
from app.analysis.sections.appendix import exploratory_sections
from app.analysis.sections.flow import drop_out, flow
from app.analysis.sections.methods import further_methods, methods
from app.domain.base import counted
from app.domain.study.definition import Study
from app.domain.trial.assistants import SCRIPTED


def analyse(
    folder: Path,
    out: Path,
    versions: Mapping[int, Study],
    alpha: float | None,
    assumed: bool,
    declared: Declared,
) -> Report:
    """Analyse the export in `folder`, and write the report to `out`.

    `assumed` says that the study is a guess, since the data came with none.
    """
    data = read_data(folder, versions, declared.plans)
    results = Results()
    everyone = Analysis(data, results, alpha or data.study.alpha)
    included = replace(everyone, data=data.included)
    simulated = notices.simulated(data, assumed)
    cautions = list(notices.cautions(data, folder, assumed))
    _note_warnings(everyone)
    _note_what_is_absent(everyone)

    mark = ", ".join(simulated).capitalize()
    main_part = [flow(everyone), declared_hypotheses(everyone, declared, mark)]

    plans_section, plan_scores = helpfulness(everyone, folder)
    appendix = [
        drop_out(everyone),
        plans_section,
        *exploratory_sections(everyone, declared.plans, manifest.is_from_first_release(folder)),
    ]
    # These two name the tests that gave numbers, so they are made last.
    main_part.append(methods(included, data, assumed, declared, folder))
    appendix.append(further_methods(included, assumed))

    report = Report(
        title=folder.resolve().name if assumed else data.study.title,
        summary=_summary(included),
        notices=[*simulated.values(), *cautions],
        mark=mark,
        sections=_without_what_is_empty(main_part),
        appendix=_without_what_is_empty(appendix),
        appendix_intro=_appendix_intro(included),
    )
    write_report(report, results, out, plan_scores)
    return report


def _note_warnings(everyone: Analysis) -> None:
    """Put the report's warnings among the numbers too, since results.csv may travel without it."""
    data, results = everyone.data, everyone.results
    counts = {"bots": data.people["bot"].sum(), "pending_ratings": data.included.pending_ratings}
    if data.has("assistant"):
        counts["scripted_trials"] = data.trials["assistant"].isin(SCRIPTED).sum()
    for name, count in counts.items():
        results.add(ResultKey("data", name), {"count": count})
    results.add(ResultKey("data", "significance_level"), {"value": everyone.alpha})


def _note_what_is_absent(everyone: Analysis) -> None:
    """Note the study's factors and scores that no section will find in the data."""
    data, skipped = everyone.data, everyone.results.skipped
    for factor in data.study.factors:
        if factor in data.factors or (factor in data.judged.factors and not data.study.tasks):
            continue
        if factor not in data.blocks.factors:
            skipped[f"Every test of {factor.name}"] = f"there is no column {factor.name}"
        elif data.study.tasks:
            skipped[f"The trials by {factor.name}"] = f"trials.csv has no column {factor.name}"
    for measure in data.blocks.unanswered:
        skipped[measure] = data.why_no_blocks or f"{BLOCKS} has no values of this score, or of all its items"
    for measure in data.unanswered:
        skipped[measure] = "participants.csv has no values of this score, or of all its items"
    for item in data.changed_kind:
        skipped[item] = "in another version this item's answers are not numbers"


def _summary(included: Analysis) -> str:
    data = included.data
    sample = [counted(len(data.people), "participant")]
    if data.study.tasks:
        sample.append(counted(len(data.trials), "trial"))
    if data.judgements.designs:
        sample.append(counted(len(data.judgements.rows), "judgement"))
    return f"{listed(sample)} are included."


def _appendix_intro(included: Analysis) -> str:
    return (
        "Nothing here is a declared test. Among many tests some are significant by chance, so report any of"
        " these as exploratory. Each Holm p allows only for the tests of its own table, and a row is bold if"
        f" it is below {significance_level(included.alpha)}. results.csv has more tests than this page."
    )


def _without_what_is_empty(sections: Sequence[ReportSection | None]) -> list[ReportSection]:
    shown = []
    for section in filter(None, sections):
        parts = [part for part in section.parts if not part.is_empty]
        if parts or section.intro_stands_alone:
            shown.append(replace(section, parts=parts))
    return shown
