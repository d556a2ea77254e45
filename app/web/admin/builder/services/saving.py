"""What the pages under Services share: finding a part, saving it, and saying why that was refused."""

from collections.abc import Callable
from typing import TypeVar

from flask import render_template

from app.domain.base import Refused
from app.domain.faults import Location
from app.domain.study.definition import Study
from app.domain.tasks.services.actions import TableAction
from app.domain.tasks.services.declaration import TableService
from app.domain.tasks.services.tables import Table
from app.usecases.authoring.documents import Faulty
from app.usecases.authoring.drafts import fingerprint, revise
from app.usecases.authoring.service_building import editing
from app.usecases.installation import NotFound
from app.web.admin.access import account_name
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.saving import SaveState, placed
from app.web.admin.builder.services import choices
from app.web.admin.forms import AdminForm, TextField, UploadField
from app.web.http.context import installation

Named = TypeVar("Named", Table, TableAction)


class ControlsForm(AdminForm):
    """What a page sends besides the fields of the thing that it edits."""

    do = TextField()
    seen = TextField()
    file = UploadField()


def save(
    slug: str,
    what: str,
    change: Callable[[Study], Study],
    seen: str | None = None,
    part: Callable[[Study], object] = lambda _: None,
) -> None:
    revise(installation(), slug, account_name(), what, change, seen, part)


def named(parts: tuple[Named, ...], name: str) -> Named:
    for part in parts:
        if part.name == name:
            return part
    raise NotFound(f"The service has no “{name}”. Someone may have removed or renamed it.")


def dumped(part: Table | TableAction | TableService | None) -> JsonObject | None:
    return part.model_dump(mode="json") if part else None


def fingerprint_of(part: Table | TableAction | TableService | None) -> str:
    return fingerprint(dumped(part))


def faults_within(refusal: Refused, location: Location) -> dict[Location, str]:
    faults = refusal.faults if isinstance(refusal, Faulty) else {}
    return {at[len(location) :]: reason for at, reason in faults.items() if at[: len(location)] == location}


def refused(
    state: SaveState, said: list[str], draft: Study, refusal: Refused, besides: Location | None = None
) -> SaveState:
    """Adds to what is `said` what the change would break elsewhere in the study. A task gets a link."""
    if not isinstance(refusal, Faulty):
        return SaveState(state.seen, [*said, str(refusal)], http_status=422)
    others = {at: why for at, why in refusal.faults.items() if not besides or at[: len(besides)] != besides}
    in_tasks = {at: why for at, why in others.items() if at[:1] in (("tasks",), ("pages",))}
    linked = {
        at: place._replace(words=editing.place_in_words(draft, at))
        for at, (place, _) in zip(in_tasks, placed(in_tasks), strict=False)
        if place.address
    }
    unlinked = [
        f"{editing.place_in_words(draft, at)}: {why}" for at, why in others.items() if at not in linked
    ]
    elsewhere = [(place, others[at]) for at, place in linked.items()]
    return SaveState(state.seen, [*said, *unlinked], http_status=422, elsewhere=elsewhere)


def nothing_saved(sheet: Sheet) -> str:
    marked = " What needs another look is marked below." if sheet.errors else ""
    return f"Nothing was saved.{marked}"


def draw(name: str, draft: Study, **values: object) -> str:
    template = f"admin/design/services/{name}.html"
    return render_template(template, tab="services", study=draft, choices=choices, **values)
