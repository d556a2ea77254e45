"""How large a study may be, whether it comes from files or from the builder."""

from app.domain.stimuli.stimulus import stimuli_fault
from app.domain.study.definition import MAX_TASKS, Study
from app.domain.study.page_rules import MAX_PAGES
from app.usecases.authoring.documents import Document
from app.usecases.authoring.page_data import pages_in

MAX_STUDY_BYTES = 2_000_000


def check_counts(document: Document) -> None:
    """Refuses a list that is too long, before anything that it names is loaded."""
    for field, most in (("pages", MAX_PAGES), ("tasks", MAX_TASKS)):
        entries = document.data.get(field)
        count = len(entries) if isinstance(entries, list) else 0
        if field == "pages":
            count = max(count, len(pages_in(document.data)))
        if count > most:
            raise document.fault((field,), f"a study has at most {most} {field}, and this has {count:,}")


def check_study_size(document: Document, study: Study) -> None:
    """Stimuli have limits of their own."""
    if reason := stimuli_fault(study.stimuli):
        raise document.fault(("stimuli",), reason)
    check_size(document, len(study.model_dump_json(exclude={"stimuli"}).encode()))


def check_size(document: Document, size: int) -> None:
    """`size` is that of the study as it is stored, or of those of its parts that are loaded so far."""
    if size > MAX_STUDY_BYTES:
        reason = f"with all its parts and defaults, the study takes more than {MAX_STUDY_BYTES:,} bytes"
        raise document.fault((), reason)
