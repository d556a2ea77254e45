"""Drafts a pre-registration from a study. What the study does not say is left as a marked blank."""

from collections.abc import Iterator
from datetime import date

from app.domain.study.conditions_in_words import design_in_words, level_in_words
from app.domain.study.definition import Study
from app.domain.study.labels import factor_label
from app.domain.study.plain_text import joined, plain
from app.domain.study.rules_in_words import rule_in_words
from app.usecases.materials import analysis_plan
from app.usecases.materials.edition import Edition
from app.usecases.materials.markdown import as_text, blank, bullets, heading, labelled
from app.usecases.materials.notes import arrangement_of, title_of
from app.usecases.materials.secrecy import Secrets


def preregistration(edition: Edition, today: date) -> str:
    study = edition.study
    blocks = [
        heading(1, f"Pre-registration: {study.title}"),
        as_text(
            f"Planlab drafted this on {today} from the study's definition. Read it, and fill the blanks."
        ),
        blank("The authors, and the research question in a sentence or two."),
        heading(2, "Version"),
        as_text(edition.standing),
        f"**SHA-256:** `{edition.digest}`",
        heading(2, "Data collected so far"),
        *_data_so_far(edition),
        heading(2, "Hypotheses and their tests"),
        *analysis_plan.hypotheses(study),
        heading(2, "Design and conditions"),
        *_design(study),
        heading(2, "Assignment"),
        *_assignment(study),
        heading(2, "Procedure"),
        *_procedure(study),
        heading(2, "Exclusions"),
        *analysis_plan.exclusions(study),
        heading(2, "Missing data"),
        *analysis_plan.missing_data(study),
        heading(2, "Sample size and stopping rule"),
        *analysis_plan.sample_size(study),
        heading(2, "Other analyses"),
        "Every analysis that is not declared above is exploratory, and the report marks it so.",
    ]
    return Secrets(study).hidden_in("\n\n".join(blocks)) + "\n"


def _data_so_far(edition: Edition) -> Iterator[str]:
    if not edition.slug:
        yield blank("Whether any data has been collected. A file cannot tell.")
    elif edition.people:
        begun = "1 person has" if edition.people == 1 else f"{edition.people:,} people have"
        here = f", {edition.people_here:,} of them under this version" if edition.number else ""
        yield f"Data collection has begun: {begun} started this study{here}. Bots and previews do not count."
        yield blank("Whether anyone has looked at that data, and whether it will be analysed.")
    else:
        yield "Nobody has started this study on this installation. Bots and previews do not count."
        yield blank("Any data from a pilot, or from another installation.")


def _design(study: Study) -> Iterator[str]:
    yield "This section is in the past tense, in the words that the report's methods draft will use."
    yield as_text(design_in_words(study))
    for factor in study.factors:
        yield heading(3, f"Factor: {factor_label(factor)}")
        yield bullets([level_in_words(study, factor, level) for level in factor.levels])
    if study.all_tasks:
        yield labelled("The assistant", " ".join(_assistant(study)))


def _assistant(study: Study) -> Iterator[str]:
    live = [settings for settings in study.all_settings if settings.assistant_abilities.calls_model]
    kinds = []
    if live:
        models = joined(settings.model or "the installation's default" for settings in live)
        kinds.append(f"a language model ({models}){', with pinned answers' if study.pins_answers else ''}")
    if any(settings.assistant_abilities.follows_script for settings in study.all_settings):
        kinds.append("a script, and not a language model")
    if study.has_unassisted_trials:
        kinds.append("absent")
    yield f"{'Depending on the condition, it' if len(kinds) > 1 else 'It'} is {'; or '.join(kinds)}."
    yield "The services on which tasks are done are simulated."


def _assignment(study: Study) -> Iterator[str]:
    sentences = ["Everyone is in the same cell."]
    if len(study.cells) > 1:
        when = "as they consent"
        if study.pages_before_assignment:
            when = f"after “{plain(title_of(study.pages[study.pages_before_assignment - 1]))}”"
        sentences = [
            f"People are assigned {when}, each at random to one of the least filled of the {len(study.cells)}"
            f" cells{', relative to their targets' if study.targets else ''}."
        ]
        for by in study.assignment.stratify_by:
            cuts = f", cut at {joined(f'{cut:.15g}' for cut in sorted(by.cut_at))}" if by.cut_at else ""
            sentences.append(f"It is stratified by the answer to “{plain(study.item[by.item].text)}”{cuts}.")
    if len(study.within) > 1:
        sentences.append("The within-participant levels are counterbalanced in each cell.")
    yield as_text(" ".join(sentences))
    yield blank("What participants are told of the conditions, and who else is blind to them.")


def _procedure(study: Study) -> Iterator[str]:
    recruiting = study.recruiting
    way = "through a link" if recruiting.platform == "open" else f"from {recruiting.recruiter.name}"
    yield as_text(f"People come {way}. The study's language is “{study.language}”. Its pages are:")
    lines = ["- Consent."]
    for placed in study.outline:
        title = plain(title_of(placed.page))
        sentences = [title if title.endswith((".", "?", "!")) else f"{title}.", arrangement_of(study, placed)]
        if placed.page.when:
            sentences.append(f"Shown only if {rule_in_words(study, placed.page.when)}.")
        lines.append(f"{'  ' * len(placed.holders)}- {as_text(' '.join(sentences))}")
    yield "\n".join([*lines, f"- The ending{', with a debriefing' if study.debrief else ''}."])
    if study.tasks:
        yield "The tasks are:"
        yield bullets(
            [
                plain(task.title) + (f" (only if {rule_in_words(study, task.when)})" if task.when else "")
                for task in study.tasks
            ]
        )
    yield "The file materials.html has the pages as participants see them."
    yield blank("Who may take part, and what they are paid.")
