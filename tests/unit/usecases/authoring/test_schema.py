"""The schemas for editors accept what Planlab loads, and mark the usual slips."""

import json
import re

import pytest
from hypothesis import Phase, given, settings
from jsonschema import Draft7Validator

from app.domain.base import Refused
from app.domain.participation.pages import PAGE_KINDS
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.usecases.authoring.schema import FILES, schema_of
from app.usecases.authoring.study_files import built_in, load_study
from app.usecases.authoring.yaml_writing import dump_yaml, to_yaml
from tests.support.random_studies import studies
from tests.support.schemas import as_an_editor_reads, marked
from tests.support.studies import ROOT, preset, task
from tests.support.table_services import supplies

EXAMPLE = ROOT / "tests" / "support" / "shorthands" / "study.yaml"
SHORTHANDS = EXAMPLE.read_text(encoding="utf-8")
PAGES = [kind.model_fields["kind"].default for kind in PAGE_KINDS]
# An excerpt may leave out fields that a whole file needs.
LEFT_OUT = re.compile(r"\$: '\w+' is a required property")


def test_the_schema_is_one_of_draft_7():
    Draft7Validator.check_schema(schema_of("study"))


@pytest.mark.parametrize(
    ("kind", "file"), [(Study, "study"), (Task, "task"), (Questionnaire, "questionnaire")]
)
def test_every_built_in_file_is_accepted(kind, file):
    faults = {name: marked(path.read_text(encoding="utf-8"), file) for name, path in built_in(kind).items()}
    assert faults and {name: found for name, found in faults.items() if found} == {}


def test_a_study_with_every_shorthand_loads_and_is_accepted():
    assert len(load_study(str(EXAMPLE), None).cells) == 4
    assert marked(SHORTHANDS) == []


def test_studies_with_stimuli_banks_and_services_are_accepted_as_planlab_writes_them():
    for study in (load_study(str(EXAMPLE), None), preset("spot-the-error"), supplies()):
        assert marked(to_yaml(study)) == []


@pytest.mark.slow
@settings(max_examples=10, derandomize=True, phases=[Phase.generate], deadline=None)
@given(studies())
def test_a_random_study_is_accepted_as_planlab_writes_it(study):
    assert marked(to_yaml(study)) == []


def files_that_could_hold(example, fields):
    """An example may be a whole file, some of its fields, some pages or some settings."""
    if isinstance(example, list) and all(entry.get("kind") in PAGES for entry in example):
        yield {"pages": example}, "study"
    elif isinstance(example, dict):
        yield from ((example, file) for file in FILES if example.keys() <= fields[file])
        if example.keys() <= Settings.model_fields.keys():
            yield {"settings": example}, "study"


def test_the_examples_in_the_docs_are_accepted():
    fields = {file: schema_of(file)["properties"].keys() for file in FILES}
    checked, faults = 0, {}
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for text in re.findall(r"^```yaml\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.M):
            files = files_that_could_hold(as_an_editor_reads(text), fields)
            found = [[one for one in marked(*file) if not LEFT_OUT.match(one)] for file in files]
            checked += bool(found)
            if found and all(found):
                faults[page.name, text[:60]] = found
    assert checked > 30
    assert faults == {}


@pytest.mark.parametrize(
    ("right", "slip"),
    [
        # A misspelt key, at each depth.
        ("target: 20", "traget: 20"),
        ("within: yes", "whithin: yes"),
        ("{planning: user}", "{planing: user}"),
        ("  step_seconds:", "  step_second:"),
        ("    sections:", "    section:"),
        ("      scales:", "      scale:"),
        ("required: no", "requierd: no"),
        ("anchored: true", "anchor: true"),
        ("{task: flight, when:", "{task: flight, if:"),
        ("factor.framing: tool}}", "framing: tool}}"),
        ("at_least: 18", "atleast: 18"),
        ("keep_others:", "keep_other:"),
        ("numbered:", "numberd:"),
        ("{code: C0DE}", "{cod: C0DE}"),
        # A wrong kind, and a field of another kind.
        ("kind: tasks", "kind: task"),
        ("kind: bipolar", "kind: polar"),
        ("{kind: tasks}", "{kind: tasks, title: Now}"),
        ("kind: number,", "kind: number, options: [a, b],"),
        # A wrong value.
        ("task_order: random", "task_order: shuffled"),
        ("{planning: user}", "{planning: manual}"),
        ("{execution: [user]}", "{execution: [manual]}"),
        ("questionnaire: nasa-tlx", "questionnaire: nasa-xlt"),
        ("  - currency", "  - curency"),
        ("based_on: blank", "based_on: blanc"),
        ("type: whole number", "type: integer"),
        ("target: 20", "target: 0"),
        ("within: yes", "within: maybe"),
        # A wrong type.
        ("target: 20", "target: many"),
        ("title: 2027", "title: [a, b]"),
        ("levels: [tool, partner]", "levels: tool"),
        ("at_least: 18", "at_least: adult"),
        ("per_good_plan: 0.5", "per_good_plan: much"),
        # A field that is needed.
        ("{id: age, kind: number,", "{kind: number,"),
        ("{id: 2, text: Never,", "{id: 2,"),
    ],
)
def test_a_slip_that_planlab_refuses_is_marked(right, slip, tmp_path):
    assert SHORTHANDS.count(right) == 1
    for file in EXAMPLE.parent.iterdir():
        (tmp_path / file.name).write_text(file.read_text(encoding="utf-8").replace(right, slip), "utf-8")
    with pytest.raises(Refused):
        load_study(str(tmp_path / EXAMPLE.name), None)
    assert marked(SHORTHANDS.replace(right, slip))


def test_only_a_study_with_a_base_can_leave_out_its_pages():
    assert marked(dump_yaml({"title": "A", "consent": "B"})) == ["$: 'pages' is a required property"]
    assert marked("based_on: blank") == []


def test_a_slip_on_a_page_is_marked_there_and_for_its_own_kind_alone():
    [fault] = marked("based_on: blank\npages: [{kind: tasks, count: some}]")
    assert fault.startswith("$.pages[0].count: ")


def test_built_in_names_are_offered_with_their_titles():
    offered = schema_of("study")["definitions"]["BuiltInTask"]
    assert offered["enum"] == list(built_in(Task))
    assert offered["enumDescriptions"][offered["enum"].index("alarm")] == task("alarm").title


def test_the_command_prints_or_writes_a_schema(planlab, tmp_path):
    assert json.loads(planlab("study", "schema").stdout) == schema_of("study")
    written = planlab("study", "schema", "task", "--out", tmp_path / "task.json")
    assert json.loads((tmp_path / "task.json").read_bytes()) == schema_of("task")
    assert written.stdout.endswith("# yaml-language-server: $schema=task.json\n")


def test_the_command_explains_a_folder_that_is_missing(planlab, tmp_path):
    refused = planlab("study", "schema", "--out", tmp_path / "none" / "study.json")
    assert refused.exit_code == 1
    assert "study.json" in refused.stderr
