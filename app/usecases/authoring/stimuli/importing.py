"""Puts the stimuli that a researcher has picked from an upload into the draft."""

from collections.abc import Collection, Sequence
from enum import StrEnum

from app.domain.base import Refused
from app.domain.media import Media
from app.domain.media.names import Names
from app.domain.stimuli.stimulus import Stimulus
from app.domain.study.definition import Study
from app.domain.tables.records import listing
from app.usecases.authoring.drafts import revise
from app.usecases.authoring.media.checking import check_count, check_total_size
from app.usecases.authoring.media.intake import total_size
from app.usecases.authoring.stimuli.editing import (
    checked,
    counted,
    media_for,
    stimuli_data,
    with_stimuli,
    with_system_prompt,
)
from app.usecases.authoring.stimuli.naming import free_file_name, with_free_ids
from app.usecases.authoring.stimuli.pending import PendingUpload
from app.usecases.authoring.stimuli.pictures import with_pictures_renamed
from app.usecases.authoring.stimuli.restoring import restored
from app.usecases.authoring.stimuli.setting_up import with_page
from app.usecases.installation import Installation


class Joining(StrEnum):
    """What becomes of the stimuli that the draft has already."""

    ADD = "add"
    # Those with the id of a new one give way to it.
    UPDATE = "update"
    REPLACE = "replace"


def import_stimuli(
    installation: Installation,
    slug: str,
    who: str,
    upload: PendingUpload,
    picked: Collection[str],
    joining: Joining,
    hides_system_prompt: bool,
    seen: str,
) -> list[str]:
    """Gives sentences on what was done. `seen` is the fingerprint of `stimuli_data` that the page showed."""
    new = [stimulus for stimulus in upload.stimuli if stimulus.id in picked]
    if not new:
        raise Refused("Tick at least one to keep.")
    if hides_system_prompt:
        new = [with_system_prompt(stimulus, is_trimmed=True) for stimulus in new]
    said: list[str] = []

    def change(draft: Study) -> Study:
        said.clear()
        staying = _staying(draft, new, joining)
        incoming, pictures = _with_pictures(new, upload.pictures, media_for(draft, staying))
        incoming, losing = restored(incoming, draft.stimulus)
        stimuli = _joined(draft, incoming, joining, said)
        if losing and joining is not Joining.ADD:
            said.append(
                "With their changed steps, these have lost parts that a table cannot hold, such as an empty"
                f" result: {listing(losing)}."
            )
        study = with_stimuli(draft.but(media=dict(sorted((draft.media | pictures).items()))), stimuli)
        check_count(len(study.media))
        check_total_size(total_size(installation, study.media))
        if not study.stimulus_pools:
            study = with_page(study)
            said.append("A page that shows them is added too.")
        return checked(installation, study)

    verb = "Replaced all stimuli by" if joining is Joining.REPLACE else "Imported"
    what = f"{verb} {counted(len(new))} from {upload.source}"
    # Adding overwrites nothing, so it goes with whatever others have changed meanwhile.
    revise(installation, slug, who, what, change, None if joining is Joining.ADD else seen, stimuli_data)
    return said


def _staying(draft: Study, new: Sequence[Stimulus], joining: Joining) -> list[Stimulus]:
    if joining is Joining.REPLACE:
        return []
    replaced = {stimulus.id for stimulus in new} if joining is Joining.UPDATE else set()
    return [stimulus for stimulus in draft.stimuli if stimulus.id not in replaced]


def _joined(draft: Study, new: Sequence[Stimulus], joining: Joining, said: list[str]) -> list[Stimulus]:
    if joining is Joining.REPLACE:
        said.append(f"Replaced the draft's stimuli by {counted(len(new))}.")
        return list(new)
    if joining is Joining.UPDATE:
        by_id = draft.stimulus | {stimulus.id: stimulus for stimulus in new}
        added = len(by_id) - len(draft.stimuli)
        said.append(f"Updated {counted(len(new) - added)}, and added {added}.")
        return list(by_id.values())
    unknown = [stimulus for stimulus in new if draft.stimulus.get(stimulus.id) != stimulus]
    renamed = with_free_ids(unknown, draft.stimulus)
    said.append(f"Added {counted(len(renamed))}.")
    if same := len(new) - len(unknown):
        said.append(f"The draft had {same} of those picked already, exactly so.")
    changed = [(old.id, one.id) for old, one in zip(unknown, renamed, strict=True) if old.id != one.id]
    if changed:
        more = f", and {len(changed) - 1} more got a number too" if len(changed) > 1 else ""
        said.append(f"The id {changed[0][0]} was taken, so the new one is {changed[0][1]}{more}.")
    return [*draft.stimuli, *renamed]


def _with_pictures(new: Sequence[Stimulus], brought: Media, rest: Media) -> tuple[list[Stimulus], Media]:
    """The new stimuli and their files. A file gets another name where it would replace one of `rest`."""
    used = {picture.file for stimulus in new for _, picture in stimulus.pictures()}
    present = Names(rest)
    pictures: Media = {}
    new_names = {}
    for name in sorted(used & brought.keys()):
        namesake = present.find(name)
        if namesake and rest[namesake] != brought[name]:
            new_names[name] = free_file_name(name, Names([*rest, *brought, *pictures]))
        pictures[new_names.get(name) or namesake or name] = brought[name]
    return [with_pictures_renamed(stimulus, new_names) for stimulus in new], pictures
