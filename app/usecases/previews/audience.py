"""Who sees a spot: the cells, and the levels of the within-participant factors."""

from app.domain.conditions import Rule
from app.domain.participation.facts import Facts
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.text import TextPage
from app.domain.study.definition import Study
from app.domain.study.factors import cell_name
from app.domain.study.labels import cell_label, told_apart
from app.domain.study.outline import PlacedPage
from app.domain.values import Levels
from app.usecases.previews.spots import Spot


def cell_labels(study: Study) -> dict[str, str]:
    """What each cell that people are assigned to is called, by its code."""
    return told_apart({cell: cell_label(study.factors, levels) for cell, levels in study.cells.items()})


def level_code(within: Levels) -> str:
    """Names a combination of the within-participant factors' levels, as a cell's code does for the others."""
    return cell_name(within.values())


def levels_seeing(study: Study, spot: Spot, cell: str) -> list[Levels]:
    """The combinations of within-participant levels under which someone in this cell may come to it."""
    return [within for within in study.within if spot.is_for_everyone or pages_for(study, spot, cell, within)]


def pages_for(study: Study, spot: Spot, cell: str, within: Levels) -> list[PlacedPage]:
    """Those of the spot's pages that these levels do not rule out."""
    facts = Facts(study, study.cells[cell] | within, spot.task_id or None)

    def may_hold(rule: Rule) -> bool:
        return not rule or facts.allow(rule) is not False

    if spot.task_id and not may_hold(study.task[spot.task_id].when):
        return []
    return [
        placed
        for placed in spot.pages
        if all(map(may_hold, placed.rules)) and any(map(may_hold, _rules_of_contents(placed)))
    ]


def _rules_of_contents(placed: PlacedPage) -> list[Rule]:
    """A page with no section or item to show is passed over."""
    match placed.page:
        case TextPage(sections=sections):
            return [section.when for section in sections]
        case QuestionnairePage(questionnaire=questionnaire):
            return [item.when for item in questionnaire.items]
    return [{}]
