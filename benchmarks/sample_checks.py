"""How often the checks of a matrix's samples find a planted fault in real studies, and how often they cry wolf."""

import numpy as np
import pandas as pd

from benchmarks.real_matrices import NULL_GROUPS, load, null_splits
from shrinkdash.common.app_files import APP_ROOT
from shrinkdash.common.arrays import Floats
from shrinkdash.expression.sample_checks import Finding, Misplaced, Outlier, SampleChecks

SWAPS, SPLITS, SIZES = 20, 50, (3, 4, 8)
COMPARISONS = (
    ("chiaretti", "B NEG", "T NEG"),
    ("chiaretti", "B NEG", "B BCR/ABL"),
    ("golub", "ALL", "AML"),
    ("bladder", "Normal", "mTCC"),
    ("bladder", "sTCC-CIS", "sTCC+CIS"),
)


def _findings(values: Floats, size: int) -> list[Finding]:
    """The first `size` samples are one group, and each is named by its column."""
    columns = np.arange(values.shape[1])
    groups = {"first": columns[:size], "second": columns[size:]}
    return SampleChecks(values, tuple(map(str, columns)), groups, np.empty((len(columns), 0))).findings


def _planted(values: Floats, size: int) -> list[str]:
    rng, swaps, outliers = np.random.default_rng(0), 0, 0
    for _ in range(SWAPS):
        pair = [rng.integers(size), rng.integers(size, values.shape[1])]
        swapped, noisy = values.copy(), values.copy()
        swapped[:, pair] = values[:, pair[::-1]]
        swaps += any(isinstance(one, Misplaced) and int(one.sample) in pair for one in _findings(swapped, size))
        # Noise of twice the sd that the groups have, as from a failed array.
        noisy[:, pair[0]] += rng.normal(0, 2 * np.sqrt(values[:, :size].var(axis=1).mean()), len(values))
        outliers += any(isinstance(one, Outlier) and int(one.sample) == pair[0] for one in _findings(noisy, size))
    return [f"{len(_findings(values, size))} findings", f"{swaps} of {SWAPS}", f"{outliers} of {SWAPS}"]


def measure() -> pd.DataFrame:
    kidney = pd.read_csv(APP_ROOT / "sample_data" / "kidney.csv").iloc[:, 2:].to_numpy()
    rows = {"kidney: tumour, normal": _planted(kidney, 7)}
    for study, first, second in COMPARISONS:
        columns = [load(study).columns(group) for group in (first, second)]
        rows[f"{study}: {first}, {second}"] = _planted(load(study).values[:, np.concatenate(columns)], len(columns[0]))
    for size in SIZES:
        splits = (split for name in NULL_GROUPS for split in null_splits(name, size, SPLITS))
        alarms = [bool(_findings(np.hstack(split), size)) for split in splits]
        rows[f"like samples, {size} against {size}"] = [f"{sum(alarms)} of {len(alarms)} splits", "", ""]
    return pd.DataFrame.from_dict(rows, orient="index", columns=["As published", "A swap found", "A noisy array found"])
