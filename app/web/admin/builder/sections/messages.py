"""The part of a task's form that lists what the assistant says."""

from collections.abc import Iterator, Sequence

from app.domain.study.definition import Study
from app.domain.tasks.remarks import ABOUT_AN_ACTION, TaskMessage
from app.domain.tasks.task import Task
from app.web.admin.builder.forms.from_models import help_for, input_for, paragraph_for
from app.web.admin.builder.forms.inputs import Select
from app.web.admin.builder.forms.parts import Part, Rows
from app.web.admin.builder.forms.rule import rule_part
from app.web.admin.builder.forms.sheet import Entered
from app.web.fields import plain_options


def messages_part(study: Study, actions: Sequence[str]) -> Rows:
    def members(entered: Entered) -> Iterator[Part]:
        yield input_for(TaskMessage, "occasion", refreshes=True)
        if entered.text("occasion") in ABOUT_AN_ACTION:
            yield input_for(TaskMessage, "step")
            help = help_for(TaskMessage, "action")
            yield Select("action", "Action", help=help, options=plain_options(actions), required=False)
        yield paragraph_for(TaskMessage, "text")
        yield rule_part(study)

    return Rows(
        "messages",
        "Messages",
        help=help_for(Task, "messages"),
        noun="message",
        members=members,
        summary=lambda message: message.text("occasion"),
    )
