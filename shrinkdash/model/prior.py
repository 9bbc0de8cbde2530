"""What a prior must give: weights on a grid of variances, learned from the data."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.model.likelihood import TINY, Likelihood, log_kernel, scaled_exp
from shrinkdash.model.posterior import Posterior
from shrinkdash.model.selection import COEFFICIENT, Selection
from shrinkdash.model.tau import TauPosterior


@dataclass(frozen=True, eq=False)
class VarianceGrid:
    log_variances: Floats  # rising from −inf
    log_weights: Floats  # one row for each value of τ

    @cached_property
    def scaled(self) -> tuple[Floats, Floats]:
        """Weights over each variance's largest, and the logs of those, so that a far tail cannot underflow."""
        top = np.maximum(self.log_weights.max(axis=0), -1 / TINY)
        return np.exp(self.log_weights - top), top


@dataclass(frozen=True, eq=False)
class Learned:
    """A prior after it has seen the data."""

    grid: VarianceGrid
    log_evidence: float
    tau: TauPosterior | None = None
    point_mass: bool = False

    @property
    def tau_weights(self) -> Floats:
        """The posterior weight of each of the grid's rows."""
        return self.tau.weights if self.tau else np.ones(1)

    def grid_for(self, largest: float, log_tau: Floats | None = None) -> VarianceGrid:  # noqa: ARG002
        """Weights that serve any |z| up to `largest`, at τ's quadrature nodes or at the values given."""
        return self.grid

    def posterior(self, z: Floats) -> Posterior:
        grid = self.grid_for(float(np.abs(z).max(initial=0)))
        tau_weights, (prior_weights, top) = self.tau_weights, grid.scaled
        kernel = log_kernel(z, grid.log_variances)
        kernel += top
        kernel, scale = scaled_exp(kernel)
        marginal = np.maximum(kernel @ prior_weights.T, TINY)
        kernel *= (tau_weights / marginal) @ prior_weights
        return Posterior(z, grid.log_variances, kernel, np.log(marginal @ tau_weights) + scale, self.point_mass)


@dataclass(frozen=True)
class Prior(ABC):
    """A subclass in a file of `model/priors/` is on offer everywhere. Its fields are its options, made by `option`."""

    label: ClassVar[str]
    name: ClassVar[str]  # within a sentence, with its article
    about: ClassVar[str]  # one line for a biologist
    colour: ClassVar[str]  # one that colour-blind readers can tell from the others
    reference: ClassVar[str]
    main: ClassVar[bool] = False  # in plain view, and a candidate for the advice; the rest are under "More priors"
    position: ClassVar[int] = 100  # among the priors; ties go by the files' names
    selections: ClassVar[tuple[Selection, ...]] = (COEFFICIENT,)  # its own rule, then any that a setting may ask for
    point_mass: ClassVar[bool] = False  # whether θ can be exactly zero
    separate_options: ClassVar[tuple[str, ...]] = ()  # shared options that may also be set for this prior alone

    @property
    @abstractmethod
    def description(self) -> str:
        """Completes "Under …" in a methods paragraph."""

    @abstractmethod
    def learn(self, likelihood: Likelihood) -> Learned: ...
