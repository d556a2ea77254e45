"""Where a study's sittings end, so that a page's number tells how many someone has finished."""

from typing import NamedTuple, Self

from app.domain.participation.pages.sitting_break import BreakPage
from app.domain.study.assignment import usual_route
from app.domain.study.definition import Study


class Sittings(NamedTuple):
    """`breaks` has each break by its page's number, in order."""

    breaks: dict[int, BreakPage]

    @classmethod
    def of(cls, study: Study) -> Self:
        if not study.breaks:
            return cls({})
        pages = enumerate(page.definition for page in usual_route(study))
        return cls({number: page for number, page in pages if isinstance(page, BreakPage)})

    def breaks_reached(self, page_number: int) -> int:
        return sum(1 for number in self.breaks if number <= page_number)

    def finished(self, status: str, page_number: int) -> int:
        """How many sittings someone has finished, and so was given a code for."""
        breaks = self.breaks_reached(page_number)
        return breaks + 1 if status == "completed" else breaks
