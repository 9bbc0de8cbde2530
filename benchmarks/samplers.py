"""Seconds for each effective draw of τ: exact joint draws, beside the paper's Gibbs sampler and NumPyro's NUTS."""

import importlib.util
import time
from collections import deque

import numpy as np
import pandas as pd

from shrinkdash import Horseshoe, StudentT, fit
from shrinkdash.common.app_files import APP_ROOT
from shrinkdash.common.arrays import Floats
from shrinkdash.model.prior import Prior
from shrinkdash.paper.chains import Length, run_chains
from shrinkdash.paper.convergence import MOST_R_HAT, mixing
from shrinkdash.paper.plan import Cell

EXACT_DRAWS = 4_000
NUTS_WARM_UP, NUTS_DRAWS = 500, 1_000


def _exact(z: Floats, prior: Prior) -> float:
    """The fit is timed too, and every draw holds all of θ."""
    started = time.perf_counter()
    log_tau = np.hstack([batch.log_tau for batch in fit(z, prior).draws(EXACT_DRAWS, 0)])
    return (time.perf_counter() - started) / min(mixing(log_tau[None]).effective_draws, EXACT_DRAWS)


def _gibbs(z: Floats, prior: Prior, iterations: int) -> float | None:
    """Only the later half of each chain is charged for. None where R-hat is too high to trust the estimate."""
    exact, started = fit(z, prior), time.perf_counter()
    run = deque(run_chains(exact, Length(iterations)), maxlen=1)[0]
    seconds, found = (time.perf_counter() - started) / 2, run.checks["log τ"][0]
    return seconds / found.effective_draws if found.r_hat < MOST_R_HAT else None


def _nuts(z: Floats) -> float:
    """The same horseshoe with θ integrated out. Neither compiling nor warming up is charged for."""
    import jax
    import numpyro
    from numpyro import distributions
    from numpyro.infer import MCMC, NUTS

    def model() -> None:
        tau = numpyro.sample("tau", distributions.TruncatedCauchy(0.0, 1.0, low=1 / len(z), high=1.0))
        local = numpyro.sample("local", distributions.HalfCauchy(1.0).expand([len(z)]))
        numpyro.sample("z", distributions.Normal(0.0, jax.numpy.sqrt(1 + (tau * local) ** 2)), obs=z)

    sampler = MCMC(NUTS(model), num_warmup=NUTS_WARM_UP, num_samples=NUTS_DRAWS, progress_bar=False)
    sampler.warmup(jax.random.key(0))
    for seed in (1, 2):  # the first run compiles
        started = time.perf_counter()
        sampler.run(jax.random.key(seed))
        log_tau = np.log(np.asarray(sampler.get_samples()["tau"], dtype=float))
    seconds, found, exact = time.perf_counter() - started, mixing(log_tau[None]), fit(z, Horseshoe()).tau
    if abs(found.mean - exact.mean_log) > 5 * exact.sd_log / np.sqrt(found.effective_draws):
        raise RuntimeError(f"NumPyro's mean log τ is {found.mean:.4f}, and the exact one is {exact.mean_log:.4f}.")
    return seconds / found.effective_draws


def measure() -> list[tuple[str, float, float]]:
    """(label, our seconds, the other sampler's seconds). NumPyro's row is left out where it is not installed."""
    prostate = pd.read_csv(APP_ROOT / "sample_data" / "prostate.csv")["z"].to_numpy()
    simulated = Cell(100, 10, 4.2, "t = 4.2").observe(0, 0)
    cases = (
        ("horseshoe, prostate data", prostate, Horseshoe(), 8_000),
        ("horseshoe, n = 100", simulated, Horseshoe(), 8_000),
        ("t prior with α = 2.1, n = 100", simulated, StudentT(2.1), 40_000),
    )
    rows = [
        (f"An effective draw of τ, against Gibbs: {name}", _exact(z, prior), theirs)
        for name, z, prior, iterations in cases
        if (theirs := _gibbs(z, prior, iterations))
    ]
    if importlib.util.find_spec("numpyro"):
        label = "An effective draw of τ, against NumPyro's NUTS: horseshoe, prostate data"
        rows.append((label, _exact(prostate, Horseshoe()), _nuts(prostate)))
    return rows
