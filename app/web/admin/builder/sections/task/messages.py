"""The part of a task's form that lists what the assistant says."""

from collections.abc import Iterator
from dataclasses import replace

from app.domain.study.definition import Study
from app.domain.tasks.remarks import ABOUT_AN_ACTION, TaskMessage
from app.web.admin.builder.forms.from_models import help_for, input_for, paragraph_for
from app.web.admin.builder.forms.parts import Part, Rows
from app.web.admin.builder.forms.rule import rule_part
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.sections.task.chosen import Chosen


def messages_part(study: Study, chosen: Chosen) -> Rows:
    def members(entered: Entered) -> Iterator[Part]:
        yield input_for(TaskMessage, "occasion", refreshes=True)
        if entered.text("occasion") in ABOUT_AN_ACTION:
            yield input_for(TaskMessage, "step")
            yield replace(
                chosen.action(help=help_for(TaskMessage, "action")), required=False, refreshes=False
            )
        yield paragraph_for(TaskMessage, "text")
        yield rule_part(study)

    return Rows(
        "messages",
        "Messages",
        help="What the assistant says in this task, in conditions that use a task's messages",
        noun="message",
        members=members,
        summary=lambda message: message.text("text"),
    )
