"""How large a study may be, whether it comes from files or from the builder."""

from app.domain.study.definition import MAX_TASKS
from app.usecases.authoring.documents import Document

MAX_PAGES = 500
MAX_STUDY_BYTES = 2_000_000


def check_counts(document: Document) -> None:
    """Refuses a list that is too long, before anything that it names is loaded."""
    for field, most in (("pages", MAX_PAGES), ("tasks", MAX_TASKS)):
        entries = document.data.get(field)
        if isinstance(entries, list) and len(entries) > most:
            raise document.fault(
                (field,), f"a study has at most {most} {field}, and this has {len(entries):,}"
            )


def check_size(document: Document, size: int) -> None:
    """`size` is that of the study as it is stored, or of those of its parts that are loaded so far."""
    if size > MAX_STUDY_BYTES:
        reason = f"with all its parts and defaults, the study takes more than {MAX_STUDY_BYTES:,} bytes"
        raise document.fault((), reason)
