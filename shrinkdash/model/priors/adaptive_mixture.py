"""Adaptive shrinkage (Stephens 2017): a point mass at zero plus zero-mean normals, with fitted weights."""

from dataclasses import dataclass

import numpy as np

from shrinkdash.model.likelihood import Likelihood, scaled_exp
from shrinkdash.model.mixture_weights import halving_log_variances, likeliest_weights
from shrinkdash.model.prior import Learned, Prior, VarianceGrid
from shrinkdash.model.selection import FALSE_SIGN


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
        log_variances = np.append(-np.inf, halving_log_variances(likelihood.largest))
        kernel, scale = scaled_exp(likelihood.log_rows(log_variances))
        weights = likeliest_weights(kernel.T, likelihood.counts)
        log_likelihood = likelihood.counts @ (np.log(kernel @ weights) + scale)
        used = weights > 0
        return Learned(
            VarianceGrid(log_variances[used], np.log(weights[None, used])), float(log_likelihood), point_mass=True
        )
