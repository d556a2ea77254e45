"""What authors are told about pages of stimuli: when they save a study, and before they open it."""

import pytest
from pydantic import ValidationError

from app.domain.study.launch_checks import checks
from app.domain.study.stimulus_checks import advice_given
from tests.support.stimulus_pages import (
    TONE,
    USEFUL,
    VIEW_FACTOR,
    WHY,
    page,
    question,
    questions,
    run,
    study_of,
)

TEXT = {"kind": "text", "title": "Hello", "sections": [{"text": "Hello."}]}
LENGTH = {"name": "length", "levels": ["short", "long"]}
UNMARKED = {"id": "unmarked", "run": {"steps": [{"text": "Done."}], "went_right": False}}


def troubles(study):
    found = [check for check in checks(study) if check.level in ("warning", "obstacle")]
    return " ".join(f"{check.level}: {check.title}. {check.detail}" for check in found)


@pytest.mark.parametrize("within", [False, True])
def test_levels_that_differ_only_in_their_advice_need_no_warning(within):
    assert troubles(study_of(questions(4), factors=[TONE | {"within": within}])) == ""


@pytest.mark.parametrize(
    ("stimuli", "pages", "factors", "told"),
    [
        (questions(2), [TEXT], [TONE], "obstacle: No page shows the stimuli"),
        ([], [page()], [], "obstacle: There are no stimuli for page 1"),
        (questions(2), [page(count=3)], [TONE], "obstacle: There are too few stimuli for a sample of 3"),
        (questions(2), [page(), page()], [TONE], "obstacle: No stimuli are left for page 2"),
        (questions(2), [page(ids="q1")], [TONE], "warning: Some stimuli are never shown. No page picks q2"),
        (questions(2), [page(USEFUL | {"position": 3})], [TONE], "warning: Item useful is never asked"),
        (questions(2), [page(balance_by="topic")], [TONE], "cannot be balanced by “topic”"),
        (questions(2), [], [LENGTH], "It is for “plain”, which is no factor's level"),
        (questions(2), [], [TONE, TONE | {"name": "style"}], "“plain” could mean style or tone"),
        ([question(1, advice={"plain": "A", "long": "B"})], [], [TONE, LENGTH], "people would have two"),
        ([question(1), question(2, advice={"plain": "A"})], [], [TONE], "q2 has none for “hedged”"),
        (questions(3), [], [TONE | {"within": True}], "Someone would get: 2 in “plain”, 1 in “hedged”"),
        (
            questions(2, advice="Oslo."),
            [],
            [TONE],
            "The levels “plain” and “hedged” of tone would look the same",
        ),
        (
            questions(2, advice="Oslo."),
            [],
            [VIEW_FACTOR],
            "Factor view changes “View of a recorded run” to no effect",
        ),
        ([run(went_right=None)], [], [], "obstacle: Some runs have no outcome"),
        ([UNMARKED], [], [], "warning: Some runs went wrong, and have no faulty step"),
    ],
)
def test_launch_names_what_is_amiss(stimuli, pages, factors, told):
    assert told in troubles(study_of(stimuli, *pages, factors=factors))


def test_advice_for_a_combination_outranks_that_for_one_level():
    advice = {"hedged": "Perhaps.", "hedged-long": "Perhaps, since…"}
    study = study_of([question(1, advice=advice)], factors=[TONE, LENGTH])
    given = [advice_given(study, levels) for levels in study.cells.values()]
    assert given == [[None], [None], ["hedged"], ["hedged-long"]]
    assert "does not fit" not in troubles(study)


@pytest.mark.parametrize(
    ("pages", "reason"),
    [
        ([page(ids="q9")], "there is no stimulus q9"),
        ([page(USEFUL, with_first_answer="sure")], "this page asks no item sure"),
        ([page(USEFUL, WHY | {"when": {"answer.useful": 1}}, with_first_answer="why")], "depends on useful"),
        ([page(USEFUL | {"check": "screening", "correct": "1"})], "belongs on a questionnaire page"),
        ([page(USEFUL, count=1), page(WHY)], "two different questionnaires have the same id"),
        ([page(USEFUL), TEXT | {"when": {"answer.useful": 1}}], "useful is asked with every stimulus"),
        ([page(WHY | {"when": {"task": "q9"}})], "there is no stimulus “q9”"),
    ],
)
def test_a_page_that_cannot_work_is_refused(pages, reason):
    with pytest.raises(ValidationError, match=reason):
        study_of(questions(2), *pages, factors=[TONE])
