"""Writes analysis.R and analysis.py: the part of the scripts that is about one study."""

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple

from app.analysis.declared.history import Declared
from app.domain.study.definition import Study
from app.domain.study.hypotheses import in_words
from app.domain.study.hypotheses.measures import Measure
from app.domain.study.hypotheses.plan import Plan
from app.export.layout import Layout
from app.export.scripts import labels
from app.export.scripts.syntax import PYTHON, Call, Name, R, Syntax, comment
from app.export.tables import logs
from app.table_files import csv_text

LABELS = "analysis_labels.csv"
_LOADING = "analysis_loading"
_TESTING = ("analysis_models", "analysis_testing")
_LOGS = (logs.EVENTS.file, logs.LLM_CALLS.file)


class _Language(NamedTuple):
    suffix: str
    syntax: Syntax
    how_to_run: str


_LANGUAGES = (
    _Language(".R", R, "Run `Rscript analysis.R`, or source this file. It needs only base R."),
    _Language(".py", PYTHON, "Run `python analysis.py`. It needs pandas, scipy and statsmodels."),
)
_FIND_FOLDER_IN_R = """\
# This file's folder, under source() or Rscript. If you run it line by line, call setwd() first.
sourced <- unlist(lapply(sys.frames(), function(frame) frame$ofile))
run <- gsub("~+~", " ", sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)), fixed = TRUE)
folder <- normalizePath(dirname(c(rev(sourced), run, "analysis.R")[1]))"""


def script_files(
    layouts: Sequence[Layout], versions: Mapping[str, Study], declared: Declared, written: Collection[str]
) -> dict[str, str]:
    """The text of each file, by its name. They load the `written` tables, and test the last of `versions`."""
    study = list(versions.values())[-1]
    texts = {LABELS: csv_text(labels.HEADER, labels.rows(layouts, versions))}
    loaded = [layout for layout in layouts if layout.table.file in written]
    for language in _LANGUAGES:
        paragraphs = [*_opening(language, study), *_loading(language.syntax, loaded)]
        if study.hypotheses:
            paragraphs += _testing(language.syntax, study, declared)
        texts[f"analysis{language.suffix}"] = "\n\n".join(paragraphs) + "\n"
        for part in _general_parts(study):
            name = part + language.suffix
            texts[name] = (files("app.export.scripts") / "shipped" / name).read_text(encoding="utf-8")
    return texts


def _general_parts(study: Study) -> tuple[str, ...]:
    return (_LOADING, *_TESTING) if study.hypotheses else (_LOADING,)


def _opening(language: _Language, study: Study) -> Iterator[str]:
    purpose = "Loads this export's tables with their types and labels"
    purpose += ", and repeats the declared tests." if study.hypotheses else ". The study has no hypotheses."
    # Python reads its encoding from a comment in the first two lines, so the title comes later.
    yield "\n".join(map(comment, [purpose, language.how_to_run, f"Study: {study.title}"]))
    if language.syntax is R:
        sources = (f'source(file.path(folder, "{part}.R"))' for part in _general_parts(study))
        yield "\n".join([_FIND_FOLDER_IN_R, *sources])
        return
    lines = ["from analysis_loading import FOLDER, describe, load_tables, with_labels"]
    if study.hypotheses:
        lines.append("from analysis_testing import report, test_hypothesis, untestable, where")
    yield "\n".join([*lines, "", "folder = FOLDER"])


def _loading(syntax: Syntax, layouts: Sequence[Layout]) -> Iterator[str]:
    names = tuple(one.table.file.removesuffix(".csv") for one in layouts if one.table.file not in _LOGS)
    yield "\n".join(
        [
            comment('Add "events" or "llm_calls" to load the logs, which can be large.'),
            syntax.assignment("tables", Call("load_tables", (Name("folder"), names))),
            comment("The same tables with labels in place of the levels' codes, for figures."),
            syntax.assignment("labelled", Call("with_labels", (Name("tables"),))),
            "describe(tables)",
        ]
    )


def _testing(syntax: Syntax, study: Study, declared: Declared) -> Iterator[str]:
    plans = {plan.id: plan for plan in declared.plans}
    names = []
    for number, hypothesis in enumerate(study.hypotheses, 1):
        remarks = [f"{hypothesis.id}: {hypothesis.claim}"] if hypothesis.claim else []
        if plan := plans.get(hypothesis.id):
            remarks.append(in_words.comparison(study, plan))
            call = _test(plan, declared.marks.get(plan.id))
        else:
            call = Call("untestable", (hypothesis.id, declared.uncomputable[hypothesis.id]))
        names.append(Name(f"test_{number}"))
        yield "\n".join([*map(comment, remarks), syntax.assignment(names[-1].name, call)])
    settings: dict[str, object] = {"alpha": study.alpha, "correction": study.correction}
    if notes := tuple(filter(None, [declared.standing, *declared.withdrawn])):
        settings["notes"] = notes
    yield syntax.assignment("results", Call("report", (names, Name("tables"), Name("folder")), settings))


def _test(plan: Plan, mark: str | None) -> Call:
    """The call for one hypothesis, without the arguments that it has no use for."""
    hypothesis, outcome = plan.hypothesis, plan.outcome
    baselines: list[str | None] = [plan.unit] if plan.has_unit_baselines else []
    if plan.has_block_baselines:
        baselines.append("block")
    levels = [tuple(dict.fromkeys(of_factor)) for of_factor in zip(*plan.strata, strict=True)]
    kind = "binary" if outcome.kind == "category" else outcome.kind
    has_limits = kind != "binary" and (outcome.low, outcome.high) != (None, None)
    arguments = {
        "table": plan.table,
        "outcome": outcome.column,
        "counts": plan.counts,
        "limits": (outcome.low, outcome.high) if has_limits else None,
        "model": plan.model,
        "kind": None if kind == plan.model.replace("linear", "continuous") else kind,
        "compare": {side.factor: [_one_or_all(one) for one in side.sides] for side in plan.compared},
        "average_over": dict(zip(plan.other_factors, levels, strict=True)),
        "left_out": [stratum for stratum in itertools.product(*levels) if stratum not in plan.strata],
        "baselines": tuple(baselines),
        "covariates": tuple(_column(plan, covariate) for covariate in plan.covariates),
        "only": [
            Call("where", (_column(plan, test.measure), test.operator, _one_or_all(test.values)))
            for test in plan.filters
        ],
        "sampled": plan.unit if plan.units_are_sample else None,
        "direction": hypothesis.direction,
        "equivalence": hypothesis.equivalence,
        "mark": mark,
    }
    given = {name: value for name, value in arguments.items() if value}
    return Call("test_hypothesis", (plan.id, Name("tables")), given)


def _one_or_all(values: tuple[object, ...]) -> object:
    return values[0] if len(values) == 1 else values


def _column(plan: Plan, measure: Measure) -> str:
    return measure.column if measure.table == plan.table else f"{measure.table}:{measure.column}"
