"""What rules and pipes can know of one participant on one page."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from app.domain.conditions import Fact, Rule, Verdict, holds
from app.domain.settings import ABOUT_THE_ASSISTANT, Settings
from app.domain.values import Answers, Levels

if TYPE_CHECKING:
    from app.domain.study.definition import Study


@dataclass(frozen=True)
class Facts:
    """`task` and `answers` are None where they are not known yet, as is a factor that `levels` lacks."""

    study: "Study"
    levels: Levels
    task: str | None = None
    answers: Answers | None = None

    def allow(self, rule: Rule) -> Verdict:
        return holds(rule, self.look_up)

    def words(self, key: str) -> str | None:
        """What a pipe shows. An answer that was not given is empty."""
        source, name, part = split_key(key)
        if source == "factor":
            if name not in self.levels:
                return "" if name in self.study.factor else None
            if not part:
                return self.levels[name]
            return self.study.factor[name].texts.get(part, {}).get(self.levels[name])
        if name not in self.study.item:
            return None
        answer = (self.answers or {}).get(name)
        return "" if answer is None else self.study.item[name].in_words(answer, part, self.study.language)

    @cached_property
    def _settings(self) -> Settings:
        return self.study.settings_for(self.levels)

    def look_up(self, key: str) -> Fact | None:
        source, name, part = split_key(key)
        if source == "factor":
            return Fact([self.levels[name]]) if name in self.levels else None
        if source == "answer":
            return self._answer(name, part)
        if source == "task":
            return None if self.task is None else Fact([self.task])
        return self._setting(key)

    def _setting(self, name: str) -> Fact | None:
        """A setting that is about the assistant has no value where there is none."""
        may_lapse = self.study.has_unassisted_trials and name in ABOUT_THE_ASSISTANT
        for deciding in (name, "assistant") if may_lapse else (name,):
            factor = self.study.factor_behind(deciding)
            if factor and factor not in self.levels:
                return None
        if may_lapse and self._settings.assistant_abilities.is_absent:
            return Fact([])
        return Fact([getattr(self._settings, name)])

    def _answer(self, name: str, part: str) -> Fact | None:
        if self.answers is None:
            return None
        item = self.study.item[name]
        values = item.compared(self.answers[name], part) if name in self.answers else []
        return Fact(values, lambda written: item.as_compared(written, part))


def split_key(key: str) -> tuple[str, str, str]:
    """A key such as `answer.trust.row` as its source, its factor's or item's name, and the part of that."""
    source, _, rest = key.partition(".")
    name, _, part = rest.partition(".")
    return source, name, part
