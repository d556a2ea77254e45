"""A service's action as a page offers it: its words, its values and its form, in the page's language."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from app.domain.languages.codes import ENGLISH
from app.domain.languages.translator import Translator
from app.domain.phrases import Phrase, _, listed
from app.usecases.simulation.forms.calls import as_typed
from app.usecases.simulation.wording import own_words, translatable
from app.web.fields import Field, parameter_fields
from app.web.http.language import translated, translator
from simulated_apis.display import LongText, Marked
from simulated_apis.phrases import PLACEHOLDER
from simulated_apis.service import Action


class Entry(NamedTuple):
    """An action in the catalogue."""

    title: str
    purpose: str
    needs: str


class OfferedAction:
    """It must be made, and used, while its translator is the page's."""

    def __init__(self, declared: Action, speaker: Translator) -> None:
        self.declared, self._speaker = declared, speaker
        self.own_words = own_words(declared, speaker.language)
        self._changes_nothing = speaker.changes_nothing and not self.own_words
        self.name, self.writes = declared.name, declared.writes
        self.title = self.say(declared.title)
        self.purpose = self.say(declared.worded(declared.purpose))
        self.labels = {name: self.say(label) for name, label in declared.labels.items()}
        self.entry = Entry(self.title, self.purpose, translated(listed(map(self._need, self.labels))))
        parameters = declared.parameters.model_fields.items()
        self.long_texts = {name for name, parameter in parameters if LongText in parameter.metadata}
        self.wording = self._wording()

    def say(self, text: str) -> str:
        """One of its service's texts in the page's language."""
        if self._changes_nothing:
            return text
        return translated(translatable(text, self.own_words))

    def sentence(self, shown: Mapping[str, str]) -> str:
        """The sentence on its card, with “…” for any value that is missing."""
        values = {name: self.say(shown.get(name, "…")) for name in self.labels}
        says = self.declared.says
        if self._changes_nothing or not isinstance(says, Marked):
            return self.declared.sentence(values)
        return translated(Phrase(self.own_words.get(says, says), values))

    def prefilled(self, shown: Mapping[str, str]) -> dict[str, str]:
        return as_typed(self.declared, shown, self._speaker)

    def fields(self, values: Mapping[str, str], errors: Mapping[str, str]) -> list[Field]:
        """Its form. An option's label is translated, and the value that it sends is not."""
        declared = self.declared
        plain = parameter_fields(declared.schema, self.labels, values, errors)
        fields = []
        for name, field in zip(self.labels, plain, strict=True):
            words = declared.options[name]
            options = [(value, self.say(words.get(value, label))) for value, label in field.options]
            control = "paragraph" if name in self.long_texts else field.control
            fields.append(
                replace(field, control=control, help=self.say(declared.helps[name]), options=options)
            )
        return fields

    def _wording(self) -> tuple[str, ...]:
        """Its sentence in pieces: words, the name of a parameter, words, and so on.

        It is empty if a lab's sentence formats a value, since the sentence may then give only a part of it.
        """
        if "{" in PLACEHOLDER.sub("", self.declared.says):
            return ()
        return tuple(self.sentence({name: f"\0{name}\0" for name in self.labels}).split("\0"))

    def _need(self, name: str) -> str:
        label = self.labels[name]
        # German nouns, for one, keep their capital within a sentence.
        if self._speaker.locale.language == ENGLISH:
            label = label.lower()
        return label if name in self.declared.required else _("{label} (optional)", label=label)


_offered = lru_cache(maxsize=1024)(OfferedAction)


def offered(actions: Mapping[str, Action]) -> dict[str, OfferedAction]:
    return {name: _offered(action, translator()) for name, action in actions.items()}
