"""Cluster-robust (CR2) covariance of the groups' means, with its degrees of freedom.

The method is Bell and McCaffrey's, and for several contrasts Tipton and Pustejovsky's. The letters in the
comments are those of docs/hypothesis-models.md.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.analysis.declared.cells import Codes, Floats, sums_by
from app.analysis.declared.glm import Fitted

# A cluster whose leverage is this near 1 decides a coefficient alone, and has no residual to learn from.
_FULL_LEVERAGE = 1e-5
_ENTRIES_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Clustered:
    """Clusters whose rows have the same patterns are of one kind, and differ only in their residuals."""

    # Groups x groups.
    covariance: Floats
    # These have an entry for each kind: how many clusters it has, a'a and Q'a.
    count: Floats
    squares: Floats
    projections: Floats

    def expected(self, contrasts: Floats) -> Floats:
        """What the contrasts' covariance would average if rows were independent, with unit variance."""
        return np.asarray(np.tensordot(self.count, self._parts(contrasts)[0], 1))

    def df(self, contrasts: Floats) -> float:
        """Of the Wishart distribution that is nearest. For one contrast this is Satterthwaite's."""
        size = len(contrasts)
        own, projections = self._parts(
            np.linalg.solve(np.linalg.cholesky(self.expected(contrasts)), contrasts)
        )
        # The sum over all pairs of clusters comes from one cross-product, so the time is linear in them.
        flat = projections.reshape(len(projections), -1)
        cross = ((flat.T * self.count) @ flat).reshape(-1, size, projections.shape[1], size)
        pairs = (cross**2).sum() + (cross * cross.transpose(0, 3, 2, 1)).sum()
        with_itself = _spread(own) - _spread(projections.mT @ projections)
        return float(size * (size + 1) / (pairs + self.count @ with_itself))

    def _parts(self, contrasts: Floats) -> tuple[Floats, Floats]:
        projections = self.projections @ contrasts.T
        return contrasts @ self.squares @ contrasts.T - projections.mT @ projections, projections


def _spread(matrices: Floats) -> Floats:
    return np.asarray((matrices**2).sum(axis=(1, 2)) + np.trace(matrices, axis1=1, axis2=2) ** 2)


def clustered(fitted: Fitted, cluster: Codes) -> Clustered:
    scores = sums_by(cluster, fitted.shares[fitted.pattern])
    counts, squares, projections = [], [], []
    for members, rows in _batches(fitted, cluster):
        kinds, kind = _kinds(fitted.pattern[rows])
        basis = fitted.basis[kinds].reshape(len(kinds), -1, len(fitted.gradient))
        adjusted = _adjusted(basis, fitted.gradient)
        scores[members] += (fitted.residuals[rows].reshape(len(rows), 1, -1) @ adjusted[kind])[:, 0]
        counts.append(np.bincount(kind).astype(float))
        squares.append(adjusted.mT @ adjusted)
        projections.append(basis.mT @ adjusted)
    return Clustered(
        scores.T @ scores, np.concatenate(counts), np.concatenate(squares), np.concatenate(projections)
    )


def _batches(fitted: Fitted, cluster: Codes) -> Iterator[tuple[Codes, Codes]]:
    """Some clusters of one size, and the rows of each in the order of their patterns."""
    order = np.argsort(cluster * len(fitted.basis) + fitted.pattern, kind="stable")
    sizes = np.bincount(cluster)
    starts = np.cumsum(sizes) - sizes
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        at_once = max(1, _ENTRIES_AT_ONCE // (size * fitted.basis[0].size))
        for first in range(0, len(alike), at_once):
            members = alike[first : first + at_once]
            yield members, order[starts[members, None] + np.arange(size)]


def _kinds(patterns: Codes) -> tuple[Codes, Codes]:
    """The distinct rows of a matrix, and which of them each row is."""
    as_bytes = np.ascontiguousarray(patterns).view(f"V{patterns[0].nbytes}").ravel()
    _, first, kind = np.unique(as_bytes, return_index=True, return_inverse=True)
    return patterns[first], kind


def _adjusted(basis: Floats, gradient: Floats) -> Floats:
    """(I - QQ')^-1/2 Q L for each kind. That equals Q (I - Q'Q)^-1/2 L, so the smaller matrix will do."""
    if basis.shape[1] < basis.shape[2]:
        return _inverse_root(basis @ basis.mT, basis @ gradient)
    return basis @ _inverse_root(basis.mT @ basis, gradient)


def _inverse_root(leverage: Floats, times: Floats) -> Floats:
    values, vectors = np.linalg.eigh(leverage)
    left = 1 - values
    roots = (left > _FULL_LEVERAGE) / np.sqrt(np.maximum(left, _FULL_LEVERAGE))
    return np.asarray(vectors @ (roots[:, :, None] * (vectors.mT @ times)))
