"""A few strong signals among null genes, with the truth beside each z-score."""

from pathlib import Path

import numpy as np
import pandas as pd

GENES = 5000
SIGNALS = 30

rng = np.random.default_rng(1)
true_mean = np.zeros(GENES)
true_mean[rng.choice(GENES, SIGNALS, replace=False)] = rng.choice([-1, 1], SIGNALS) * rng.uniform(5, 9, SIGNALS)
genes = [f"gene_{number:04d}" for number in range(1, GENES + 1)]
table = pd.DataFrame({"gene": genes, "z": rng.normal(true_mean), "true_mean": true_mean})
table.to_csv(Path(__file__).with_name("sparse_simulation.csv"), index=False, float_format="%.6g")
