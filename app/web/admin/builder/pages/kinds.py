"""The kinds of page as the builder offers them: a plain name, a sentence, and where each cannot go."""

from typing import NamedTuple

from app.domain.participation.pages import PAGE_KINDS
from app.domain.participation.pages.containers import BlockPage, GroupPage
from app.domain.study.definition import Study
from app.usecases.authoring.arranging import Place

MODELS = {kind.model_fields["kind"].default: kind for kind in PAGE_KINDS}


class Kind(NamedTuple):
    name: str
    about: str


# In the order in which they are offered.
KINDS = {
    "text": Kind("Text", "Instructions, a scenario or a picture. It can differ between conditions."),
    "questionnaire": Kind("Questionnaire", "Rating scales, choices and open questions of your own."),
    "tasks": Kind("Tasks", "People oversee an assistant that carries out the study's tasks."),
    "stimuli": Kind("Stimuli", "People answer questions with advice, or judge recorded runs of an agent."),
    "practice": Kind("Practice task", "One task to learn on, which is not scored."),
    "block": Kind("Block", "Repeats some pages for each condition of a within-participant factor."),
    "group": Kind("Group", "Shuffles some pages, draws a few of them, or shows them only to some people."),
    "break": Kind("Break", "Ends a sitting. People come back hours or days later for the rest."),
    "outside": Kind("Outside tool", "Sends people to another site, such as a survey tool, and back."),
    "comparisons": Kind("Plan comparisons", "For each task that has other plans, people pick the better."),
    "questions": Kind("Question tasks", "People follow a plan to answer questions from the question bank."),
}


def why_not(study: Study, kind: str, place: Place) -> str:
    """Why a page of this kind cannot be added here, as far as that is plain before its form. Else ""."""
    model = MODELS[kind]
    holders = [one.page for one in study.outline if one.place == place[:-1][: len(one.place)]]
    is_in_block = any(isinstance(holder, BlockPage) for holder in holders)
    is_shuffled = any(isinstance(holder, GroupPage) and holder.is_random for holder in holders)
    if kind == "block" and not any(factor.within for factor in study.factors):
        return "It needs a factor that varies within participants."
    if is_in_block and not model.may_be_in_block:
        return "It cannot be in a block."
    if is_shuffled and not model.may_be_shuffled:
        return "It cannot be shuffled or drawn."
    if model.is_once_in_a_study and any(page.kind == kind for page in study.all_pages):
        return "The study has this page already."
    if kind == "tasks":
        return _why_no_more_tasks(study, is_in_block)
    if kind == "break" and place == (len(study.pages) + 1,):
        return "It needs a page after it."
    return ""


def _why_no_more_tasks(study: Study, is_in_block: bool) -> str:
    others = [one for one in study.outline if one.page.kind == "tasks"]
    if not others:
        return ""
    if others[0].is_in_block != is_in_block:
        where = "in a block" if others[0].is_in_block else "outside the block"
        return f"The study's tasks are {where}, and all pages of tasks must be."
    if len(others) >= study.most_tasks_in_a_row:
        return "There are too few tasks for another page. Add them under Tasks."
    return ""
