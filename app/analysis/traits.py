"""Tells what people bring along from what a factor could have changed."""

from app.analysis.data import StudyData
from app.domain.conditions import tests_in
from app.domain.participation.facts import split_key
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.study.definition import Study
from app.domain.study.outline import PlacedPage

TRAIT_SCALES = ("tia_familiarity", "tia_propensity")
# These are traits wherever they are asked.
_KNOWN = {"age", "llm_expertise", "assistant_expertise", *TRAIT_SCALES}


def traits(data: StudyData) -> set[str]:
    """The scores that are described and not tested: known traits, and all that precedes the manipulation."""
    study = data.study
    before, after = _around_first_varied_page(study)
    only_pages_vary = not (study.tasks or study.block_factors or data.judgements.designs)
    found = _KNOWN & set(data.scores)
    for page in data.questionnaires:
        if page.id in after:
            continue
        if not page.follows_tasks or (only_pages_vary and page.id in before):
            found.update(page.measures)
    return found


def _around_first_varied_page(study: Study) -> tuple[set[str], set[str]]:
    """The questionnaires before the first page that differs by level, and those from that page on."""
    ids: list[str | None] = [
        placed.page.questionnaire.id if isinstance(placed.page, QuestionnairePage) else None
        for placed in study.outline
    ]
    for index, placed in enumerate(study.outline):
        if _differs_by_level(study, placed):
            return set(filter(None, ids[:index])), set(filter(None, ids[index:]))
    return set(), set()


def _differs_by_level(study: Study, placed: PlacedPage) -> bool:
    """Whether a factor decides who gets the page, or what it says."""
    keys = [test.key for rule in placed.rules for test in tests_in(rule)]
    if any(split_key(key)[0] == "factor" or study.factor_behind(key) for key in keys):
        return True
    if placed.page.inner_pages:
        return False
    written = placed.page.model_dump_json()
    return any(f"{mark}factor.{name}" in written for mark in ("${", '"') for name in study.factor)
