"""The pages that one participant goes through."""

from typing import TYPE_CHECKING

from app.domain.participation.page import RoutePage, RouteSoFar
from app.domain.participation.progress import Progress

if TYPE_CHECKING:
    from app.domain.study.definition import Study


def route(study: "Study", progress: Progress) -> list[RoutePage]:
    levels = tuple(progress.levels | slot.levels for slot in progress.schedule) or (progress.levels,)
    laid_out = RouteSoFar(study, progress, levels, pages=[])
    for definition in study.pages:
        laid_out.pages += list(definition.lay_out(laid_out))
    return laid_out.pages


def percent_done(pages: list[RoutePage], index: int) -> int:
    """How far someone on this page has come. Consent counts as a page that is done."""
    weights = [page.definition.weight for page in pages]
    return round(100 * (sum(weights[:index]) + 1) / (sum(weights) + 1))
