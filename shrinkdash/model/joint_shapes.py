"""The joint prior's components, and what each implies for genes that were seen in the same comparisons."""

import numpy as np

from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.model.likelihood import LOG_ROOT_2PI

_PARTLY_SHARED = (0.25, 0.5, 0.75)


def canonical_shapes(comparisons: int) -> tuple[list[str], Floats]:
    """The names and covariance matrices of Urbut et al.'s (2019) canonical set."""
    alone, ones = np.eye(comparisons), np.ones((comparisons, comparisons))
    shapes = {"independent": alone}
    shapes |= {f"only {number + 1}": np.outer(unit, unit) for number, unit in enumerate(alone)}
    shapes["equal"] = ones
    shapes |= {f"correlated {share}": share * ones + (1 - share) * alone for share in _PARTLY_SHARED}
    return list(shapes), np.array(list(shapes.values()))


def pair_products(z: Floats) -> Floats:
    """1 and every z_i z_j with i ≤ j, from comparisons × genes. Each log likelihood is linear in these."""
    first, second = np.triu_indices(len(z))
    return np.vstack([np.ones(z.shape[1]), z[first] * z[second]])


class Components:
    """Component 0 is the point mass; shape s at variance v is component 1 + s × len(variances) + v.

    Each shape is diagonalised against the noise once, and that serves all of its variances.
    """

    def __init__(self, shapes: Floats, variances: Floats, correlation: Floats, seen: Ints) -> None:
        root = np.linalg.cholesky(correlation[np.ix_(seen, seen)])
        whiten = np.linalg.inv(root)
        sizes, axes = np.linalg.eigh(whiten @ shapes[:, seen][:, :, seen] @ whiten.T)
        sizes[sizes < 1e-10 * sizes.max(axis=1, keepdims=True, initial=0)] = 0
        self._shapes, self._sizes, self._axes = shapes, sizes, whiten.T @ axes
        self._seen, self._log_root = seen, np.log(root.diagonal()).sum() + len(seen) * LOG_ROOT_2PI
        self._shape = np.append(0, np.repeat(np.arange(len(shapes)), len(variances)))
        self._variance = np.append(0, np.tile(variances, len(shapes)))

    def _parts(self, chosen: Ints | slice) -> tuple[Ints, Floats, Floats]:
        """Each component's shape, its variance, and the precision of z along each of its axes."""
        shape, variance = self._shape[chosen], self._variance[chosen, None]
        return shape, variance, 1 / (1 + variance * self._sizes[shape])

    def log_likelihood_terms(self, chosen: Ints | slice = slice(None)) -> Floats:
        """Times `pair_products(z)`, this gives the log likelihoods as components × genes."""
        shape, _, along = self._parts(chosen)
        axes = self._axes[shape]
        precision = (axes * along[:, None]) @ axes.transpose(0, 2, 1)
        first, second = np.triu_indices(len(self._seen))
        quadratic = precision[:, first, second] * np.where(first == second, -0.5, -1)
        return np.column_stack([np.log(along).sum(axis=1) / 2 - self._log_root, quadratic])

    def posteriors(self, chosen: Ints) -> tuple[Floats, Floats]:
        """θ given z has the mean gain @ z and these variances, as components × comparisons (× those seen)."""
        shape, variance, along = self._parts(chosen)
        sizes, axes = self._sizes[shape][:, None], self._axes[shape]
        loadings = np.where(sizes > 0, self._shapes[shape][:, :, self._seen] @ axes, 0)
        kept = (variance * along)[:, None]
        explained = np.divide(loadings**2, sizes, out=np.zeros_like(loadings), where=sizes > 0)
        unexplained = np.maximum(self._shapes[shape].diagonal(axis1=1, axis2=2) - explained.sum(axis=2), 0)
        unexplained[:, self._seen] = 0
        return (loadings * kept) @ axes.transpose(0, 2, 1), variance * unexplained + (explained * kept).sum(axis=2)
