"""Least squares for every row of a matrix at once, each on the values that it has.

The blocks are removed by subtracting their means, so a hundred pairs cost little more than none. The few normal
equations that remain are factored as L D Lᵀ, with the groups last: any contrast then needs only their corner.
"""

from dataclasses import dataclass

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.expression.terms import Terms, indicators

_CHUNK_VALUES = 250_000  # stays in the processor's cache
_NO_PIVOT = 1e-9  # of a column's sum of squares: what is left of one that repeats those before it
_NO_RESIDUE = 1e-13  # of a row's sum of squares: rounding error


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """The last axis runs over the rows. Where no value is missing, the rows share one factor."""

    squares: Floats  # of the residuals
    df: Floats
    lower: Floats  # L, groups × groups
    inverse_pivots: Floats  # 1/D, or 0 for a group that the earlier columns determine
    scores: Floats  # L⁻¹ Xᵀy

    def contrast(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each row's estimate, and its variance for noise of variance 1. NaN where its values cannot tell."""
        solved = np.empty_like(self.inverse_pivots)
        for group, weight in enumerate(weights):
            solved[group] = weight - (self.lower[group, :group] * solved[:group]).sum(axis=0)
        unknown = np.where(((self.inverse_pivots == 0) & (np.abs(solved) > 1e-6)).any(axis=0), np.nan, 0)
        scaled = solved * self.inverse_pivots
        return (scaled * self.scores).sum(axis=0) + unknown, (scaled * solved).sum(axis=0) + unknown


def least_squares(values: Floats, terms: Terms) -> LeastSquares:
    """`values` are rows × units, with NaN where missing."""
    blocks, columns = indicators(terms.block), np.hstack([terms.covariates, terms.group_columns])
    products = [np.einsum("ni,nj->ijn", left, columns) for left in (blocks, columns)]
    has_gaps = bool(np.isnan(values.sum()))
    widest = max(len(columns), *(has_gaps * product[..., 0].size for product in products))
    step = max(_CHUNK_VALUES // widest, 64)
    parts = [
        _solve(values[start : start + step].T, blocks, columns, products, len(terms.groups), has_gaps)
        for start in range(0, len(values), step)
    ]
    squares, df, lower, inverse_pivots, scores = zip(*parts, strict=True)
    factors = slice(None if has_gaps else 1)
    joined = (squares, df, lower[factors], inverse_pivots[factors], scores)
    return LeastSquares(*(np.concatenate(arrays, axis=-1) for arrays in joined))


def _solve(
    y: Floats, blocks: Floats, columns: Floats, products: list[Floats], groups: int, has_gaps: bool
) -> tuple[Floats, ...]:
    # Measured from one of the row's own values, a constant row has exactly no spread, and few digits cancel.
    if has_gaps:
        missing = np.isnan(y)
        y = y - np.fmax.reduce(y, axis=0)
        np.copyto(y, 0, where=missing)
        present = np.subtract(1.0, missing)
    else:
        y, present = y - y[0], np.ones((len(y), 1))
    counts = blocks.T @ present
    block_sums, gram = (np.tensordot(product, present, 1) for product in products)
    sizes = np.einsum("iig->ig", gram).copy()
    block_means = block_sums / np.maximum(counts, 1)[:, None]
    y_sums = blocks.T @ y
    gram -= np.einsum("lig,ljg->ijg", block_means, block_sums)
    scores = columns.T @ y - np.einsum("lig,lg->ig", block_means, y_sums)
    total = np.einsum("ng,ng->g", y, y)
    squares = total - (y_sums**2 / np.maximum(counts, 1)).sum(axis=0)

    inverse_pivots = np.zeros_like(sizes)
    for j in range(len(gram)):
        np.divide(1, gram[j, j], out=inverse_pivots[j], where=gram[j, j] > _NO_PIVOT * sizes[j])
        squares -= scores[j] ** 2 * inverse_pivots[j]
        gram[j + 1 :, j] *= inverse_pivots[j]
        scores[j + 1 :] -= gram[j + 1 :, j] * scores[j]
        gram[j + 1 :, j + 1 :] -= gram[j + 1 :, j, None] * gram[j, j + 1 :]
    df = counts.sum(axis=0) - (counts > 0).sum(axis=0) - (inverse_pivots > 0).sum(axis=0) + np.zeros_like(total)
    squares[(squares <= _NO_RESIDUE * total) | (df == 0)] = 0
    return squares, df, gram[-groups:, -groups:].copy(), inverse_pivots[-groups:], scores[-groups:]
