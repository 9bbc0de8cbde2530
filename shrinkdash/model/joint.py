"""`fit_joint`: multivariate adaptive shrinkage (Urbut et al. 2019) of several comparisons' z-scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.common.limits import MOST_COMPARISONS
from shrinkdash.model.joint_shapes import Components, canonical_shapes, pair_products
from shrinkdash.model.mixture_weights import em_weights, halving_log_variances, likeliest_weights

LARGEST_JOINT_Z = 1e6  # beyond this, rounding in z² outweighs the differences between shapes
REFERENCE = (
    "Urbut SM, Wang G, Carbonetto P, Stephens M (2019). Flexible statistical methods for estimating and testing "
    "effects in genomic studies with multiple conditions. Nature Genetics 51, 187–195."
)

_BATCH = 1024  # genes whose likelihoods stay in the processor's cache
_FIRST_LOOK = 2000  # genes from which the weights are first fitted
_LEAST_LOG_SHARE = -60.0  # of a gene's likeliest component; smaller floats are slow, and change nothing


def fit_joint(z: ArrayLike, correlation: ArrayLike | None = None) -> "JointFit":
    """The posterior of θ given z = θ + N(0, correlation), for z as genes × comparisons with NaN in missing cells.

    The noise is independent unless `correlation` is given. Comparisons that share a control group need it.
    """
    values = _checked(z)
    noise = _checked_correlation(correlation, values.shape[1])
    variances = np.exp(halving_log_variances(float(np.nanmax(np.abs(values)))))
    names, shapes = canonical_shapes(values.shape[1])

    # Single precision halves the memory and the time, and moves no weight by more than its rounding.
    kernel = np.empty((1 + len(shapes) * len(variances), len(values)), np.float32)
    done = 0
    for seen, genes in patterns(values):
        terms = Components(shapes, variances, noise, seen).log_likelihood_terms()
        for _, batch in _batches(values, seen, genes):
            logs, part = terms @ pair_products(batch), kernel[:, done : done + batch.shape[1]]
            logs -= logs.max(axis=0)
            np.exp(np.maximum(logs.astype(np.float32), _LEAST_LOG_SHARE), out=part)
            done += batch.shape[1]
    weights = likeliest_weights(kernel, np.ones(len(values)), _first_weights(kernel, len(variances)), 1e-4)
    return JointFit(values, noise, names, shapes, variances, weights)


def patterns(z: Floats) -> Iterator[tuple[Ints, Ints]]:
    """Each set of comparisons in which genes were seen, with those genes."""
    seen = ~np.isnan(z)
    codes = (seen @ (1 << np.arange(z.shape[1]))).astype(np.uint16)
    order = np.argsort(codes, kind="stable")
    for genes in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
        yield np.flatnonzero(seen[genes[0]]), genes


def _batches(z: Floats, seen: Ints, genes: Ints) -> Iterator[tuple[Ints, Floats]]:
    for at in range(0, len(genes), _BATCH):
        some = genes[at : at + _BATCH]
        yield some, z[some].T[seen]


def _first_weights(kernel: np.ndarray, scales: int) -> Floats:
    """A sparse start, from a sample of the genes. Those that look least null are all in it, so none is stranded."""
    stride = kernel.shape[1] // _FIRST_LOOK
    if stride < 3:
        broad = np.append(0, np.arange(scales, 0, -2))  # the null, and independent effects of every other size
        weights = np.zeros(len(kernel))
        weights[broad] = em_weights(kernel[broad], np.ones(kernel.shape[1]))
        return weights
    counts = np.zeros(kernel.shape[1])
    counts[::stride] = stride
    counts[np.argpartition(kernel[0], _FIRST_LOOK // 4)[: _FIRST_LOOK // 4]] = 1
    sample = kernel[:, counts > 0]
    return likeliest_weights(sample, counts[counts > 0], _first_weights(sample, scales), least_gain=3)


@dataclass(frozen=True, eq=False, repr=False)
class JointFit:
    """Summaries are genes × comparisons. In a missing cell they are what the gene's other comparisons predict."""

    z: Floats
    correlation: Floats
    shape_names: list[str]
    shapes: Floats
    variances: Floats
    weights: Floats  # of the point mass, and then of each shape at each variance

    def __repr__(self) -> str:
        return f"JointFit({len(self.z):,} genes × {self.z.shape[1]} comparisons)"

    @property
    def mean(self) -> Floats:
        return self._summaries[0]

    @property
    def sd(self) -> Floats:
        return self._summaries[1]

    @property
    def wrong_sign(self) -> Floats:
        """The local false sign rate: the chance that θ is zero, or not of its likelier sign."""
        return self._summaries[2]

    @property
    def log_evidence(self) -> float:
        return self._summaries[3]

    @property
    def shares(self) -> dict[str, float]:
        """The fitted share of genes with no effect, and with each shape."""
        by_shape = self.weights[1:].reshape(len(self.shapes), -1).sum(axis=1)
        return {"null": float(self.weights[0]), **dict(zip(self.shape_names, by_shape.tolist(), strict=True))}

    @cached_property
    def _summaries(self) -> tuple[Floats, Floats, Floats, float]:
        mean, sd, wrong_sign = (np.empty_like(self.z) for _ in range(3))
        log_evidence, used = 0.0, np.flatnonzero(self.weights)
        for seen, genes in patterns(self.z):
            components = Components(self.shapes, self.variances, self.correlation, seen)
            terms = components.log_likelihood_terms(used)
            terms[:, 0] += np.log(self.weights[used])
            gains, variances = components.posteriors(used)
            for some, batch in _batches(self.z, seen, genes):
                logs = terms @ pair_products(batch)
                top = logs.max(axis=0)
                shares = np.exp(logs - top)
                total = shares.sum(axis=0)
                shares /= total
                log_evidence += float((top + np.log(total)).sum())
                for column in range(self.z.shape[1]):
                    cells = _summarise(shares, gains[:, column], variances[:, column], batch)
                    mean[some, column], sd[some, column], wrong_sign[some, column] = cells
        return mean, sd, wrong_sign, log_evidence


def _summarise(shares: Floats, gains: Floats, variances: Floats, z: Floats) -> tuple[Floats, Floats, Floats]:
    """One comparison's mean, sd and false sign rate, from each component's share of each gene."""
    spread = variances > 0
    at_zero, shares, variances = shares[~spread].sum(axis=0), shares[spread], variances[spread]
    means = gains[spread] @ z
    mean = np.einsum("kg,kg->g", shares, means)
    variance = variances @ shares + np.einsum("kg,kg->g", shares, (means - mean) ** 2) + at_zero * mean**2
    means *= np.where(mean < 0, 1.0, -1.0)
    means /= np.sqrt(variances)[:, None]
    against = np.einsum("kg,kg->g", shares, ndtr(means))  # taken from its own tail, so that 1e-30 keeps its digits
    return mean, np.sqrt(variance), np.minimum(np.minimum(at_zero + against, 1 - against), 1)


def _checked(z: ArrayLike) -> Floats:
    try:
        values = np.array(np.ma.filled(np.ma.asarray(z, np.float64), np.nan), order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"z must hold numbers: {error}") from error
    if values.ndim != 2 or not 1 <= values.shape[1] <= MOST_COMPARISONS:
        raise ValueError(
            f"z must be genes × comparisons, with at most {MOST_COMPARISONS} columns; its shape is {values.shape}."
        )
    if np.isnan(values).all():
        raise ValueError("z is empty; it needs at least one value.")
    if (beyond := np.abs(values) > LARGEST_JOINT_Z).any():
        gene, column = np.argwhere(beyond)[0]
        raise ValueError(f"z is infinite or beyond ±{LARGEST_JOINT_Z:g} in row {gene}, column {column}.")
    values.flags.writeable = False
    return values


def _checked_correlation(correlation: ArrayLike | None, size: int) -> Floats:
    matrix = np.eye(size) if correlation is None else np.array(correlation, dtype=np.float64)
    if matrix.shape != (size, size):
        raise ValueError(f"correlation must be {size} × {size}, as z has {size} columns; its shape is {matrix.shape}.")
    if not (np.allclose(matrix, matrix.T) and np.allclose(matrix.diagonal(), 1) and np.isfinite(matrix).all()):
        raise ValueError("correlation must be symmetric, with 1 on its diagonal.")
    if np.linalg.eigvalsh(matrix)[0] < 1e-8:
        raise ValueError("correlation must be positive definite. Leave out a comparison that follows from the others.")
    return matrix
