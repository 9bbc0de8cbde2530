"""What the user says about a table. None leaves a choice to be guessed."""

from dataclasses import dataclass
from typing import Any

from shrinkdash.common.options import option
from shrinkdash.inputs.layouts.tools import LAYOUT_NAMES
from shrinkdash.model.fitting import MOST_TESTS
from shrinkdash.refusal import Refusal

NO_COLUMN = "none"  # overrides a guessed column with no column at all

STATISTICS = {
    "p": "Two-sided p-value",
    "p-greater": "One-sided p-value (small means up)",
    "p-less": "One-sided p-value (small means down)",
    "log10p": "−log10 of a two-sided p-value",
    "signed-log10p": "Signed −log10 of a two-sided p-value",
    "z": "z-score",
    "t": "t statistic, with degrees of freedom",
    "effect-se": "Effect with its standard error",
}
EFFECT_SCALES = {
    "log2": "log2 fold change",
    "ln": "Natural log fold change",
    "log10": "log10 fold change",
    "ratio": "Ratio (0.5 is halved)",
    "signed-fold": "Signed fold change (−2 is halved)",
    "odds-ratio": "Odds ratio",
    "log-odds": "Log odds ratio",
    "other": "Another effect, centred on 0",
}


def column_or_none(setting: str | None) -> str | None:
    return None if setting == NO_COLUMN else setting


def _column(text: str, label: str, hint: str = "") -> Any:
    return option(None, text, label=label, hint=hint, metavar="NAME")


@dataclass(frozen=True)
class Reading:
    sheet: str | None = option(
        None,
        "the workbook's sheet, or the GEO family file's platform",
        label="Sheet",
        aliases=("--platform",),
        metavar="NAME",
    )
    layout: str | None = option(
        None,
        f"the tool that wrote the table: {', '.join(LAYOUT_NAMES)}",
        label="Written by",
        hint="Some names mean something of their own in one tool's table. Left empty, the tool is recognised.",
        choices=LAYOUT_NAMES,
        metavar="NAME",
    )
    contrast: str | None = option(
        None, "which comparison, when the file holds several", label="Comparison", metavar="NAME"
    )
    statistic: str | None = option(
        None, "what the statistic column holds", label="That column holds", choices=STATISTICS
    )
    df: float | None = option(
        None,
        "degrees of freedom of a t statistic",
        label="Degrees of freedom",
        hint="For two groups, the number of samples less 2.",
        limits=(0.1, None),
        step=1.0,
        type=float,
        metavar="N",
    )
    total_tests: int | None = option(
        None,
        "tests run in all, when the table lists only hits",
        label="Tests run in all",
        hint="Only for a table that lists just its top genes: how many genes or probes were tested.",
        limits=(1, MOST_TESTS),
        step=1,
        type=int,
        metavar="N",
    )
    id_column: str | None = _column("the column of ids, or 'none'", "Id")
    symbol_column: str | None = _column("the column of gene symbols, or 'none'", "Gene symbol")
    statistic_column: str | None = _column(
        "the column of p-values, z-scores or the like", "p-value or statistic", "Raw p-values, not adjusted ones."
    )
    effect_column: str | None = _column("the column of fold changes or effects, or 'none'", "Effect or fold change")
    effect_scale: str | None = option(None, "the scale of the effect column", label="Its scale", choices=EFFECT_SCALES)
    se_column: str | None = _column("the column of standard errors, or 'none'", "Standard error")
    sign_column: str | None = _column("the column that says up or down, or 'none'", "Up or down from")
    sides: tuple[str, ...] | None = option(
        None,
        "the table's two sides: in the file, up means higher in FIRST than in SECOND",
        label="The two sides",
        nargs=2,
        metavar=("FIRST", "SECOND"),
    )
    flip: bool = option(
        False,
        "swap the table's up and down",
        label="Swap up and down",
        hint="Turns the comparison round. Every fold change changes sign; the same genes are selected.",
    )

    def __post_init__(self) -> None:
        if self.layout is not None and self.layout not in LAYOUT_NAMES:
            raise Refusal(f"No layout is called {self.layout!r}.", setting="layout", choices=tuple(LAYOUT_NAMES))
        if self.df is not None and not self.df > 0:
            raise Refusal("The degrees of freedom must be above 0.", setting="df", flags="Mend --df.")
        if self.total_tests is not None and not (1 <= self.total_tests <= MOST_TESTS and self.total_tests % 1 == 0):
            raise Refusal(
                f"The total of tests must be a whole number from 1 to {MOST_TESTS:,}.",
                setting="total_tests",
                flags="Mend --total-tests.",
            )
        if self.sides is not None and len(self.sides) != 2:
            raise Refusal("A comparison has two sides.", setting="sides", flags="Give --sides FIRST SECOND.")


UNSAID = Reading()  # everything is left to be guessed
