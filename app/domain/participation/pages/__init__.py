"""The kinds of page. Each is a module with its own `decide` and `follow`."""

from app.domain.participation.pages import comparisons as comparison
from app.domain.participation.pages import questionnaire, text
from app.domain.participation.pages import questions as attempt
from app.domain.participation.pages import sitting_break as sitting
from app.domain.participation.pages import trials as trial
from app.domain.participation.pages.page import PageKind

KINDS: dict[str, PageKind] = {
    "text": text,
    "questionnaire": questionnaire,
    "practice": trial,
    "tasks": trial,
    "comparison": comparison,
    "attempt": attempt,
    "break": sitting,
}
