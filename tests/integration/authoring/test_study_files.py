"""Study and task files, as people save them and with their faults."""

import pytest

from app.domain.base import Refused
from app.usecases.authoring.study_files import load_study, load_task
from app.usecases.authoring.yaml_writing import to_yaml
from tests.support.studies import ROOT, WORLDS, preset, task

STUDY = """\
title: Two alarms
consent: Do you agree?
factors:
  - name: planning
    levels: {AP: {planning: automatic}, UP: {planning: user}}
settings:
  execution: user
tasks: [alarm]
pages:
  - {kind: tasks}
  - kind: questionnaire
    questionnaire:
      id: mood
      title: Your mood
      items:
        - {id: happy, kind: likert, text: Happy, labels: [no, yes]}
"""
ALARM = (ROOT / "tasks" / "alarm.yaml").read_text(encoding="utf-8")


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="study.yaml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(tmp_path / name)

    return saved


@pytest.mark.parametrize(
    "variant",
    [
        STUDY.replace("\n", "\r\n").encode("utf-8-sig"),
        STUDY.encode("utf-16"),
        f"# My study\n---\n\n{STUDY}\n\n",
        STUDY.replace("execution: user", "execution: User ").replace("[alarm]", "[Alarm]"),
        STUDY.replace("kind: tasks", "kind: Tasks").replace("likert", "Likert"),
    ],
    ids=["windows", "utf-16", "comment", "case of values", "case of kinds"],
)
def test_a_file_as_people_save_it_gives_the_same_study(saved, variant):
    assert load_study(saved(variant), WORLDS) == load_study(saved(STUDY), WORLDS)


def test_yamls_other_readings_of_plain_words_do_not_apply(saved):
    assert load_study(saved(STUDY), WORLDS).questionnaires[0].items[0].labels == ("no", "yes")
    assert load_task(saved(ALARM.replace('"20:00"', "20:00")), WORLDS) == task("alarm")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title: Two", "titel: Two", "line 1: titel: there is no such field; did you mean title?"),
        ("consent: Do you agree?\n", "", "consent: this is needed"),
        (
            "execution: user",
            "execution: robot",
            "line 7: settings.execution: this should be automatic or user",
        ),
        ("{planning: user}", "{planing: user}", "line 5: factors[1].levels.UP.planing: there is no such"),
        ("[alarm]", "[alarn]", "line 8: tasks[1]: “alarn” is no file and no built-in task"),
        ("[alarm]", "alarm", "line 8: tasks: this should be a list"),
        (
            "[no, yes]",
            "[yes]",
            "line 16: pages[2].questionnaire.items[1].labels: a likert item needs at least two",
        ),
        ("id: happy", "id: status", "participants.csv would have two columns named status"),
        ("  - {kind: tasks}\n", "", "pages: a study with tasks needs a page of kind tasks"),
        ("execution: user", "plan_source: live", "plan_source live needs assistant llm"),
        ("execution: user", "plan_prompt: $secret", "$secret is not a placeholder"),
        ("execution: user", "key_variable: HOME", "line 7: settings.key_variable"),
        ("settings:", "title: Again\nsettings:", "line 6: title: this field is given twice"),
        ("  execution", "\texecution", "line 7: not valid YAML"),
        ("settings:", "  - {name: b, levels: {x: {planning: user}, y: {}}}\nsettings:", "both set planning"),
    ],
)
def test_a_faulty_study_is_refused_with_file_field_and_reason(saved, old, new, message):
    file = saved(STUDY.replace(old, new))
    with pytest.raises(Refused) as refusal:
        load_study(file, WORLDS)
    assert str(refusal.value).startswith(file)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("service: alarms", "service: clocks", "service: no such service"),
        ("[list_alarms,", "[snooze,", "actions[1]: alarms has no snooze"),
        ("{Saturday:", "{Caturday:", "world.alarms.Caturday"),
        (
            '"07:30", days: [Thursday]',
            '"07:45", days: [Thursday]',
            "reference[2]: the service refuses this call",
        ),
        ("days: weekdays", "dayz: weekdays", "script.rules[1].arguments.dayz: create_alarm has no such"),
        ("(?P<time>", "(?P<time", "script.patterns[1]: not a regular expression"),
        ("plan_quality: 5", "plan_quality: 6", "plan_quality: this should be 5 or less"),
    ],
)
def test_a_faulty_task_beside_a_study_is_refused_by_its_own_name(saved, old, new, message):
    file = saved(ALARM.replace(old, new), "mine.yaml")
    with pytest.raises(Refused) as refusal:
        load_study(saved(STUDY.replace("[alarm]", "[mine.yaml]")), WORLDS)
    assert str(refusal.value).startswith(f"{file}, line ")
    assert message in str(refusal.value)


def test_a_task_that_doing_nothing_would_pass_is_refused(saved):
    with pytest.raises(Refused, match="doing nothing would pass"):
        load_task(saved(to_yaml(task("balance").but(look_ups=()))), WORLDS)


DOUBLING = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 19))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "should hold fields"),
        ("title: " + "x" * 1_000_000, "larger than 1,000,000 bytes"),
        ("a: " + "[" * 2000 + "]" * 2000, "more than 20 levels"),
        ("a: &a [*a]", "more than 20 levels"),
        (DOUBLING, "more than 100,000 values"),
        ("title: Café".encode("cp1252"), "save it as UTF-8"),
    ],
    ids=["empty", "large", "deep", "circular", "doubling", "cp1252"],
)
def test_a_file_past_a_limit_is_refused(saved, content, message):
    with pytest.raises(Refused, match=message):
        load_study(saved(content), WORLDS)


def test_the_preset_comes_back_from_its_own_yaml(saved):
    assert load_study(saved(to_yaml(preset())), WORLDS) == preset()


def test_the_example_in_the_docs_is_a_study(saved):
    example = (ROOT / "docs" / "studies.md").read_text(encoding="utf-8").split("```")[1].removeprefix("yaml")
    assert list(load_study(saved(example), WORLDS).cells) == ["AP", "UP"]


def test_a_study_can_be_based_on_a_preset_that_is_itself_based_on_another(tmp_path):
    (file := tmp_path / "new.yaml").write_text("based_on: replication\ntitle: Another")
    not_inherited = {"hypotheses": (), "correction": "holm", "compare_with": None}
    assert load_study(str(file), WORLDS) == load_study("replication", WORLDS).but(
        title="Another", **not_inherited
    )
