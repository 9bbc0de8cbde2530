"""Exact Bayesian shrinkage of z-scores."""

from typing import Any

from shrinkdash.model.fitting import Fit, fit
from shrinkdash.model.joint import JointFit, fit_joint
from shrinkdash.model.priors import PRIORS

_PRIORS_BY_NAME = {prior.__name__: prior for prior in PRIORS.values()}

__version__ = "0.1.0"
__all__ = ["Fit", "JointFit", "fit", "fit_joint"]
__all__ += list(_PRIORS_BY_NAME)


def __getattr__(name: str) -> Any:
    if name in _PRIORS_BY_NAME:
        return _PRIORS_BY_NAME[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
