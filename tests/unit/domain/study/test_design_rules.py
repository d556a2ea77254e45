import pytest

from app.domain.base import Refused
from app.domain.study.design_checks import design_checks
from app.domain.study.reach import unreachable
from tests.support.designs import (
    FRAMING,
    STYLE,
    block,
    choice,
    design,
    form,
    from_yaml,
    group,
    number,
    tasks,
    text,
)

ABOUT = form("about", choice("uses"), number("age", min=18, max=99))
USED = {"answer.uses": "yes"}
TWO_TASKS = {"tasks": ["alarm", "flight"]}


@pytest.mark.parametrize(
    ("pages", "fields", "reason"),
    [
        ([text("A", when={"factor.framin": "tool"})], {}, "no factor “framin”; did you mean framing"),
        ([text("A", when={"factor.framing": "Tool"})], {}, "did you mean tool"),
        ([text("A", when={"factor.framing": {"above": 1}})], {}, "“tool” is no number"),
        ([text("A", "${factor.framing.who}")], {}, "no text of framing “who”"),
        ([text("A", "${answers.uses}")], {}, "is no pipe"),
        ([text("A", when=USED), ABOUT], {}, "uses is not answered yet"),
        ([group(ABOUT, when=USED)], {}, "uses is not answered yet"),
        ([form("f", number("age", when=USED), choice("uses"))], {}, "uses is not answered yet"),
        ([group(ABOUT, text("A", "${answer.age}"), shuffle=True)], {}, "pages are shuffled"),
        ([ABOUT, text("A", when={"answer.uses": "Yes"})], {}, "not a possible answer to uses; give a value"),
        ([ABOUT, text("A", when={"answer.age": ">= 30"})], {}, "compare with above"),
        ([ABOUT, text("A", when={"answer.uses": {"above": 1}})], {}, "are no numbers"),
        ([ABOUT, text("A", "${answer.age.years}")], {}, "one of: answer.age"),
        ([ABOUT], {"consent": "Hello ${answer.age}"}, "before they have a level or an answer"),
        ([text("A", when={"task": "alarm"})], {}, "no task “alarm”"),
        (
            [tasks(), ABOUT],
            {"tasks": ["trip", {"task": "alarm", "when": USED}]},
            "not answered yet on the tasks page",
        ),
        ([tasks(), ABOUT], {**TWO_TASKS, "settings": {"plan_prompt": "${answer.age}"}}, "not answered yet"),
        ([block(ABOUT), text("A", when=USED)], {}, "asked in every block"),
        ([block(ABOUT)], {"debrief": "${factor.style}"}, "no one level at the end"),
        ([block(ABOUT), text("A", "${factor.style}")], {}, "put the page into a block"),
        ([ABOUT, block(form("f", choice("uses")), text("A", when=USED))], {}, "two items have the id uses"),
        ([block(ABOUT, factor="framing")], {}, "framing varies between them"),
        ([block(block(ABOUT))], {}, "cannot hold another"),
        ([block(tasks(1)), tasks()], TWO_TASKS, "all pages of tasks into blocks, or none"),
        ([block(tasks(2))], TWO_TASKS, "more than there are in one block"),
        ([group(tasks(), ABOUT, shuffle=True)], TWO_TASKS, "cannot be shuffled"),
        ([group(ABOUT, draw=2)], {}, "only 1 page to draw from"),
        ([tasks()], {**TWO_TASKS, "task_draw": 3}, "only 2 tasks"),
        ([ABOUT, {"kind": "break", "when": USED}, text("A")], {}, "a break cannot depend"),
        ([ABOUT], {"assignment": {"after": "screening"}}, "has the questionnaire screening"),
        ([ABOUT], {"assignment": {"stratify_by": "age"}}, "say with cut_at"),
        ([text("A", "${factor.framing}"), ABOUT], {"assignment": {"after": "about"}}, "not assigned yet"),
        ([tasks(), ABOUT], {**TWO_TASKS, "assignment": {"after": "about"}}, "before the assignment"),
        ([ABOUT], {"assignment": {"stratify_by": {"item": "age"}}}, "say with cut_at"),
        ([text("A", when={"factor": {"framing": "tool"}})], {}, "after a dot"),
        ([text("A", when={"or": [USED]})], {}, "under `any`"),
        ([ABOUT, text("A", when={"${answer.uses}": "yes"})], {}, "without the pipe's signs: answer.uses$"),
        ([ABOUT], {"left_out": ["control"]}, "left_out\\[1\\]: there is no cell control"),
        ([ABOUT, block(ABOUT)], {}, r"pages\[2\].pages\[1\].questionnaire.id: two questionnaires"),
        ([block(form("f", choice("style")))], {}, r"items\[1\].id: blocks.csv would have two columns"),
        ([block(ABOUT, {"kind": "break"})], {}, r"pages\[2\]: a break needs a page after it"),
        ([tasks()], {"tasks": ["alarm", "alarm"]}, r"tasks\[2\]: two tasks have the same id"),
    ],
)
def test_a_design_that_cannot_work_is_refused_with_its_line(pages, fields, reason):
    with pytest.raises(Refused, match=rf"study\.yaml, line \d+: .*{reason}"):
        design(*pages, factors=[FRAMING, STYLE], **fields)


NESTED = """\
title: T
consent: C
factors: [{name: style, within: true, levels: [short, long]}]
pages:
  - kind: block
    factor: style
    pages:
      - kind: text
        title: A
        sections:
          - text: First
          - text: Second
            when:
              factor.style: %s
      - {kind: questionnaire, questionnaire: own.yaml}
"""
OWN = "id: own\ntitle: Own\nitems:\n  - id: why\n    kind: text\n    text: Why %s?\n"


def test_a_refusal_names_the_line_inside_a_block_or_in_the_questionnaires_own_file(tmp_path):
    (tmp_path / "own.yaml").write_text(OWN % "${factor.style}")
    assert from_yaml(NESTED % "long", tmp_path).block_factors == ("style",)
    with pytest.raises(Refused, match=r"study.yaml, line 14: pages\[1\].pages\[1\].sections\[2\].when"):
        from_yaml(NESTED % "medium", tmp_path)
    with pytest.raises(Refused, match=r"study.yaml, line 14: .*no such test"):
        from_yaml(NESTED % "{over: 3}", tmp_path)
    (tmp_path / "own.yaml").write_text(OWN % "${answer.nothing}")
    with pytest.raises(Refused, match=r"own.yaml, line 6: items\[1\].text: there is no item"):
        from_yaml(NESTED % "long", tmp_path)


def test_levels_may_be_labels_in_any_language_but_must_give_each_cell_its_own_name():
    labels = {"name": "voice", "levels": ["keine KI", "first-person", "中文", "साथी"]}
    assert list(design(text("A"), factors=[labels]).cells) == ["keine KI", "first-person", "中文", "साथी"]
    alike = [{"name": "one", "levels": ["a", "a-b"]}, {"name": "two", "levels": ["b-c", "c"]}]
    with pytest.raises(Refused, match="two cells would have the same name"):
        design(text("A"), factors=alike)
    with pytest.raises(Refused, match="level partner has no text"):
        design(text("A"), factors=[FRAMING | {"texts": {"who": {"tool": "It"}}}])


def test_launch_names_what_nobody_can_reach():
    screening = choice("adult", check="screening", correct="yes")
    only_tool = choice("liked", when={"factor.framing": "tool"})
    study = design(
        form("about", choice("uses"), number("age", min=18, max=99), screening, only_tool),
        text("Too old", when={"answer.age": {"above": 99}}),
        text("Oldest", when={"answer.age": {"above": 98.5, "below": 99}}),
        text("Screened out", when={"answer.adult": "no"}),
        group(text("Both", when={"answer.uses": "no"}), text("Fine", "A", ("B", {"not": USED})), when=USED),
        text("Never asked", when={"factor.framing": "partner", "answer.liked": "yes"}),
        text("Unasked", when={"answer.liked": {"answered": False}}),
        text("Neither", when={"answer.uses": {"not": ["yes", "no"]}}),
        form("later", choice("gone", when={"factor.framing": "control"})),
        tasks(),
        factors=[{"name": "framing", "levels": ["tool", "partner", "control"]}],
        left_out=["control"],
        tasks=["alarm", {"task": "flight", "when": {"planning": "user"}}],
    )
    assert list(unreachable(study)) == [
        "page 2",
        "page 4",
        "page 5.1",
        "passage 2 of page 5.2",
        "page 6",
        "page 8",
        "item gone",
        "task flight",
    ]


def warnings(*pages, **fields):
    return [check.title for check in design_checks(design(*pages, **fields))]


def test_launch_warns_of_a_factor_that_nothing_uses_and_of_a_pipe_that_is_none():
    assert warnings(text("A", "${factor.framing}"), factors=[FRAMING]) == []
    assert warnings(text("A", "${framing}"), factors=[FRAMING]) == [
        "The levels “tool” and “partner” of framing would look the same",
        "Some text looks like a pipe, and is not filled in",
    ]
    assert "Nothing varies with style" in warnings(text("A"), factors=[STYLE])


@pytest.mark.parametrize("slip", ["{answer.age}", "{{ answer.age }}", "$answer.age", "${answer.age"])
def test_launch_warns_of_a_pipe_that_lacks_a_sign(slip):
    [check] = design_checks(design(ABOUT, text("A", f"You are {slip}, or $${{answer.age}} ${{answer.age}}")))
    assert check.detail.startswith(f"Participants would read {slip}. ")


def test_launch_warns_where_rules_leave_a_level_or_a_draw_short():
    each = block(text("A", "${factor.style} ${factor.framing}"), tasks())

    def with_rule(rule):
        entries = ["alarm", {"task": "flight", "when": rule}]
        return warnings(ABOUT, each, factors=[FRAMING, STYLE], tasks=entries)

    assert with_rule({"factor.style": "long"}) == []
    assert with_rule({"factor.framing": "tool"}) == [
        "The tasks do not divide evenly among the within-participant levels"
    ]
    assert with_rule(USED) == ["Answers can leave someone too few tasks"]
    assert warnings(ABOUT, group(text("A", when=USED), text("B"), draw=1)) == [
        "Some people may get too few pages of the group on page 2"
    ]


def test_a_draft_with_fewer_tasks_than_conditions_is_kept_but_cannot_open():
    study = design(block(tasks()), factors=[STYLE], tasks=["alarm"])
    obstacles = [check.title for check in design_checks(study) if check.level == "obstacle"]
    assert obstacles == ["There are fewer tasks than within-participant conditions"]
