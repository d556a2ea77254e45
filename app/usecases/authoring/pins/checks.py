"""What Launch says about a study's pinned answers."""

from collections.abc import Iterable, Iterator

from app.domain.base import Refused
from app.domain.languages.english import first_few
from app.domain.study.check import Check
from app.domain.study.definition import Study
from app.domain.study.pins import Pin
from app.domain.trial.features.reply_time import ReplyTimeSettings
from app.storage.queries import kept_replies, studies
from app.usecases.authoring.pins.coverage import Coverage, coverage
from app.usecases.authoring.studies import freeze, is_version
from app.usecases.installation import Installation, find_study

_MOST_LISTED = 10


def pin_checks(installation: Installation, slug: str, study: Study) -> Iterator[Check]:
    """The launch checks about pinned answers, for a filled-in draft whose tasks can be solved."""
    if not study.pins_answers:
        if study.pins or any(settings.pinned_answers for settings in study.all_settings):
            advice = "Under Assistant, they need a language model and “Give everyone the same replies”."
            yield Check("warning", "Nobody gets pinned answers", advice)
        return
    try:
        covered = coverage(installation.worlds, study)
    except Refused as too_many:
        yield Check("warning", "The pinned answers cannot be checked", str(too_many))
        return
    yield from _gaps(covered)
    yield from _left_behind(installation, slug, study)
    for reason in dict.fromkeys(covered.live.values()):
        tasks = [task for task, why in covered.live.items() if why == reason]
        yield Check(
            "note", "Some tasks get live answers", f"{reason} In some or all cells: {_listed(tasks)}."
        )
    if covered.needs_no_model:
        yield Check("note", "No model is called", "The pins answer all that anyone can ask.")
        return
    yield Check(
        "note",
        "A pinned reply costs no model call",
        "Any other question is asked once for everyone. Whoever writes or changes something causes one or two"
        " calls for each step that is left in that task.",
    )
    pinned = [settings for settings in study.all_settings if settings.pins_answers]
    if not all(settings.of(ReplyTimeSettings).least_reply_seconds for settings in pinned):
        yield Check(
            "note",
            "A pinned reply comes at once, and a live one does not",
            "To even that out, set “Shortest time for a reply” under Assistant to the model's usual time.",
        )


def _gaps(covered: Coverage) -> Iterator[Check]:
    advice = (
        "Record and pin them under Design, Pinned answers. Otherwise everyone gets the model's first reply,"
        " which nobody has read."
    )
    if covered.outdated:
        cause = f"The task, a prompt or the model has changed in: {_listed(covered.outdated)}."
        yield Check("warning", "Some pinned answers are outdated", f"{cause} {advice}")
    if unpinned := [task for task in covered.incomplete if task not in covered.outdated]:
        yield Check("warning", "Some answers are not pinned yet", f"In: {_listed(unpinned)}. {advice}")
    if covered.unusable:
        yield Check(
            "warning",
            "Some pinned replies are unusable",
            f"In: {_listed(covered.unusable)}. Everyone gets them, unless you redraw or edit them under"
            " Design, Pinned answers.",
        )
    if covered.pinned and not covered.incomplete:
        detail = f"Replies: {covered.pinned:,}, of which edited: {covered.edited:,}."
        yield Check("good", "Every untouched path is pinned", detail)


def _left_behind(installation: Installation, slug: str, study: Study) -> Iterator[Check]:
    """Warns of the replies that the researcher has seen, and that opening the draft would not give."""
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        recorded = kept_replies.every(db, study_id, kept_replies.RECORDING).values()
        newest = studies.released(db, study_id)[-1:]
        drawn = {}
        if newest and not is_version(installation, db, newest[0], freeze(installation, study)):
            drawn = kept_replies.every(db, study_id, newest[0].digest)
    changed = (
        pin for pin in recorded if (pin.edited or pin.id in study.pin) and pin != study.pin.get(pin.id)
    )
    if tasks := _tasks_of(changed, study):
        yield Check(
            "warning",
            "Some edited or redrawn replies are not pinned",
            f"In: {_listed(tasks)}. Nobody gets them until you pin them under Design, Pinned answers.",
        )
    if tasks := _tasks_of((pin for pin in drawn.values() if pin.id not in study.pin), study):
        yield Check(
            "warning",
            "The new version would draw some replies again",
            f"Version {newest[0].number} has drawn replies that are not pinned, in: {_listed(tasks)}. For"
            " newcomers to get the same ones, pin them under Design, Pinned answers.",
        )


def _tasks_of(pins: Iterable[Pin], study: Study) -> list[str]:
    theirs = {pin.task for pin in pins}
    return [task for task in study.task if task in theirs]


def _listed(tasks: list[str]) -> str:
    return first_few(tasks, _MOST_LISTED, " and")
