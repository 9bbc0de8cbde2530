"""What a run of the Gibbs sampler shows, in words."""

from shrinkdash.common.text import counted, joined
from shrinkdash.paper.chains import Run
from shrinkdash.paper.convergence import LEAST_EFFECTIVE_DRAWS, MOST_R_HAT

CONVERGENCE = (
    f"The chains count as converged when each quantity has a split R-hat under {MOST_R_HAT} "
    f"and at least {LEAST_EFFECTIVE_DRAWS} effective draws."
)


def verdict(run: Run) -> str:
    if run.converged:
        return f"Converged after {run.iterations:,} iterations: the chains have settled on one answer."
    return f"Not converged after {run.iterations:,} iterations, so what these chains select cannot be trusted."


def counts(run: Run, unit: str = "gene") -> str:
    by_chain = joined([f"{count:,}" for count in run.selected[:, -1]])
    return (
        f"The exact answer has {counted(run.exact_selected, unit)} with {run.rule.words}; the chains have {by_chain}."
    )


def check_rows(run: Run) -> list[dict[str, str]]:
    return [
        {
            "Quantity": name,
            "Exact mean": f"{exact:.5g}",
            "Chains' mean": f"{found.mean:.5g}",
            "Split R-hat": f"{found.r_hat:.3f}",
            "Effective draws": f"{found.effective_draws:,.0f}",
        }
        for name, (found, exact) in run.checks.items()
    ]
