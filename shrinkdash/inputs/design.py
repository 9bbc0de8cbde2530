"""What the user says about an expression matrix and its samples."""

from dataclasses import dataclass

from shrinkdash.common.options import option

TESTS = {"moderated": "Moderated t (limma)", "pooled": "Pooled t", "welch": "Welch's t"}


@dataclass(frozen=True)
class Design:
    """Which samples of an expression matrix to compare: two named groups, or two lists of columns."""

    groups: tuple[str, ...] | None = option(
        None, "the two groups; up means higher in CASE", nargs=2, metavar=("CASE", "CONTROL")
    )
    group_column: str | None = option(None, "the sample annotation that holds the groups", metavar="NAME")
    case_columns: tuple[str, ...] | None = option(None, "a case sample; repeat it", action="append", metavar="NAME")
    control_columns: tuple[str, ...] | None = option(
        None, "a control sample; repeat it", action="append", metavar="NAME"
    )
    test: str = option("moderated", "the test for each gene", choices=tuple(TESTS))
