"""The lists of people on the Pay page, each searched and cut into pages."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from werkzeug.datastructures import MultiDict

from app.usecases.fieldwork.pay import BonusAccount, Books
from app.usecases.fieldwork.reconcile import Mismatch

PER_PAGE = 25
_LISTS = ("owed", "withheld", "ended_early", "only_here", "only_there")
_EARLY_ENDINGS = ("technical_failure", "failed_checks")


class ListPage(NamedTuple):
    """One page of a list. `name` is the parameter that holds its number, and `people` counts all pages."""

    name: str
    rows: Sequence[BonusAccount | Mismatch]
    people: int
    number: int
    pages: int


class PayLists:
    """The page of each list that the address asks for. Its `find` is part of a pseudonym or an id."""

    def __init__(self, books: Books, query: MultiDict[str, str]) -> None:
        self._query = query
        self.place = self.place_in(query)
        self.find = query.get("find", "").strip()
        accounts, comparison = books.accounts, books.comparison
        self.owed = self._page("owed", [account for account in accounts if account.due])
        self.withheld = self._page(
            "withheld", [account for account in accounts if account.withheld or account.choice is False]
        )
        self.ended_early = self._page(
            "ended_early", [account for account in accounts if account.row.status in _EARLY_ENDINGS]
        )
        self.only_here = self._page("only_here", comparison.only_here if comparison else [])
        self.only_there = self._page("only_there", comparison.only_there if comparison else [])

    @staticmethod
    def place_in(query: Mapping[str, str]) -> dict[str, str]:
        """The parameters that keep the search and each list's page."""
        return {name: query[name] for name in ("find", *_LISTS) if query.get(name)}

    def _page(self, name: str, rows: Sequence[BonusAccount | Mismatch]) -> ListPage:
        if self.find:
            rows = [row for row in rows if self._is_wanted(row)]
        pages = max(math.ceil(len(rows) / PER_PAGE), 1)
        number = min(max(self._query.get(name, 1, type=int), 1), pages)
        return ListPage(name, rows[(number - 1) * PER_PAGE : number * PER_PAGE], len(rows), number, pages)

    def _is_wanted(self, row: BonusAccount | Mismatch) -> bool:
        named = row.row if isinstance(row, BonusAccount) else row
        return any(self.find.lower() in (name or "").lower() for name in (named.pseudonym, named.person))
