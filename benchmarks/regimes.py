"""When each prior wins, whether the advice finds it, and whether the error rates shown are honest.

`python -m benchmarks.regimes` prints the tables of docs/choosing.md. ashr's rows need Rscript with ashr.
"""

import shutil
import subprocess
import tempfile
import timeit
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from shrinkdash import AdaptiveMixture, fit
from shrinkdash.analysis import Analysis, Model, Source, analyse
from shrinkdash.common.arrays import Floats
from shrinkdash.inputs import Reading, read_table
from shrinkdash.model.priors import MAIN_PRIORS, PRIORS

TESTS, REPLICATIONS = 6_000, 100
PARTIAL_ROWS = 250
NULL_CENTRE, NULL_WIDTH = 0.2, 1.3

Signals = Callable[[np.random.Generator], Floats]
REGIMES: dict[str, Signals] = {
    "Sparse, strong: 30 of ±8": lambda rng: rng.choice([-8.0, 8.0], 30),
    "Sparse, mixed: 60 from N(0, 5²)": lambda rng: rng.normal(0, 5, 60),
    "Sparse, weak: 60 of ±3": lambda rng: rng.choice([-3.0, 3.0], 60),
    "Dense: 2,400 from N(0, 2²)": lambda rng: rng.normal(0, 2, 2_400),
    "No signal": lambda _: np.empty(0),
}
SWEEP_COUNTS, SWEEP_SIZES, SWEEP_REPLICATIONS = (6, 30, 120, 600, 2_400), (2, 3, 4, 5, 6, 8, 12), 25

# Reads a column of z for each data set, writes posterior means then lfsr, and prints the seconds for each fit.
ASHR = f"""
paths <- commandArgs(TRUE)
z <- matrix(readBin(paths[1], "double", file.size(paths[1]) / 8), {TESTS})
invisible(ashr::ash(z[1:100, 1], 1, mixcompdist = "normal"))
seconds <- system.time(fits <- apply(z, 2, ashr::ash, 1, mixcompdist = "normal"))[["elapsed"]]
writeBin(c(sapply(fits, ashr::get_pm), sapply(fits, ashr::get_lfsr)), paths[2])
cat(seconds / ncol(z))
"""


def data_sets(signals: Signals, count: int) -> Iterator[tuple[Floats, Floats]]:
    """(θ, z)."""
    for rng in np.random.default_rng(0).spawn(count):
        nonzero = signals(rng)
        theta = np.append(nonzero, np.zeros(TESTS - len(nonzero)))
        yield theta, theta + rng.standard_normal(TESTS)


def analysed(z: Floats, null: str = "theoretical") -> Analysis:
    """By the same path as an uploaded file."""
    table = read_table("\n".join(["z", *map(repr, z.tolist())]).encode(), "z.csv")
    return analyse(Source(table, Reading(statistic="z", total_tests=TESTS)), Model(priors=MAIN_PRIORS, null=null))


def _ashr(z: Floats) -> tuple[Floats, Floats, float] | None:
    rscript = shutil.which("Rscript")
    if not rscript or subprocess.run([rscript, "-e", "library(ashr)"], capture_output=True, check=False).returncode:
        return None
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "z"), Path(folder, "result")
        z.tofile(source)
        run = subprocess.run([rscript, "-e", ASHR, source, result], capture_output=True, text=True, check=True)
        means, lfsr = np.fromfile(result).reshape(2, *z.shape)
    return means, lfsr, float(run.stdout)


def _accuracy(method: str, theta: Floats, estimate: Floats, selected: np.ndarray) -> dict[str, str | float]:
    false = np.count_nonzero(theta[selected] == 0)
    errors = {"Squared error": ((estimate - theta) ** 2).sum(), "Absolute error": np.abs(estimate - theta).sum()}
    return {"Method": method, **errors, "True selections": len(theta[selected]) - false, "False selections": false}


def _accuracies(theta: Floats, analysis: Analysis) -> list[dict[str, str | float]]:
    """Benjamini–Hochberg's estimate is z for the genes it selects, and 0 for the rest."""
    ranking = analysis.ranking
    thresholded = np.where(ranking.q <= 0.05, ranking.z, 0)
    return [
        _accuracy(one.label, theta[ranking.rows], one.fit.mean if one.fit else thresholded, one.places)
        for one in (analysis.recommended, *analysis.all_lists)
    ]


def winners() -> Iterator[dict[str, str]]:
    for regime, signals in REGIMES.items():
        sets = list(data_sets(signals, REPLICATIONS))
        rows = [row for theta, z in sets for row in _accuracies(theta, analysed(z))]
        if ashr := _ashr(np.array([z for _, z in sets])):
            fits = zip(sets, *ashr[:2], strict=True)
            rows += [_accuracy("ashr", theta, mean, lfsr < 0.05) for (theta, _), mean, lfsr in fits]
        for place, (method, own) in enumerate(pd.DataFrame(rows).groupby("Method", sort=False)):
            scores = {name: f"{own[name].mean():,.1f} ± {own[name].sem():.1f}" for name in own.columns[1:]}
            yield {"Signals": "" if place else regime, "Method": str(method), **scores}


def _top(z: Floats) -> np.ndarray:
    return np.argsort(-np.abs(z))[:PARTIAL_ROWS]


def advice_errors(signals: Signals, replications: int) -> tuple[pd.Series, pd.Series]:
    """The mean squared error of each prior and of following the advice, and how often each prior was advised.

    "Partial" follows the advice that the top of the table gives, and is scored on the whole of it.
    """
    errors, advised = [], []
    for theta, z in data_sets(signals, replications):
        whole, partial = analysed(z), analysed(z[_top(z)])
        truth = theta[whole.ranking.rows]
        by_prior = {key: ((fit.mean - truth) ** 2).sum() for key, fit in whole.fits.items()}
        advised.append(PRIORS[whole.advice.prior].label)
        errors.append(by_prior | {"Advice": by_prior[whole.advice.prior], "Partial": by_prior[partial.advice.prior]})
    return pd.DataFrame(errors).mean(), pd.Series(advised).value_counts(normalize=True)


def advice() -> Iterator[dict[str, str]]:
    for regime, signals in REGIMES.items():
        errors, shares = advice_errors(signals, REPLICATIONS)
        priors = errors[list(MAIN_PRIORS)]
        yield {
            "Signals": regime,
            "Advised": ", ".join(f"{label} {share:.0%}" for label, share in shares.items()),
            "Squared error if followed": f"{errors['Advice']:,.1f}",
            "Best prior's": f"{priors.min():,.1f} ({PRIORS[str(priors.idxmin())].label})",
        }


def advice_sweep() -> Iterator[dict[str, str]]:
    """The advice's squared error over the best prior's, for equal signals of each number and size."""
    for count in SWEEP_COUNTS:
        row = {"Signals": f"{count:,}"}
        for size in SWEEP_SIZES:
            errors, _ = advice_errors(lambda rng, c=count, s=size: rng.choice([-s, s], c), SWEEP_REPLICATIONS)
            ratios = errors / errors[list(MAIN_PRIORS)].min()
            row[f"±{size}"] = f"{ratios['Advice']:.2f} ({ratios['Partial']:.2f})"
        yield row


CONDITIONS: dict[str, Callable[[Floats, Floats], tuple[Floats, Analysis]]] = {
    "Whole table": lambda theta, z: (theta, analysed(z)),
    f"Top {PARTIAL_ROWS} only": lambda theta, z: (theta[_top(z)], analysed(z[_top(z)])),
    "Wide null, estimated": lambda theta, z: (theta, analysed(NULL_CENTRE + NULL_WIDTH * z, "empirical")),
    "Wide null, ignored": lambda theta, z: (theta, analysed(NULL_CENTRE + NULL_WIDTH * z)),
}


def shown_and_true_rates(theta: Floats, analysis: Analysis) -> dict[str, tuple[float, float]]:
    """Both are 0 for an empty list, as in the definition of the false discovery rate."""
    ranking = analysis.ranking
    truth, rates = theta[ranking.rows], {}
    for one in (analysis.recommended, *analysis.all_lists):
        size, listed = max(one.size, 1), one.places
        false_share = np.count_nonzero(truth[listed] == 0) / size
        rates[one.label] = one.fdr or 0.0, false_share
        if one is not analysis.recommended and one.fit and one.fit.local_fdr is not None:
            wrong_share = np.count_nonzero(truth[listed] * ranking.z[listed] <= 0) / size
            local = {
                "Mixture's lfsr": (one.fit.wrong_sign[listed].sum() / size, wrong_share),
                "Mixture's lfdr": (one.fit.local_fdr[listed].sum() / size, false_share),
            }
    return rates | local


def error_rates() -> Iterator[dict[str, str]]:
    for condition, prepare in CONDITIONS.items():
        for place, (regime, signals) in enumerate(REGIMES.items()):
            runs = [shown_and_true_rates(*prepare(theta, z)) for theta, z in data_sets(signals, REPLICATIONS)]
            means = {name: 100 * np.mean([run[name] for run in runs], axis=0) for name in runs[0]}
            cells = {name: f"{shown:.1f} / {true:.1f}" for name, (shown, true) in means.items()}
            yield {"Table": "" if place else condition, "Signals": regime.split(":")[0], **cells}


def measure() -> list[tuple[str, float, float]]:
    """(label, our seconds, ashr's seconds) for the mixture's means and lfsr; empty where ashr is not installed."""
    rows = []
    for regime, signals in REGIMES.items():
        sets = np.array([z for _, z in data_sets(signals, 5)])
        if not (ashr := _ashr(sets)):
            return []
        fits = lambda: [(one.mean, one.wrong_sign) for one in (fit(z, AdaptiveMixture()) for z in sets)]  # noqa: B023, E731
        ours = min(timeit.repeat(fits, number=1, repeat=3)) / len(sets)
        rows.append((f"The mixture on {TESTS:,} tests: {regime.split(':')[0].lower()}", ours, ashr[2]))
    return rows


def print_markdown(table: Iterable[dict[str, str]]) -> None:
    rows = list(table)
    for cells in (rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)):
        print("| " + " | ".join(cells) + " |")
    print(flush=True)


if __name__ == "__main__":
    for table in (winners, advice, advice_sweep, error_rates):
        print_markdown(table())
