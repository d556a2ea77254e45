"""What a study's scored stimuli are like, and so which measures it has."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from app.domain.columns import Column
from app.domain.measures.judgements import columns
from app.domain.measures.judgements.columns import Measure
from app.domain.measures.judgements.judgement import Judgement
from app.domain.participation.judging.advice import advice_key, one_of_each_sort
from app.domain.participation.judging.events import StimulusAnswered
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.stimuli.runs import RecordedRun
from app.domain.stimuli.stimulus import Stimulus
from app.domain.study.definition import Study
from app.domain.study.stimulus_pools import Pool
from app.domain.values import Answers

# What the columns of the items that go with a first answer begin with.
FIRST = "first_"


@dataclass(frozen=True)
class Judged:
    """The stimuli of a study that count, which are all but those for practice."""

    study: Study

    @cached_property
    def pools(self) -> list[Pool]:
        return [pool for pool in self.study.stimulus_pools.values() if pool.places and not pool.page.practice]

    @cached_property
    def stimuli(self) -> list[Stimulus]:
        ids = set[str]().union(*(pool.ids for pool in self.pools))
        return [stimulus for stimulus in self.study.stimuli if stimulus.id in ids]

    @cached_property
    def questions(self) -> list[Stimulus]:
        return [stimulus for stimulus in self.stimuli if not stimulus.run]

    @cached_property
    def runs(self) -> list[RecordedRun]:
        return [stimulus.run for stimulus in self.stimuli if stimulus.run]

    @cached_property
    def advice_keys(self) -> list[str]:
        return list(dict.fromkeys(key for question in self.questions for key in question.advice))

    @cached_property
    def tags(self) -> list[str]:
        return list(dict.fromkeys(tag for stimulus in self.stimuli for tag in stimulus.tags))

    @cached_property
    def withholds_advice(self) -> bool:
        """Whether someone can get a question without the advice that others get."""
        study = self.study
        sorts = one_of_each_sort(self.questions)
        for levels in study.all_levels:
            settings = study.settings_for(levels)
            if any(advice_key(one, study.factor, levels, settings) is None for one in sorts):
                return True
        return False

    @cached_property
    def asks_first_answers(self) -> bool:
        return bool(self.advice_keys) and any(settings.first_answer for settings in self.study.all_settings)

    @property
    def shuffles_options(self) -> bool:
        return any(one.options for pool in self.pools if pool.page.shuffle_options for one in pool.stimuli)

    @cached_property
    def run_views(self) -> list[str]:
        if not self.runs:
            return []
        return list(dict.fromkeys(settings.run_view for settings in self.study.all_settings))

    @property
    def has_steps_to_open(self) -> bool:
        return any(view != "whole" for view in self.run_views)

    @property
    def has_faulty_steps(self) -> bool:
        return any(run.faulty_steps and not run.went_right for run in self.runs)

    @cached_property
    def questionnaires(self) -> list[Questionnaire]:
        """The researcher's items that go with a final answer."""
        asked = (pool.page.final_questionnaire for pool in self.pools)
        return list({one.id: one for one in asked if one.items}.values())

    @cached_property
    def first_questionnaires(self) -> list[Questionnaire]:
        """Those that go with a first answer. Pages that share a questionnaire may ask different parts."""
        if not self.asks_first_answers:
            return []
        return [pool.page.first_questionnaire for pool in self.pools if pool.page.with_first_answer]

    @cached_property
    def measures(self) -> list[Measure]:
        """Planlab's own, as far as they can apply here."""
        return list(self._measures()) if self.stimuli else []

    def _measures(self) -> Iterator[Measure]:
        yield columns.ACCURACY
        if self.advice_keys:
            yield from columns.OF_ADVICE
        if self.withholds_advice:
            yield columns.BASELINE
        if self.asks_first_answers:
            yield from columns.OF_FIRST_ANSWERS
        if self.runs:
            yield from columns.OF_VERDICTS
        if self.has_faulty_steps:
            yield from columns.OF_FAULTY_STEPS
        if self.has_steps_to_open:
            yield from columns.OF_OPENING
        if self.has_steps_to_open and self.has_faulty_steps:
            yield columns.OPENED_FAULTY
        yield columns.SECONDS
        if any(pool.page.confidence for pool in self.pools):
            yield columns.CONFIDENCE
            if self.asks_first_answers:
                yield columns.FIRST_CONFIDENCE

    @cached_property
    def answer_columns(self) -> list[Column[Judgement]]:
        """Those of the researcher's items: with the final answer, and then with the first."""
        final = [column for asked in self.questionnaires for column in asked.columns()]
        first = {column.name: column for asked in self.first_questionnaires for column in asked.columns()}
        return [
            *(column.via(lambda judgement: _answers(judgement.final)) for column in final),
            *(of_first_answer(column) for column in first.values()),
        ]

    @cached_property
    def averaged(self) -> list[Column[Judgement]]:
        """The measures, scales and numeric items of which a participant has a mean."""
        names = {name for asked in self.questionnaires for name in _numeric_names(asked)}
        names |= {FIRST + name for asked in self.first_questionnaires for name in _numeric_names(asked)}
        return [*self.measures, *(column for column in self.answer_columns if column.name in names)]


def _answers(event: StimulusAnswered | None) -> Answers:
    return event.answers | event.presentation if event else {}


def of_first_answer(column: Column[Answers]) -> Column[Judgement]:
    named = replace(
        column, name=FIRST + column.name, description=f"With the first answer: {column.description}"
    )
    return named.via(lambda judgement: _answers(judgement.first))


def _numeric_names(questionnaire: Questionnaire) -> Iterator[str]:
    yield from (scale.id for scale in questionnaire.scales)
    for item in questionnaire.items:
        checks = {check.id for check in item.checks}
        if not item.check:
            yield from (one.name for one in item.columns() if one.type != "text" and one.name not in checks)
