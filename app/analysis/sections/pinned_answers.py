"""The methods' sentences on pinned answers."""

from collections.abc import Iterator

from app.analysis.data import StudyData
from app.domain.base import counted

_COUNTS = ("replies_pinned", "replies_edited", "replies_live")


def sentences(data: StudyData) -> Iterator[str]:
    study = data.study
    if not study.pins_answers:
        return
    with_model = [settings for settings in study.all_settings if settings.assistant_abilities.calls_model]
    where = "Throughout" if all(settings.pins_answers for settings in with_model) else "With pinned answers"
    yield (
        f"{where}, the model was asked each distinct question once, and everyone got that"
        " reply until they wrote or changed something in a task."
    )
    if len(data.versions) > 1:
        yield "That holds within each version of the study, and the replies of two versions may differ."
    if data.has(*_COUNTS):
        pinned, edited, live = (data.trials[name].sum() for name in _COUNTS)
        yield (
            f"Of the {counted(pinned + edited + live, 'reply', 'replies')} in the analysed trials,"
            f" {counted(pinned, 'was', 'were')} pinned"
            f" unchanged, {counted(edited, 'was', 'were')} pinned after an edit of ours, and"
            f" {counted(live, 'was', 'were')} live."
        )
    elif any(pin.edited for pin in study.pins):
        yield "We edited some of those replies."
