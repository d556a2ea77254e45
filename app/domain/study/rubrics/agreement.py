"""How well two raters agree under a rubric."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from app.domain.measures.rating import Agreement, agreement
from app.domain.study.rubrics.declaration import Rubric, chosen_in


class CodeAgreement(NamedTuple):
    """`code` is empty, unless raters tick several, when each has its own agreement."""

    code: str
    agreement: Agreement


def agreement_under(
    rubric: Rubric, first: str, second: str, pairs: Sequence[tuple[str, str]]
) -> Iterator[CodeAgreement]:
    """`pairs` has the two raters' ratings of each text that both have rated."""
    if rubric.levels:
        levels = [(int(one), int(other)) for one, other in pairs]
        yield CodeAgreement("", agreement(first, second, levels, is_ordered=True))
    elif not rubric.several:
        yield CodeAgreement("", agreement(first, second, pairs, is_ordered=False))
    else:
        for code in rubric.choices:
            ticks = [(code in chosen_in(one), code in chosen_in(other)) for one, other in pairs]
            yield CodeAgreement(code, agreement(first, second, ticks, is_ordered=False))
