"""What `study_files` reads before the models do: `based_on`, and parts that are given by name or path."""

from app.domain.question_tasks.question import Question
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.usecases.authoring.documents import read_document
from app.usecases.authoring.gallery import presets
from app.usecases.authoring.schema.fields import NOTHING, Definitions, Schema, either, ref, values
from app.usecases.authoring.stimuli.examples import EXAMPLES
from app.usecases.authoring.study_files import built_in

# A name with no ending and no folder is far more often a misspelt built-in one than that of a file.
_PATH: Schema = {
    "type": "string",
    "pattern": r"[./\\]",
    "patternErrorMessage": "Give a built-in name, or a file's name with its ending.",
}
_BASED_ON = (
    "A preset, from which every field that the file leaves out is taken, and every picture that it does not"
    " bring. Its hypotheses, correction and compare_with are not taken"
)


def allow_names_of_files(definitions: Definitions) -> None:
    definitions["Path"] = _PATH
    _allow_a_base(definitions)
    _allow_named_questionnaires(definitions)
    _allow_named_tasks(definitions)
    _allow_files_of_stimuli(definitions)
    study = definitions["Study"]["properties"]
    definitions["BuiltInBank"] = {"enum": list(built_in(Question))}
    _also(study, "questions", ref("BuiltInBank"), ref("Path"))
    _also(study, "phrases", ref("Path"))
    _also(definitions["Factor"]["properties"]["phrases"], "additionalProperties", ref("Path"))
    _also(study, "services", NOTHING)
    _also(definitions["TableService"]["properties"]["tables"], "items", ref("TableInAFile"))


def _allow_a_base(definitions: Definitions) -> None:
    study = definitions["Study"]
    definitions["Preset"] = values({name: presets()[name].card.question for name in built_in(Study)})
    study["properties"] = {"based_on": ref("Preset") | {"description": _BASED_ON}} | study["properties"]
    study |= {"if": {"required": ["based_on"]}, "else": {"required": study.pop("required")}}


def _allow_named_questionnaires(definitions: Definitions) -> None:
    definitions["BuiltInQuestionnaire"] = _with_titles(Questionnaire)
    for model, name in (
        ("Study", "plan_questions"),
        ("Study", "execution_questions"),
        ("QuestionnairePage", "questionnaire"),
        ("StimuliPage", "questionnaire"),
    ):
        _also(definitions[model]["properties"], name, ref("BuiltInQuestionnaire"), ref("Path"))


def _allow_named_tasks(definitions: Definitions) -> None:
    definitions["BuiltInTask"] = _with_titles(Task)
    names = (ref("BuiltInTask"), ref("Path"))
    when = definitions["Task"]["properties"]["when"]
    definitions["TaskWithRule"] = {
        "type": "object",
        "properties": {
            "task": either(*names, ref("Task")) | {"description": "The task that the rule is for"},
            "id": either(*names) | {"description": "The same as task", "doNotSuggest": True},
            "when": when,
        },
        "oneOf": [{"required": ["task"]}, {"required": ["id", "when"]}],
        "additionalProperties": False,
    }
    _also(definitions["Study"]["properties"]["tasks"], "items", ref("TaskWithRule"), *names)
    _also(definitions["PracticePage"]["properties"], "task", *names)


def _allow_files_of_stimuli(definitions: Definitions) -> None:
    definitions["BuiltInTable"] = {"enum": [file.stem for file in EXAMPLES.values()]}
    names = (ref("BuiltInTable"), ref("Path"))
    file = definitions["FileEntry"]["properties"]
    file["file"] = either(*names) | {"description": file["file"]["description"]}
    study = definitions["Study"]["properties"]
    _also(study["stimuli"], "items", ref("FileEntry"), *names)
    _also(study, "stimuli", ref("FileEntry"), *names, NOTHING)


def _with_titles(kind: type) -> Schema:
    files = built_in(kind).items()
    return values({name: read_document(name, file.read_bytes()).data["title"] for name, file in files})


def _also(holder: Schema, name: str, *forms: Schema) -> None:
    """Allows further forms for one part of a schema, which keeps what is said about it."""
    part = dict(holder[name])
    said = {key: part.pop(key) for key in ("title", "description") if key in part}
    holder[name] = either(*part.get("anyOf", [part]), *forms) | said
