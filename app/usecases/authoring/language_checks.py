"""The launch checks on a study's language: who translated it, and what is left in English."""

import json
from collections.abc import Iterator
from functools import cache

from app.domain.languages.catalogues import shipped_for
from app.domain.languages.codes import ENGLISH, PSEUDO, language_name, locale_of
from app.domain.languages.english import first_few
from app.domain.question_tasks.question import Question
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.check import Check
from app.domain.study.definition import Study
from app.domain.study.wording import translator_of
from app.domain.tasks.task import Task
from app.usecases.authoring.documents import read_document
from app.usecases.authoring.drafts import data_of
from app.usecases.authoring.phrase_places import StudyPhrases
from app.usecases.authoring.study_files import built_in

# The fields whose texts participants read.
_READ = frozenset(
    {
        *("title", "consent", "debrief", "intro", "text", "texts", "label", "labels", "options", "rows"),
        *("hint", "request", "brief", "plan", "requirements", "question", "again"),
    }
)
_MOST_NAMED = 12


def language_checks(study: Study) -> Iterator[Check]:
    if study.language == PSEUDO:
        yield Check("warning", "The study is in the pseudo-language", "That is only for trying things out.")
    if locale_of(study.language).language == ENGLISH:
        return
    name = language_name(study.language)
    if shipped := shipped_for(study.language):
        advice = (
            "No speaker has checked it. Have one read the table under Language, and correct what is wrong."
        )
        yield Check("note", f"Planlab's {language_name(shipped)} is model-translated", advice)
    yield _phrases_check(study, name)
    if parts := _built_in_parts(study):
        advice = f"Planlab does not translate a study's own texts. Rewrite in {name}"
        yield Check(
            "warning",
            "Built-in texts are left in English",
            f"{advice}: {first_few(parts, _MOST_NAMED)}.",
        )


def _phrases_check(study: Study, name: str) -> Check:
    of_study = StudyPhrases(study)
    # Whatever every level of some factor replaces, nobody reads in English.
    left = of_study.left_in_english(translator_of(study))
    for factor in study.factors:
        if len(factor.phrases) == len(factor.levels):
            translators = [translator_of(study, {factor.name: level}) for level in factor.levels]
            in_some_level = {wording for one in translators for wording in of_study.left_in_english(one)}
            left = [wording for wording in left if wording in in_some_level]
    if not left:
        return Check("good", f"Planlab's phrases are all in {name}")
    title = "One of Planlab's phrases is" if len(left) == 1 else f"{len(left):,} of Planlab's phrases are"
    examples = ", ".join(f"“{wording.english[:60]}”" for wording in left[:3])
    return Check(
        "warning", f"{title} left in English", f"Translate them under Language, beginning with {examples}."
    )


def _built_in_parts(study: Study) -> list[str]:
    """The names of those parts of a study that still hold a built-in text."""
    data = data_of(study)
    parts: dict[str, object] = {f"the {name}": {name: data[name]} for name in ("title", "consent", "debrief")}
    for factor in study.factors:
        # Its title and labels are for reports.
        texts = factor.model_dump(mode="json", exclude={"title", "labels"})
        parts[f"the texts of factor {factor.name}"] = texts
    for page in study.all_pages:
        texts = page.model_dump(mode="json", exclude={"task", "questionnaire"})
        parts[f"the page “{texts['title']}”" if texts.get("title") else f"the {page.kind} page"] = texts
    without_tasks = [*study.questionnaires, *study.stimulus_questionnaires]
    for questionnaire in study.all_questionnaires if study.all_tasks else without_tasks:
        if questionnaire.items:
            parts[f"questionnaire {questionnaire.id}"] = questionnaire.model_dump(mode="json")
    parts |= {f"task {task.id}": task.model_dump(mode="json") for task in study.all_tasks}
    parts["the question bank"] = data["questions"]
    return [name for name, part in parts.items() if not _built_in_texts().isdisjoint(_texts(part))]


@cache
def _built_in_texts() -> frozenset[str]:
    files = [file for kind in (Study, Task, Questionnaire) for file in built_in(kind).values()]
    documents = [read_document(file.name, file.read_bytes()).data for file in files]
    data = [document for document in documents if document.get("language", ENGLISH) == ENGLISH]
    for file in built_in(Question).values():
        data += [json.loads(line) for line in file.read_bytes().splitlines() if line]
    return frozenset(_texts(data))


def _texts(data: object, is_read: bool = False) -> Iterator[str]:
    """The texts for participants in a file's data. A single word may be any language's, and is left out."""
    if isinstance(data, dict):
        for name, value in data.items():
            # A world's data and a script's rules are no prose.
            if name not in ("world", "script", "reference"):
                yield from _texts(value, is_read or name in _READ)
    elif isinstance(data, list):
        for value in data:
            yield from _texts(value, is_read)
    elif isinstance(data, str) and is_read and len(words := data.split()) > 1:
        yield " ".join(words)
