"""Tries an action on the service's tables as they are at the start, to show its card and its result."""

from app.domain.tasks.services.declaration import TableService
from app.domain.tasks.task import Call
from app.usecases.authoring.service_building.written import task_on
from app.usecases.authoring.trying import Tried, try_call
from app.usecases.simulation.worlds import Worlds
from app.web.admin.builder.forms.boxes import GroupBox
from app.web.admin.builder.forms.parts import Group
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.services.task_parts import argument_inputs

_PATH = "try"


def trial_fields(service: TableService, action: str, sheet: Sheet) -> GroupBox:
    return _arguments(service, action).view(sheet, _PATH)


def try_action(worlds: Worlds, service: TableService, name: str, sheet: Sheet) -> Tried:
    task = task_on(service)
    call = Call(action=name, arguments=_arguments(service, name).read(sheet, _PATH, ()))
    return try_call(worlds, task, call, task.starting_world)


def _arguments(service: TableService, action: str) -> Group:
    return Group(_PATH, members=argument_inputs(service, action, may_be_new=False))
