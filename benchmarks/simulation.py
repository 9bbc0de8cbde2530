"""The paper's whole grid, with no threads of our own, beside numpy generating as many normal variates."""

import timeit

import numpy as np

from shrinkdash.common.threads import use_one_blas_thread
from shrinkdash.paper.plan import Plan
from shrinkdash.paper.simulation import simulate

_BUFFER = 1 << 16  # it stays in the processor's cache, which is numpy's best case


def _generate_normals(count: int) -> None:
    rng, buffer = np.random.default_rng(0), np.empty(_BUFFER)
    for _ in range(count // _BUFFER):
        rng.standard_normal(out=buffer)


def measure() -> list[tuple[str, float, float]]:
    """(label, our seconds, numpy's seconds)."""
    use_one_blas_thread()  # as the command and the dashboard do
    plan = Plan()
    values = sum(cell.n for cell in plan.cells) * len(plan.priors) * plan.replications * plan.draws
    ours = timeit.timeit(lambda: simulate(plan), number=1)
    theirs = timeit.timeit(lambda: _generate_normals(values), number=1)
    return [(f"The paper's {plan.fits:,} fits at {plan.draws} draws, against as many normal variates", ours, theirs)]
