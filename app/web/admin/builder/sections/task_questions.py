"""The section that picks the two questionnaires which are asked inside every task."""

from collections.abc import Iterator

from app.domain.study.definition import Study
from app.usecases.authoring.drafts import data_of
from app.web.admin.builder.forms.parts import Part
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.pages.own_copies import Picker, titled, unused_questionnaires, with_warning
from app.web.admin.builder.sections.embedded import questionnaires_in

MOMENTS = {"plan_questions": "After the plan", "execution_questions": "After the result"}
# No questionnaire can have this id.
_NONE = "+none"


def task_questions(study: Study) -> Section:
    held = dict(zip(MOMENTS, study.trial_questionnaires, strict=True))

    def members(entered: Entered) -> Iterator[Part]:
        unused = [titled(one) for one in unused_questionnaires(study, in_tasks=True)]
        for name, label in MOMENTS.items():
            own = [titled(held[name]), (_NONE, "No questions")]
            options = own if held[name].items else [(held[name].id, "No questions")]
            select = Picker(name, label, options=[*options, *unused])
            yield from with_warning(select, held[name], entered)

    def store(data: JsonObject, edited: JsonObject) -> None:
        questionnaires = questionnaires_in(data_of(study))
        for name in MOMENTS:
            if edited[name] == _NONE:
                del data[name]
            else:
                data[name] = questionnaires.copy_or_name(edited[name])

    return Section(
        title="Questions in every task",
        intro="Each task can ask a few questions once its plan is settled, and again at its end."
        " Pick built-in ones here, or write your own.",
        members=members,
        value={name: questionnaire.id for name, questionnaire in held.items()},
        store=store,
        template="admin/design/task_questions.html",
        preview="tasks",
    )
