"""pages.csv: each participant's time on each page."""

from app.domain.columns import Column, ColumnType
from app.domain.measures.pages import PageVisit, page_visits
from app.domain.study.definition import Study
from app.export.columns import PARTICIPANT, ExportTable, block_column

_COLUMNS: list[Column[PageVisit]] = [
    Column("page_number", "integer", "Its place in the study, from 1", lambda visit: visit.opened.page + 1),
    Column("page", "text", "Its name", lambda visit: visit.opened.name),
    Column("opened_at", "time", "When they reached it", lambda visit: visit.at),
    Column(
        "seconds",
        "number",
        "Until they left it, by the server's clock",
        lambda visit: visit.seconds,
        private=True,
    ),
]

_TIMED_OUT: Column[PageVisit] = Column(
    "timed_out", "yes/no", "The page has a most time, and that ran out", lambda visit: visit.timed_out
)


def _columns(study: Study) -> list[Column[PageVisit]]:
    def noticed(
        name: str, kind: ColumnType, description: str, switch: str, private: bool = False
    ) -> Column[PageVisit]:
        """A total that the browser reports, where the study's field `switch` is on."""
        is_recorded = getattr(study, switch)
        return Column(
            name,
            kind,
            f"{description}, as the browser's script reports; empty without {switch}",
            lambda visit: visit.total(name) if is_recorded else None,
            private=private,
        )

    in_block: list[Column[PageVisit]] = (
        [block_column(study).via(lambda visit: visit.opened.block)] if study.block_factors else []
    )
    return [
        *_COLUMNS,
        *in_block,
        *([_TIMED_OUT] if any(getattr(page, "max_seconds", None) for page in study.all_pages) else []),
        noticed("focus_losses", "integer", "Switches to another window", "record_focus"),
        noticed("seconds_away", "number", "The time spent there", "record_focus", private=True),
        noticed("pastes", "integer", "Times that they pasted text", "record_paste"),
        noticed("pasted_characters", "integer", "How much they pasted", "record_paste"),
    ]


TABLE = ExportTable(
    "pages.csv",
    "A row per participant and page",
    rows=lambda record: page_visits(record.entries),
    participant_columns=lambda study: [PARTICIPANT],
    row_columns=_columns,
)
