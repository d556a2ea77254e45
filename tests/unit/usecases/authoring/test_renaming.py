"""A new name reaches everything that refers to the old one."""

import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.usecases.authoring import renaming
from app.usecases.authoring.documents import Document
from app.usecases.authoring.drafts import data_of
from app.usecases.authoring.page_data import pages_in
from app.usecases.authoring.study_files import built_in, study_from
from tests.support.designs import FRAMING, choice, design, form, from_yaml, text
from tests.support.random_studies import studies
from tests.support.studies import preset

# Every name that can be changed has `old` in it, and nothing else has.
FULL = """
title: Everything
consent: Do you agree?
debrief: You were ${factor.old_tone}, ${answer.old_name}.
endings: {completed: "Bye, ${answer.old_name}"}
factors:
  - name: old_tone
    levels:
      old_warm: {planted_errors: any, error_trials: "1, old_alarm",
                 end_message: "${factor.old_tone.old_hello}"}
      old_cool: {}
    labels: {old_warm: Warm}
    texts: {old_hello: {old_warm: Hi, old_cool: Hello}, old_bye: {old_warm: Bye, old_cool: Farewell}}
    phrases: {old_cool: {Continue: Proceed}}
  - {name: old_size, levels: [old_long, old_short]}
  - {name: old_pace, within: true, levels: [old_fast, old_slow]}
target: 5
targets: {old_warm-old_long: 9}
left_out: [old_cool-old_short]
pay: {per_cell: {old_cool-old_long: 1.5}}
assignment: {after: old_start, stratify_by: [old_home]}
settings: {execution: user, plan_prompt: "$request ${answer.old_name} $${answer.x}"}
tasks: [{task: alarm, when: {factor.old_pace: [old_fast, old_slow]}}, flight]
pins: [{id: abc, task: old_alarm, text: Done}]
execution_questions:
  id: old_after
  title: After
  items: [{id: old_ease, kind: likert, text: Easy, labels: [No, Yes], when: {task: old_alarm}}]
stimuli:
  - {id: old_sun, text: "${factor.old_tone.old_bye}", answer: "yes", advised: "yes",
     advice: {old_warm-old_long: Sure, old_cool: "So, ${answer.old_name}"},
     advised_by_level: {old_cool: "no"}}
  - {id: old_moon, text: Moon, answer: "no"}
pages:
  - kind: questionnaire
    questionnaire:
      id: old_start
      title: Start
      items:
        - {id: old_name, kind: text, text: Name}
        - {id: old_home, kind: choice, text: Home, check: screening, correct: old_town | old_farm,
           options: [{value: old_town, label: Town}, {value: old_farm, label: Farm},
                     {value: old_sea, label: Sea}]}
        - {id: old_pets, kind: checkboxes, text: "In ${answer.old_home}", other: true,
           when: {answer.old_home: {not: old_sea}},
           options: [{value: old_cat, label: Cat}, {value: old_dog, label: Dog}]}
        - {id: old_felt, kind: matrix, text: Felt, labels: [Low, High],
           when: {any: [{answer.old_pets: old_cat}, {not: {answer.old_pets.old_dog: "1"}}]},
           rows: [{value: old_calm, label: Calm}, {value: old_tense, label: Tense}]}
        - {id: old_rank, kind: ranking, text: Rank,
           options: [{value: old_a, label: A}, {value: old_b, label: B}]}
      scales: [{id: old_mood, items: [old_felt], reversed: [old_felt.old_tense]}]
  - kind: block
    factor: old_pace
    pages:
      - kind: text
        title: "${factor.old_pace}"
        when: {factor.old_tone: old_warm, answer.old_rank.first: old_a}
        sections: [{text: "${answer.old_felt.old_calm}", when: {answer.old_felt.old_tense: High}}]
      - {kind: tasks}
  - kind: stimuli
    ids: [old_sun, old_moon]
    with_first_answer: [old_sure]
    questionnaire:
      id: old_each
      title: Each
      items: [{id: old_sure, kind: slider, text: Sure, when: {task: old_sun}}]
rubrics:
  - {id: old_topic, source: answer, item: old_name,
     codes: [{value: old_x, description: X}, {value: old_y, description: Y}]}
  - {id: old_tags, source: answer, item: old_pets.other_text, several: true,
     codes: [{value: old_u, description: U}, {value: old_v, description: V}]}
hypotheses:
  - {id: H1, outcome: old_ease, factor: old_tone, contrast: [old_cool, old_warm], covariates: [old_mood],
     only: {task: old_alarm, old_home: {not: old_sea}, old_size: old_long}}
  - {id: H2, outcome: mean_old_sure, factor: old_size, only: {condition: {not: old_cool-old_long}}}
  - {id: H3, outcome: old_topic, counts: [old_x], factor: old_tone,
     covariates: [old_tags.old_u, old_pets.old_cat]}
  - {id: H4, outcome: old_sure, factor: old_pace, interaction: old_tone,
     interaction_contrast: [old_warm, old_cool], only: {stimulus: old_sun, advice_level: old_cool}}
"""


def full():
    data = data_of(from_yaml(FULL.replace("old_alarm", "alarm")))
    dump = json.dumps(data).replace('"id": "alarm"', '"id": "old_alarm"').replace("1, alarm", "1, old_alarm")
    return valid(json.loads(dump.replace('"task": "alarm"', '"task": "old_alarm"')))


def valid(data):
    return study_from(Document("", data), None, None)


def same_places(things):
    return {index: index for index in range(len(things))}


def with_keys(mapping, names):
    return {names[key]: value for key, value in mapping.items()}


def rename_factors(study, new):
    data, kept = data_of(study), {}
    names = new("factors", list(study.factor))
    for index, factor in enumerate(data["factors"]):
        levels, texts = (
            new(("levels", index), list(factor["levels"])),
            new(("texts", index), list(factor["texts"])),
        )
        factor["name"] = names[factor["name"]]
        factor["levels"] = with_keys(factor["levels"], levels)
        factor["labels"] = with_keys(factor.get("labels", {}), levels)
        factor["texts"] = {texts[name]: with_keys(one, levels) for name, one in factor["texts"].items()}
        kept[index] = renaming.KeptFactor(index, same_places(levels), same_places(texts))
    assert renaming.carry_factors(study, data, kept) == []
    return valid(data)


def rename_questionnaires(study, new):
    for index in range(len(study.all_questionnaires)):
        old = study.all_questionnaires[index]
        entered = old.model_dump(mode="json")
        entered["id"] = new(("questionnaire", index), [old.id])[old.id]
        ids = new(("items", index), [one.id for one in (*old.items, *old.scales)])
        for place, one in enumerate([*entered["items"], *entered["scales"]]):
            one["id"] = ids[one["id"]]
            entries = [*one.get("options", []), *one.get("rows", [])]
            # Answers that are numbers may be averaged or compared as such.
            if not any(entry["value"].isdecimal() for entry in entries):
                values = new(("entries", index, place), [entry["value"] for entry in entries])
                for entry in entries:
                    entry["value"] = values[entry["value"]]
        data = data_of(study)
        renaming.carry_questionnaire(
            study, data, old.id, entered, same_places(old.items), same_places(old.scales)
        )
        study = valid(data)
    return study


def rename_tasks(study, new):
    data, names = data_of(study), new("tasks", list(study.task))
    for task in (*data["tasks"], *(page["task"] for page in pages_in(data) if "task" in page)):
        task["id"] = names[task["id"]]
    renaming.carry_task(study, data, names)
    return valid(data)


def rename_stimuli(study, new):
    data, names = data_of(study), new("stimuli", list(study.stimulus))
    for stimulus in data.get("stimuli", []):
        stimulus["id"] = names[stimulus["id"]]
    renaming.carry_stimulus(study, data, names)
    return valid(data)


def rename_rubrics(study, new):
    data, names = data_of(study), new("rubrics", [rubric.id for rubric in study.rubrics])
    for index, rubric in enumerate(data.get("rubrics", [])):
        rubric["id"] = names[rubric["id"]]
        codes = new(("codes", index), [code["value"] for code in rubric.get("codes", [])])
        for code in rubric.get("codes", []):
            code["value"] = codes[code["value"]]
    renaming.carry_rubrics(study, data, same_places(study.rubrics))
    return valid(data)


def renamed(study, new):
    """`new` is given the place of each list of names, and the names, and gives each one's new name."""
    for rename in (rename_factors, rename_questionnaires, rename_tasks, rename_stimuli, rename_rubrics):
        study = rename(study, new)
    return study


def check_there_and_back(study, seed):
    """In each list, some names become new ones, and then all may change places."""
    rng, before = Random(seed), {}

    def there(place, names):
        before[place] = names
        new = [f"n{len(before)}x{index}" if rng.random() < 0.5 else name for index, name in enumerate(names)]
        return dict(zip(names, rng.sample(new, len(new)) if rng.random() < 0.5 else new, strict=True))

    back = renamed(renamed(study, there), lambda place, names: dict(zip(names, before[place], strict=True)))
    assert back.model_dump_json() == study.model_dump_json()


def test_no_reference_keeps_an_old_name():
    study = full()
    new = renamed(study, lambda _, names: {name: name.replace("old_", "new_") for name in names})
    assert new.model_dump_json() == study.model_dump_json().replace("old_", "new_")


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2))])
def test_new_and_swapped_names_can_be_taken_back(seed):
    check_there_and_back(full(), seed)


def test_swapped_names_keep_the_meaning_of_every_reference():
    study, other = full(), {"old_warm": "old_cool", "old_town": "old_sea", "old_name": "old_rank"}
    other |= {"old_calm": "old_tense", "old_sun": "old_moon", "old_hello": "old_bye", "old_x": "old_y"}
    other |= {new: old for old, new in other.items()}
    expected = study.model_dump_json()
    for name in other:
        expected = expected.replace(name, other[name].upper())
    for name in other:
        expected = expected.replace(name.upper(), name)
    new = renamed(study, lambda _, names: {name: other.get(name, name) for name in names})
    assert new.model_dump_json() == expected


@pytest.mark.slow
@pytest.mark.parametrize("name", list(built_in(Study)))
def test_anything_in_a_preset_can_be_renamed_and_renamed_back(name):
    check_there_and_back(preset(name), seed=1)


@pytest.mark.slow
@settings(max_examples=6, derandomize=True)
@given(studies(), st.integers(0, 1000))
def test_anything_in_any_study_can_be_renamed_and_renamed_back(study, seed):
    check_there_and_back(study, seed)


def test_what_named_a_removed_item_does_not_pass_to_the_one_that_takes_its_name():
    study = full()
    entered = study.questionnaires[0].model_dump(mode="json")
    del entered["items"][0]
    entered["items"][-1]["id"] = "old_name"
    data = data_of(study)
    renaming.carry_questionnaire(study, data, "old_start", entered, {1: 0, 2: 1, 3: 2, 4: 3}, {0: 0})
    with pytest.raises(Refused, match=r"no item “old_name \(removed\)”"):
        valid(data)


def test_reordered_factors_keep_their_cells_and_their_advice():
    study = full()
    data = data_of(study)
    data["factors"][:2] = reversed(data["factors"][:2])
    two = {0: 0, 1: 1}
    kept = [
        renaming.KeptFactor(1, two, two),
        renaming.KeptFactor(0, two, {}),
        renaming.KeptFactor(2, two, {}),
    ]
    assert renaming.carry_factors(study, data, dict(enumerate(kept))) == []
    new = valid(data)
    assert (new.targets, new.left_out) == ({"old_long-old_warm": 9}, ("old_short-old_cool",))
    assert list(new.pay.per_cell) == ["old_long-old_cool"]
    assert list(new.stimuli[0].advice) == ["old_long-old_warm", "old_cool"]
    assert new.hypotheses[1].only == {"condition": {"not": "old_long-old_cool"}}


def recoded(study, *values):
    """The study with these values for the options of its first item, whose words stay."""
    old = study.questionnaires[0]
    entered, data = old.model_dump(mode="json"), data_of(study)
    for option, value in zip(entered["items"][0]["options"], values, strict=True):
        option["value"] = value
    renaming.carry_questionnaire(study, data, old.id, entered, same_places(old.items), {})
    return valid(data)


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [("10 20 30", ["20", "30"]), ("3 2 1", ["2", "1"]), ("a b c", ["b", "c"]), ("0 5 9", {"above": 1})],
)
def test_a_comparison_picks_the_same_people_after_new_numbers(numbers, expected):
    names = dict(zip("123", numbers.split(), strict=True))
    study = design(
        form("start", choice("use", *names)),
        text("More", when={"answer.use": {"above": 1}, "factor.dose": {"above": 1}}),
        factors=[{"name": "dose", "levels": list(names)}],
    )
    study = rename_factors(study, lambda _, old: {name: names.get(name, name) for name in old})
    assert recoded(study, *names.values()).pages[1].when == {"answer.use": expected, "factor.dose": expected}


@pytest.mark.parametrize("written", ["1", "yes", "True"])
def test_a_subset_keeps_its_people_when_0_and_1_change_places(written):
    hypothesis = {"id": "H1", "outcome": "ease", "factor": "framing", "only": {"used": written}}
    ease = {"id": "ease", "kind": "slider", "text": "Easy?"}
    study = design(form("start", choice("used", "1", "0"), ease), factors=[FRAMING], hypotheses=[hypothesis])
    assert recoded(study, "1", "0") == study
    assert recoded(study, "0", "1").hypotheses[0].only == {"used": "0"}
