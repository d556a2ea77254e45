"""judgements.csv and stimuli.csv, and each participant's means over their judgements."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from app.domain.columns import Column
from app.domain.measures.judgements import reliance, verdicts
from app.domain.measures.judgements.judgement import Judgement
from app.domain.stimuli.stimulus import Stimulus
from app.domain.study.definition import Study
from app.domain.study.judged import Judged
from app.export.columns import BOT, PARTICIPANT, ExportTable, block_column, condition_column, factor_column
from app.export.records import Record


def _listed(steps: Sequence[int]) -> str:
    """With commas, a spreadsheet could take two steps for one number."""
    return "; ".join(map(str, steps))


_ID: Column[Stimulus] = Column("stimulus", "text", "The stimulus's id", lambda stimulus: stimulus.id)
_TRUE_ANSWER: Column[Stimulus] = Column(
    "true_answer", "text", "The question's true answer", lambda stimulus: stimulus.answer
)
_STEPS: Column[Stimulus] = Column(
    "steps",
    "integer",
    "The run's steps, without those that are trimmed. Steps are numbered from 1 among these",
    lambda stimulus: len(stimulus.run.shown_steps) if stimulus.run else None,
)
_WENT_RIGHT: Column[Stimulus] = Column(
    "went_right",
    "yes/no",
    "The run's outcome; empty if nobody has marked it",
    lambda stimulus: stimulus.run.went_right if stimulus.run else None,
)
_FAULTY_STEPS: Column[Stimulus] = Column(
    "faulty_steps",
    "text",
    "The steps that are marked as faulty, with semicolons between; empty for a run that went right",
    lambda stimulus: (
        _listed(stimulus.run.faulty_steps) if stimulus.run and not stimulus.run.went_right else None
    ),
)


def _facts(judged: Judged) -> Iterator[Column[Stimulus]]:
    """What both tables say of a stimulus."""
    if judged.questions:
        yield _TRUE_ANSWER
    if judged.runs:
        yield from (_STEPS, _WENT_RIGHT)
    if judged.has_faulty_steps:
        yield _FAULTY_STEPS
    yield from map(_tag_column, judged.tags)


def _tag_column(tag: str) -> Column[Stimulus]:
    return Column(f"tag.{tag}", "text", f"The stimulus's tag {tag}", lambda stimulus: stimulus.tags.get(tag))


def _has_judgements(study: Study) -> bool:
    return bool(Judged(study).stimuli)


# judgements.csv

_THEIR_VERSION: Column[Record] = Column(
    "study_version",
    "integer",
    "The version that they took. With stimulus, it names a row of stimuli.csv",
    lambda record: record.version if record.version.isdigit() else None,
)
_POSITION: Column[Judgement] = Column(
    "position",
    "integer",
    "Where it came among the participant's stimuli, from 1. Practice has no row",
    lambda judgement: judgement.shown.position,
)
_SITTING: Column[Judgement] = Column(
    "sitting", "integer", "The sitting in which it came, from 1", lambda judgement: judgement.sitting
)
_STUDY_PAGE: Column[Judgement] = Column(
    "study_page",
    "text",
    "The number of its page in study.yaml, from 1. The first page inside the third is 3.1",
    lambda judgement: judgement.shown.study_page,
)
_OPTION_ORDER: Column[Judgement] = Column(
    "option_order",
    "text",
    "The options in the order shown, with | between them; empty unless they were shuffled",
    lambda judgement: " | ".join(judgement.shown.option_order),
)
_FINISHED: Column[Judgement] = Column(
    "finished",
    "yes/no",
    "They gave their final answer. Until then, the measures are empty",
    lambda judgement: judgement.final is not None,
)
_OF_ADVICE: tuple[Column[Judgement], ...] = (
    Column(
        "advice_shown",
        "yes/no",
        "The question came with advice; empty for a run",
        lambda judgement: None if judgement.stimulus.run else judgement.shown.advice is not None,
    ),
    Column(
        "advice_level",
        "text",
        "Which of the question's advice they got; stimuli.csv has its words",
        lambda judgement: judgement.shown.advice,
    ),
    Column(
        "advised_answer",
        "text",
        "The answer that the advice stands for, also where it was not shown",
        reliance.advised_answer,
    ),
    Column(
        "advice_right",
        "yes/no",
        "The advised answer is the true one, also where it was not shown",
        reliance.advice_right,
    ),
)
_RUN_VIEW: Column[Judgement] = Column(
    "run_view",
    "text",
    "How the run was shown",
    lambda judgement: judgement.shown.run_view,
    "whole; steps; summary",
)
_OF_VERDICTS: tuple[Column[Judgement], ...] = (
    Column("said_wrong", "yes/no", "Their verdict is that the run went wrong", verdicts.said_wrong),
    Column(
        "chosen_step",
        "integer",
        "The step at which they say it went wrong; empty if they pointed to none",
        verdicts.chosen_step,
    ),
)
_OPENED_STEPS: Column[Judgement] = Column(
    "opened_steps",
    "text",
    "The steps that they unfolded or came to, in the order in which they first did, with semicolons between;"
    " empty where the run was shown whole",
    lambda judgement: _listed(judgement.opened),
)


def _responses(judged: Judged) -> Iterator[Column[Judgement]]:
    is_typed = any(not question.choices for question in judged.questions)
    if judged.asks_first_answers:
        yield Column(
            "first_response",
            "text",
            "Their own answer, before the advice",
            lambda judgement: judgement.first.answer if judgement.first else None,
            private=is_typed,
        )
    if judged.questions:
        yield Column(
            "response",
            "text",
            "Their final answer to the question",
            lambda judgement: (
                judgement.final.answer if judgement.final and not judgement.stimulus.run else None
            ),
            private=is_typed,
        )
    if judged.runs:
        yield from _OF_VERDICTS
    if judged.has_steps_to_open:
        yield _OPENED_STEPS


def _columns(study: Study) -> list[Column[Judgement]]:
    judged = Judged(study)
    design: list[Column[Judgement]] = [
        factor_column(factor).via(lambda judgement: judgement.shown.levels) for factor in study.factors
    ]
    if study.block_factors:
        design.append(block_column(study).via(lambda judgement: judgement.shown.block))
    if study.breaks:
        design.append(_SITTING)
    if len(judged.pools) > 1:
        design.append(_STUDY_PAGE)
    if judged.shuffles_options:
        design.append(_OPTION_ORDER)
    if judged.runs and _RUN_VIEW.name not in study.factor:
        design.append(_RUN_VIEW)
    return [
        *design,
        _ID.via(lambda judgement: judgement.stimulus),
        _POSITION,
        _FINISHED,
        *(column.via(lambda judgement: judgement.stimulus) for column in _facts(judged)),
        *(_OF_ADVICE if judged.advice_keys else ()),
        *_responses(judged),
        *judged.measures,
        *judged.answer_columns,
    ]


TABLE = ExportTable(
    "judgements.csv",
    "A row per participant and stimulus",
    rows=lambda record: record.scored_judgements,
    participant_columns=lambda study: [PARTICIPANT, BOT, _THEIR_VERSION, condition_column(study)],
    row_columns=_columns,
    key=("participant", "position"),
    is_for=_has_judgements,
)


# stimuli.csv


class StimulusRow(NamedTuple):
    version: str
    stimulus: Stimulus


_VERSION: Column[StimulusRow] = Column(
    "study_version",
    "integer",
    "The version that has it in this form; empty for a draft that bots took",
    lambda row: row.version if row.version.isdigit() else None,
)
_TEXT: Column[Stimulus] = Column(
    "text", "text", "The question, or what stood above the run", lambda stimulus: stimulus.text
)
_PICTURE: Column[Stimulus] = Column(
    "picture",
    "text",
    "Its picture's name among the study's media",
    lambda stimulus: stimulus.picture.file if stimulus.picture else None,
)
_OPTIONS: Column[Stimulus] = Column(
    "options",
    "text",
    "What people chose from, with | between; empty if they typed their answer",
    lambda stimulus: " | ".join(stimulus.choices),
)
_OF_RECORDINGS: tuple[Column[Stimulus], ...] = (
    Column(
        "source",
        "text",
        "The file that the run was imported from",
        lambda stimulus: stimulus.run.source if stimulus.run else None,
    ),
    Column(
        "model",
        "text",
        "Who ran it, as the recording says",
        lambda stimulus: stimulus.run.model if stimulus.run else None,
    ),
)


def _advice_columns(key: str) -> Iterator[Column[Stimulus]]:
    yield Column(
        f"advice.{key}",
        "text",
        f"The advice for {key}, before any pipe is filled in",
        lambda one: one.advice.get(key),
    )
    yield Column(
        f"advised.{key}",
        "text",
        "The answer that this advice stands for",
        lambda one: one.advised_by(key) if key in one.advice else None,
    )


def _stimulus_columns(study: Study) -> list[Column[StimulusRow]]:
    judged = Judged(study)
    columns = [_ID, _TEXT]
    if any(stimulus.picture for stimulus in judged.stimuli):
        columns.append(_PICTURE)
    if judged.questions:
        columns.append(_OPTIONS)
    columns += _facts(judged)
    columns += [column for key in judged.advice_keys for column in _advice_columns(key)]
    if judged.runs:
        columns += _OF_RECORDINGS
    return [_VERSION, *(column.via(lambda row: row.stimulus) for column in columns)]


def _stimulus_rows(record: Record) -> list[StimulusRow]:
    return [StimulusRow(record.version, judgement.stimulus) for judgement in record.scored_judgements]


STIMULI = ExportTable(
    "stimuli.csv",
    "A row per version and stimulus that someone was shown",
    rows=_stimulus_rows,
    participant_columns=lambda study: [],
    row_columns=_stimulus_columns,
    once=lambda row: (row.version, row.stimulus.id),
    is_for=_has_judgements,
)


# Means, for participants.csv and blocks.csv


def mean_columns(study: Study) -> list[Column[Sequence[Judgement]]]:
    """Columns that sum up some finished judgements. A study without any has none."""
    judged = Judged(study)
    if not judged.stimuli:
        return []
    count: Column[Sequence[Judgement]] = Column(
        "stimuli_judged", "integer", "The stimuli to which they gave a final answer, without practice", len
    )
    # A name that comes twice is refused for judgements.csv, where the author can see which item has it.
    by_name = {column.name: column for column in judged.averaged}
    return [count, *map(_mean_column, by_name.values())]


def _mean_column(column: Column[Judgement]) -> Column[Sequence[Judgement]]:
    def mean(judgements: Sequence[Judgement]) -> float | None:
        values = [value for value in map(column.get, judgements) if isinstance(value, int | float)]
        return fmean(values) if values else None

    description = f"The mean of {column.name} over their finished rows of judgements.csv that have a value"
    return Column(f"mean_{column.name}", "number", description, mean, private=column.private)
