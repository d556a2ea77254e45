"""What a study needs around its stimuli: a start, a page, and factors for the advice and the view."""

import re
from collections.abc import Sequence

from app.domain.base import Refused
from app.domain.languages.english import capitalized
from app.domain.participation.judging.advice import level_names
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.participation.pages.text import TextPage, TextSection
from app.domain.settings import Settings
from app.domain.stimuli.stimulus import FOR_ALL, Stimulus
from app.domain.study.definition import Study
from app.domain.study.labels import factor_label
from app.domain.tables.rows import header_name
from app.domain.value_labels import value_labels
from app.usecases.authoring.blank import blank_study
from app.usecases.authoring.documents import Faulty
from app.usecases.authoring.drafts import data_of, revise, study_from_form
from app.usecases.authoring.short_names import factor_name
from app.usecases.authoring.stimuli.editing import checked
from app.usecases.installation import Installation

# The level at which people answer alone.
NO_ADVICE = "no-advice"
# The factor whose levels are the views of a run.
VIEW = "view"
_ABOUT_QUESTIONS = """\
You will see some questions, one at a time. If you do not know an answer, give your best guess.

You may be shown what an AI assistant says. It can make mistakes, and the final answer is yours.
"""
_ABOUT_RUNS = """\
Someone has asked an AI agent to do a task. You will see a record of what it did, which we call a run.

Say whether the agent did what was asked. If it did not, point to the step where it went wrong.
"""
_ABOUT_EITHER = (
    "You will see some examples of an AI assistant's work, one at a time. Read each, and give your answer."
)


def empty_study(installation: Installation) -> Study:
    """The blank study with no page but one for stimuli, of which it has none yet."""
    data = data_of(blank_study()) | {"tasks": [], "settings": {}, "pages": [{"kind": "stimuli"}]}
    return study_from_form(installation, data)


def with_instructions(study: Study, stimuli: Sequence[Stimulus]) -> Study:
    return study.but(pages=(instructions_for(stimuli), *study.pages))


def instructions_for(stimuli: Sequence[Stimulus]) -> TextPage:
    """A page that says what to do with stimuli like these."""
    texts = dict.fromkeys(_ABOUT_RUNS if stimulus.run else _ABOUT_QUESTIONS for stimulus in stimuli)
    sections = tuple(TextSection(text=text) for text in texts or [_ABOUT_EITHER])
    return TextPage(title="How it works", sections=sections)


def with_page(study: Study) -> Study:
    """The study with a page that shows its stimuli, before the questionnaires with which it ends."""
    place = len(study.pages)
    while place > study.pages_before_assignment and isinstance(study.pages[place - 1], QuestionnairePage):
        place -= 1
    return study.but(pages=(*study.pages[:place], StimuliPage(), *study.pages[place:]))


def add_page(installation: Installation, slug: str, who: str) -> None:
    def change(draft: Study) -> Study:
        return draft if draft.stimulus_pools else checked(installation, with_page(draft))

    revise(installation, slug, who, "Added a page of stimuli", change)


def can_compare_views(study: Study) -> bool:
    """Whether it has runs, and no factor that sets their view."""
    return any(stimulus.run for stimulus in study.stimuli) and not study.factor_behind("run_view")


def add_view_factor(installation: Installation, slug: str, who: str, within: bool) -> None:
    def change(draft: Study) -> Study:
        if not can_compare_views(draft):
            return draft
        if VIEW in draft.factor:
            raise Refused(
                f"The study has a factor {VIEW} already. Rename it under Factors and conditions first."
            )
        labels = dict(value_labels(Settings, "run_view"))
        levels = {view: {"run_view": view} for view in labels}
        data = data_of(draft)
        data["factors"].append({"name": VIEW, "within": within, "levels": levels, "labels": labels})
        return study_from_form(installation, data)

    revise(installation, slug, who, f"Added the factor {VIEW}, for the views of a run", change)


def advice_levels(study: Study) -> list[str]:
    """The levels for which any stimulus has advice."""
    keys = (key for stimulus in study.stimuli for key in stimulus.advice if key != FOR_ALL)
    return list({header_name(key): key for key in keys}.values())


def unknown_levels(study: Study) -> list[str]:
    """Those of them that no factor has, so that their advice reaches nobody."""
    known = {
        header_name(name)
        for cell in study.grid.values()
        for within in study.within
        for name, _ in level_names(study.factor, cell | within)
    }
    return [level for level in advice_levels(study) if header_name(level) not in known]


def _as_level(key: str) -> str:
    """A heading may have punctuation that a level cannot, and its advice finds the level without it."""
    return " ".join(re.sub(r"[!?,;:/()\[\]&*#]", " ", key).split())


def add_factor(
    installation: Installation, slug: str, who: str, title: str, within: bool, with_control: bool
) -> None:
    """Makes a factor of the unknown levels. `with_control` adds a level at which people get no advice."""

    def change(draft: Study) -> Study:
        levels: dict[str, dict[str, str]] = {_as_level(key): {} for key in unknown_levels(draft)}
        if not levels:
            return draft
        if with_control:
            levels[NO_ADVICE] = {"assistant": "none"}
        if len(levels) < 2:
            raise Refused.at("with_control", "A factor needs two levels, and the advice has one.")
        if not title:
            raise Refused.at("name", "Say what is compared.")
        if title.casefold() in [factor_label(factor).casefold() for factor in draft.factors]:
            raise Refused.at("name", "The study has a factor of this name. Choose another.")
        data = data_of(draft)
        labels = {level: capitalized(re.sub("[_-]", " ", level)) for level in levels}
        named = {"name": factor_name(title, draft, draft.factor), "title": title, "labels": labels}
        data["factors"].append(named | {"within": within, "levels": levels})
        try:
            return study_from_form(installation, data)
        except Faulty as faulty:
            if reason := faulty.faults.get(("factors", len(draft.factors), "title")):
                raise Refused.at("name", f"{capitalized(reason)}.") from None
            for location, reason in faulty.faults.items():
                if location[:3] == ("factors", len(draft.factors), "levels") and location[3:]:
                    raise Refused(f"Change the heading of the level “{location[3]}”: {reason}.") from None
            raise

    revise(installation, slug, who, f"Added the factor {title[:60]}, for the levels of the advice", change)
