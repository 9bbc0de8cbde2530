"""How long each list is when one real group of samples is split in two, so that every selection is false.

`python -m benchmarks.null_splits` prints the tables of docs/choosing.md. It needs what `real_matrices` does.
"""

import contextlib
from collections.abc import Iterator

import pandas as pd

from benchmarks.real_matrices import NULL_GROUPS, compared, null_columns, uploaded
from benchmarks.regimes import print_markdown
from shrinkdash.analysis import Model, Source, analyse
from shrinkdash.model.priors import PRIORS
from shrinkdash.refusal import Refusal

SIZES, SPLITS, LONG = (3, 4, 8), 150, 20


def _lengths(source: Source) -> dict[str, int]:
    analysis = analyse(source, Model(priors=tuple(PRIORS)))
    lengths = {one.label: one.size for one in (analysis.recommended, *analysis.all_lists)}
    with contextlib.suppress(Refusal):  # no null can be estimated from some bulks, and those splits are left out
        other = analyse(source, Model(null="empirical"))
        lengths |= {f"{one.label}, empirical null": one.size for one in (other.recommended, other.bh)}
    return lengths


def list_lengths() -> pd.DataFrame:
    """A row for each split, indexed by its group, and a column for each list. Each goes the way of an upload."""
    rows, groups = [], []
    for name in NULL_GROUPS:
        table = uploaded(NULL_GROUPS[name][0])
        for size in SIZES:
            for split in null_columns(name, size, SPLITS):
                rows.append(_lengths(compared(table, *split)))
                groups.append(name)
    return pd.DataFrame(rows, groups)


def summarised(lengths: pd.DataFrame) -> Iterator[dict[str, str]]:
    for label, column in lengths.items():
        sizes = column.dropna()
        long = sizes >= LONG
        yield {
            "List": str(label),
            "Any gene": f"{(sizes > 0).mean():.1%}",
            f"{LONG} or more": f"{long.mean():.1%} ({long.sum():,} of {len(sizes):,})",
            "Longest": f"{sizes.max():,.0f}",
            **{name: f"{long[name].mean():.1%}" for name in NULL_GROUPS},
        }


def measure() -> pd.DataFrame:
    return pd.DataFrame(summarised(list_lengths())).set_index("List")


if __name__ == "__main__":
    print_markdown(summarised(list_lengths()))
