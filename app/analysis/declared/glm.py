"""Fits the generalised linear model, and averages its predictions into a mean for each group."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import solve_triangular
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from app.analysis.declared.cells import Codes, Floats, Sample, codes_of, sums_by
from app.analysis.declared.design_matrix import Design, check_size
from app.analysis.declared.finding import Uncomputable
from app.domain.study.hypotheses.declaration import Model
from app.domain.study.hypotheses.plan import Plan

# Each response moves this share of the way to a middle value. A cell or task that is all 0 then has a
# finite coefficient, which any software finds.
_NUDGE = 1e-8
_TOLERANCE = 1e-5
_MAX_ITERATIONS = 200
_NO_CONVERGENCE = "the model does not converge"
_FAMILIES = {
    "linear": families.Gaussian(),
    "binary": families.Binomial(),
    "ordinal": families.Binomial(),
    "count": families.Poisson(),
    "time": families.Gamma(families.links.Log()),
}


@dataclass(frozen=True)
class Fitted:
    """The groups' means, and the weighted least-squares problem that the model is at its solution.

    An ordinal outcome has a layer for each threshold. Any other has one layer.
    """

    means: Floats
    # Of each row.
    pattern: Codes
    # Patterns x layers x terms: the weighted design matrix, turned so that its columns are orthonormal.
    basis: Floats
    # Terms x groups: how each mean changes with the coefficients of `basis`.
    gradient: Floats
    # Rows x layers: Pearson's.
    residuals: Floats
    # Patterns x groups: what a row adds to the error of each mean by being among those averaged over.
    shares: Floats
    is_exact: bool
    notes: tuple[str, ...]


def fit_glm(plan: Plan, sample: Sample, design: Design) -> Fitted:
    """Raises `Uncomputable`."""
    model, notes = plan.model, []
    if model == "time" and _has_level_of_zeros(plan, sample):
        # The gamma variance would give those zeros' ratios as much weight as any others.
        model = "count"
        notes.append(
            "A whole condition, task, block or level of a covariate has only zeros,"
            " so the variance is quasi-Poisson, not gamma."
        )
    family = _FAMILIES[model]
    lowest, steps, responses = _layers(model, sample.values)
    middle = 0.5 if model in ("binary", "ordinal") else responses.mean()
    responses = responses + _NUDGE * (middle - responses)

    layers, patterns = len(steps), len(design.cell)
    intercepts = sample.cells * layers
    check_size(patterns * layers, intercepts + design.adjusters.shape[1])
    indicators = np.eye(intercepts).reshape(sample.cells, layers, -1)[design.cell].reshape(-1, intercepts)
    matrix = np.hstack([indicators, design.adjusters.repeat(layers, axis=0)])
    count = design.count.repeat(layers)
    observed = sums_by(design.pattern, responses).ravel() / count
    of_cells = sums_by(sample.cell, responses) / np.bincount(sample.cell)[:, None]
    coefficients = np.append(family.link(of_cells.ravel()), np.zeros(design.adjusters.shape[1]))
    # With nothing but cells, their raw means are the solution.
    if design.adjusters.size:
        coefficients = _solved(model, observed, matrix, count, coefficients)

    linear = matrix @ coefficients
    expected = family.link.inverse(linear)
    deviation = np.sqrt(np.maximum(family.variance(expected), np.finfo(float).tiny))
    matrix *= (_slope(model, expected) / deviation)[:, None]
    triangle = np.asarray(np.linalg.qr(matrix * np.sqrt(count)[:, None], mode="r"))
    predictions, gradient = _standardised(model, sample, design, steps, coefficients)
    if not (np.isfinite(triangle).all() and triangle.diagonal().all() and np.isfinite(gradient).all()):
        raise Uncomputable(_NO_CONVERGENCE)
    means = design.count @ predictions / len(responses)
    errors = responses - expected.reshape(patterns, layers)[design.pattern]
    return Fitted(
        means=lowest + (means - _NUDGE * middle * steps.sum()) / (1 - _NUDGE),
        pattern=design.pattern,
        basis=solve_triangular(triangle, matrix.T, trans="T").T.reshape(patterns, layers, -1),
        gradient=solve_triangular(triangle, gradient, trans="T"),
        residuals=errors / deviation.reshape(patterns, layers)[design.pattern],
        shares=(predictions - means) / len(responses),
        is_exact=bool(np.abs(errors).max() < 1e-5 * responses.std()),
        notes=tuple(notes),
    )


def _has_level_of_zeros(plan: Plan, sample: Sample) -> bool:
    """Whether some rows to which the model can give a mean of their own are all 0."""
    rows, levels = sample.rows, [sample.cell, sample.unit]
    if plan.has_block_baselines and "block" in rows:
        levels.append(codes_of(rows["block"]))
    for covariate in plan.covariates:
        if covariate.kind == "category" or rows[covariate.name].nunique() == 2:
            levels.append(codes_of(rows[covariate.name]))
    return any(not np.bincount(codes, sample.values).all() for codes in levels if codes is not None)


def _layers(model: Model, values: Floats) -> tuple[float, Floats, Floats]:
    """A start, steps and responses, such that `values` is `start + responses @ steps`."""
    if model != "ordinal":
        return 0.0, np.ones(1), values[:, None]
    points = np.unique(values)
    return float(points[0]), np.diff(points), np.greater.outer(values, points[:-1]).astype(float)


def _slope(model: Model, expected: Floats) -> Any:
    """Of the mean against the linear predictor."""
    return 1 / _FAMILIES[model].link.deriv(expected)


def _solved(model: Model, observed: Floats, matrix: Floats, count: Floats, start: Floats) -> Floats:
    tolerance = 1e-6 * np.abs(observed).max() if model == "linear" else _TOLERANCE
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            glm = GLM(observed, matrix, _FAMILIES[model], var_weights=count, hasconst=True)
            if model == "time":
                return _by_short_steps(glm, start)
            result = glm.fit(
                start, maxiter=_MAX_ITERATIONS, scale=1.0, tol_criterion="params", atol=tolerance
            )
        except (ValueError, np.linalg.LinAlgError):
            raise Uncomputable(_NO_CONVERGENCE) from None
    if not result.converged:
        raise Uncomputable(_NO_CONVERGENCE)
    return np.asarray(result.params)


def _by_short_steps(glm: GLM, coefficients: Floats) -> Floats:
    """Newton's steps, of which none changes a mean by more than a factor of e, so that each is a gain.

    The usual steps of a gamma model overshoot for ever after one very long time, such as a lunch break.
    """
    for _ in range(_MAX_ITERATIONS):
        curvature = glm.hessian(coefficients, scale=1.0, observed=True)
        change = np.linalg.solve(-curvature, glm.score(coefficients, scale=1.0))
        coefficients = coefficients + change / max(1, np.abs(glm.exog @ change).max())
        if np.abs(change).max() <= _TOLERANCE:
            return coefficients
    raise Uncomputable(_NO_CONVERGENCE)


def _standardised(
    model: Model, sample: Sample, design: Design, steps: Floats, coefficients: Floats
) -> tuple[Floats, Floats]:
    """Each pattern's prediction if it were in each group, and the gradient of the groups' means."""
    layers = len(steps)
    intercepts = sample.cells * layers
    offsets = design.adjusters @ coefficients[intercepts:]
    weights = design.count / design.count.sum()
    predictions = np.zeros((len(offsets), sample.groups))
    gradient = np.zeros((len(coefficients), sample.groups))
    for cell in range(sample.cells):
        group, own = cell // sample.strata, slice(cell * layers, (cell + 1) * layers)
        expected = _FAMILIES[model].link.inverse(offsets[:, None] + coefficients[own])
        slopes = _slope(model, expected) * steps * weights[:, None]
        predictions[:, group] += expected @ steps
        gradient[own, group] = slopes.sum(axis=0)
        gradient[intercepts:, group] += slopes.sum(axis=1) @ design.adjusters
    return predictions / sample.strata, gradient / sample.strata
