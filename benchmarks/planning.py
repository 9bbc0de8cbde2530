"""Whether the chances given for a follow-up come true in held-out real samples.

`python -m benchmarks.planning` prints the tables of docs/replication.md. It needs what `real_matrices` does.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.real_matrices import compared, load, uploaded
from benchmarks.regimes import print_markdown
from shrinkdash.analysis import analyse
from shrinkdash.replication.chances import LEVEL
from shrinkdash.replication.planning import FEWEST_TO_PLAN_FROM, Basis, plan

COMPARISONS = {
    "Golub, AML against ALL": ("golub", "AML", "ALL"),
    "Chiaretti, BCR/ABL against NEG": ("chiaretti", "B BCR/ABL", "B NEG"),
    "Chiaretti, T against B cells": ("chiaretti", "T NEG", "B NEG"),
    "Bladder, mTCC against sTCC−CIS": ("bladder", "mTCC", "sTCC-CIS"),
    "Bladder, sTCC−CIS against normal": ("bladder", "sTCC-CIS", "Normal"),
}
FIRST_SIZES, SECOND_SIZES, DRAWS = (3, 4, 5, 6, 8, 12, 20), (3, 5, 10, 20), 40
TICKED = 50  # the top of the ranking stands for genes that are ticked without being recommended
BANDS = {"under 20%": 0.2, "20–40%": 0.4, "40–60%": 0.6, "60–80%": 0.8, "over 80%": 1.0}


def _trials(name: str) -> Iterator[pd.DataFrame]:
    """A row for each gene of each first study, and each size of follow-up that the other samples allow."""
    study, *groups = COMPARISONS[name]
    matrix, table, rng = load(study), uploaded(study), np.random.default_rng(list(COMPARISONS).index(name))
    columns = [matrix.columns(group) for group in groups]
    for first in FIRST_SIZES:
        seconds = [size for size in SECOND_SIZES if first + size <= min(map(len, columns))]
        for _ in range(DRAWS if seconds else 0):
            drawn = [rng.permutation(group) for group in columns]
            analysis = analyse(compared(table, *(group[:first] for group in drawn)))
            listed = analysis.recommended.size
            planned = plan(analysis, analysis.ranking.rows[: max(listed, TICKED)], Basis(first))
            for second in seconds:
                test = stats.ttest_ind(*(matrix.values[planned.rows][:, one[first:][:second]] for one in drawn), axis=1)
                held = (test.pvalue < LEVEL) & (test.statistic * analysis.study.z[planned.rows] > 0)
                is_listed = np.arange(len(held)) < listed
                yield pd.DataFrame(
                    {"chance": planned.at(second), "held": held, "listed": is_listed, "study": name, "first": first}
                )


def _cell(genes: pd.DataFrame) -> str:
    return f"{100 * genes['chance'].mean():.0f} / {100 * genes['held'].mean():.0f}" if len(genes) else ""


def _by_band(label: str, genes: pd.DataFrame) -> dict[str, str]:
    bands = np.searchsorted(list(BANDS.values()), genes["chance"])
    cells = {name: _cell(genes[bands == band]) for band, name in enumerate(BANDS)}
    return {"Genes": label, "Chances checked": f"{len(genes):,}", **cells}


def tables() -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    """Each cell is predicted / observed, in percent: by the chance given, and by study."""
    genes = pd.concat(trial for name in COMPARISONS for trial in _trials(name))
    listed, others = genes[genes["listed"]], genes[~genes["listed"] & (genes["first"] >= FEWEST_TO_PLAN_FROM)]
    by_band = [_by_band(f"Recommended from {size} a group", own) for size, own in listed.groupby("first")]
    by_band.append(_by_band(f"Others of the top {TICKED}, from {FEWEST_TO_PLAN_FROM} or more", others))
    by_study = [
        {"Comparison": str(name), **{str(size): _cell(own[own["first"] == size]) for size in FIRST_SIZES}}
        for name, own in listed.groupby("study", sort=False)
    ]
    return by_band, by_study


if __name__ == "__main__":
    for rows in tables():
        print_markdown(rows)
