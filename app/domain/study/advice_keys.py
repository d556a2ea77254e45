"""Which levels the key of some advice, such as `hedged` or `hedged-long`, stands for."""

from collections.abc import Iterator, Sequence

from app.domain.study.factors import Factor
from app.domain.tables.rows import header_name
from app.domain.values import Levels


def levels_meant_by(key: str, factors: Sequence[Factor]) -> Iterator[Levels]:
    """Each level, or combination of levels in the factors' order, that gets the advice under this key."""
    spelled = header_name(key)
    for index, factor in enumerate(factors):
        for level in factor.levels:
            name = header_name(level)
            if spelled == name:
                yield {factor.name: level}
            elif spelled.startswith(f"{name}_"):
                for rest in levels_meant_by(spelled.removeprefix(f"{name}_"), factors[index + 1 :]):
                    yield {factor.name: level} | rest
