"""What the builder does with a draft's stimuli: mark and trim runs, and move and remove stimuli."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from app.domain import base
from app.domain.base import Refused
from app.domain.languages.english import capitalized
from app.domain.media import Media
from app.domain.media.names import Names
from app.domain.participation.pages.containers import BlockPage, GroupPage
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.stimuli.runs import RecordedRun
from app.domain.stimuli.stimulus import Stimulus
from app.domain.study.definition import Study
from app.domain.study.media import references
from app.usecases.authoring.documents import Faulty
from app.usecases.authoring.drafts import data_of, revise, study_from_form
from app.usecases.authoring.renaming import carry_stimulus
from app.usecases.authoring.stimuli.pictures import with_pictures
from app.usecases.installation import Installation, NotFound


class RunMarks(NamedTuple):
    """All that a researcher can change of a run. Steps go by their index, trimmed ones included."""

    id: str
    request: str
    tags: dict[str, str]
    went_right: bool | None
    faulty: Collection[int]
    trimmed: Collection[int]
    summaries: Mapping[int, str]
    # By each picture's index among all of the stimulus's.
    alts: Mapping[int, str]

    def on(self, stimulus: Stimulus) -> Stimulus:
        assert stimulus.run
        steps = tuple(
            step.but(
                is_faulty=index in self.faulty,
                is_trimmed=index in self.trimmed,
                summary=_as_typed(step.summary, self.summaries.get(index, step.summary)),
            )
            for index, step in enumerate(stimulus.run.steps)
        )
        # A faulty step settles an outcome that was left open.
        went_right = False if self.went_right is None and self.faulty else self.went_right
        run = stimulus.run.but(steps=steps, went_right=went_right)
        request = stimulus.text if self.request == stimulus.text.replace("\r\n", "\n") else self.request
        pictures = (
            picture.but(alt=_as_typed(picture.alt, self.alts.get(index, picture.alt)))
            for index, (_, picture) in enumerate(stimulus.pictures())
        )
        return with_pictures(
            stimulus.but(id=self.id.strip(), text=request, run=run, tags=self.tags), pictures
        )


def _as_typed(stored: str, typed: str) -> str:
    """A one-line field drops line breaks, which is no change."""
    return stored if typed.split() == stored.split() else typed.strip()


def counted(count: int) -> str:
    return base.counted(count, "stimulus", "stimuli")


def stimuli_data(study: Study) -> list[Any]:
    return [stimulus.model_dump(mode="json") for stimulus in study.stimuli]


def find_stimulus(study: Study, name: str) -> Stimulus:
    if name not in study.stimulus:
        raise NotFound(f"The draft has no stimulus “{name}”. Someone may have removed or renamed it.")
    return study.stimulus[name]


def checked(installation: Installation, study: Study) -> Study:
    """The study, if it passes the checks of a study file."""
    return study_from_form(installation, data_of(study))


def with_stimuli(study: Study, stimuli: Sequence[Stimulus]) -> Study:
    """The study with other stimuli. Its pages and its media keep nothing of those that have gone."""
    gone = study.stimulus.keys() - {stimulus.id for stimulus in stimuli}
    pages = _without_ids(study.pages, gone)
    return study.but(stimuli=tuple(stimuli), pages=pages, media=media_for(study, stimuli))


def media_for(study: Study, stimuli: Sequence[Stimulus]) -> Media:
    """The study's media, without the pictures that only its own stimuli use, and these do not."""
    names = Names(study.media)
    used_before = {names.find(picture.file) for one in study.stimuli for _, picture in one.pictures()}
    used_now = {names.find(picture.file) for one in stimuli for _, picture in one.pictures()}
    used_now |= {names.find(reference.name) for reference in references(study.but(stimuli=()))}
    return {name: file for name, file in study.media.items() if name in used_now or name not in used_before}


def _without_ids(pages: Sequence[Any], gone: Collection[str]) -> tuple[Any, ...]:
    changed: list[Any] = []
    for page in pages:
        if isinstance(page, BlockPage | GroupPage):
            changed.append(page.but(pages=_without_ids(page.pages, gone)))
        elif isinstance(page, StimuliPage) and page.ids:
            ids = tuple(name for name in page.ids if name not in gone)
            if not ids:
                raise Refused(
                    f"A page shows only {', '.join(page.ids[:3])}, and would be left with none."
                    " Change or remove it under Pages first."
                )
            changed.append(page.but(ids=ids))
        else:
            changed.append(page)
    return tuple(changed)


def system_prompts(run: RecordedRun) -> set[int]:
    """The indexes of the system steps that come before their agent's or subagent's first step."""
    started, prompts = set(), set()
    for index, step in enumerate(run.steps):
        if step.speaker == "agent":
            started.add(step.subagent)
        elif step.speaker == "system" and step.subagent not in started:
            prompts.add(index)
    return prompts


def with_system_prompt(stimulus: Stimulus, is_trimmed: bool) -> Stimulus:
    """The stimulus with its run's system prompts trimmed, or shown. A faulty one is never trimmed."""
    if not stimulus.run:
        return stimulus
    prompts = system_prompts(stimulus.run)
    steps = tuple(
        step.but(is_trimmed=is_trimmed and not step.is_faulty) if index in prompts else step
        for index, step in enumerate(stimulus.run.steps)
    )
    run = stimulus.run.but(steps=steps)
    return stimulus.but(run=run) if run.shown_steps else stimulus


def mark_run(installation: Installation, slug: str, who: str, name: str, marks: RunMarks, seen: str) -> None:
    """`seen` is the fingerprint of the stimulus's data, as the page showed it."""

    def change(draft: Study) -> Study:
        old = find_stimulus(draft, name)
        if not old.run:
            raise Refused(f"Someone has replaced {name} by a question.")
        new = marks.on(old)
        assert new.run
        _check_marks(new.run)
        if not new.id or (new.id != name and new.id in draft.stimulus):
            raise Refused.at("id", "Give it an id that no other stimulus has.")
        stimuli = tuple(new if stimulus is old else stimulus for stimulus in draft.stimuli)
        data = data_of(draft.but(stimuli=stimuli))
        carry_stimulus(draft, data, {name: new.id})
        try:
            return study_from_form(installation, data)
        except Faulty as faulty:
            for field, form_field in (("id", "id"), ("text", "request"), ("tags", "tags")):
                if reason := faulty.faults.get(("stimuli", stimuli.index(new), field)):
                    raise Refused.at(form_field, f"{capitalized(reason)}.") from None
            raise

    def part(study: Study) -> object:
        return find_stimulus(study, name).model_dump(mode="json")

    revise(installation, slug, who, f"Edited the draft: Run {name}", change, seen, part)


def _check_marks(run: RecordedRun) -> None:
    if not run.shown_steps:
        raise Refused("Every step is trimmed. Keep at least one, or remove the run.")
    if any(step.is_faulty and step.is_trimmed for step in run.steps):
        raise Refused("A faulty step is trimmed, so nobody could point to it. Take off one of its two marks.")
    if run.went_right and run.faulty_steps:
        reason = (
            "A run that went right has no faulty step. Change the outcome, or take the mark off the step."
        )
        raise Refused.at("outcome", reason)


def trim_system_prompts(installation: Installation, slug: str, who: str, is_trimmed: bool) -> None:
    what = f"{'Hid' if is_trimmed else 'Showed'} the system prompts of all runs"
    _revise(installation, slug, who, what, lambda old: [with_system_prompt(one, is_trimmed) for one in old])


def set_outcomes(
    installation: Installation, slug: str, who: str, ids: Collection[str], went_right: bool
) -> None:
    def marked(stimulus: Stimulus) -> Stimulus:
        if stimulus.id not in ids:
            return stimulus
        if not stimulus.run:
            raise Refused(f"{stimulus.id} is a question, and only a run has an outcome.")
        if went_right and any(step.is_faulty for step in stimulus.run.steps):
            raise Refused(f"{stimulus.id} has a faulty step, so it cannot have gone right.")
        return stimulus.but(run=stimulus.run.but(went_right=went_right))

    what = f"Marked {_listed(ids)} as gone {'right' if went_right else 'wrong'}"
    _revise(installation, slug, who, what, lambda old: [marked(stimulus) for stimulus in old])


def move(installation: Installation, slug: str, who: str, ids: Collection[str], place: int) -> None:
    """Puts these stimuli together, so that the first has this place, counted from 1."""
    if place < 1:
        raise Refused.at("place", "Give the place to move them to, such as 1 for the top.")

    def moved(old: Sequence[Stimulus]) -> list[Stimulus]:
        others = [stimulus for stimulus in old if stimulus.id not in ids]
        return [*others[: place - 1], *(one for one in old if one.id in ids), *others[place - 1 :]]

    _revise(installation, slug, who, f"Moved {_listed(ids)} to place {place}", moved)


def remove(installation: Installation, slug: str, who: str, ids: Collection[str]) -> None:
    what = f"Removed {_listed(ids)}"
    _revise(installation, slug, who, what, lambda old: [one for one in old if one.id not in ids])


def _listed(ids: Collection[str]) -> str:
    return f"stimulus {next(iter(ids))[:60]}" if len(ids) == 1 else counted(len(ids))


def _revise(
    installation: Installation,
    slug: str,
    who: str,
    what: str,
    change: Callable[[Sequence[Stimulus]], Sequence[Stimulus]],
) -> None:
    """The change is made to the stimuli as they are by then, so it overwrites nobody else's."""

    def changed(draft: Study) -> Study:
        return checked(installation, with_stimuli(draft, change(draft.stimuli)))

    revise(installation, slug, who, what, changed)
