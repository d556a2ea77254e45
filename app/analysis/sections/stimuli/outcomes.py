"""The section with the outcomes of judgements by condition."""

from collections.abc import Iterator, Sequence

from app.analysis.inference import Analysis
from app.analysis.reading import JUDGEMENTS
from app.analysis.report.parts import (
    ReportPart,
    ReportSection,
    ReportTable,
)
from app.analysis.report.phrases import estimate, listed
from app.analysis.results import ALL, ResultKey
from app.analysis.sections.choices import choice_table
from app.analysis.sections.reliability import judgement_reliability_table
from app.analysis.sections.stimuli.each import stimulus_tables
from app.analysis.sections.stimuli.means import combination_table, intervals_table, shares_chart, tag_table
from app.analysis.statistics.detection import detection, tally, why_no_d_prime

_INTRO = (
    "A judgement is one person's answer to one stimulus, outside practice. Each participant counts once, with"
    " their mean over the judgements to which a measure applies, so a mean of yes and no is a share. Brackets"
    " hold Student's 95% interval, cut off at the ends of the measure's range. A dash is a measure that"
    " cannot apply there."
)
# What is said under a table that has the measure.
_MEANINGS = {
    "agreement": "Agreement is ending on advice that was shown.",
    "over_reliance": "Over-reliance is the share of wrong advice that people ended on.",
    "under_reliance": "Under-reliance is the share of right advice that they did not end on.",
    "matches_advice": (
        "“Same as the advice” also counts people who were shown none: for them it is a baseline, and no"
        " reliance."
    ),
    "switched_to_advice": "Switching to the advice is of the first answers that it contradicted.",
    "took_right_advice": "Taking right advice is of wrong first answers.",
    "resisted_wrong_advice": "Resisting wrong advice is of right first answers.",
    "hit": "Hits are the runs that went wrong and were called so.",
    "false_alarm": "False alarms are the runs that went right and were called wrong.",
    "fault_found": "A fault is found if they pointed to a faulty step, of all runs that have one.",
    "step_distance": (
        "The accuracy, distance and offset of a step are only of those who pointed to one, against the"
        " nearest faulty step. A negative offset is too early."
    ),
    "first_response_seconds": "The time to answer includes the first answer, wherever one was asked.",
    "opened_count": "A run that is shown whole has no steps to open, and nothing tells which were read.",
}
_OF_ADVICE = (
    "first_accuracy",
    "agreement",
    "matches_advice",
    "over_reliance",
    "under_reliance",
    "switched",
    "switched_to_advice",
    "took_right_advice",
    "resisted_wrong_advice",
)
_OF_RUNS = (
    "hit",
    "false_alarm",
    "fault_found",
    "step_accuracy",
    "step_distance",
    "step_offset",
    "opened_count",
    "opened_share",
    "opened_faulty",
)
_OF_CONFIDENCE = ("first_confidence", "confidence", "confidence.when_right", "confidence.when_wrong")
_TIMES = ("first_response_seconds", "response_seconds")


def stimulus_outcomes(analysis: Analysis) -> ReportSection | None:
    judgements = analysis.data.judgements
    if not len(judgements.rows):
        if judgements.designs and len(analysis.data.people):
            analysis.results.skipped["Judgements"] = f"{JUDGEMENTS} has no finished row of anyone included"
        return None
    parts = [
        *_of_questions(analysis),
        *_of_runs(analysis),
        _of_confidence(analysis),
        *combination_table(analysis),
        *tag_table(analysis),
        choice_table(analysis, "judgements"),
        judgement_reliability_table(analysis),
        *stimulus_tables(analysis),
    ]
    return ReportSection("Judgements", _INTRO, parts)


def _of_questions(analysis: Analysis) -> Iterator[ReportPart]:
    judgements = analysis.data.judgements
    if not judgements.has_questions:
        return
    accuracy = "accuracy.on_questions" if judgements.has_runs else "accuracy"
    yield _table(analysis, "answers", "Answers by condition", [accuracy, *_OF_ADVICE])
    charted = [accuracy, "agreement", "switched_to_advice", "over_reliance", "under_reliance"]
    yield shares_chart(analysis, "answers_by_condition", "Answers by condition", charted)
    split = [
        f"{column}.{part}"
        for column in ("accuracy", "matches_advice", "switched", "confidence", *judgements.scores)
        for part in ("right_advice", "wrong_advice")
    ]
    sentence = "The questions are split by whether their advice is right."
    if judgements.measures("matches_advice"):
        sentence += (
            " People who were shown none are split by the advice that they did not see, as a baseline."
        )
    yield _table(analysis, "by_advice", "With right and with wrong advice", split, sentence)
    yield shares_chart(analysis, "accuracy_by_advice", "Accuracy with right and with wrong advice", split[:2])


def _of_runs(analysis: Analysis) -> Iterator[ReportPart]:
    judgements = analysis.data.judgements
    if not judgements.has_runs:
        return
    accuracy = "accuracy.on_runs" if judgements.has_questions else "accuracy"
    yield _table(analysis, "verdicts", "Verdicts on runs by condition", [accuracy, *_OF_RUNS])
    charted = [accuracy, "hit", "false_alarm", "fault_found"]
    yield shares_chart(analysis, "verdicts_by_condition", "Verdicts on runs by condition", charted)
    if "went_right" in judgements.rows:
        yield _discrimination(analysis)


def _of_confidence(analysis: Analysis) -> ReportTable:
    judgements = analysis.data.judgements
    topics = {"confidence": _OF_CONFIDENCE, "ratings": judgements.scores, "time": _TIMES}
    title = listed(topic for topic, columns in topics.items() if judgements.measures(*columns))
    sentence = "Times are skewed, so results.csv has the median of people's means too."
    if any(pool.page.confidence for judged in judgements.designs for pool in judged.pools):
        sentence = f"Confidence runs from 1 to 5. {sentence}"
    columns = [*_OF_CONFIDENCE, *judgements.scores, *_TIMES]
    return _table(analysis, "confidence_and_time", f"{title.capitalize()} by condition", columns, sentence)


def _table(
    analysis: Analysis, name: str, title: str, columns: Sequence[str], sentence: str = ""
) -> ReportTable:
    judgements = analysis.data.judgements
    measures = judgements.measures(*columns)
    described = {
        group: {measure: analysis.described(measure, ALL, group) for measure in measures}
        for group in analysis.data.judged.group_names
    }
    own = [column for column in columns if column not in judgements.scores and judgements.measures(column)]
    meanings = [_MEANINGS[column] for column in own if column in _MEANINGS]
    return intervals_table(
        analysis, name, title, measures, described, " ".join([*meanings, sentence]).strip()
    )


def _discrimination(analysis: Analysis) -> ReportTable:
    rows = []
    labels = analysis.names.groups(analysis.data.judged.group_names)
    for group, own in analysis.data.judged.groups(analysis.data.judgements.rows):
        counts = tally(own["said_wrong"], 1 - own["went_right"])
        key = ResultKey("detection", "said_wrong", ALL, group)
        if reason := why_no_d_prime(counts):
            analysis.results.not_computed[key] = reason
            continue
        found = detection(counts)
        kept = {
            name: value
            for name, value in found.items()
            if name.startswith(("people", "d_prime", "criterion"))
        }
        numbers = analysis.results.add(key, kept)
        rows.append([labels[group], estimate(numbers, "d_prime"), estimate(numbers, "criterion")])
    sentence = (
        "d\N{PRIME} is how well people told failed runs from sound ones, and 0 is guessing. A criterion"
        " above 0 is a leaning to say that a run went right. Both come from pooled counts, each raised by"
        " 0.5, with 95% intervals from resampling people."
    )
    header = ["Condition", "d\N{PRIME} [95% CI]", "Criterion [95% CI]"]
    return ReportTable("verdicts_detection", "Telling failed runs from sound ones", header, rows, sentence)
