"""Which changes to its names a study may make once people have taken part."""

import pytest

from app.domain.study.name_changes import checks
from app.domain.study.rubrics.declaration import Rubric
from tests.support.designs import design, form, text
from tests.support.stimuli_designs import stimuli_page
from tests.support.studies import preset, short_study

TRUST, EASE, FUN = "I trust the assistant.", "It was easy to use.", "Working with it was fun."
TYPO = "I trust the asistant."
AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def likert(name, words, labels=AGREE):
    return {"id": name, "kind": "likert", "text": words, "labels": labels}


def asking(*items, scales=()):
    page = form("end", *items)
    page["questionnaire"]["scales"] = list(scales)
    return design(page)


def items(**words):
    return asking(*(likert(name, text) for name, text in words.items()))


def twice(first, second, words=TRUST):
    return design(form("before", likert(first, words)), form("after", likert(second, TRUST)))


def listing(kind, *entries):
    listed = [one if isinstance(one, str) else {"value": one[0], "label": one[1]} for one in entries]
    fields = {"rows": listed, "labels": AGREE} if kind == "matrix" else {"options": listed}
    return asking({"id": "q", "kind": kind, "text": "What do you say?", **fields})


def labelled(*labels):
    return asking(likert("q", TRUST, list(labels)))


def slider(*labels, most=100):
    return asking({"id": "q", "kind": "slider", "text": TRUST, "labels": list(labels), "max": most})


def pair(left, right):
    rows = [{"value": "fun", "left": left, "right": right}]
    return asking({"id": "q", "kind": "bipolar", "text": "It was", "rows": rows})


def scored(turned=(), **scales):
    listed = [{"id": name, "items": list(names), "reversed": list(turned)} for name, names in scales.items()]
    return asking(likert("a", TRUST), likert("b", EASE), likert("c", FUN), scales=listed)


def judging(**texts):
    stimuli = [{"id": name, "text": words, "answer": "yes"} for name, words in texts.items()]
    return design(stimuli_page(), stimuli=stimuli)


def with_tasks(*names):
    study = short_study(*(task.id for task in preset().tasks[:2]))
    return study.but(tasks=tuple(task.but(id=name) for task, name in zip(study.tasks, names, strict=True)))


def exchanged(kind):
    return listing(kind, ("a", TRUST), ("b", EASE)), listing(kind, ("b", TRUST), ("a", EASE))


def found(before, draft, latest=None):
    return checks([before], draft, latest or before)


REFUSED = {
    "items swapped": lambda: (items(a=TRUST, b=EASE), items(b=TRUST, a=EASE)),
    "swapped and reworded": lambda: (
        items(a=TRUST, b=EASE),
        items(b="I really trust the assistant.", a="It was very easy to use."),
    ),
    "numbered anew after a removal": lambda: (items(q1=EASE, q2=TYPO), items(q1=TRUST)),
    "numbered anew after an addition": lambda: (items(q1=TRUST), items(q1=EASE, q2=TRUST)),
    "before and after swapped": lambda: (twice("pre", "post"), twice("post", "pre")),
    "before has become after": lambda: (twice("trust", "post"), twice("pre", "trust")),
    "rows swapped": lambda: exchanged("matrix"),
    "boxes swapped": lambda: exchanged("checkboxes"),
    "ranked options swapped": lambda: exchanged("ranking"),
    "0 and 1 swapped": lambda: (
        listing("choice", ("1", "Yes"), ("0", "No")),
        listing("choice", ("0", "Yes"), ("1", "No")),
    ),
    "points reversed": lambda: (labelled(*AGREE), labelled(*reversed(AGREE))),
    "reversed and reworded": lambda: (
        labelled("Strongly disagree", "Strongly agree"),
        labelled("Fully agree", "Fully disagree"),
    ),
    "signs reversed": lambda: (labelled("-1", "0", "+1"), labelled("+1", "0", "-1")),
    "a point put in": lambda: (labelled("Never", "Always"), labelled("Never", "Sometimes", "Always")),
    "a slider turned": lambda: (slider("Not at all", "Fully"), slider("Fully", "Not at all")),
    "a slider shortened": lambda: (slider("Not at all", "Fully"), slider("Not at all", "Fully", most=10)),
    "opposites turned": lambda: (pair("dull", "fun"), pair("fun", "dull")),
    "scales swapped": lambda: (scored(x="ab", y="c"), scored(y="ab", x="c")),
    "stimuli swapped": lambda: (judging(a=TRUST, b=EASE), judging(b=TRUST, a=EASE)),
    "tasks swapped": lambda: (with_tasks("a", "b"), with_tasks("b", "a")),
}
SPLITS, DOUBT = "A new name splits the data", "A name may no longer mean the same"
WARNED = {
    "an item renamed": lambda: (items(a=TRUST), items(b=TRUST), SPLITS),
    "an item of a scale renamed": lambda: (
        asking(likert("a", TRUST), likert("b", EASE), scales=[{"id": "x", "items": ["a", "b"]}]),
        asking(likert("c", TRUST), likert("b", EASE), scales=[{"id": "x", "items": ["c", "b"]}]),
        SPLITS,
    ),
    "a row that its words name": lambda: (listing("matrix", TYPO), listing("matrix", TRUST), SPLITS),
    "an option that its words name": lambda: (
        listing("choice", "Femal", "Other"),
        listing("choice", "Female", "Other"),
        SPLITS,
    ),
    "a scale renamed": lambda: (scored(x="ab"), scored(y="ab"), SPLITS),
    "a task renamed": lambda: (with_tasks("a", "b"), with_tasks("a", "c"), SPLITS),
    "a stimulus renamed": lambda: (judging(a=TRUST), judging(b=TRUST), SPLITS),
    "all new words": lambda: (items(a=TRUST), items(a=FUN), DOUBT),
    "two rewritten": lambda: (
        items(a=TRUST, b=EASE),
        items(a="It was trustworthy.", b="I found the tool simple."),
        DOUBT,
    ),
    "a reversal that was forgotten": lambda: (scored(x="ab"), scored("b", x="ab"), DOUBT),
    "a scale with an item more": lambda: (scored(x="ab"), scored(x="abc"), DOUBT),
    "a last point added": lambda: (labelled(*AGREE), labelled(*AGREE, "Cannot say"), DOUBT),
    "labels of the same order": lambda: (
        labelled("Disagree", "Rather not", "Neutral", "Rather", "Agree"),
        labelled(*AGREE),
        DOUBT,
    ),
}
HARMLESS = {
    "a typo": lambda: (items(a=TYPO, b=EASE), items(a=TRUST, b=EASE)),
    "a typo in one of twins": lambda: (twice("pre", "post", TYPO), twice("pre", "post")),
    "one of twins reworded": lambda: (twice("pre", "post"), twice("pre", "post", "I trust this assistant.")),
    "parallel items reworded": lambda: (
        items(a="I trust the plan.", b="I trust the result."),
        items(a="I fully trust the plan.", b="I fully trust the result."),
    ),
    "reworded beside a new one": lambda: (
        items(a="On the whole, the assistant was reliable."),
        items(a="The assistant was reliable.", b="On the whole, the assistant was friendly."),
    ),
    "items reordered": lambda: (items(a=TRUST, b=EASE), items(b=EASE, a=TRUST)),
    "one added and one removed": lambda: (items(a=TRUST, b=EASE), items(c=FUN, a=TRUST)),
    "moved to another page": lambda: (items(a=TRUST), design(text("Hello"), form("new", likert("a", TRUST)))),
    "options reordered and added": lambda: (
        listing("choice", ("1", "Yes"), ("0", "No")),
        listing("choice", ("0", "No"), ("2", "Maybe"), ("1", "Yes")),
    ),
    "a row replaced": lambda: (listing("matrix", TRUST, EASE), listing("matrix", FUN, TRUST)),
    "a typo in a label": lambda: (labelled("Nevr", "Always"), labelled("Never", "Always")),
    "stimuli reordered": lambda: (judging(a=TYPO, b=EASE), judging(c=FUN, b=EASE, a=TRUST)),
}


@pytest.mark.parametrize("change", REFUSED)
def test_a_name_that_has_passed_on_is_refused_unless_the_latest_version_did_that(change):
    before, draft = REFUSED[change]()
    assert "obstacle" in [check.level for check in found(before, draft)]
    assert checks([before, draft], draft, latest=draft) == []


@pytest.mark.parametrize("change", WARNED)
def test_a_split_or_a_doubtful_change_gets_a_warning(change):
    before, draft, title = WARNED[change]()
    assert [(check.level, check.title) for check in found(before, draft)] == [("warning", title)]


@pytest.mark.parametrize("change", HARMLESS)
def test_an_ordinary_edit_opens_without_a_word(change):
    assert found(*HARMLESS[change]()) == []


def test_a_refusal_names_the_parts_and_the_way_back():
    [check] = found(*REFUSED["0 and 1 swapped"]())
    assert check.detail.startswith("In q, the code 1, “Yes”, is now 0. In q, the code 0, “No”, is now 1.")
    assert "Put the codes or points back" in check.detail and check.form == "questionnaires"


def test_an_earlier_swap_allows_a_rewording_but_no_further_swap():
    first, second = items(a=TYPO, b=EASE, c=FUN), items(b=TYPO, a=EASE, c=FUN)
    assert checks([first, second], items(b=TRUST, a=EASE, c=FUN), second) == []
    [check] = checks([first, second], items(b=TYPO, c=EASE, a=FUN), second)
    assert check.level == "obstacle"


def test_a_name_that_was_free_for_a_version_still_has_its_meaning():
    [check] = found(items(a=TRUST, b=EASE), items(a=EASE), latest=items(b=EASE))
    assert check.level == "obstacle"


def test_ratings_do_not_count_under_swapped_codes():
    def scheme(first, second):
        codes = [{"value": first, "description": "Money"}, {"value": second, "description": "Time"}]
        return Rubric.model_validate({"id": "why", "source": "messages", "codes": codes}).scheme

    assert scheme("a", "b") != scheme("b", "a")


def test_a_replaced_question_may_come_back_under_a_new_name():
    assert found(items(a=TRUST), items(a=FUN, b=TRUST), latest=items(a=FUN)) == []
