"""What the user says about a table. None leaves a choice to be guessed."""

from dataclasses import dataclass

from shrinkdash.common.options import option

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
    "other": "Another effect, centred on 0",
}


def column_or_none(setting: str | None) -> str | None:
    return None if setting == NO_COLUMN else setting


@dataclass(frozen=True)
class Reading:
    sheet: str | None = option(None, "the workbook's sheet", metavar="NAME")
    contrast: str | None = option(None, "which comparison, when the file holds several", metavar="NAME")
    statistic: str | None = option(None, "what the statistic column holds", choices=tuple(STATISTICS))
    df: float | None = option(None, "degrees of freedom of a t statistic", type=float, metavar="N")
    total_tests: int | None = option(None, "tests run in all, when the table lists only hits", type=int, metavar="N")
    id_column: str | None = option(None, "the column of ids, or 'none'", metavar="NAME")
    symbol_column: str | None = option(None, "the column of gene symbols, or 'none'", metavar="NAME")
    statistic_column: str | None = option(None, "the column of p-values, z-scores or the like", metavar="NAME")
    effect_column: str | None = option(None, "the column of fold changes or effects, or 'none'", metavar="NAME")
    effect_scale: str | None = option(None, "the scale of the effect column", choices=tuple(EFFECT_SCALES))
    se_column: str | None = option(None, "the column of standard errors, or 'none'", metavar="NAME")
    sign_column: str | None = option(None, "the column that says up or down, or 'none'", metavar="NAME")


UNSAID = Reading()  # everything is left to be guessed
