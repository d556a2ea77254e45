"""Draws the overview, for everyone or for the cell that its address names."""

from collections.abc import Iterator, Sequence

from flask import render_template, request

from app.domain.faults import FaultAt
from app.domain.participation.facts import Facts
from app.domain.study.conditions_in_words import level_in_words
from app.domain.study.definition import Study
from app.domain.study.hypotheses.in_words import comparison
from app.domain.study.hypotheses.planning import plan_for
from app.domain.study.labels import cell_label
from app.export.measures import measures_of
from app.usecases.authoring.drafts import draft_of
from app.web.admin.builder.elsewhere import Place
from app.web.admin.builder.overview.flow import Flow
from app.web.admin.builder.overview.grid import grid_of, within_factors
from app.web.admin.builder.pages.in_words import opening
from app.web.admin.builder.pages.places import page_numbered, pages_seen
from app.web.http.context import installation


def show_overview(slug: str, problems: Sequence[str] = (), faults: Sequence[tuple[Place, str]] = ()) -> str:
    """`problems` say why a button did nothing, and `faults` what it would have broken."""
    study = draft_of(installation(), slug)
    cell = request.args.get("cell", "")
    levels = study.cells.get(cell, {})
    facts = Facts(study, levels)
    # A page that is being moved is known by its number, which holds only while the pages stay as they were.
    seen = pages_seen(study)
    moving = (
        page_numbered(study, request.args.get("moving", "")) if request.args.get("seen") == seen else None
    )
    marked = page_numbered(study, request.args.get("marked", ""))
    return render_template(
        "admin/design/overview/page.html",
        tab="overview",
        study=study,
        problems=problems,
        faults=faults,
        seen=seen,
        steps=Flow(slug, facts).steps(),
        consent=opening(study.consent, facts),
        ending=opening(study.endings.completed.text, facts),
        debrief=opening(study.debrief or "", facts),
        grid=grid_of(study),
        within=within_factors(study),
        hypotheses=list(_hypotheses(study)),
        cell=cell if levels else None,
        cell_label=cell_label(study.factors, levels),
        in_cell=[level_in_words(study, study.factor[name], levels[name], brief=True) for name in levels],
        moving=moving.number if moving else "",
        marked=marked.number if marked else "",
        arrow=request.args.get("arrow"),
    )


def _hypotheses(study: Study) -> Iterator[tuple[str, str]]:
    """Each one's name, and its claim or else what it compares."""
    measures = None
    for hypothesis in study.hypotheses:
        if hypothesis.claim:
            yield hypothesis.id, hypothesis.claim
            continue
        measures = measures or measures_of(study)
        try:
            yield hypothesis.id, comparison(study, plan_for(hypothesis, study, measures))
        except FaultAt as fault:
            yield hypothesis.id, f"It cannot be tested: {fault}."
