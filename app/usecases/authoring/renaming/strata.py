"""Carries an item's new numbers into the cuts that sort its answers into strata."""

from collections.abc import Mapping
from itertools import pairwise

from app.domain.conditions import as_number
from app.domain.questionnaires.items.item import Item
from app.domain.study.strata import Stratifier
from app.usecases.authoring.renaming.items import new_numbers
from app.usecases.authoring.renaming.names import Data


def carry_cuts(by: Stratifier, data: Data, old: Item, entered: Data) -> list[str]:
    """Changes the stratifier's `data` so that the same answers stay together, and says what it did."""
    if not by.cut_at:
        return []
    name = entered["id"] or old.id
    stays = f"The strata of {name} are still cut at {_listed(by)}"
    advice = "Check them under Cells and targets."
    if (old.min, old.max) != (entered.get("min"), entered.get("max")) and old.kind == "slider":
        return [f"{stays}, although its points have changed. {advice}"]

    strata = {
        float(number): by.stratum({by.item: was})
        for was, now in new_numbers(old, entered).items()
        if (number := as_number(now)) is not None
    }
    if _sorts_alike(by, strata):
        return []
    changes = (high for low, high in pairwise(sorted(strata)) if strata[low] != strata[high])
    carried = by.but(cut_at=tuple(changes))
    if not carried.cut_at or not _sorts_alike(carried, strata):
        return [f"{stays}, and now hold other answers: no cuts keep the same ones together. {advice}"]
    data["cut_at"] = list(carried.cut_at)
    return [f"The strata of {name} are now cut at {_listed(carried)}, so that they hold the same answers."]


def _sorts_alike(by: Stratifier, strata: Mapping[float, object]) -> bool:
    """Whether it puts together just those numbers that have one stratum."""
    pairs = {(stratum, by.stratum({by.item: number})) for number, stratum in strata.items()}
    return len(pairs) == len({old for old, _ in pairs}) == len({new for _, new in pairs})


def _listed(by: Stratifier) -> str:
    return ", ".join(f"{cut:.15g}" for cut in sorted(by.cut_at))
