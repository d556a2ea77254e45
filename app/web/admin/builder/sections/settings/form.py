"""A form of settings. It reads and saves all of its own, and shows those that have an effect."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from app.assistant.llm import prompts
from app.domain.study.definition import Study
from app.domain.study.effects import has_tasks
from app.domain.study.ways import OF_WAYS
from app.web.admin.builder.forms.boxes import GroupBox, OwnBox
from app.web.admin.builder.forms.from_models import setting_part
from app.web.admin.builder.forms.inputs import Tick
from app.web.admin.builder.forms.out_of_view import with_kept
from app.web.admin.builder.forms.section import ROOT, Section
from app.web.admin.builder.forms.setting_topics import IN_A_TASK, TOPICS, Topic
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.sections.settings.controls import Child, control
from app.web.admin.builder.sections.settings.entered import EnteredSettings, complete, path_of
from app.web.admin.builder.sections.settings.way_cards import Cards, way_buttons

_SHOW_ALL = f"{ROOT}:all"
# These say which model works for the researcher, also where none works for participants.
_OF_OWN_MODEL = ("model", "base_url", "key_variable")


@dataclass(frozen=True, kw_only=True)
class _RestBox(OwnBox):
    """The tick that brings the settings without effect into view, and then those."""

    template = "admin/design/settings/rest.html"


@dataclass(frozen=True, kw_only=True)
class _SettingsSection(Section):
    draft: Study
    topics: Sequence[Topic]

    def read(self, sheet: Sheet) -> JsonObject:
        complete(sheet, self.value)
        return super().read(sheet)

    def view(self, sheet: Sheet) -> GroupBox:
        entered = EnteredSettings(self.draft, self.value, sheet)
        children: list[Child] = []
        left = {name for name in self.value if name in entered.with_effect or entered.is_faulty(name)}
        on_cards: Collection[str] = ()
        if IN_A_TASK in self.topics and has_tasks(self.draft):
            cards = Cards(entered)
            children, on_cards = [*cards.boxes], cards.shown
            # A way's details show only on its card, unless they are at fault.
            left = {name for name in left if name not in OF_WAYS or entered.is_faulty(name)}
            left -= cards.shown
        children += self._by_topic(entered, left)
        own = [name for topic in self.topics for name in topic.names]
        if has_tasks(self.draft) and "model" in own and "model" not in left:
            for_drafts = [name for name in _OF_OWN_MODEL if name not in left]
            children.append(_own_model(entered, for_drafts))
            left.update(for_drafts)
        if rest := [name for name in own if name not in left and name not in on_cards]:
            children.append(self._rest(entered, rest, is_all=not children))
        form = GroupBox(path=ROOT, label="", help="", error=sheet.errors.get(ROOT, ""), children=children)
        return with_kept(form, sheet.texts)

    def _by_topic(self, entered: EnteredSettings, shown: set[str]) -> Iterator[Child]:
        for number, topic in enumerate(self.topics):
            names = [name for name in topic.names if name in shown]
            if number == 0:
                # The cards also change a few settings of other sections, whose faults are shown here.
                names += sorted(shown.difference(*(one.names for one in self.topics)))
            if not names:
                continue
            is_used = any(entered.is_in_use(name) or entered.is_faulty(name) for name in names)
            yield GroupBox(
                path=f"{ROOT}:topic-{number}",
                label=self._heading_of(topic),
                help="",
                error="",
                children=[control(entered, name) for name in names],
                fold=("open" if is_used else "closed") if topic.is_folded else None,
            )

    def _heading_of(self, topic: Topic) -> str:
        return "The assistant" if topic is IN_A_TASK and self.draft.has_only_stimuli else topic.heading

    def _rest(self, entered: EnteredSettings, names: Sequence[str], is_all: bool) -> _RestBox:
        sheet = entered.sheet
        help = "They keep their values"
        if "model" in names:
            help += ". Those of the model also count when it rates answers for you"
        count = "the setting that does" if len(names) == 1 else f"the {len(names)} settings that do"
        tick = Tick("all", f"Show {count} not apply to this study", help=help, refreshes=True)
        tick.fill_in_default(sheet, _SHOW_ALL)
        controls = [control(entered, name) for name in names] if sheet.texts[_SHOW_ALL] else []
        return _RestBox(
            path=f"{ROOT}:rest",
            label="",
            help=_why_none(entered.study) if is_all else "",
            error="",
            children=[tick.view(sheet, _SHOW_ALL), *controls],
        )


def _own_model(entered: EnteredSettings, names: Sequence[str]) -> GroupBox:
    return GroupBox(
        path=f"{ROOT}:own-model",
        label="The model that drafts and rates plans for you",
        help="Participants do not meet it. If you name none, the installation's model is used",
        error="",
        children=[control(entered, name) for name in names],
        fold="open" if any(map(entered.is_in_use, names)) else "closed",
    )


def settings_section(study: Study, name: str, title: str, intro: str) -> Section:
    topics = [topic for topic in TOPICS if topic.section == name]
    has_ways = IN_A_TASK in topics
    names = {name for topic in topics for name in topic.names}.union(OF_WAYS if has_ways else ())
    saved = study.settings.model_dump(mode="json", include=names)
    usual_prompts = {path_of(name): text for name, text in prompts.defaults(study.settings).items()}
    return _SettingsSection(
        title=title,
        intro=intro,
        members=[setting_part(name) for name in saved],
        value=saved,
        location=("settings",),
        buttons=way_buttons(study, saved) if has_ways else {},
        template="admin/design/settings/section.html",
        context=lambda: {"usual_prompts": usual_prompts},
        preview=_previewed(study),
        draft=study,
        topics=topics,
    )


def _previewed(study: Study) -> str | None:
    if study.all_tasks:
        return "tasks"
    return f"stimulus:{study.stimuli[0].id}" if study.stimuli else None


def _why_none(study: Study) -> str:
    if has_tasks(study):
        return (
            "There is nothing to set here, since participants have no assistant. Oversight can give them one."
        )
    return "There is nothing to set here, since participants do no tasks with an assistant in this study."
