"""text_ratings.csv: what each rater said of each text."""

from collections.abc import Iterator
from typing import NamedTuple

from app.domain.columns import Column
from app.domain.study.definition import Study
from app.domain.study.rubrics.declaration import NO_CODE
from app.export.columns import PARTICIPANT, ExportTable
from app.export.records import Record
from app.storage.queries import texts
from app.storage.queries.texts import TextRating, TextUse


class TextRatingRow(NamedTuple):
    record: Record
    use: TextUse
    rating: TextRating

    def place_in(self, *tables: str) -> int | None:
        return self.use.place if self.use.table in tables else None

    @property
    def assistant(self) -> str | None:
        if self.use.table != "trials":
            return None
        started = (trial.started for trial in self.record.trial_results)
        return next(one.assistant for one in started if one.position == self.use.place)

    @property
    def words(self) -> str:
        _context, parts = texts.wording(self.record.db, self.use.text.id)
        return "\n\n".join(parts)


def _rows(record: Record) -> Iterator[TextRatingRow]:
    for use in record.batch.texts[record.row.id]:
        for rating in use.text.ratings:
            yield TextRatingRow(record, use, rating)


def _columns(study: Study) -> list[Column[TextRatingRow]]:
    schemes = {rubric.scheme for rubric in study.rubrics}
    return [
        Column("rubric", "text", "The rubric's id", lambda row: row.use.text.rubric),
        Column("table", "text", "The table that has its result", lambda row: row.use.table),
        Column("block", "integer", "The row's block in blocks.csv", lambda row: row.place_in("blocks")),
        Column(
            "position",
            "integer",
            "The row's position in trials.csv or judgements.csv",
            lambda row: row.place_in("trials", "judgements"),
        ),
        Column("assistant", "text", "The trial's assistant: scripted is no model", lambda row: row.assistant),
        Column(
            "text_id",
            "text",
            "The same for identical texts under a rubric, which are rated once",
            lambda row: f"text-{row.use.text.key}",
        ),
        Column("rater", "text", "The account that rated it", lambda row: row.rating.rater, private=True),
        Column(
            "rater_number",
            "integer",
            "Tells the raters of this export apart, from 1",
            lambda row: row.record.batch.text_raters(row.record.row.study_id).index(row.rating.rater) + 1,
        ),
        Column(
            "rating",
            "text",
            f"Their level or code. Several codes have semicolons between, and {NO_CODE} is none of them",
            lambda row: row.rating.value,
        ),
        Column(
            "settled", "text", "The rating that a researcher settled on", lambda row: row.use.text.settled
        ),
        Column(
            "rubric_version",
            "integer",
            "The version of the study whose rubric the rater saw",
            lambda row: row.rating.version,
        ),
        Column(
            "counts",
            "yes/no",
            "It was given under the levels or codes in study.yaml. Only such ratings make a result",
            lambda row: row.use.text.scheme in schemes,
        ),
        Column("note", "text", "Their note", lambda row: row.rating.note, private=True),
        Column("at", "time", "When they rated it", lambda row: row.rating.at),
        Column(
            "text", "text", "The text, with an empty line between parts", lambda row: row.words, private=True
        ),
    ]


TABLE = ExportTable(
    "text_ratings.csv",
    "A row per participant's text, rubric and rater",
    rows=_rows,
    participant_columns=lambda study: [PARTICIPANT],
    row_columns=_columns,
    is_for=lambda study: bool(study.rubrics),
)
