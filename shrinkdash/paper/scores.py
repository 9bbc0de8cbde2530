"""How far a posterior is from the truth. Only the ball needs draws; every other score is exact."""

from collections.abc import Callable

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.model.fitting import Fit
from shrinkdash.model.posterior import Posterior
from shrinkdash.model.selection import criterion_for
from shrinkdash.paper.plan import Cell

BALL = 2.2  # its squared radius, over s·log(n/s)

_TAIL = 0.025  # of a 95% interval
_TOLERANCE = 1e-5
_SIGNALS_AT_ONCE = 2048

Scores = dict[str, Floats]


def _squared(posterior: Posterior, truth: Floats) -> Floats:
    return posterior.sd**2 + (posterior.mean - truth) ** 2


_TERMS: dict[str, Callable[[Posterior, Floats], Floats]] = {
    "squared": _squared,
    "absolute": Posterior.mean_distance,
    "wrong_sign": lambda posterior, _: posterior.wrong_sign,
}


def _terms_of_zeros(fit: Fit, cell: Cell) -> Scores:
    """Where θ is 0, every term depends on |z| alone."""

    def tabulated(term: Callable[[Posterior, Floats], Floats]) -> Floats:
        return fit.per_gene(lambda posterior: term(posterior, np.zeros(len(posterior.z))), _TOLERANCE)

    return {name: tabulated(term).reshape(-1, cell.n)[:, cell.s :] for name, term in _TERMS.items()}


def _terms_of_signals(fit: Fit, cell: Cell) -> Scores:
    z = fit.z.reshape(-1, cell.n)[:, : cell.s].ravel()
    truth, terms = np.resize(cell.signals, len(z)), _TERMS | {"cdf": Posterior.cdf}
    values = np.empty((len(terms), len(z)))
    for start in range(0, len(z), _SIGNALS_AT_ONCE):
        part = slice(start, start + _SIGNALS_AT_ONCE)
        posterior = fit.at(z[part])
        values[:, part] = [term(posterior, truth[part]) for term in terms.values()]
    return dict(zip(terms, values.reshape(len(terms), -1, cell.s), strict=True))


def exact_scores(fit: Fit, cell: Cell) -> Scores:
    """One value for each replication. `fit` holds them end to end, each with its signals first."""
    zero, signal = _terms_of_zeros(fit, cell), _terms_of_signals(fit, cell)
    scores: Scores = {}
    for norm, term, minimax in (("l2", "squared", cell.minimax_l2), ("l1", "absolute", cell.minimax_l1)):
        from_zeros, from_signals = zero[term].sum(axis=1), signal[term].sum(axis=1)
        scores |= {
            norm: from_zeros + from_signals,
            f"{norm}_over_minimax": (from_zeros + from_signals) / minimax,
            f"{norm}_zeros": from_zeros / minimax,
            f"{norm}_signals": from_signals / minimax,
        }
    scores["coverage_zeros"] = (zero["wrong_sign"] >= _TAIL).mean(axis=1)
    scores["coverage_signals"] = (np.abs(signal["cdf"] - 0.5) <= 0.5 - _TAIL).mean(axis=1)
    selected = criterion_for(fit.prior).selects(fit).reshape(-1, cell.n)
    for name, terms, tests in (("true", signal, selected[:, : cell.s]), ("false", zero, selected[:, cell.s :])):
        scores[f"{name}_selected"] = tests.sum(axis=1)
        scores[f"{name}_by_interval"] = (terms["wrong_sign"] < _TAIL).sum(axis=1)
    return scores


def outside_ball(fit: Fit, cell: Cell, draws: int, rng: np.random.Generator) -> Floats:
    """Each replication's share of draws with ‖θ − θ*‖² ≥ 2.2·s·log(n/s)."""
    outside = np.zeros(len(fit.z) // cell.n)
    for batch in fit.draws(draws, rng):
        error = batch.theta.reshape(len(batch.theta), -1, cell.n)
        error[:, :, : cell.s] -= cell.signals
        outside += (np.einsum("drn,drn->dr", error, error) >= BALL * cell.s * cell.log_ratio).sum(axis=0)
    return outside / draws
