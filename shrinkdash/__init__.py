"""Exact Bayesian shrinkage of z-scores."""

from importlib import import_module
from typing import Any

from shrinkdash.model.fitting import Fit, fit
from shrinkdash.model.priors import PRIORS

_PRIORS_BY_NAME = {prior.__name__: prior for prior in PRIORS.values()}
_JOINT = ("JointFit", "fit_joint")  # imported on first use, which the command seldom has

__version__ = "0.2.0"
__all__ = ["Fit", "fit"]
__all__ += [*_PRIORS_BY_NAME, *_JOINT]


def __getattr__(name: str) -> Any:
    if name in _PRIORS_BY_NAME:
        return _PRIORS_BY_NAME[name]
    if name in _JOINT:
        return getattr(import_module("shrinkdash.model.joint"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
