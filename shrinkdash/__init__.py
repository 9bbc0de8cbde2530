"""Exact Bayesian shrinkage of z-scores."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shrinkdash.model.fitting import Fit as Fit
    from shrinkdash.model.fitting import fit as fit

__version__ = "0.2.0"

# Each is imported on first use, so that the command can prepare for the slow imports.
_MODULES = {"Fit": "fitting", "fit": "fitting", "JointFit": "joint", "fit_joint": "joint"}


def _priors() -> dict[str, type]:
    from shrinkdash.model.priors import PRIORS

    return {prior.__name__: prior for prior in PRIORS.values()}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(f"shrinkdash.model.{_MODULES[name]}"), name)
    if name == "__all__":
        return [*_MODULES, *_priors()]
    if name in _priors():
        return _priors()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULES, *_priors()})
