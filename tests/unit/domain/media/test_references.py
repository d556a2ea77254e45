import pytest

from app.domain.media.names import matching, tidied
from app.domain.media.references import markdown_for, markdown_parser, pictures_only_parser, references_in


def names_in(text):
    return [reference.name for reference in references_in(text)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("![a](one.png) and (two.png)", ["one.png"]),
        ('![a](my cat (2).png "Title") ![b](b c.mp3)', ["my cat (2).png", "b c.mp3"]),
        ("[![a](my cat.png)](https://example.org)", ["my cat.png"]),
        ("![a][cat]\n\n[cat]: ./img//cat.png", ["img/cat.png"]),
        ("| A |\n|---|\n| ![a](cat.png) |", ["cat.png"]),
        ("`![a](cat.png)` \\![a](cat.png) [a](cat.png) Wow![sic] (see a.png)", []),
        ("[0, 1) [1, 2) [![a [b]](cat.png)](https://example.org)", ["cat.png"]),
        ("[" * 30 + " ![a](cat.png)", ["cat.png"]),
        ("![a](javascript:alert(1) x.png)", []),
    ],
)
def test_references_are_found_as_markdown_reads_them(text, names):
    assert names_in(text) == names


def test_references_are_found_however_deep_they_lie():
    [found] = references_in({"pages": [{"pages": [{}, {"rows": ["![ A cat ](cat.png)"]}]}], "target": 3})
    assert found == ("cat.png", "A cat", ("pages", 0, "pages", 1, "rows", 0))


@pytest.mark.parametrize("name", ["cat.png", "my cat).png", "猫 <1>.png", "a&amp;b #1?.png", "100%.png", "x"])
def test_the_markdown_to_paste_names_its_file(name):
    assert names_in(markdown_for(name)) == [name]


def test_tidying_undoes_every_layer_of_encoding():
    assert tidied("./%252e%252e%255Ccat.png%20") == "../cat.png"


def test_letter_case_counts_only_between_names_that_differ_in_nothing_else():
    assert matching("CAT.png", ["cat.png"]) == "cat.png"
    assert matching("cat.png", ["Cat.png", "cat.png"]) == "cat.png"
    assert matching("At 9 AM.png", ["At 9\u202fAM.png"]) == "At 9\u202fAM.png"
    assert matching("cat.png", ["img/cat.png"]) is None


@pytest.mark.parametrize("make_parser", [markdown_parser, pictures_only_parser])
def test_open_brackets_cost_only_a_few_steps_each(make_parser):
    parser, steps = make_parser(), []
    skip = parser.inline.skipToken
    parser.inline.skipToken = lambda state: (steps.append(state.pos), skip(state))
    assert parser.renderInline("![" * 200) == "![" * 200
    assert len(steps) < 200 * 30
