"""Which changes to its conditions a study may make once people have taken part."""

import pytest

from app.domain.study.design_changes import conflict
from tests.support.designs import design, text
from tests.support.stimuli_designs import stimuli_page

SURE = "The assistant is reliable, and you will recieve 5 points for each task."
UNSURE = "The assistant is not reliable, and you will receive 9 points for each task."
FIXED = SURE.replace("recieve", "receive")


def worded(a, b, name="intro", **more):
    texts = {name: {"a": a, "b": b}, **more}
    return design(text("Hello"), factors=[{"name": "tone", "levels": ["a", "b"], "texts": texts}])


def with_settings(a, b, **settings):
    return design(text("Hello"), factors=[{"name": "tone", "levels": {"a": a, "b": b}}], settings=settings)


def with_passages(*passages):
    ruled = [(words, {"factor.tone": levels}) for words, levels in passages]
    return design(text("Hello", *ruled), factors=[{"name": "tone", "levels": ["a", "b"]}])


def advised(a, b):
    question = {"id": "q", "text": "So?", "answer": "yes", "advised": "yes", "advice": {"a": a, "b": b}}
    return design(stimuli_page(), stimuli=[question], factors=[{"name": "tone", "levels": ["a", "b"]}])


def two_factors(first, second):
    levels = [{"on": {name: "user"}, "off": {}} for name in (first, second)]
    return design(
        text("Hello"), factors=[{"name": "x", "levels": levels[0]}, {"name": "y", "levels": levels[1]}]
    )


def explained(before, after):
    """The same page comes before the task for one level, and after it for the other."""
    early, late = (text("Why", SURE, when={"factor.tone": level}) for level in (before, after))
    return design(early, text("Task"), late, factors=[{"name": "tone", "levels": ["a", "b"]}])


FILLER = "Read the next page at your own pace. The button is at the end of the page. Take the time you need."
USER = {"planning": "user"}
POOLING = {
    "texts swapped": lambda: (worded(SURE, UNSURE), worded(UNSURE, SURE)),
    "texts swapped and mended": lambda: (worded(SURE, UNSURE), worded(f"{UNSURE} Thanks!", FIXED)),
    "texts swapped and renamed": lambda: (worded(SURE, UNSURE), worded(UNSURE, SURE, "opening")),
    "text copied": lambda: (worded(SURE, UNSURE), worded(UNSURE, UNSURE)),
    "text copied with a slip": lambda: (worded("", UNSURE), worded(f"{UNSURE} x", UNSURE)),
    "text moved to the control": lambda: (worded("", UNSURE), worded(UNSURE, "")),
    "no spaces": lambda: (worded("助手很可靠", "助手不可靠"), worded("这个助手不可靠", "这个助手很可靠")),
    "settings swapped": lambda: (with_settings(USER, {}), with_settings({}, USER)),
    "one of two settings": lambda: (
        with_settings(USER | {"show_world": True}, {}),
        with_settings({"show_world": True}, USER),
    ),
    "through the study's setting": lambda: (with_settings(USER, {}), with_settings(USER, {}, **USER)),
    "passages swapped": lambda: (
        with_passages((SURE, "a"), (UNSURE, "b")),
        with_passages((FIXED, "b"), (f"{UNSURE}!", "a")),
    ),
    "capitals swapped": lambda: (worded("CHECK IT", "Check it"), worded("Check it", "CHECK IT")),
    "early and late swapped": lambda: (explained("a", "b"), explained("b", "a")),
    "texts swapped and reworded": lambda: (
        worded("It is a tool that was built to save you work.", "Sam is your partner, and likes to help."),
        worded("Meet Sam, a partner.", "This tool saves work."),
    ),
    "advice swapped": lambda: (advised("Yes.", "Perhaps."), advised("Perhaps.", "Yes.")),
    "factors swapped": lambda: (two_factors("planning", "execution"), two_factors("execution", "planning")),
}
HARMLESS = {
    "a typo": lambda: (worded(SURE, UNSURE), worded(FIXED, UNSURE)),
    "a typo in both": lambda: (
        worded("You can nto undo. It is safe.", "You can nto undo. It is not safe."),
        worded("You can not undo. It is safe.", "You can not undo. It is not safe."),
    ),
    "a typo that was a text's only difference": lambda: (
        worded(SURE, UNSURE, bye={"a": "Thnak you", "b": "Thank you."}),
        worded(SURE, UNSURE, bye={"a": "Thank you.", "b": "Thank you."}),
    ),
    "a filler for the control": lambda: (worded("", UNSURE), worded(FILLER, UNSURE)),
    "a page for the control": lambda: (
        with_passages((UNSURE, "b")),
        with_passages((FILLER, "a"), (UNSURE, "b")),
    ),
    "two more sentences": lambda: (
        worded("It is fast.", "It is fast. People trust it."),
        worded("It is fast. Read on. Thank you.", "It is fast. People trust it."),
    ),
    "a capital": lambda: (
        worded(SURE, UNSURE, bye={"a": "THANK YOU", "b": "Thank you"}),
        worded(SURE, UNSURE, bye={"a": "Thank you", "b": "Thank you"}),
    ),
    "a copy of a passage for the other": lambda: (
        with_passages((SURE, "a"), (UNSURE, "b"), ("Any questions?", "b")),
        with_passages((SURE, "a"), (UNSURE, "b"), ("Any questions?", "a"), ("Any questions?", "b")),
    ),
    "a text renamed": lambda: (worded(SURE, UNSURE), worded(SURE, UNSURE, "opening")),
    "another setting": lambda: (with_settings(USER, {}), with_settings(USER, {}, step_seconds=1)),
    "a passage mended": lambda: (
        with_passages((SURE, "a"), (UNSURE, "b")),
        with_passages((FIXED, "a"), (UNSURE, "b")),
    ),
    "a passage for both": lambda: (
        with_passages((SURE, "a"), (UNSURE, "b"), ("Any questions?", "b")),
        with_passages((SURE, "a"), (UNSURE, "b"), ("Any questions?", ["a", "b"])),
    ),
}


@pytest.mark.parametrize("change", POOLING)
def test_a_name_cannot_pass_to_another_condition(change):
    assert "would pool people who had different conditions" in conflict(*POOLING[change]())


@pytest.mark.parametrize("change", HARMLESS)
def test_a_condition_can_be_improved(change):
    assert conflict(*HARMLESS[change]()) is None


def test_reordered_factors_are_refused_with_the_order_to_go_back_to():
    study = two_factors("planning", "execution")
    assert "in the order x, y" in conflict(study, study.but(factors=study.factors[::-1]))
