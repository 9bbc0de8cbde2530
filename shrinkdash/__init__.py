"""Exact Bayesian shrinkage of z-scores."""

from shrinkdash.model.fitting import Fit, fit
from shrinkdash.model.priors import AdaptiveMixture, Horseshoe, StudentT

__version__ = "0.1.0"
__all__ = ["AdaptiveMixture", "Fit", "Horseshoe", "StudentT", "fit"]
