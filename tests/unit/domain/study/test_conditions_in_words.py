"""A study's design and levels, as a paper's method tells them."""

import re
from typing import Literal, get_args, get_origin

from app.domain.settings import Settings
from app.domain.study.conditions_in_words import design_in_words, level_in_words
from app.domain.study.settings_in_words import setting_in_words
from tests.support.designs import FRAMING, STYLE, block, design, form, number, text
from tests.support.studies import preset


def levels_of(study, **options):
    factor = study.factors[0]
    return [level_in_words(study, factor, level, **options) for level in factor.levels]


def test_every_setting_has_words_of_its_own_for_each_value():
    for name, field in Settings.model_fields.items():
        values = [field.default]
        if get_origin(field.annotation) is Literal:
            values = get_args(field.annotation)
        elif field.annotation is bool:
            values = [True, False]
        elif field.default is None:
            values = [None, 3 if re.search("int|float", str(field.annotation).partition("[")[0]) else "Hello"]
        said = [setting_in_words(name, Settings().model_copy(update={name: one}), 90) for one in values]
        assert len(set(said)) == len(values), name
        assert not re.search(r"[_{}\[\]|]|True|False|None", " ".join(said)), name


def test_the_design_names_its_kind_blocks_and_missing_cells():
    tone = {"name": "tone", "title": "the tone", "levels": ["warm", "cold"], "labels": {"cold": "Chilly"}}
    study = design(block(text("Hello")), factors=[FRAMING, tone, STYLE], left_out=["tool-cold"])
    assert design_in_words(study) == (
        "The study had a 2 \N{MULTIPLICATION SIGN} 2 \N{MULTIPLICATION SIGN} 2 mixed design. Between"
        " participants, we varied framing (tool, partner) and the tone (warm, Chilly). Within participants,"
        " we varied style (short, long) in 2 blocks, whose order followed a balanced Latin square. Nobody"
        " was assigned to “tool, Chilly”."
    )


def test_a_level_tells_of_its_texts_pages_and_items():
    framing = FRAMING | {"texts": {"role": {"tool": "a **tool**", "partner": ""}}}
    only = {"factor.framing": "partner"}
    study = design(
        text("Start", "It is ${factor.framing.role}."),
        form("first", number("age"), number("bond", when=only | {"answer.age": {"above": 17}})),
        text("Meet it", when=only),
        factors=[framing],
    )
    assert levels_of(study) == [
        "In “tool”, the text “role” read “a tool”.",
        "In “partner”, the text “role” was left out; participants got the page “Meet it”; depending on other"
        " conditions or their answers, they got the item “What bond?”.",
    ]


def test_a_level_tells_only_of_settings_that_have_an_effect():
    levels = {"usual": {}, "risky": {"approval": "risky", "approval_above": 3, "temperature": 0}}
    study = design(
        text("Hello"), factors=[{"name": "asking", "levels": levels}], settings={"execution": "user"}
    )
    assert levels_of(study) == [
        "In “usual”, every action waited for approval.",
        "In “risky”, only risky actions waited for approval; an action counted as risky above 3 on a scale"
        " from 0 to 5.",
    ]


def test_clicks_are_counted_only_where_people_approve_actions():
    study = preset("knows-you")
    assert "one click" in level_in_words(study, study.factor["autonomy"], "always_asks")
    assert "click" not in level_in_words(study, study.factor["autonomy"], "never_asks", brief=True)


def test_a_quoted_sentence_at_the_end_gets_no_second_full_stop():
    texts = {"hello": {"warm": "Welcome, friend.", "cold": "Begin"}}
    study = design(
        text("${factor.tone.hello}"), factors=[{"name": "tone", "levels": ["warm", "cold"], "texts": texts}]
    )
    warm, cold = levels_of(study)
    assert warm.endswith("“Welcome, friend.”")
    assert cold.endswith("“Begin”.")
