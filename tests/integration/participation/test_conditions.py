"""Rules, pipes, blocks and late assignment, as participants meet them and as the export has them."""

import pytest

from app.domain.study.sittings import Sittings
from app.usecases.authoring.yaml_writing import to_yaml
from app.usecases.evaluation.choices import choose_tasks
from app.usecases.fieldwork.monitor import monitor
from app.usecases.operations.verify import verify_study
from app.usecases.participation.withdrawal import erase_by_token
from tests.support.designs import (
    FRAMING,
    STYLE,
    block,
    choice,
    design,
    form,
    group,
    number,
    tasks,
    text,
    written,
)
from tests.support.person import Person, pick, rows
from tests.support.studies import WORLDS, launch, task

QUICK = {"step_seconds": 0}
PLANNING = {"name": "planner", "within": True, "levels": {"AP": {}, "UP": {"planning": "user"}}}
BY_PLANNER = [("You watch.", {"planning": "automatic"}), ("You edit.", {"planning": "user"})]


@pytest.fixture
def join(installation, app):
    return lambda: Person.consenting(installation, app.test_client(), "test")


def test_an_answer_that_is_piped_stays_text_everywhere(installation, join):
    typed = "<b>Jo</b> **x** [a](https://example.org) ${factor.framing} {{ 7*7 }}\n# 2. b"
    alarm = task("alarm").model_dump(mode="json")
    alarm |= {
        "request": "Wake ${answer.name}.",
        "plan": alarm["plan"].replace("1. ", "1. For ${answer.name}: ", 1),
    }
    study = design(
        form("about", written("name")),
        text(
            "Hello ${answer.name}",
            "Dear *${answer.name}*, $${answer.name} [more](https://example.org/?n=${answer.name})",
        ),
        tasks(),
        factors=[FRAMING],
        tasks=[alarm],
        settings=QUICK | {"planning": "user"},
        debrief="Thanks, ${answer.name}.",
    )
    launch(installation, study)
    person = join()
    person.answer(name=typed)
    assert "?n=%3Cb%3EJo%3C%2Fb%3E%20%2A%2Ax" in person.page and "${answer.name} more" in person.reads
    assert person.page.count("<em>") == 1 and person.page.count("<h1") == 1
    pages = [person.page, person.until("editing").page]
    assert len(person.trial.plan.lines) == len(task("alarm").fixed_plan.lines)
    pages.append(person.finish().page)
    for page in pages:
        assert "&lt;b&gt;Jo&lt;/b&gt; **x** [a](https://example.org) ${factor.framing} {{ 7*7 }}" in page
        assert "<b>Jo" not in page and "tool" not in page.replace("tools", "") and "partner" not in page


def test_a_plan_with_a_pipe_keeps_its_declared_quality(installation, join, exported):
    alarm = task("alarm").model_dump(mode="json")
    alarm["plan"] = alarm["plan"].replace("1. ", "1. ${factor.framing.who} for ${answer.uses}: ", 1)
    framing = FRAMING | {"texts": {"who": {"tool": "It acts", "partner": "I act"}}}
    launch(
        installation,
        design(form("f", choice("uses")), tasks(), factors=[framing], tasks=[alarm], settings=QUICK),
    )
    join().finish()
    [trial] = exported("trials")
    assert trial["final_plan"].startswith(f"1. {framing['texts']['who'][trial['framing']]} for Yes: ")
    assert pick(trial, "plan_quality", "plan_quality_basis") == ["5", "declared"]


@pytest.mark.parametrize("in_blocks", [True, False])
def test_a_page_between_two_tasks_speaks_of_one_condition(installation, join, in_blocks):
    before = text("Before", *BY_PLANNER)

    def after(name):
        return form(
            name,
            *(written(f"{name}_{n}", text=words, when=rule) for n, (words, rule) in enumerate(BY_PLANNER)),
        )

    pages = [before, tasks(1), after("one"), before, tasks(), after("two")]
    if in_blocks:
        pages = [block(before, tasks(), after("one"), factor="planner")]
    launch(installation, design(*pages, factors=[PLANNING], tasks=["alarm", "flight"], settings=QUICK))
    orders = set()
    for person in (join(), join()):
        met = []
        while not person.here.state.ending:
            if not person.trial:
                met.append([words for words, _ in BY_PLANNER if words in person.reads])
            person.go_on()
        first, second = (
            [BY_PLANNER[slot.levels["planner"] == "UP"][0]] for slot in person.here.state.schedule
        )
        assert met == [first, first, second, second]
        orders.add(first[0])
    assert len(orders) == 2


def test_a_task_that_an_answer_rules_out_leaves_no_gap(installation, join, exported):
    entries = ["alarm", {"task": "flight", "when": {"answer.flies": "yes"}}, "repair"]
    about = form("about", choice("flies"))
    launch(installation, design(about, tasks(), tasks=entries, task_order="fixed", settings=QUICK))
    for flies, count in (("no", 2), ("yes", 3)):
        person = join()
        person.answer(flies=flies)
        assert f"Task 1 of {count}" in person.reads
        assert f"Task 2 of {count}" in person.until(page="task 2").reads
        person.finish()
    assert [" ".join(pick(row, "position", "task")) for row in exported("trials")] == [
        *("1 alarm", "2 repair"),
        *("1 alarm", "2 flight", "3 repair"),
    ]


def test_a_tasks_questions_can_depend_on_the_task_and_on_its_plan_questions(installation, join, exported):
    study = design(
        tasks(),
        tasks=["alarm", "flight"],
        task_order="fixed",
        settings=QUICK,
        plan_questions={"id": "plan", "title": "Plan", "items": [choice("worried", when={"task": "alarm"})]},
        execution_questions={
            "id": "end",
            "title": "End",
            "items": [written("why", when={"answer.worried": "yes"})],
        },
    )
    launch(installation, study)
    join().finish()
    assert [pick(row, "worried", "why") for row in exported("trials")] == [["yes", "Fine"], ["", ""]]


def test_blocks_export_each_blocks_own_answers(installation, join, exported):
    effort = {"id": "effort", "kind": "likert", "text": "Effort?", "labels": list("abc")}
    each = form("each", effort)
    each["questionnaire"]["scales"] = [{"id": "ease", "items": ["effort"], "reversed": ["effort"]}]
    why = form("follow", written("why"), when={"answer.effort": {"at_least": 3}})
    launch(installation, design(block(each, why), text("Bye"), factors=[FRAMING, STYLE]))
    person = join()
    person.answer(effort=3)
    person.answer(why="Long")
    person.answer(effort=1)
    join()
    first, second = (levels["style"] for levels in person.here.state.blocks)
    found = [
        pick(row, "participant", "block", "effort", "ease", "why", "why.shown") for row in exported("blocks")
    ]
    assert found == [
        ["p0001", "1", "3", "1", "Long", "1"],
        ["p0001", "2", "1", "3", "", "0"],
        ["p0002", "1", "", "", "", ""],
    ]
    assert [row["style"] for row in exported("blocks")[:2]] == [first, second]
    assert exported("participants")[0]["block_order"] == f"{first} > {second}"
    assert "effort" not in exported("participants")[0]


def test_people_are_assigned_after_screening_and_evenly_in_each_stratum(installation, join, exported):
    screening = form("screening", choice("adult", check="screening", correct="yes"), number("age"))
    assignment = {"stratify_by": [{"item": "age", "cut_at": 40}]}
    launch(
        installation, design(screening, text("A ${factor.framing}"), factors=[FRAMING], assignment=assignment)
    )
    people = [join() for _ in range(6)]
    for person, age in zip(people, (20, 60, 40, 39.5), strict=False):
        person.answer(age=age)
        assert f"A {person.here.row.cell}" in person.reads
    people[4].answer(adult="no")
    cells = [row["framing"] for row in exported("participants")]
    assert {cells[0], cells[3]} == {cells[1], cells[2]} == {"tool", "partner"} and cells[4:] == ["", ""]
    counts = monitor(installation, "test")
    assert (counts.total.started, counts.cells["tool"].started, counts.cells["partner"].started) == (6, 2, 2)
    erase_by_token(installation, people[0].here.row.token)
    assert verify_study(installation, "test").faults == []
    with installation.db.read() as db:
        assert db.exec_driver_sql("select stratum from participants where number = 1").scalar() == ""


def test_a_prompt_gets_the_levels_text_and_the_answer_as_they_are(installation, join, model):
    prompt = "You are ${factor.framing.who}. The user said: ${answer.about}. $request costs $$5"
    settings = {
        "assistant": "llm",
        "model": "m",
        "base_url": model.url,
        "plan_source": "live",
        "plan_prompt": prompt,
    }
    framing = FRAMING | {"texts": {"who": {"tool": "helpful", "partner": "helpful"}}}
    launch(
        installation,
        design(form("f", written("about")), tasks(), factors=[framing], tasks=["alarm"], settings=settings),
    )
    person = join()
    person.answer(about="$today or $$ or ${answer.about}")
    person.press("continue")
    said = (
        f"You are helpful. The user said: $today or $$ or ${{answer.about}}. {task('alarm').request} costs $5"
    )
    assert said in model.requests[-1]["messages"][0]["content"]


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_a_task_with_a_rule_and_pipes_can_be_evaluated_without_a_participant(planlab, tmp_path):
    alarm = task("alarm").model_dump(mode="json") | {"when": {"factor.framing": "partner"}}
    alarm |= {
        "request": "${answer.name} asks the ${factor.framing}.",
        "plan": alarm["plan"] + " ${answer.name}",
    }
    study = design(form("about", written("name")), tasks(), factors=[FRAMING], tasks=[alarm])
    assert choose_tasks(WORLDS, study, [])[0].request == " asks the tool."
    (tmp_path / "study.yaml").write_text(to_yaml(study))
    planlab(
        "evaluate", "--study", tmp_path / "study.yaml", "--modes", "predefined", "--out", tmp_path / "out"
    )
    assert [row["acc_e"] for row in rows(tmp_path / "out" / "runs.csv")] == ["1"]


def test_a_break_after_each_block_counts_the_same_sittings_for_everyone(installation, join):
    pause = {"kind": "break", "opens_after_hours": 0}
    entries = ["alarm", "flight", {"task": "repair", "when": {"factor.framing": "tool"}}]
    launch(
        installation,
        design(block(tasks(), pause), text("Bye"), factors=[FRAMING, STYLE], tasks=entries, settings=QUICK),
    )
    for person in (join(), join()):
        for sitting in (1, 2):
            person.until(page=f"block {sitting}: break {sitting}")
            row = person.here.row
            assert Sittings.of(person.here.study).finished(row.status, row.page_number) == sitting


def test_an_ending_quotes_the_page_that_ended_the_study(installation, join):
    screening = form("screening", written("name"), choice("adult", check="screening", correct="yes"))
    launch(
        installation, design(screening, text("A"), endings={"screened_out": {"text": "Bye, ${answer.name}."}})
    )
    person = join()
    person.answer(name="Jo", adult="no")
    assert "Bye, Jo." in person.reads


@pytest.mark.only_on("sqlite")
def test_the_funnel_has_as_many_rows_as_pages_are_drawn(installation, join):
    launch(installation, design(text("Hello"), group(text("A"), text("B"), text("C"), draw=2), text("Bye")))
    join().until(page="Bye")
    assert [(row.page, row.reached) for row in monitor(installation, "test").funnel] == [
        (name, 1) for name in ("Hello", "page 2, drawn page 1", "page 2, drawn page 2", "Bye")
    ]
