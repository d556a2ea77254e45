"""The presets as the gallery shows them: each with its question, its design and its conditions."""

from functools import cache
from typing import NamedTuple

from app.domain.base import Refused, Value
from app.domain.study.definition import Study
from app.domain.study.design_in_brief import design_in_brief
from app.paths import PRESETS
from app.usecases.authoring.documents import read_document
from app.usecases.authoring.study_files import load_study
from app.usecases.previews.audience import cell_labels


class Card(Value):
    """What is written about a preset. All that its study can tell is left to `Preset`."""

    heading: str
    question: str
    # The alternative text of its screenshot.
    picture: str
    # Whose study it takes after.
    manner: str | None = None
    # The one that shows most. The first, if none is named.
    cell: str | None = None


class Preset(NamedTuple):
    name: str
    card: Card
    study: Study

    @property
    def design(self) -> str:
        return design_in_brief(self.study)

    @property
    def cell_labels(self) -> dict[str, str]:
        return cell_labels(self.study)

    @property
    def calls_model(self) -> bool:
        return any(settings.assistant_abilities.calls_model for settings in self.study.all_settings)

    @property
    def suggested_cell(self) -> str:
        return self.card.cell or next(iter(self.study.cells))


@cache
def presets() -> dict[str, Preset]:
    """Each by its name, in the gallery's order."""
    file = PRESETS / "gallery.yaml"
    cards = read_document(file.name, file.read_bytes()).data
    return {
        name: Preset(name, Card.model_validate(card), load_study(name, None, None))
        for name, card in cards.items()
    }


def find_preset(name: str) -> Preset:
    if name not in presets():
        raise Refused(f"There is no preset “{name[:60]}”.")
    return presets()[name]
