"""The reference's chapters and parts, in a reader's order. A new model of a study file needs a part here."""

from typing import NamedTuple

from app.domain.participation.pages import PAGE_KINDS
from app.domain.questionnaires.items import ITEM_KINDS
from app.web.admin.builder.forms.setting_topics import TOPICS


class Part(NamedTuple):
    heading: str
    # The name of its definition in the schema.
    model: str
    # What a field that holds one calls it. Several take an s, unless another word follows a |.
    noun: str = ""
    text: str = ""
    # Those of its fields that it lists. All, if None.
    only: tuple[str, ...] | None = None
    # Fields that are listed here once, and left out of the parts for single kinds.
    shared_by: tuple[str, ...] = ()
    is_kind: bool = False


class Chapter(NamedTuple):
    heading: str
    text: str
    parts: list[Part]


_PAGES = {kind.model_fields["kind"].default: kind.__name__ for kind in PAGE_KINDS}
_ITEMS = {name: kind.__name__ for name, kind in ITEM_KINDS.items()}
_RULES = """\
A rule is a mapping whose entries must all hold, such as `{factor.framing: tool, answer.age: {at_least: 18}}`.
A key is a [setting](#settings), `factor.NAME`, `answer.ITEM`, or one of these."""
_TESTS = """\
Under a key stands a value, a list of values of which any will do, or a mapping of these tests.
Only an answer can be `answered`."""

CHAPTERS = [
    Chapter(
        "The study",
        "These fields stand at the top of a [study file](studies.md). With `based_on`, none is needed."
        " See also [Languages](languages.md) and [Pictures, audio and video](media.md).",
        [Part("", "Study")],
    ),
    Chapter(
        "Conditions",
        "What the study varies, and who meets what. See [Conditions](conditions.md).",
        [
            Part("Factor", "Factor", "factor"),
            Part(
                "Assignment",
                "Assignment",
                "assignment",
                "If it is empty, people get their cell as they consent.",
            ),
            Part("Stratifier", "Stratifier", "stratifier", "A text stands for its `item`."),
            Part("Rule", "When", "rule", _RULES, only=("any", "all", "not", "task")),
            Part("Tests in a rule", "TestsOfAnAnswer", text=_TESTS),
        ],
    ),
    Chapter(
        "Pages",
        "Each entry of `pages` has a `kind`, which decides its other fields."
        " See [Conditions](conditions.md) for blocks and groups, and [Pages of stimuli](stimuli.md).",
        [
            Part("Every page", "Page", "page", "A break can have no rule.", shared_by=(*_PAGES.values(),)),
            *(Part(f"Page: {kind}", model, is_kind=True) for kind, model in _PAGES.items()),
            Part("Passage of a text page", "TextSection", "passage"),
            Part("Split exercise", "SplitExercise", "split exercise"),
        ],
    ),
    Chapter(
        "Questionnaires",
        "A questionnaire stands in the study file, or in a file of its own."
        " See [Questionnaires](questionnaires.md).",
        [
            Part("Questionnaire", "Questionnaire", "questionnaire"),
            Part("Scale", "Scale", "scale"),
            Part("Every item", "Item", "item", shared_by=(*_ITEMS.values(),)),
            *(Part(f"Item: {kind}", model, is_kind=True) for kind, model in _ITEMS.items()),
            Part("Option", "Option", "option", "A text stands for both its `value` and its `label`."),
            Part(
                "Row of a matrix", "MatrixRow", "row", "A text stands for both its `value` and its `label`."
            ),
            Part(
                "Pair of opposites", "BipolarRow", "pair", "Without a `value`, its two words name its column."
            ),
        ],
    ),
    Chapter(
        "Settings",
        "A setting stands under `settings`, or under a factor's level, so any setting can be a factor."
        " The topics here are the builder's. See [Designs of oversight](oversight.md),"
        " [Reviews](review.md), [Stopping](stopping.md), [Work by hand](taking-over.md),"
        " [Asking](asking.md), [Messages](messages.md), [Modes](modes.md), [Assistants](assistants.md)"
        " and [Model endpoints](endpoints.md).",
        [
            *(Part(f"Settings: {topic.heading}", "Settings", only=topic.names) for topic in TOPICS),
            Part("Rule for approval", "ValueRule", "rule for approval|rules for approval"),
        ],
    ),
    Chapter(
        "Tasks",
        "A task stands in the study file, or in a file of its own. See [Tasks](tasks.md).",
        [
            Part("Task", "Task", "task"),
            Part("Task with a rule", "TaskWithRule", "task with a rule|tasks with a rule"),
            Part("Reference call", "ReferenceCall", "reference call"),
            Part("Rule for free text", "TextRule", "rule for free text|rules for free text"),
            Part("Look-up", "LookUp", "look-up"),
            Part("Group of steps", "StepGroup", "group of steps|groups of steps"),
            Part(
                "Planted error", "PlantedError", "planted error", "See [Designs of oversight](oversight.md)."
            ),
            Part("Message", "TaskMessage", "message", "See [Messages](messages.md)."),
            Part(
                "Script",
                "Script",
                "script",
                "Its patterns are regular expressions. See [Assistants](assistants.md).",
            ),
            Part("Rule of a script", "Rule", "script's rule"),
            Part("Scripted mistake", "Mistake", "scripted mistake"),
            Part("Scripted question", "ScriptedQuestion", "scripted question", "See [Asking](asking.md)."),
            Part(
                "Pinned reply",
                "Pin",
                "pinned reply|pinned replies",
                "See [Pinned answers](pinned-answers.md).",
            ),
        ],
    ),
    Chapter(
        "Stimuli",
        "Stimuli usually come from [tables](stimuli-tables.md) or [recorded runs](recorded-runs.md)."
        " See [Pages of stimuli](stimuli.md) for what participants do with them.",
        [
            Part("File of stimuli", "FileEntry", "file of stimuli|files of stimuli"),
            Part("Pick", "Pick", "pick", "A text stands for its `run`."),
            Part("Stimulus", "Stimulus", "stimulus|stimuli"),
            Part("Picture", "Picture", "picture"),
            Part("Recorded run", "RecordedRun", "recorded run"),
            Part("Step of a run", "RunStep", "step"),
            Part("Call in a run", "RunCall", "call"),
            Part("Result in a run", "RunResult", "result"),
        ],
    ),
    Chapter(
        "Question banks",
        "A bank's own file has other columns. See [Which plans help](helpfulness.md).",
        [
            Part("Question", "Question", "question"),
            Part("Plan for a question", "QuestionPlan", "plan"),
            Part("Passage to search", "Passage", "passage"),
        ],
    ),
    Chapter(
        "Services",
        "A study can bring simulated services of its own. See [Services from tables](table-services.md).",
        [
            Part("Service", "TableService", "service"),
            Part("Table", "Table", "table"),
            Part("Table in a file", "TableInAFile", "table in a file|tables in a file"),
            Part("Column", "Column", "column", "A text stands for its `name`."),
            Part("Action", "TableAction", "action"),
            Part("Parameter", "Parameter", "parameter", "A text stands for its `name`."),
            Part("Condition", "Condition", "condition", "As a text it reads like `status is closed`."),
            Part("Refusal", "Refusal", "refusal"),
            Part("Change", "Change", "change"),
        ],
    ),
    Chapter(
        "Hypotheses and analysis",
        "See [Hypotheses](hypotheses.md), [Rating texts](rating.md) and [the analysis](analysis.md).",
        [
            Part("Hypothesis", "Hypothesis", "hypothesis|hypotheses"),
            Part("Exclusions", "Exclusions", "mapping of exclusions"),
            Part("Rubric", "Rubric", "rubric", "It has either `levels` or `codes`."),
            Part("Level of a rubric", "Level", "level"),
            Part("Code of a rubric", "Code", "code"),
        ],
    ),
    Chapter(
        "Recruiting and pay",
        "See [From pilot to payment](paid-studies.md).",
        [
            Part("Recruiting", "Recruiting", "mapping for recruiting"),
            Part(
                "Endings",
                "Endings",
                "mapping of endings",
                "An ending that is left out has Planlab's own text.",
            ),
            Part("Ending", "Ending", "ending", "A text stands for its `text`."),
            Part("Pay", "Pay", "mapping of rates"),
            Part("Spending", "Spending", "mapping of caps"),
        ],
    ),
]
# The definitions that list built-in names, each with its heading and with what a field calls one.
BUILT_IN = [
    Part("Presets", "Preset", "preset's name"),
    Part("Built-in tasks", "BuiltInTask", "built-in name"),
    Part("Built-in questionnaires", "BuiltInQuestionnaire", "built-in name"),
]
