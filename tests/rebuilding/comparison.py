"""Compares two studies by what participants meet and what is tested, whatever their short names."""

from app.domain.participation.facts import Facts
from app.domain.participation.judging.advice import advice_key
from app.domain.piping import filled
from app.domain.settings import Settings
from app.domain.study.effects import settings_with_effect
from app.domain.study.labels import level_label

_OF_THE_STUDY = {
    *("title", "consent", "debrief", "language", "target", "alpha", "correction"),
    *("task_order", "task_draw", "exclusions"),
}


def differences(rebuilt, preset):
    """By the path to each thing that differs, its value in both studies."""
    ours, theirs = dict(_leaves(essentials(rebuilt))), dict(_leaves(essentials(preset)))
    return {
        path: (ours.get(path), theirs.get(path))
        for path in ours | theirs
        if ours.get(path) != theirs.get(path)
    }


def essentials(study):
    return study.model_dump(mode="json", include=_OF_THE_STUDY) | {
        "factors": {_labels(factor, factor.levels): factor.within for factor in study.factors},
        "hypotheses": [_hypothesis(study, hypothesis) for hypothesis in study.hypotheses],
        "tasks": {task.id: task.model_dump(mode="json", exclude={"when"}) for task in study.tasks},
        "stimuli": {one.id: one.model_dump(mode="json", exclude={"advice"}) for one in study.stimuli},
        **{_condition(study, levels): _Person(study, levels).meets() for levels in study.all_levels},
    }


def _leaves(value, path=""):
    if isinstance(value, list):
        value = dict(enumerate(value, 1))
    if not isinstance(value, dict):
        yield path, value.strip() if isinstance(value, str) else value
        return
    for key, inner in value.items():
        yield from _leaves(inner, f"{path}/{key}" if path else str(key))


def _labels(factor, levels):
    return ", ".join(sorted(level_label(factor, level).lower() for level in levels))


def _condition(study, levels):
    return " x ".join(sorted(_labels(study.factor[name], [level]) for name, level in levels.items()))


def _hypothesis(study, hypothesis):
    told = hypothesis.model_dump(mode="json")
    for name, sides in (("factor", "contrast"), ("interaction", "interaction_contrast")):
        if factor := study.factor.get(told.get(name)):
            told[name] = _labels(factor, factor.levels)
            # Without sides, two levels are compared in their order.
            pair = [[level] for level in factor.levels] if len(factor.levels) == 2 else []
            told[sides] = [_labels(factor, side) for side in told.get(sides, pair)]
    return told


class _Person:
    """Someone at these levels, who has answered nothing yet."""

    def __init__(self, study, levels):
        self.study, self.levels = study, levels
        self.facts = Facts(study, levels)

    def meets(self):
        study, settings = self.study, self.study.settings_for(self.levels)
        chosen = settings.model_dump(mode="json", include=settings_with_effect(study))
        usual = Settings().model_dump(mode="json")
        return {
            "settings": {name: value for name, value in chosen.items() if value != usual[name]},
            "pages": [self._page(page) for page in self._shown(study.pages)],
            "tasks": sorted(task.id for task in self._shown(study.tasks)),
            "in every task": [self._questionnaire(one) for one in study.trial_questionnaires if one.items],
            "advice": {
                one.id: one.advice.get(advice_key(one, study.factor, self.levels, settings))
                for one in study.stimuli
            },
        }

    def _shown(self, parts):
        return [filled(part, self._text) for part in parts if self.facts.allow(part.when) is not False]

    def _text(self, key):
        source, name, *text = key.split(".")
        if source != "factor" or not text:
            return None
        return self.study.factor[name].texts[text[0]][self.levels[name]]

    def _page(self, page):
        told = page.model_dump(mode="json", exclude={"when", "factor"})
        if page.inner_pages:
            told["pages"] = [self._page(inner) for inner in self._shown(page.inner_pages)]
        if page.kind == "text":
            told["sections"] = "\n\n".join(section.text.strip() for section in self._shown(page.sections))
        if getattr(page, "questionnaire", None):
            told["questionnaire"] = self._questionnaire(page.questionnaire)
        return told

    def _questionnaire(self, questionnaire):
        columns = list(questionnaire.points)
        return questionnaire.model_dump(mode="json", include={"title", "intro", "shuffle"}) | {
            "items": [self._item(item) for item in self._shown(questionnaire.items)],
            "scales": {
                scale.id: {columns.index(name) + 1: name in scale.reversed for name in scale.items}
                for scale in questionnaire.scales
            },
        }

    def _item(self, item):
        told = item.model_dump(mode="json", exclude={"id", "when"})
        for name in ("options", "rows"):
            told[name] = [entry["label"] for entry in told.get(name, [])]
        return told | {"follows an answer": self.facts.allow(item.when) is None}
