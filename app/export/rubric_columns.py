"""The columns that hold what raters have made of each rubric's texts."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from app.domain.columns import Column
from app.domain.measures.rating import PENDING, Standing
from app.domain.study.definition import Study
from app.domain.study.rubrics.declaration import BASIS, chosen_in
from app.domain.study.rubrics.sources import TextTable, source_in_words
from app.export.records import Record
from app.export.written_texts import TextFinder, finders_of

_BASES = "agreed = all who rated it agree; settled = by a researcher; disputed; pending"
_PLACE_OF: dict[TextTable, Callable[[Any], int]] = {
    "participants": lambda answers: 0,
    "blocks": lambda block: block.number,
    "trials": lambda trial: trial.started.position,
    "judgements": lambda judgement: judgement.shown.position,
}


class OwnedRow(NamedTuple):
    """A row of any table, with the record that it comes from."""

    record: Record
    row: Any


def rubric_columns(study: Study, table: str) -> list[Column[OwnedRow]]:
    """Those of the table with this name, such as `trials`."""
    finders = [finder for finder in finders_of(study) if finder.table == table]
    return [column for finder in finders for column in _columns(_Results(finder), study)]


class _Results:
    """The result of one rubric in any row. Rows come by participant, so it keeps only the last one's."""

    def __init__(self, finder: TextFinder) -> None:
        self.finder = finder
        self._record: Record | None = None
        self._by_place: dict[int, Standing[str]] = {}

    def standing(self, owned: OwnedRow) -> Standing[str] | None:
        """None if the row has no text."""
        record = owned.record
        if record is not self._record:
            queued = {use.text.digest: use.text.standing for use in record.batch.texts[record.row.id]}
            written = self.finder.texts_of(record)
            self._by_place = {place: queued.get(text.digest, PENDING) for place, text in written.items()}
            self._record = record
        return self._by_place.get(_PLACE_OF[self.finder.table](owned.row))

    def basis(self, owned: OwnedRow) -> str | None:
        standing = self.standing(owned)
        return standing.basis if standing else None

    def read_by(self, read: Callable[[str], object]) -> Callable[[OwnedRow], object]:
        """What gets a column's value from the rating that stands."""

        def get(owned: OwnedRow) -> object:
            standing = self.standing(owned)
            return None if standing is None or standing.value is None else read(standing.value)

        return get


def _columns(results: _Results, study: Study) -> Iterator[Column[OwnedRow]]:
    rubric = results.finder.rubric
    about = f"{rubric.name}, as rated. {source_in_words(rubric, study)}"
    allowed = "; ".join(f"{value} = {description}" for value, description in rubric.choices.items())
    if len(rubric.levels) == 2:
        yield Column(rubric.id, "yes/no", about, results.read_by(lambda rating: rating == "1"), allowed)
    elif rubric.levels:
        low, high = rubric.levels[0].value, rubric.levels[-1].value
        yield Column(rubric.id, "integer", about, results.read_by(int), allowed, low=low, high=high)
    elif not rubric.several:
        yield Column(rubric.id, "text", about, results.read_by(str), allowed, options=tuple(rubric.choices))
    else:
        count = results.read_by(lambda rating: len(chosen_in(rating)))
        yield Column(rubric.id, "integer", f"{about} [how many codes]", count, low=0, high=len(rubric.codes))
        for code, description in rubric.choices.items():
            applies = results.read_by(_has(code))
            yield Column(f"{rubric.id}.{code}", "yes/no", f"{about} [{description}]", applies)
    about_basis = f"Where {rubric.id} comes from, or why it is empty; empty if there is no text"
    yield Column(rubric.id + BASIS, "text", about_basis, results.basis, _BASES)


def _has(code: str) -> Callable[[str], bool]:
    return lambda rating: code in chosen_in(rating)
