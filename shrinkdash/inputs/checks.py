"""Tables that would give a confident wrong answer: cut to their hits, or filtered on the effect."""

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.inputs.tails import p_from_z
from shrinkdash.refusal import Refusal

EXPORT_ALL_ROWS = (
    "Export every row instead: topTable(number=Inf) in limma, topTags(n=Inf) in edgeR, 'Download full table' in GEO2R, "
    "or logfc.threshold=0, only.pos=FALSE and return.thresh=1 in Seurat."
)
_EDGE = 20  # the smallest values, whose spacing shows whether more were cut off below them
WHOLE = 0.95  # a table that reaches this p was not cut
_USUAL_FILTERS = np.append(
    [0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.58, 0.59, 0.6, 0.7, 0.75, 0.8, 1.5, 2.5, 4],
    np.log2([1.1, 1.2, 1.25, 1.3, 1.4, 1.5, 1.8, 2, 2.5, 3, 4, 5, 8, 10]),
)


def _smallest(sizes: Floats, number: int) -> Floats:
    sample = np.sort(sizes[:: len(sizes) // 10_000 + 1])[:number]  # its last bounds those that are sought
    return np.sort(sizes[sizes <= sample[-1]])[:number]


def _chance_of_gap(sizes: Floats) -> float:
    """The chance of so wide a gap between 0 and the smallest value, if the density there were flat."""
    edge = _smallest(sizes, _EDGE)
    return float((1 - edge[0] / edge[-1]) ** (len(edge) - 1)) if edge[0] > 0 else 1.0


def is_cut(sizes: Floats, adjusted: float = np.nan) -> bool:
    """Whether these |z| lack the unremarkable tests that any whole table has.

    `adjusted` is the adjusted p-value of the weakest, where the table gives it.
    """
    largest_p, smallest_p = p_from_z([min(sizes.min(), 37), sizes.max()])
    # No adjustment multiplies a p-value by more than the number of tests, and that for the FDR leaves the largest be.
    if adjusted > 2 * len(sizes) * largest_p:
        return True
    if len(sizes) >= 10 and largest_p < 0.5 and 1.1 * largest_p < adjusted < 1:
        return True
    if largest_p <= 0.1001 and (len(sizes) >= 8 or (len(sizes) > 5 and _chance_of_gap(sizes) < 1e-3)):
        return True
    # A looser cut leaves a sharp edge and a tail beyond it. Ties count once, as exact tests have few p-values.
    return bool(largest_p <= WHOLE and smallest_p < largest_p / 20 and _chance_of_gap(np.unique(sizes)) < 1e-7)


def check_filter(sizes: Floats, effects: Floats, column: str, tests: float = 0) -> bool:
    """Refuse a table that was filtered on the direction or the size of its effects. True if they share a sign."""
    known = np.isfinite(effects)
    if np.count_nonzero(known) < _EDGE or 2 * np.count_nonzero(known) < len(known):
        return False
    if not known.all():
        sizes, effects = sizes[known], effects[known]
    one_way = check_direction(sizes, effects, column, tests)
    if _has_hole(sizes, np.abs(effects)):
        raise _filtered(f"The effects in column {column!r} have a hole around zero", "fold change")
    return one_way


def check_direction(sizes: Floats, values: Floats, column: str, tests: float) -> bool:
    """Whether the values share a sign. They are refused if, of so many tests, chance would put some the other way."""
    if len(values) < _EDGE or not (values.max() < 0 or (values.min() >= 0 and np.mean(values > 0) > 0.5)):
        return False
    if max(tests, len(sizes)) * p_from_z(sizes.min()) / 2 > 5:
        sign = f"Every value in column {column!r} goes the same way"
        raise _filtered(sign, "direction (or that column is no effect)")
    return True


def _filtered(sign: str, criterion: str) -> Refusal:
    return Refusal(
        f"{sign}, so the table was filtered on {criterion}. "
        "The missing rows could have any p-value, so giving the total number of tests cannot mend it. "
        + EXPORT_ALL_ROWS,
        flags="(--total-tests is only for a table that was cut on p alone.)",
    )


def _has_hole(sizes: Floats, effects: Floats) -> bool:
    """A cut on p alone also empties the middle, but its edge is at no round number, and only weak tests lie near it."""
    if effects.min() < 1e-9 or _chance_of_gap(effects) > 0.01:  # edgeR gives a gene with no counts about 1e-15
        return False
    edge = _smallest(effects, _EDGE // 2)
    # A row's standard error says which |z| would have put it in the hole; the other rows say how common those are.
    missing = np.searchsorted(np.sort(sizes), sizes * (edge[0] / effects)).sum() / len(sizes)
    overshoot = edge[0] - _USUAL_FILTERS[edge[0] + 1e-9 >= _USUAL_FILTERS].max(initial=0)
    is_round = overshoot <= np.clip(0.6 * (edge[-1] - edge[0]), 0.003 * edge[0], 0.02 * edge[0]) + 1e-9
    return bool((is_round and missing > 2.5) or missing > max(10, 0.12 * len(sizes)))


def check_unshrunk(z: Floats, adjusted: Floats, column: str) -> None:
    """Refuse effects over standard errors whose p-values exceed the adjusted ones, as no raw p-value can."""
    hits = adjusted < 0.1
    if np.count_nonzero(p_from_z(z[hits]) > 1.5 * adjusted[hits] + 1e-3) > np.count_nonzero(hits) / 10:
        raise Refusal(
            f"The effects and standard errors do not give the adjusted p-values in column {column!r}, so they were "
            "probably shrunk already (as by lfcShrink). Export the table with its raw p-values."
        )


def checked_total(sizes: Floats, given: int | None, *, rows: int, withheld: int, adjusted: float, one_way: bool) -> int:
    """The number of tests in all. `withheld` rows are listed, but say only that they are not significant."""
    used = len(sizes)
    largest_p = float(p_from_z(sizes.min()))
    if given is None:
        if not is_cut(sizes, adjusted):
            return used
        doubt = " All go the same way: if the table was also filtered on direction, a total cannot mend it." * one_way
        raise Refusal(
            f"The table seems to be cut to its hits: all of its {used:,} tests have p ≤ {largest_p:.2g}, so too "
            "many would be selected. Give the total number of tests that were run, or bring the whole table. "
            f"If these really are all the tests, give {used:,} as the total.{doubt}",
            setting="total_tests",
            flags="Give it as --total-tests N.",
        )
    if given in (used, rows):
        return used + withheld if given == rows and largest_p < WHOLE else used
    if given < rows:
        cause = f"The total of {given:,} tests is smaller than the table's {rows:,} rows."
    elif largest_p > WHOLE:
        cause = f"The table reaches p = {largest_p:.2g}, so it was not cut to its hits and needs no total of tests."
    else:
        return given
    raise Refusal(cause, setting="total_tests", flags="Mend --total-tests, or leave it out.")
