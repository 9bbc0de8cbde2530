"""A set's genes against all the others, allowing for their moving together (Wu and Smyth 2012)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtr

from shrinkdash.common.arrays import Floats
from shrinkdash.expression.linear_model import Contrast, LinearModel

_CHUNK_VALUES = 2_000_000
_SAMPLES_AT_ONCE = 16  # every gene's residuals in this many stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Evidence:
    """From the samples, for each gene."""

    z: Floats
    residuals: Floats  # genes × samples, each row of length 1, so that a product of two is their correlation
    df: int


@dataclass(frozen=True, eq=False)
class SetTests:
    t: Floats
    p: Floats
    correlation: Floats  # the mean over pairs of the set's genes


def gene_evidence(values: Floats, contrast: Contrast) -> Evidence:
    """The contrast's own test, on these rows of values alone."""
    terms = contrast.model.terms
    z = LinearModel(values, terms, contrast.model.test).tests(contrast.weights).z
    residuals = _residuals(values, terms.design_matrix)
    lengths = np.sqrt(np.einsum("gn,gn->g", residuals, residuals))
    samples, columns = terms.design_matrix.shape
    residuals /= np.maximum(lengths, 1e-4 * np.sqrt(samples - columns))[:, None]  # what a flat gene leaves is rounding
    return Evidence(np.nan_to_num(z), residuals, min(samples - columns, len(z) - 2))


def _residuals(values: Floats, design: Floats) -> Floats:
    """Each row is fitted on the values that it has. A missing value leaves 0."""
    basis = np.linalg.qr(design)[0]
    residuals = values - (values @ basis) @ basis.T
    with_gaps = np.flatnonzero(np.isnan(residuals[:, 0]))
    for rows in np.array_split(with_gaps, len(with_gaps) * basis.size // _CHUNK_VALUES + 1):
        present = ~np.isnan(values[rows])
        known, seen = np.where(present, values[rows], 0), present[:, :, None] * basis
        gram = basis.T @ seen + 1e-10 * np.eye(basis.shape[1])  # a batch may be missing altogether
        residuals[rows] = known - (seen @ np.linalg.solve(gram, (known @ basis)[:, :, None]))[:, :, 0]
    return residuals


def contrast_with_rest(membership: csr_array, scores: Floats, inflation: Floats) -> Floats:
    """Each set's two-sample t against the other genes, with the variance of the set's mean inflated."""
    genes, inside = len(scores), np.diff(membership.indptr)
    outside = genes - inside
    with np.errstate(divide="ignore", invalid="ignore"):  # an empty set, or one of every gene, has none
        difference = (membership @ (scores - scores.mean())) / inside * genes / outside
        pooled = (genes * scores.var() - difference**2 * inside * outside / genes) / (genes - 2)
        return difference / np.sqrt(np.maximum(pooled, 0) * (inflation / inside + 1 / outside))


def competitive_tests(membership: csr_array, evidence: Evidence) -> SetTests:
    """`membership` is sets × genes. A negative correlation is given no credit."""
    sizes = np.diff(membership.indptr)
    squares = np.zeros(len(sizes))
    for start in range(0, evidence.residuals.shape[1], _SAMPLES_AT_ONCE):
        sums = membership @ evidence.residuals[:, start : start + _SAMPLES_AT_ONCE]
        squares += np.einsum("sn,sn->s", sums, sums)
    with np.errstate(divide="ignore", invalid="ignore"):
        inflation = squares / sizes
        correlation = (inflation - 1) / (sizes - 1)
    t = contrast_with_rest(membership, evidence.z, np.maximum(inflation, 1))
    return SetTests(t, 2 * stdtr(evidence.df, -np.abs(t)), correlation)
