"""Valid studies of every shape, full of text that YAML or a form might misread."""

from hypothesis import strategies as st

from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.trial.modes import PLANNING_MODES
from tests.support.studies import TASKS, task

TRICKY = ["no", "null", "~", "012", "1e3", "20:00", "2025-01-01", "a: b", "- x", "# c", "'", '"']
TRICKY += ["{{ 7*7 }}", "</textarea>", "&amp;", "[1]", "a, b", "中文 😀"]
_word = st.sampled_from(TRICKY) | st.text(
    st.characters(categories=("L", "N", "P", "S")), min_size=1, max_size=8
)
prose = st.lists(_word | st.sampled_from([" ", "\n", "\n\n  ", "\t", "\u2028", "\x85"]), max_size=5).flatmap(
    lambda parts: _word.map(lambda first: first + "".join(parts))
)
_SETTINGS = {
    "planning": st.sampled_from(["automatic", "user"]),
    "execution": st.sampled_from(["automatic", "user"]),
    "assistant": st.sampled_from(["scripted", "llm"]),
    "show_world": st.booleans(),
    "mode": st.sampled_from(PLANNING_MODES),
    "max_steps": st.none() | st.integers(1, 200),
    "move_and_undo": st.booleans(),
    "step_seconds": st.floats(0, 60),
    "temperature": st.none() | st.floats(0, 2),
    "model": st.none() | prose,
    "seed": st.none() | st.integers(),
    "base_url": st.none() | st.just("http://127.0.0.1:9/v1"),
    "plan_prompt": st.none() | prose.map(lambda text: text.replace("$", "$$") + " $request"),
}
assert _SETTINGS.keys() <= Settings.model_fields.keys()
_some_settings = st.fixed_dictionaries({}, optional=_SETTINGS)
_when = st.fixed_dictionaries({}, optional={name: _SETTINGS[name] for name in ("planning", "show_world")})
_ITEMS = st.one_of(
    st.fixed_dictionaries({"kind": st.just("likert"), "labels": st.lists(prose, min_size=2, max_size=4)}),
    st.fixed_dictionaries(
        {
            "kind": st.just("slider"),
            "labels": st.tuples(prose, prose),
            "min": st.integers(-7, 0),
            "max": st.integers(1, 7),
        }
    ),
    st.lists(prose, min_size=2, max_size=3).map(
        lambda labels: {
            "kind": "choice",
            "options": [{"value": value, "label": label} for value, label in enumerate(labels)],
            "check": "attention",
            "correct": 0,
        }
    ),
    st.fixed_dictionaries({"kind": st.just("number")}, optional={"min": st.just(0), "max": st.just(9)}),
    st.just({"kind": "text"}),
)


@st.composite
def _questionnaire(draw, name):
    items = [
        kind
        | {"id": f"{name}_{index}", "text": draw(prose), "required": draw(st.booleans()), "when": draw(_when)}
        for index, kind in enumerate(draw(st.lists(_ITEMS, max_size=4)))
    ]
    scored = draw(st.permutations([item["id"] for item in items if "labels" in item]))
    scales = [{"id": name, "items": scored, "reversed": scored[1:]}] if scored else []
    return {
        "id": name,
        "title": draw(prose),
        "intro": draw(st.none() | prose),
        "items": items,
        "scales": scales,
    }


@st.composite
def studies(draw):
    names = st.lists(
        st.sampled_from(["A", "no", "1", "3.5", "null", "x_y"]), min_size=2, max_size=3, unique=True
    )
    varied = draw(st.lists(st.sampled_from(sorted(_SETTINGS)), max_size=3, unique=True))
    factors = [
        {
            "name": f"factor_{name}",
            "within": index == 2,
            "levels": {level: {name: draw(_SETTINGS[name])} for level in draw(names)},
        }
        for index, name in enumerate(varied)
    ]
    sections = st.lists(st.fixed_dictionaries({"text": prose, "when": _when}), min_size=1, max_size=2)
    pages = [
        {"kind": "tasks"},
        {"kind": "text", "title": draw(prose), "sections": draw(sections)},
        {
            "kind": "questionnaire",
            "questionnaire": draw(_questionnaire("page")),
            "tries": draw(st.integers(1, 3)),
        },
        {
            "kind": "practice",
            "task": task("balance"),
            "split_exercise": draw(st.none() | st.just({"plan": "1. A\n1.1 B", "hint": "B"})),
        },
    ]
    chosen = draw(st.lists(st.sampled_from(TASKS[1:]), min_size=3, max_size=3, unique=True))
    data = {
        "title": draw(prose),
        "consent": draw(prose),
        "factors": factors,
        "settings": draw(_some_settings),
        "pages": draw(st.permutations(pages)),
        "tasks": [task(name).model_dump() | {"request": draw(prose)} for name in chosen],
        "task_order": draw(st.sampled_from(["latin", "random", "fixed"])),
        "plan_questions": draw(_questionnaire("inside")),
        "exclusions": {"max_low_quality_plans": draw(st.none() | st.integers(0, 3))},
        "endings": {"completed": draw(prose), "full": {"code": "012", "url": "https://example.org/?a=$code"}},
        "recruiting": draw(
            st.sampled_from([{}, {"platform": "prolific", "signed": True, "keep_out": ["no", "1"]}])
        ),
        "spending": {"tokens_per_study": draw(st.none() | st.integers(1))},
        "record_focus": draw(st.booleans()),
    }
    cells = list(Study(**data).grid)
    if draw(st.booleans()):
        data |= {"target": 5, "targets": {cells[0]: 9}, "left_out": cells[2:3]}
        data["pay"] = {"per_good_plan": draw(st.decimals(0, 9, places=2)), "per_cell": {cells[-1]: "1.50"}}
    return Study(**data)
