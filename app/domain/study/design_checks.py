"""The launch checks of a study's factors, blocks, rules and pipes."""

import itertools
from collections.abc import Iterator
from typing import Any

from app.domain.base import counted
from app.domain.conditions import Rule, tests_in
from app.domain.languages.english import first_few
from app.domain.participation.mentions import mentions, texts_in
from app.domain.participation.pages.containers import GroupPage
from app.domain.piping import broken_pipes_in, lookalikes_in
from app.domain.settings import PROMPTS
from app.domain.study.check import Check
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.study.labels import factor_label, level_label, quoted_cell
from app.domain.study.reach import unreachable
from app.domain.study.schedule import Place, schedule, someones_route
from app.domain.study.stimulus_checks import advice_given
from app.domain.trial.settings import ModelSettings, ModePrompts
from app.domain.values import Levels

_MOST_NAMED = 8


def design_checks(study: Study) -> Iterator[Check]:
    for factor in study.factors:
        yield from levels_alike(study, factor)
        if factor.within:
            yield from _within(study, factor)
    yield from _uneven_shares(study)
    yield from _draws_before_rules(study)
    if lost := list(unreachable(study)):
        detail = f"No cell and no answer meets the condition of: {_listed(lost)}."
        yield Check("warning", "Nobody can reach some of the study", detail, form="pages")
    if shown := _pipes_that_are_none(study):
        detail = f"Participants would read {_listed(shown)}. A pipe is ${{factor.NAME}} or ${{answer.ITEM}}."
        yield Check("warning", "Some text looks like a pipe, and is not filled in", detail, form="pages")


def levels_alike(study: Study, factor: Factor) -> Iterator[Check]:
    if any(mention.key.split(".")[:2] == ["factor", factor.name] for mention in study.mentions):
        return
    for one, other in itertools.combinations(factor.levels, 2):
        has_same_phrases = factor.phrases.get(one) == factor.phrases.get(other)
        if has_same_phrases and _have_same_effect(study, {factor.name: one}, {factor.name: other}):
            yield Check(
                "warning",
                f"The levels “{level_label(factor, one)}” and “{level_label(factor, other)}” of"
                f" {factor_label(factor)} would look the same",
                "Give them different settings, or let a page depend on the factor. A model's settings count"
                " only where the assistant is a language model.",
            )
            return


def _have_same_effect(study: Study, one: Levels, other: Levels) -> bool:
    """Whether two levels' settings have the same effect, whatever the other factors' levels."""
    return all(
        _settings_in_effect(study, cell | within | one) == _settings_in_effect(study, cell | within | other)
        for cell in study.cells.values()
        for within in study.within
    )


def _settings_in_effect(study: Study, levels: Levels) -> dict[str, Any]:
    settings = study.settings_for(levels)
    advice = {"advice": advice_given(study, levels)}
    if settings.assistant_abilities.calls_model:
        return settings.model_dump() | advice
    return settings.model_dump(exclude=ModelSettings.names() | ModePrompts.names()) | advice


def _within(study: Study, factor: Factor) -> Iterator[Check]:
    if not (study.tasks or study.stimulus_pools) and factor.name not in study.block_factors:
        yield Check(
            "obstacle",
            f"Nothing varies with {factor_label(factor)}",
            "A within-participant factor needs a block, tasks or stimuli.",
            form="pages",
        )
        return
    for page in someones_route(study):
        keys = {mention.key for mention in mentions(page.definition)} | page.keys_of_rules
        if factor.name not in page.sure_levels and keys & factor.setting_names:
            yield Check(
                "warning",
                f"Pages depend on {factor_label(factor)}, which varies within participants",
                f"On “{page.name}”, people see the text and questions of all its levels. To show one level's"
                " at a time, put the page into a block.",
                form="pages",
            )
            return


def has_too_few_tasks(study: Study) -> bool:
    """A draft may, since its conditions are often named before its tasks are chosen."""
    return bool(study.tasks) and study.task_count < len(study.within)


def _uneven_shares(study: Study) -> Iterator[Check]:
    if len(study.within) == 1:
        return
    if has_too_few_tasks(study):
        yield Check(
            "obstacle",
            "There are fewer tasks than within-participant conditions",
            f"Each person meets {len(study.within)} conditions, but gets only"
            f" {counted(study.task_count, 'task')}. Each condition needs a task of its own.",
            form="tasks",
        )
        return
    for cell, between in study.cells.items():
        slots = schedule(study, Place(cell, 0, 0), seed=0)
        shares = {
            quoted_cell(study.factors, levels): sum(slot.levels == levels for slot in slots)
            for levels in study.within
        }
        if len(set(shares.values())) > 1:
            who = f"Someone in {quoted_cell(study.factors, between)}" if between else "Someone"
            detail = f"{who} would get: {_listed([f'{count} in {name}' for name, count in shares.items()])}."
            yield Check(
                "warning",
                "The tasks do not divide evenly among the within-participant levels",
                detail,
                form="tasks",
            )
            return


def _draws_before_rules(study: Study) -> Iterator[Check]:
    """What is drawn or shared out, and then ruled out, is not replaced."""
    by_answer = [f"“{task.title}”" for task in study.tasks if _tests_an_answer(task.when)]
    if by_answer and (len(study.within) > 1 or study.task_count < len(study.tasks)):
        yield Check(
            "warning",
            "Answers can leave someone too few tasks",
            f"Tasks are drawn and shared among the levels first. If an answer then rules out one of"
            f" {_listed(by_answer)}, no other takes its place.",
            form="tasks",
        )
    for placed in study.outline:
        group = placed.page
        is_drawn_from = isinstance(group, GroupPage) and group.draw and group.draw < len(group.pages)
        if is_drawn_from and any(page.when for page in group.inner_pages):
            yield Check(
                "warning",
                f"Some people may get too few pages of the group on {placed.name}",
                "Pages are drawn first. If a condition then rules one out, no other takes its place. Give"
                " each condition a group of its own.",
                form=f"page:{placed.number}",
            )


def _tests_an_answer(rule: Rule) -> bool:
    return any(test.key.startswith("answer.") for test in tests_in(rule))


def _pipes_that_are_none(study: Study) -> list[str]:
    shown = []
    for location, text in texts_in(study):
        shown += broken_pipes_in(text)
        if location[-1] not in PROMPTS:
            shown += (f"${{{key}}}" for key in lookalikes_in(text))
    return list(dict.fromkeys(shown))


def _listed(names: list[str]) -> str:
    return first_few(names, _MOST_NAMED)
