"""The tables of what people picked or ticked."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from app.analysis.asked import Asked, Place, asked_in, rows_of
from app.analysis.data import StudyData
from app.analysis.inference import Analysis
from app.analysis.report.parts import MOST_SIDE_BY_SIDE, ReportTable
from app.analysis.report.phrases import count_of, listed
from app.analysis.results import ALL, ResultKey
from app.analysis.statistics.estimates import share
from app.analysis.variables import Variables, is_counted, label
from app.analysis.wording import plain
from app.domain.questionnaires.items.checkboxes import CheckboxesItem
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.presentation import shown_name

# Of a longer list, such as that of all countries, a table has only what someone chose.
_MOST_OPTIONS_LISTED = 20
_TITLE = "Answers to choice questions"
_NAMES = {
    "pages": "choices",
    "blocks": "choices_in_blocks",
    "trials": "choices_in_trials",
    "judgements": "choices_in_judgements",
}
_SENTENCES = {
    "pages": "Each share is of the people who were shown the item.",
    "blocks": "Each share is of the blocks in which the item was shown, so a person can count several times.",
    "trials": "Each share is of the trials in which the item was shown, so a person can count several times.",
    "judgements": "Each share is of the judgements that had the item, so a person can count several times.",
}
_FILES = {
    "pages": "participants.csv",
    "blocks": "blocks.csv",
    "trials": "trials.csv",
    "judgements": "judgements.csv",
}


class _Showings(NamedTuple):
    """The rows in which one version showed an item, and what was answered in each."""

    rows: pd.DataFrame
    # A column for each option's value, with 1 where it was chosen and 0 where it was not.
    chosen: pd.DataFrame
    labels: dict[str, str]
    # Whether it is known who saw it and left it empty.
    is_complete: bool


def choice_tables(analysis: Analysis, knows_who_was_shown: bool) -> list[ReportTable]:
    """Shares by group, of those who were shown each item. Failing that, shares of all answers given."""
    of_answers = _of_the_answers_given(analysis)
    if not knows_who_was_shown:
        return [of_answers]
    places: tuple[Place, ...] = ("pages", "trials")
    return [choice_table(analysis, place) for place in places]


def choice_table(analysis: Analysis, place: Place) -> ReportTable:
    data = analysis.data
    groups = list(_groups(data, place, rows_of(data, place).iloc[:0]))
    shown_groups = groups if len(groups) <= MOST_SIDE_BY_SIDE + 1 else [ALL]
    rows, of_answers_only = [], []
    for item, versions in _showings(analysis, place).items():
        for answer, entries in _item_rows(analysis, place, item, versions):
            rows.append([label(item), answer, *(entries[group] for group in shown_groups)])
        if not all(showings.is_complete for showings in versions):
            of_answers_only.append(label(item))
    sentence = _SENTENCES[place]
    if of_answers_only:
        sentence += f" For {listed(of_answers_only)} the data does not say that, so only answers count."
    if shown_groups != groups:
        sentence += " results.csv has each group."
    title = _TITLE if place == "pages" else f"{_TITLE} in {place}"
    return ReportTable(
        _NAMES[place],
        title,
        ["Item", "Answer", *analysis.names.groups(shown_groups).values()],
        rows,
        sentence,
        word_columns=2,
    )


def _groups(data: StudyData, place: Place, rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    if place == "judgements":
        return dict(data.judged.groups(rows))
    if place != "blocks":
        return dict(data.groups(rows))
    by_cell = {cell: rows[rows["condition"] == cell] for cell in data.cells}
    return {**dict(data.blocks.groups(rows)), **by_cell, ALL: rows}


def _item_rows(
    analysis: Analysis, place: Place, item: str, versions: list[_Showings]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each answer with its entry for each group. An option counts only in the versions that offered it."""
    rows = pd.concat([showings.rows for showings in versions], ignore_index=True)
    chosen = pd.concat([showings.chosen for showings in versions], ignore_index=True)
    by_group = {group: chosen.loc[own.index] for group, own in _groups(analysis.data, place, rows).items()}
    labels = {value: text for showings in reversed(versions) for value, text in showings.labels.items()}

    def entry(term: str, count: float, total: float) -> str:
        key = ResultKey("choices_shown", item, ALL, term)
        return count_of(analysis.results.add(key, share(count, total)))

    sums = {group: (own.sum(), own.count()) for group, own in by_group.items()}
    for value in chosen:
        entries = {
            group: entry(f"{group}: {value}", counts[value], totals[value])
            for group, (counts, totals) in sums.items()
        }
        if len(labels) <= _MOST_OPTIONS_LISTED or chosen[value].any():
            yield plain(labels[value]), entries
    empty = {group: entry(group, (own.sum(axis=1) == 0).sum(), len(own)) for group, own in by_group.items()}
    if (chosen.sum(axis=1) == 0).any():
        yield "(no answer)", empty


def _showings(analysis: Analysis, place: Place) -> dict[str, list[_Showings]]:
    """By each item's name, its showings in each version, the newest first."""
    found = defaultdict(list)
    for asked in asked_in(analysis.data, place):
        for item in filter(is_counted, asked.questionnaire.items):
            name = asked.measure_name(item.id)
            columns = [column for column in item.columns() if not column.private]
            if absent := [column.name for column in columns if column.name not in asked.rows]:
                reason = f"{_FILES[place]} has no column {listed(absent)}"
                why_no_blocks = analysis.data.why_no_blocks if place == "blocks" else None
                analysis.results.skipped[name] = why_no_blocks or reason
                continue
            showings = _in_version(analysis.data, place, asked, item)
            if len(showings.rows):
                found[name].append(showings)
    return found


def _in_version(data: StudyData, place: Place, asked: Asked, item: Item) -> _Showings:
    rows = asked.rows
    if isinstance(item, CheckboxesItem):
        labels = item.boxes
        ticks = {value: pd.to_numeric(rows[item.name_of(value)], errors="coerce") == 1 for value in labels}
    else:
        labels = {option.value: option.label for option in item.options}
        ticks = {value: rows[item.id] == value for value in labels}
    chosen = pd.DataFrame({value: ticked.to_numpy(dtype=float) for value, ticked in ticks.items()})
    was_shown = chosen.any(axis=1).to_numpy()
    shown = shown_name(item.id)
    if shown in asked.columns:
        if shown in rows:
            was_shown = was_shown | (rows[shown] == 1).to_numpy()
    elif place == "trials":
        was_shown = was_shown | (not item.required)
    elif place == "judgements":
        was_shown = was_shown | (not item.required and _is_asked_with_all(data, asked))
    else:
        # Someone who stopped early may never have come to its page.
        status = data.people["status"].reindex(rows.index)
        was_shown = was_shown | (status.isna() | (status == "completed")).to_numpy()
    is_complete = item.required or shown not in asked.columns or shown in rows
    design = rows.filter(["condition", *data.study.factor])
    return _Showings(design[was_shown], chosen[was_shown], labels, is_complete)


def _is_asked_with_all(data: StudyData, asked: Asked) -> bool:
    """If some stimuli came without the questionnaire, an empty answer may never have been asked for."""
    pools = (pool for judged in data.judgements.designs for pool in judged.pools)
    return all(pool.page.final_questionnaire.id == asked.questionnaire.id for pool in pools)


def _of_the_answers_given(analysis: Analysis) -> ReportTable:
    data = analysis.data
    rows = [
        *_rows_of_answers(analysis, data.people, data.people_variables),
        *_rows_of_answers(analysis, data.trials, data.trial_variables),
    ]
    sentence = "The shares are of the answers given, in all cells together."
    return ReportTable("choices", _TITLE, ["Item", "Answer", "Chosen"], rows, sentence, word_columns=2)


def _rows_of_answers(analysis: Analysis, frame: pd.DataFrame, variables: Variables) -> Iterator[list[str]]:
    # These columns have options too, but nobody chose them.
    not_items = {"condition", "failure_cause", *(factor.name for factor in analysis.data.study.factors)}
    items = [name for name in frame if variables[name].options and name not in not_items]
    for item in items:
        counts = frame[item].value_counts()
        if counts.empty:
            continue
        for option in variables[item].options:
            key = ResultKey("choices", item, ALL, option)
            chosen = analysis.results.add(key, share(counts.get(option, 0), counts.sum()))
            yield [label(item), option, count_of(chosen)]
