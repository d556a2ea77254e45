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

import itertools
import re
from collections import Counter
from dataclasses import replace

from app.domain.base import Refused
from app.domain.plans.parsing import titles
from app.domain.plans.parsing.text_lines import TextLine
from app.domain.plans.parsing.text_lists import TextList, lists_in

_CALL = re.compile(r"\w+\(|[a-z]+_\w")


def plan_in(rows: list[TextLine]) -> list[TextLine]:
    """The rows of the whole plan."""
    everything = list(lists_in(rows))
    lists = _without_repeats(_without_notes(everything))
    lists = _from_the_plan_on(_without_bullets(lists))
    if sections := _section_titles(lists, rows):
        left_out = _lines_left_out(everything, lists)
        marked = _with_sections([row for row in rows if row.line not in left_out], sections)
        lists = [each for each in lists_in(marked) if each.rows[0].style == "section" or _is_more_work(each)]
    else:
        lists = _without_lesser(lists)
    if not lists:
        raise Refused("The text holds no numbered or bulleted steps.")
    if len(lists) > 1:
        raise Refused(f"The text holds {len(lists)} separate lists, and it is not clear which is the plan.")
    return lists[0].rows


def _is_the_plan(each: TextList) -> bool:
    return any(map(titles.names_the_plan, each.names)) and not each.only_states


def _is_more_work(each: TextList) -> bool:
    return any(titles.names_work(name) and titles.could_be_a_step(name) for name in each.names)


def _without_notes(lists: list[TextList]) -> list[TextList]:
    work = [each for each in lists if not _is_notes(each, is_first=each is lists[0])]
    if not work:
        return lists
    if (
        not any(each.is_numbered or _is_the_plan(each) or _is_more_work(each) for each in work)
        and len(work) == 1
    ):
        # Stray bullets do not outrank numbered steps just because those are called an overview.
        work = [each for each in lists if each.is_numbered or each in work]
    kept = set(work)
    return [each for each in lists if each in kept or _is_a_section_after_all(each, work)]


def _is_notes(each: TextList, is_first: bool) -> bool:
    if not is_first:
        repeats_as_calls = each.label.lower().startswith("actions") and all(map(_CALL.match, each.items))
        if repeats_as_calls or titles.speaks_of_an_earlier_plan(each.label):
            return True
    return titles.names_notes(each.label) or (
        any(map(titles.names_notes, each.names)) and not _is_the_plan(each)
    )


def _is_a_section_after_all(notes: TextList, work: list[TextList]) -> bool:
    first, title = work[0], notes.names[0]
    both_plain = first.label and not (first.heading or notes.heading)
    if notes.only_states or not (notes.ranks_with(first) or both_plain):
        return False
    is_alike = notes.is_numbered == first.is_numbered
    if _is_between(notes, work):
        return titles.names_a_stage(title) or titles.names_a_recap(title) or (is_alike and notes.commands)
    if _is_the_plan(first):
        return is_alike and notes.commands and title.lower().startswith("prerequisites")
    if titles.names_a_stage(title):
        return is_alike or notes.commands
    return titles.names_a_recap(title) and is_alike and notes.commands


def _is_between(each: TextList, others: list[TextList]) -> bool:
    return others[0].rows[0].line < each.rows[0].line < others[-1].rows[0].line


def _without_repeats(lists: list[TextList]) -> list[TextList]:
    """Two sections may well have the same steps."""

    def said(each: TextList) -> tuple[str, ...]:
        title = _title(each)
        is_section = (
            title and _title(lists[0]) and titles.could_be_a_step(title.text) and not _is_the_plan(lists[0])
        )
        return (title.text if title and is_section else "", *(row.text for row in each.rows))

    return list({said(each): each for each in lists}.values())


def _without_bullets(lists: list[TextList]) -> list[TextList]:
    numbered = [each for each in lists if each.is_numbered]
    if not numbered:
        return lists
    is_named = any(re.search(r"(?i)\b(plan|steps)\b", name) for each in numbered for name in each.names)

    def may_be_work(bullets: TextList) -> bool:
        if _is_more_work(bullets) or (_is_between(bullets, numbered) and _title(bullets)):
            return True
        if _is_the_plan(bullets):
            return not is_named
        return bullets.ranks_with(numbered[0]) and not (is_named or bullets.only_states)

    return [each for each in lists if each.is_numbered or may_be_work(each)]


def _from_the_plan_on(lists: list[TextList]) -> list[TextList]:
    # Each section may introduce its list with “Steps:”.
    if all(each.heading and not titles.names_the_plan(each.heading.text) for each in lists):
        return lists
    has_numbers = any(each.is_numbered for each in lists)
    named = [at for at, each in enumerate(lists) if _is_the_plan(each) and each.is_numbered == has_numbers]
    if not named:
        return lists
    start = next((at for at in reversed(named) if titles.names_the_last_plan(lists[at].label)), named[0])
    plan = lists[start]

    def stays(at: int, each: TextList) -> bool:
        if at >= start and (_is_the_plan(each) or not each.ranks_with(plan)):
            return True
        if _is_the_plan(each):
            return False
        # A short list under “Final answer” may be only the result of the detailed one before it.
        if at < start and each.is_dotted and plan.is_flat:
            return True
        return _is_more_work(each) or (
            each.commands and (each.ranks_with(plan) or titles.names_a_stage(each.label))
        )

    return [each for at, each in enumerate(lists) if stays(at, each)]


def _without_lesser(lists: list[TextList]) -> list[TextList]:
    def is_wanted(each: TextList) -> bool:
        return _is_the_plan(each) or _is_more_work(each)

    lists = [each for each in lists if not each.only_states or is_wanted(each)] or lists
    dotted = next((each for each in lists if each.is_dotted), None)
    if not dotted:
        return lists
    return [
        each
        for each in lists
        if each.is_dotted or not each.is_flat or each.ranks_with(dotted) or each.commands or is_wanted(each)
    ]


def _title(each: TextList) -> TextLine | None:
    if each.heading:
        return each.heading
    return each.lead[-1] if each.lead and titles.is_title(each.label) else None


def _section_titles(lists: list[TextList], rows: list[TextLine]) -> list[TextLine]:
    """The titles of the sections, if that is what these lists are."""
    own = _own_titles(lists)
    if len(lists) > 1 and not own:
        return []
    # A heading with no list of its own is a step too.
    headings = _step_headings(rows)
    if own:
        return own + [row for row in headings if row.heading == own[0].heading]
    if not headings or any(row.number for row in rows):
        return []
    level, count = Counter(row.heading for row in headings).most_common(1)[0]
    headings = [row for row in headings if row.heading == level]
    covers_the_list = all(each.rows[0].line > headings[0].line and not _is_the_plan(each) for each in lists)
    return headings if count > 1 and covers_the_list else []


def _own_titles(lists: list[TextList]) -> list[TextLine]:
    """One for each list, or none."""
    if len(lists) < 2:
        return []
    if all(each.ranks_with(lists[0]) for each in lists):
        own = [each.heading for each in lists if each.heading]
    else:
        own = [each.lead[-1] for each in lists if each.lead and titles.is_title(each.label)]
    numbered = [each for each in lists if each.is_numbered]
    has_dots = any(each.is_dotted for each in lists)

    def is_section(each: TextList, title: str) -> bool:
        if not (titles.could_be_a_step(title) or titles.names_notes(title)):
            return False
        if titles.names_work(title) or _is_between(each, numbered or lists):
            return True
        if numbered and not each.is_numbered:
            return each.commands
        is_in_doubt = (has_dots and each.is_flat) or (titles.names_notes(title) and each is lists[0])
        return each.commands or not is_in_doubt

    if len(own) == len(lists) and all(
        is_section(each, row.text) for each, row in zip(lists, own, strict=True)
    ):
        return own
    return []


def _step_headings(rows: list[TextLine]) -> list[TextLine]:
    """Those that could title a step, unlike “Notes”, or “Trip planning tips” right above another heading."""
    return [
        row
        for row, below in itertools.pairwise([*rows, TextLine(0, "")])
        if row.heading
        and not row.style
        and titles.could_be_a_step(row.text)
        and (below.style or not titles.is_aside(row.text))
    ]


def _lines_left_out(everything: list[TextList], lists: list[TextList]) -> set[int]:
    """The lines of the other lists, from their titles on."""
    lines: set[int] = set()
    for each in set(everything) - set(lists):
        start = each.lead[-1] if each.lead else each.rows[0]
        if each.heading and not titles.names_notes(each.label):
            start = each.heading
        lines.update(range(start.line, each.rows[-1].line + 1))
    return lines


def _with_sections(rows: list[TextLine], sections: list[TextLine]) -> list[TextLine]:
    """Each title becomes a primary step, above all that follows it. Notes in prose are left out."""
    lines = {title.line for title in sections}
    marked, in_notes = [], False
    for row in rows:
        if row.line in lines:
            marked.append(replace(row, indent=0, style="section", heading=row.heading or ":"))
            in_notes = False
            continue
        if row.heading and row.heading == sections[0].heading and not row.style:
            in_notes = in_notes or titles.names_notes(row.text)
        if not in_notes:
            marked.append(row)
    return marked
