"""Tells the plan and its sections from the other lists in a text.

It gives the whole plan or refuses the text. The rules, in order:

1. Lists titled “Notes”, “Reminders”, “Reasoning” and the like are dropped. Beside other sections, one titled
   “Analysis”, “Prerequisites”, “Requirements” or “Summary” is kept if it may hold steps.
2. A list that is given twice counts once.
3. Beside a numbered list, bulleted ones are dropped, unless they may hold steps or are called the plan.
4. If a list is called the plan (“Proposed plan”, “Steps”, “Final answer”), the lists before it are dropped,
   and so are those under later headings of its level. A list of mere statements is never the plan by name.
5. If each remaining list has a title that could be a step, they are sections: each title is a primary step.
6. Otherwise lists of mere statements are dropped, and then flat lists beside one with dotted sub-steps.
7. If more than one list is left, the text is refused.

Rules 3, 4 and 6 never drop a list whose title names more work, such as “Then pay” or “Book the flight”.
"""

import re

from app.domain.base import Refused
from app.domain.plans.parsing import phrases
from app.domain.plans.parsing.sections import joined_as_sections, section_titles
from app.domain.plans.parsing.text_lines import TextLine
from app.domain.plans.parsing.text_lists import TextList, lists_in

# As in “log_in” and “sell(5)”.
_CALL = re.compile(r"\w+\(|[a-z]+_\w")
_PLAN_WORD = re.compile(r"\b(plan|steps)\b", re.IGNORECASE)


def lines_of_the_plan(lines: list[TextLine]) -> list[TextLine]:
    """The line of each step of the plan, in order."""
    all_lists = list(lists_in(lines))
    lists = _without_notes(all_lists)
    lists = _without_repeats(lists)
    lists = _without_stray_bullets(lists)
    lists = _from_the_plan_on(lists)
    if titles := section_titles(lists, lines):
        lists = joined_as_sections(lines, titles, dropped=set(all_lists) - set(lists))
    else:
        lists = _without_lesser_lists(lists)
    if not lists:
        raise Refused("The text holds no numbered or bulleted steps.")
    if len(lists) > 1:
        raise Refused(f"The text holds {len(lists)} separate lists, and it is not clear which is the plan.")
    return lists[0].lines


def _without_notes(lists: list[TextList]) -> list[TextList]:
    """Rule 1: drops the lists that are titled as notes."""
    work = [candidate for candidate in lists if not _is_notes(candidate, is_first=candidate is lists[0])]
    if not work:
        return lists
    only = work[0]
    if len(work) == 1 and not (only.is_numbered or only.is_called_the_plan or only.is_called_work):
        # Stray bullets do not outrank numbered steps just because those are called an overview.
        work = [candidate for candidate in lists if candidate.is_numbered or candidate is only]
    kept = set(work)
    return [candidate for candidate in lists if candidate in kept or _may_hold_steps(candidate, work)]


def _is_notes(candidate: TextList, is_first: bool) -> bool:
    label = candidate.label
    if not is_first:
        repeats_as_calls = label.lower().startswith("actions") and all(map(_CALL.match, candidate.items))
        if repeats_as_calls or phrases.comments_on_the_plan(label):
            return True
    if phrases.names_notes(label):
        return True
    return any(map(phrases.names_notes, candidate.names)) and not candidate.is_called_the_plan


def _may_hold_steps(notes: TextList, work: list[TextList]) -> bool:
    """Whether a list that is titled as notes is a section of the plan after all."""
    first = work[0]
    both_have_plain_labels = bool(first.label) and not first.heading and not notes.heading
    if notes.has_only_statements or not (notes.shares_heading_level(first) or both_have_plain_labels):
        return False
    title = notes.names[0]
    is_marked_alike = notes.is_numbered == first.is_numbered
    looks_like_steps = is_marked_alike and notes.has_instructions
    if notes.is_between(work):
        return phrases.names_preparation(title) or phrases.names_a_summary(title) or looks_like_steps
    if first.is_called_the_plan:
        return looks_like_steps and title.lower().startswith("prerequisites")
    if phrases.names_preparation(title):
        return is_marked_alike or notes.has_instructions
    return looks_like_steps and phrases.names_a_summary(title)


def _without_repeats(lists: list[TextList]) -> list[TextList]:
    """Rule 2: keeps one of the lists that are the same. Two sections may well have the same steps."""
    by_content = {}
    for candidate in lists:
        texts = tuple(line.text for line in candidate.lines)
        by_content[_title_as_section(candidate, lists[0]), texts] = candidate
    return list(by_content.values())


def _title_as_section(candidate: TextList, first: TextList) -> str:
    """Its title, if it could be a section beside the first list. Otherwise this is empty."""
    title = candidate.title
    if title and first.title and phrases.could_be_a_step(title.text) and not first.is_called_the_plan:
        return title.text
    return ""


def _without_stray_bullets(lists: list[TextList]) -> list[TextList]:
    """Rule 3: drops bulleted lists beside a numbered one."""
    numbered = [candidate for candidate in lists if candidate.is_numbered]
    if not numbered:
        return lists
    plan_is_numbered = any(_PLAN_WORD.search(name) for candidate in numbered for name in candidate.names)

    def may_be_work(bullets: TextList) -> bool:
        if bullets.is_called_work or (bullets.is_between(numbered) and bullets.title):
            return True
        if plan_is_numbered:
            return False
        if bullets.is_called_the_plan:
            return True
        return bullets.shares_heading_level(numbered[0]) and not bullets.has_only_statements

    return [candidate for candidate in lists if candidate.is_numbered or may_be_work(candidate)]


def _from_the_plan_on(lists: list[TextList]) -> list[TextList]:
    """Rule 4: drops what stands before the list that is called the plan, or under a later heading."""
    plan = _list_called_the_plan(lists)
    if not plan:
        return lists
    earlier = set(lists[: lists.index(plan)])

    def stays(candidate: TextList) -> bool:
        is_earlier = candidate in earlier
        if candidate.is_called_the_plan:
            return not is_earlier
        if not is_earlier and not candidate.shares_heading_level(plan):
            return True
        # A short list under “Final answer” may be only the result of the detailed one before it.
        if is_earlier and candidate.is_dotted and plan.is_flat:
            return True
        if candidate.is_called_work:
            return True
        could_be_a_section = candidate.shares_heading_level(plan) or phrases.names_preparation(
            candidate.label
        )
        return could_be_a_section and candidate.has_instructions

    return list(filter(stays, lists))


def _list_called_the_plan(lists: list[TextList]) -> TextList | None:
    """The last list that is called the final plan, or else the first that is called the plan."""
    # Each section may introduce its list with “Steps:”.
    if all(candidate.heading and not phrases.names_the_plan(candidate.heading.text) for candidate in lists):
        return None
    has_numbers = any(candidate.is_numbered for candidate in lists)
    plans = [plan for plan in lists if plan.is_called_the_plan and plan.is_numbered == has_numbers]
    for plan in reversed(plans):
        if phrases.names_the_final_plan(plan.label):
            return plan
    return plans[0] if plans else None


def _without_lesser_lists(lists: list[TextList]) -> list[TextList]:
    """Rule 6: drops lists of mere statements, and then flat lists beside one with dotted sub-steps."""

    def is_named_as_steps(candidate: TextList) -> bool:
        return candidate.is_called_the_plan or candidate.is_called_work

    with_steps = [
        candidate for candidate in lists if not candidate.has_only_statements or is_named_as_steps(candidate)
    ]
    if with_steps:
        lists = with_steps
    dotted = next((candidate for candidate in lists if candidate.is_dotted), None)
    if not dotted:
        return lists

    def stays(candidate: TextList) -> bool:
        if candidate.is_dotted or not candidate.is_flat:
            return True
        return (
            candidate.shares_heading_level(dotted)
            or candidate.has_instructions
            or is_named_as_steps(candidate)
        )

    return list(filter(stays, lists))
