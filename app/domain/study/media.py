"""Where a study uses media, and what a researcher should know of them before opening it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate
from operator import getitem
from typing import Any

from app.domain.faults import Location, place_in_words
from app.domain.media.colours import shades_of
from app.domain.media.formats import format_of
from app.domain.media.names import Names, leads_outside, name_fault, stored_name_of, tidied
from app.domain.media.references import ALT_TO_REPLACE, Reference, references_in
from app.domain.piping import NOT_READ, PIPE_START
from app.domain.study.check import Check
from app.domain.study.definition import Study

LOGO = ("logo",)
_MOST_LISTED = 10
_PLACES = {
    "logo": "the logo",
    "consent": "the consent text",
    "debrief": "the debriefing",
    "plan_questions": "the questions after the plan",
    "execution_questions": "the questions after the result",
}
# The texts that can show a picture, by the fields that lead to them.
_SHOWS_MEDIA = re.compile(
    r"""
      consent | debrief | endings\.\w+\.text
    | (tasks | (pages\.)+task) \.(request | brief)
    | (pages\.)+ (text | sections\.text)
    | (plan_questions | execution_questions | (pages\.)+questionnaire) \.
      (intro | items\.(text | labels | other | none | options\.label | rows\.(label | left | right)))
    """,
    re.VERBOSE,
)


def references(study: Study, with_trimmed: bool = True) -> list[Reference]:
    """Every use of a file: the logo, those in the texts that can show one, and the pictures of stimuli."""
    found = [reference for reference, can_show in _written(study) if can_show]
    found += _of_stimuli(study, with_trimmed)
    if study.logo:
        return [Reference(study.logo, "", LOGO), *found]
    return found


def _of_stimuli(study: Study, with_trimmed: bool) -> Iterator[Reference]:
    for index, stimulus in enumerate(study.stimuli):
        for location, picture in stimulus.pictures(with_trimmed):
            yield Reference(tidied(picture.file), picture.alt, ("stimuli", index, *location))


def _written(study: Study) -> Iterator[tuple[Reference, bool]]:
    """Each reference in the study's texts, and whether a picture can show in its place."""
    data = study.model_dump(mode="json", exclude={"media", "pins", "services", "stimuli"})
    data["stimuli"] = [stimulus.piped_texts for stimulus in study.stimuli]
    for reference in references_in(data):
        fields = [step for step in reference.location if isinstance(step, str)]
        # An option's value, a rule or a right answer may repeat a label.
        if fields[-1] not in NOT_READ and "when" not in fields:
            yield reference, can_show_media(reference.location) and not _is_in_dropdown(reference, data)


def can_show_media(at: Location) -> bool:
    return _SHOWS_MEDIA.fullmatch(".".join(step for step in at if isinstance(step, str))) is not None


def _is_in_dropdown(reference: Reference, data: Any) -> bool:
    if reference.location[-3:-2] != ("options",):
        return False
    item = reduce(getitem, reference.location[:-3], data)
    return bool(item["kind"] == "dropdown")


def missing_names(study: Study) -> list[str]:
    """The files that a study uses and lacks, as far as a folder or an upload could supply them."""
    names = dict.fromkeys(reference.name for reference in references(study))
    present = Names(study.media)
    return [name for name in names if _is_suppliable(name) and not present.find(name)]


def _is_suppliable(name: str) -> bool:
    return not (name_fault(name) or PIPE_START.search(name) or _is_svg(name))


def _is_svg(name: str) -> bool:
    """Such a file is never read, and no reason to refuse a study that the first release took."""
    return name.lower().endswith(".svg")


def logo_of(study: Study) -> str | None:
    """The logo's stored name, if the study has that file and it is a picture."""
    stored = stored_name_of(study.logo, study.media) if study.logo else None
    return stored if stored and format_of(stored).kind == "picture" else None


def media_checks(study: Study) -> Iterator[Check]:
    used = references(study, with_trimmed=False)
    unshown = [reference for reference, can_show in _written(study) if not can_show]
    warnings = [*_warnings_of_places(study, used, unshown), *_warnings_of_files(study, used)]
    yield from warnings
    if used and not warnings:
        yield Check("good", "Every picture, audio and video file is there, and has alternative text")
    if study.accent and (shown := shades_of(study.accent).accent) != study.accent:
        detail = f"Text on {study.accent} would be hard to read, so pages use {shown}."
        yield Check("note", "The accent colour is darkened", detail)


def _warnings_of_places(
    study: Study, used: Sequence[Reference], unshown: Sequence[Reference]
) -> Iterator[Check]:
    if piped := [reference for reference in (*used, *unshown) if _is_piped(reference)]:
        advice = "What a pipe puts in stays text. Give each level a section of its own, with `when`."
        yield Check("warning", "A pipe cannot choose a picture", f"{_listed(study, piped)}. {advice}")
    if misplaced := [reference for reference in unshown if not _is_piped(reference)]:
        advice = (
            "Titles, a drop-down's options, plans, phrases and banks hold only words. Move it into a page's"
            " or an item's text, a task's request, or a stimulus's picture."
        )
        yield Check(
            "warning", "A picture stands where none can show", f"{_listed(study, misplaced)}. {advice}"
        )


def _warnings_of_files(study: Study, used: Sequence[Reference]) -> Iterator[Check]:
    present = Names(study.media)
    lacking = [
        reference for reference in used if not _is_piped(reference) and not present.find(reference.name)
    ]
    if drawings := [reference for reference in lacking if _is_svg(reference.name)]:
        advice = "It could run script. Save it as a PNG picture."
        yield Check("warning", "An SVG drawing is not shown", f"{_listed(study, drawings)}. {advice}")
    lacking = [reference for reference in lacking if not _is_svg(reference.name)]
    if missing := [reference for reference in lacking if not leads_outside(reference.name)]:
        advice = (
            "Participants see only the alternative text. Upload it under Pictures and media, or put it"
            " beside the study file. A shortcut that leads out of that folder is not followed."
        )
        yield Check(
            "warning", "A picture, audio or video file is missing", f"{_listed(study, missing)}. {advice}"
        )
    if remote := [reference for reference in lacking if leads_outside(reference.name)]:
        advice = (
            "Pages load nothing from other sites, and files are read only from the study's own folder."
            " Upload it under Pictures and media, and give just its name."
        )
        yield Check("warning", "A picture lies outside the study", f"{_listed(study, remote)}. {advice}")
    in_texts = [reference for reference in used if reference.location[0] != "stimuli"]
    if unlabelled := [reference for reference in in_texts if _lacks_alt(reference)]:
        advice = "Describe it between the square brackets, for those who cannot see or hear it."
        title = "A picture, audio or video file has no alternative text"
        yield Check("warning", title, f"{_listed(study, unlabelled)}. {advice}")
    yield from _warnings_of_stimuli(
        study, [reference for reference in used if reference.location[0] == "stimuli"]
    )
    if study.logo and stored_name_of(study.logo, study.media) and not logo_of(study):
        yield Check(
            "warning", "The logo is not a picture", f"{study.logo} is audio or video, and is not shown."
        )


def _warnings_of_stimuli(study: Study, used: Sequence[Reference]) -> Iterator[Check]:
    if unlabelled := [reference for reference in used if _lacks_alt(reference)]:
        advice = "Describe it for those who cannot see it: in its form, or in a table's column “alt”."
        yield Check(
            "warning",
            "A stimulus's picture has no alternative text",
            f"{_listed(study, unlabelled)}. {advice}",
        )
    others = Names(name for name, stored in study.media.items() if format_of(stored).kind != "picture")
    if unfit := [reference for reference in used if others.find(reference.name)]:
        yield Check(
            "warning", "A stimulus's picture is audio or video", f"{_listed(study, unfit)}. It is not shown."
        )


def _is_piped(reference: Reference) -> bool:
    is_in_level_text = reference.location[0] == "factors" and "texts" in reference.location
    return is_in_level_text or bool(PIPE_START.search(reference.name))


def _lacks_alt(reference: Reference) -> bool:
    return reference.alt in ("", ALT_TO_REPLACE) and reference.location != LOGO


def places_of(study: Study, found: Iterable[Reference]) -> Iterator[str]:
    """Where each is used. A stimulus goes by its id, and a step by the number that the builder shows."""
    numbers = {
        index: list(accumulate(0 if step.is_trimmed else 1 for step in stimulus.run.steps))
        for index, stimulus in enumerate(study.stimuli)
        if stimulus.run
    }
    for reference in found:
        match reference.location:
            case ("stimuli", int(index), "run", "steps", int(place)) if run := study.stimuli[index].run:
                step = "a trimmed step" if run.steps[place].is_trimmed else f"step {numbers[index][place]}"
                yield f"{step} of run {study.stimuli[index].id}"
            case ("stimuli", int(index), *_):
                yield f"stimulus {study.stimuli[index].id}"
            case location:
                yield _place_in_words(study, location)


def _place_in_words(study: Study, at: Location) -> str:
    """The page or task in which a text stands, as the builder calls it."""
    for placed in reversed(study.outline):
        if at[: len(placed.location)] == placed.location:
            return placed.name
    if at[0] == "tasks":
        return f"the task “{study.tasks[int(at[1])].title}”"
    return _PLACES.get(str(at[0])) or place_in_words(at)


def _listed(study: Study, found: Sequence[Reference]) -> str:
    named = zip(found, places_of(study, found[:_MOST_LISTED]), strict=False)
    listed = "; ".join(f"“{one.name[:100]}” in {place}" for one, place in named)
    if len(found) > _MOST_LISTED:
        return f"{listed}; and {len(found) - _MOST_LISTED} more"
    return listed
