"""Adaptive shrinkage (Stephens 2017): a point mass at zero plus zero-mean normals, with fitted weights."""

import math
from dataclasses import dataclass

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.model.likelihood import Likelihood, scaled_exp
from shrinkdash.model.prior import Learned, Prior, VarianceGrid
from shrinkdash.model.selection import FALSE_SIGN

_NULL_PSEUDO_COUNT = 9.0  # the penalty, which favours the largest share of nulls that the data allow
_NARROWEST_SD = 0.1
_MOST_STEPS = 500


@dataclass(frozen=True)
class AdaptiveMixture(Prior):
    label = "Adaptive mixture"
    name = "the adaptive mixture"
    about = "Learns from your data how large the changes are. Suits many or weak changes."
    colour = "#009E73"
    reference = "Stephens M (2017). False discovery rates: a new deal. Biostatistics 18(2), 275–294."
    main = True
    position = 3
    selections = (FALSE_SIGN,)
    point_mass = True

    @property
    def description(self) -> str:
        return "a fitted mixture of a point mass and zero-mean normals (Stephens 2017)"

    def learn(self, likelihood: Likelihood) -> Learned:
        log_variances = _log_variances(likelihood.largest)
        kernel, scale = scaled_exp(likelihood.log_rows(log_variances))
        penalised_rows = np.vstack([kernel, np.eye(1, len(log_variances))])
        weights = _likeliest_weights(penalised_rows, np.append(likelihood.counts, _NULL_PSEUDO_COUNT))
        log_likelihood = likelihood.counts @ (np.log(kernel @ weights) + scale)
        used = weights > 0
        return Learned(
            VarianceGrid(log_variances[used], np.log(weights[None, used])), float(log_likelihood), point_mass=True
        )


def _log_variances(largest: float) -> Floats:
    """Variances that halve from twice the largest effect's sd down to the narrowest, and zero."""
    widest_sd = 2 * math.sqrt(largest**2 - 1) if largest > 1 else 8 * _NARROWEST_SD
    halvings = max(math.ceil(2 * math.log2(widest_sd / _NARROWEST_SD)), 0)
    return np.append(-np.inf, 2 * math.log(widest_sd) + math.log(2) * np.arange(-halvings, 1))


def _likeliest_weights(rows: Floats, counts: Floats) -> Floats:
    """Maximise counts · log(rows @ w) − total × sum(w) over w ≥ 0, whose answer sums to 1, by Newton steps."""
    from scipy.optimize import nnls  # slow to import, and no other prior needs it

    total = counts.sum()
    weights = np.full(rows.shape[1], 1 / rows.shape[1])
    for _ in range(4):  # EM steps are cheap, and bring each weight near its right order of size
        weights *= np.maximum((counts / (rows @ weights)) @ rows, 1e-3) / total
    for _ in range(_MOST_STEPS):
        shares = rows / (rows @ weights)[:, None]
        gradient, curvature = counts @ shares - total, (shares.T * counts) @ shares
        # Neighbouring components are nearly collinear, so the curvature is scaled and kept positive.
        units = np.sqrt(np.abs(curvature.diagonal()) + 1)
        sizes, axes = np.linalg.eigh(curvature / units / units[:, None])
        roots = np.sqrt(np.maximum(sizes, 1e-12))
        factor = roots[:, None] * axes.T
        goal = factor @ (units * weights) + (gradient / units) @ axes / roots
        step = nnls(factor, goal, maxiter=50 * len(weights))[0] / units - weights
        gain, change = gradient @ step, shares @ step
        length = 0.9 / max(-change.min(), 0.9)  # no row's likelihood falls more than tenfold in a step
        while gain > 1e-6 and counts @ np.log1p(length * change) - total * length * step.sum() < 0.01 * length * gain:
            length /= 2
        weights = weights + length * step
        if gain < 1e-6:
            break
    return weights / weights.sum()
