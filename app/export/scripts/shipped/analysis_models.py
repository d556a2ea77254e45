"""The regression behind each test, and its cluster-robust errors. The same for every study.

The numbered steps and the letters are those of "How hypotheses are tested" in Planlab's manual.
statsmodels has no CR2 errors, so they are worked out here.
"""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import solve_triangular
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

FAMILIES = {
    "linear": families.Gaussian(),
    "binary": families.Binomial(),
    "ordinal": families.Binomial(),
    "count": families.Poisson(),
    "time": families.Gamma(families.links.Log()),
}
# Each response moves this share of the way to the middle, so that a cell of zeros has a finite coefficient.
NUDGE = 1e-8


class Untestable(Exception):
    """The data does not allow a test. The message says why."""


class Fit(NamedTuple):
    """An ordinal outcome has a layer for each threshold, and any other has one."""

    means: Floats  # m, for each group
    basis: Floats  # Q: rows x layers x terms
    gradient: Floats  # L: terms x groups
    residuals: Floats  # e: rows x layers
    shares: Floats  # (f - m) / N: rows x groups
    is_exact: bool


class Clustered(NamedTuple):
    covariance: Floats  # V
    squares: Floats  # P, for each cluster
    projections: Floats  # W, for each cluster


def adjusters_of(terms: pd.DataFrame, baselines: list[str], cell: Codes, notes: list[str]) -> Floats:
    """Step 1: the columns of the baselines and covariates, as far as the data tells them apart."""
    kept = np.empty((len(cell), 0))
    for name, term in terms.items():
        if term.nunique() == 1:
            continue
        if name in baselines or not pd.api.types.is_float_dtype(term):
            columns = pd.get_dummies(pd.factorize(term)[0], drop_first=True).to_numpy(float)
        else:
            columns = ((term - term.mean()) / term.std(ddof=0)).to_numpy()[:, None]
        wider = np.hstack([kept, columns])
        distinct = _independent(wider, np.zeros_like(cell))
        if len(_independent(wider, cell)) == len(distinct):
            kept = wider[:, distinct]
        elif name in baselines:
            notes.append(f"No baseline for each {name}: the data cannot tell those from the conditions.")
        else:
            raise Untestable(f"the covariate {name} cannot be told apart from the conditions")
    return kept


def centred(matrix: Floats, *by: Codes) -> Floats:
    """Each row less the mean of the rows that have the same codes."""
    return np.asarray(matrix - pd.DataFrame(matrix).groupby(list(by)).transform("mean").to_numpy())


def _independent(matrix: Floats, cell: Codes) -> list[int]:
    """The columns that do not follow from the cells and the columns before them."""
    within = centred(matrix, cell)
    left, kept = within.T @ within, []
    for index, size in enumerate((matrix**2).sum(axis=0)):
        if left[index, index] > 1e-9 * size:
            kept.append(index)
            left -= np.outer(left[index], left[index]) / left[index, index]
    return kept


def fit_model(model: str, values: Floats, cell: Codes, strata: int, adjusters: Floats) -> Fit:
    """Steps 2 and 3. Cells are numbered from 0, group by group."""
    family, rows, cells = FAMILIES[model], len(values), int(cell.max()) + 1
    lowest, steps, responses = 0.0, np.ones(1), values[:, None]
    if model == "ordinal":
        points = np.unique(values)
        lowest, steps, responses = points[0], np.diff(points), (responses > points[:-1]).astype(float)
    middle = 0.5 if model in ("binary", "ordinal") else values.mean()
    responses = responses + NUDGE * (middle - responses)

    layers, intercepts = len(steps), cells * len(steps)
    indicators = np.eye(intercepts)[(cell[:, None] * layers + np.arange(layers)).ravel()]
    matrix = np.hstack([indicators, adjusters.repeat(layers, axis=0)])
    raw_means = responses.ravel() @ indicators / indicators.sum(axis=0)
    coefficients = np.append(family.link(raw_means), np.zeros(adjusters.shape[1]))
    if adjusters.size:
        coefficients = _solved(model, responses.ravel(), matrix, coefficients)

    # What the model predicts for each row if it were in each group, and how that changes with the terms.
    predictions = np.zeros((rows, cells // strata))
    derivative = np.zeros((len(coefficients), cells // strata))
    offsets = adjusters @ coefficients[intercepts:]
    for one in range(cells):
        group, own = one // strata, slice(one * layers, (one + 1) * layers)
        expected = family.link.inverse(offsets[:, None] + coefficients[own])
        slopes = steps / family.link.deriv(expected) / (rows * strata)
        predictions[:, group] += expected @ steps / strata
        derivative[own, group] = slopes.sum(axis=0)
        derivative[intercepts:, group] += slopes.sum(axis=1) @ adjusters
    means = predictions.mean(axis=0)

    expected = family.link.inverse(matrix @ coefficients)
    deviation = np.sqrt(family.variance(expected))
    errors = responses.ravel() - expected
    basis, triangle = np.linalg.qr(matrix / (family.link.deriv(expected) * deviation)[:, None])
    if not (np.isfinite(triangle).all() and np.isfinite(derivative).all()):
        raise Untestable("the model does not converge")
    return Fit(
        means=lowest + (means - NUDGE * middle * steps.sum()) / (1 - NUDGE),
        basis=basis.reshape(rows, layers, -1),
        gradient=solve_triangular(triangle, derivative, trans="T"),
        residuals=(errors / deviation).reshape(rows, layers),
        shares=(predictions - means) / rows,
        is_exact=bool(np.abs(errors).max() < 1e-5 * responses.std()),
    )


def _solved(model: str, responses: Floats, matrix: Floats, start: Floats) -> Floats:
    tolerance = 1e-6 * np.abs(responses).max() if model == "linear" else 1e-5
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            glm = GLM(responses, matrix, FAMILIES[model], hasconst=True)
            if model == "time":
                return _by_short_steps(glm, start)
            result = glm.fit(start, maxiter=200, scale=1.0, tol_criterion="params", atol=tolerance)
        except ValueError:
            raise Untestable("the model does not converge") from None
    if not result.converged:
        raise Untestable("the model does not converge")
    return np.asarray(result.params)


def _by_short_steps(glm: GLM, coefficients: Floats) -> Floats:
    """Newton's steps, of which none changes a mean by more than a factor of e, so that each is a gain.

    The usual steps of a gamma model overshoot for ever after one very long time, such as a lunch break.
    """
    for _ in range(200):
        curvature = glm.hessian(coefficients, scale=1.0, observed=True)
        change = np.linalg.solve(-curvature, glm.score(coefficients, scale=1.0))
        coefficients = coefficients + change / max(1, np.abs(glm.exog @ change).max())
        if np.abs(change).max() <= 1e-5:
            return coefficients
    raise Untestable("the model does not converge")


def clustered(fit: Fit, cluster: Codes) -> Clustered:
    """Step 4: the CR2 covariance of the groups' means."""
    scores, squares, projections = [], [], []
    for rows in pd.Series(cluster).groupby(cluster).indices.values():
        basis = fit.basis[rows].reshape(-1, len(fit.gradient))
        left, sizes, right = np.linalg.svd(basis, full_matrices=False)
        free = 1 - sizes**2
        stretch = sizes * (free > 1e-5) / np.sqrt(np.maximum(free, 1e-5))
        adjusted = (left * stretch) @ (right @ fit.gradient)
        scores.append(fit.residuals[rows].ravel() @ adjusted + fit.shares[rows].sum(axis=0))
        squares.append(adjusted.T @ adjusted)
        projections.append(basis.T @ adjusted)
    return Clustered(np.transpose(scores) @ np.array(scores), np.array(squares), np.array(projections))


def expected_covariance(clusters: Clustered, contrasts: Floats) -> Floats:
    """C E C'."""
    projected = np.einsum("itg,ith->gh", clusters.projections, clusters.projections)
    return np.asarray(contrasts @ (clusters.squares.sum(axis=0) - projected) @ contrasts.T)


def degrees_of_freedom(clusters: Clustered, contrasts: Floats) -> float:
    """Satterthwaite's for one contrast, and Hotelling's approximation (HTZ) for several."""
    size = len(contrasts)
    scaled = np.linalg.solve(np.linalg.cholesky(expected_covariance(clusters, contrasts)), contrasts)
    projections = clusters.projections @ scaled.T
    total = 0.0
    for first, second in np.ndindex(size, size):
        cross = projections[:, :, first].T @ projections[:, :, second]
        total += (cross**2).sum() + (cross * cross.T).sum()
    for square, projection in zip(clusters.squares, projections, strict=True):
        shared = projection.T @ projection
        total += _spread(scaled @ square @ scaled.T - shared) - _spread(shared)
    return float(size * (size + 1) / total)


def _spread(matrix: Floats) -> float:
    return float((matrix**2).sum() + np.trace(matrix) ** 2)


def covariance_of(
    contrasts: Floats, fit: Fit, rows: pd.DataFrame, kind: str, is_sampled: bool
) -> tuple[Floats, float, float]:
    """Steps 5 and 6: the covariance of the contrasts, its eta, and the test's degrees of freedom.

    `rows` has the columns value, person, unit, group and cell.
    """
    size, values = len(contrasts), rows["value"]
    person, unit, cell = (rows[name].to_numpy() for name in ("person", "unit", "cell"))
    people = clustered(fit, person)
    units = clustered(fit, unit) if is_sampled else None

    # A group with little or no spread is still not known exactly.
    groups, is_whole = rows.groupby("group"), kind not in ("continuous", "time")
    is_constant = groups["value"].nunique() == 1
    least = np.where(
        is_constant,
        (1 if is_whole else values.std()) * 2 / (groups["person"].nunique() + 4),
        2 / (groups.size() + 4) if kind == "binary" else 0,
    )
    added = np.diag(np.maximum(least**2 - people.covariance.diagonal(), 0))

    shown = people.covariance + (units.covariance if units else 0)
    if is_whole and is_constant.any():
        shown = shown + added
    elif fit.is_exact:
        raise Untestable("the model predicts every value exactly, so there is no error to test against")
    if np.linalg.eigvalsh(contrasts @ shown @ contrasts.T)[0] < (1e-6 * values.std(ddof=0)) ** 2:
        raise Untestable("the difference is the same for everyone, so there is no error to test against")

    gradient = fit.gradient @ contrasts.T
    seen = np.trace(np.linalg.solve(gradient.T @ gradient, expected_covariance(people, contrasts))) / size
    if seen < 1e-6:
        raise Untestable("there are too few people for a model with this many terms")
    of_people = contrasts @ (people.covariance / seen + added) @ contrasts.T
    people_df = degrees_of_freedom(people, contrasts)
    if not units:
        return of_people, people_df, people_df - size + 1

    # Both clusterings hold the noise of single rows, which must count only once.
    of_units = contrasts @ units.covariance @ contrasts.T
    scores = np.einsum("rl,rlc->rc", fit.residuals, fit.basis @ gradient)
    scores = centred(centred(scores, person, cell), unit, cell)
    scores = pd.DataFrame(scores).groupby([person, unit]).sum().to_numpy()
    free = len(rows) + cell.max() + 1 - sum(rows.groupby([by, "cell"]).ngroups for by in ("person", "unit"))
    noise = scores.T @ scores * (len(rows) / free if free > 0 else 0)
    both = of_people + of_units
    shares = [np.trace(np.linalg.solve(both, part)) / size for part in (of_people, of_units, noise)]
    kept = 1 - min(shares)
    eta = 1 / (shares[0] ** 2 / people_df + shares[1] ** 2 / degrees_of_freedom(units, contrasts))
    df = 1 / (1 / (eta - size + 1) + (1 / kept**2 - 1) / (size * eta))
    return kept * both, float(eta), float(df)
