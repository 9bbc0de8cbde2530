"""Tables of several comparisons whose true effects are known."""

import numpy as np
import pandas as pd
from scipy import stats

GENES = 4000
SHARED, FIRST_ONLY, UNCHANGED = slice(0, 400), slice(400, 600), slice(600, None)


def true_effects(comparisons=2):
    rng, effects = np.random.default_rng(0), np.zeros((GENES, comparisons))
    effects[SHARED] = rng.normal(0, 1, (400, 1))
    effects[FIRST_ONLY, 0] = rng.choice([-1, 1], 200) * rng.uniform(1, 2, 200)
    return effects


def tables(errors=(0.2, 0.2), correlation=0.0, seed=1):
    """A limma table for each standard error."""
    size = len(errors)
    noise = np.random.default_rng(seed).multivariate_normal(
        np.zeros(size), correlation + (1 - correlation) * np.eye(size), GENES
    )
    return [
        pd.DataFrame(
            {
                "ID": [f"G{gene}" for gene in range(GENES)],
                "logFC": effects,
                "P.Value": 2 * stats.norm.sf(np.abs(effects / error)),
            }
        )
        for effects, error in zip((true_effects(size) + noise * errors).T, errors, strict=True)
    ]
