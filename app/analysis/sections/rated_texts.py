"""What the methods say of each rubric: what was rated, by how many, and how well they agreed."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import pandas as pd

from app.analysis.data import StudyData
from app.analysis.reading.text_ratings import read_text_ratings
from app.analysis.report.phrases import number
from app.domain.base import counted
from app.domain.study.definition import Study
from app.domain.study.plain_text import plain
from app.domain.study.rubrics.agreement import agreement_under
from app.domain.study.rubrics.declaration import Rubric, chosen_in
from app.domain.study.rubrics.sources import source_in_words


def rated_texts(included: StudyData, folder: Path) -> Iterator[str]:
    """Nothing is said of a rubric that has no rating in the folder."""
    study = included.study
    if not study.rubrics:
        return
    all_ratings = read_text_ratings(folder, included.people.index)
    for rubric in study.rubrics:
        ratings = all_ratings[all_ratings["rubric"] == rubric.id]
        ratings = ratings.loc[[_is_allowed(rubric, rating) for rating in ratings["rating"]]]
        if len(ratings):
            yield from _account(study, rubric, ratings)


def _is_allowed(rubric: Rubric, rating: str) -> bool:
    """The study may be another than the one that was exported."""
    chosen = chosen_in(rating) if rubric.several else [rating]
    return set(chosen) <= rubric.choices.keys()


def _account(study: Study, rubric: Rubric, ratings: pd.DataFrame) -> Iterator[str]:
    by_text = ratings.pivot(index="text_id", columns="rater_number", values="rating")
    source = plain(source_in_words(rubric, study))
    raters = counted(len(by_text.columns), "rater")
    yield (
        f"For “{rubric.name}”, {raters} judged {source[0].lower()}{source[1:]}"
        f" {_scheme(rubric)}, without being shown the condition"
        f" ({counted(len(by_text), 'distinct text')} of included participants)."
    )
    shared = int((by_text.count(axis=1) > 1).sum())
    if not shared:
        yield "No text was rated twice, so agreement is unknown."
        return
    differing = by_text.index[by_text.nunique(axis=1) > 1]
    yield (
        f"They agreed on {shared - len(differing):,} of the {counted(shared, 'text')} that more than one of"
        f" them rated{_kappas(rubric, by_text)}."
    )
    if len(differing):
        settled = int(differing.isin(ratings.dropna(subset="settled")["text_id"]).sum())
        yield f"A researcher settled {settled:,} of {counted(len(differing), 'disagreement')}."


def _scheme(rubric: Rubric) -> str:
    if rubric.levels:
        return f"from {rubric.levels[0].value} to {rubric.levels[-1].value}"
    return f"with {'any' if rubric.several else 'one'} of {len(rubric.codes)} codes"


def _kappas(rubric: Rubric, by_text: pd.DataFrame) -> str:
    found = []
    for first, second in combinations(by_text.columns, 2):
        both = by_text[[first, second]].dropna()
        pairs = list(zip(both[first], both[second], strict=True))
        found += [one.agreement.kappa for one in agreement_under(rubric, first, second, pairs)]
    kappas = [kappa for kappa in found if kappa is not None]
    if not kappas:
        return ""
    name = "Cohen's kappa with quadratic weights" if len(rubric.levels) > 2 else "Cohen's kappa"
    if len(kappas) == 1:
        return f" ({name} = {number(kappas[0])})"
    over = "codes and pairs of raters" if rubric.several else "pairs of raters"
    return f" ({name} from {number(min(kappas))} to {number(max(kappas))} over {over})"
