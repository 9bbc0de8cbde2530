"""What goes into the files, and the command that makes them again."""

import shlex
from dataclasses import dataclass, replace

import numpy as np

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.by_gene import by_gene
from shrinkdash.analysis.rule import BH, BH_LABEL, idle_settings
from shrinkdash.common.arrays import Ints
from shrinkdash.common.options import option, to_flags
from shrinkdash.genes.platforms import why_no_symbols
from shrinkdash.genes.search import look_up
from shrinkdash.model.priors import PRIORS
from shrinkdash.refusal import Refusal

ROWS = {
    "recommended": "Recommended list",
    "all": "All rows",
    "chosen": "Genes you ticked",
    "genes": "One row for each gene",
    "selected": "Selected by any prior",
    **{key: f"{prior.label}'s list" for key, prior in PRIORS.items()},
    BH: f"{BH_LABEL}'s list",
}


@dataclass(frozen=True)
class Output:
    rows: str = option(
        "all",
        "the rows: all, recommended, genes, selected (by any prior), chosen (by --gene), a prior's name, or bh",
        choices=ROWS,
        metavar="WHICH",
    )
    gene: tuple[str, ...] = option((), "an id or symbol to label and draw; repeat it", action="append", metavar="NAME")
    row: tuple[int, ...] = option((), "the same, by its row in the results", action="append", type=int, metavar="N")
    label_top: int = option(
        10, "how many of the top genes to label", label="Label the top", limits=(0, 50), type=int, metavar="K"
    )
    tiers: bool = option(False, "colour the volcano plot by which priors select a gene", label="Show each prior")
    gene_set: str | None = option(None, "a gene set to mark in the volcano plot", label="Gene set", metavar="NAME")

    def __post_init__(self) -> None:
        if self.label_top < 0:
            raise Refusal(f"--label-top must be 0 or more; got {self.label_top}.", setting="label_top")
        if self.rows not in ROWS:
            raise Refusal(f"--rows must be one of {', '.join(ROWS)}; got {self.rows}.", setting="rows")

    def chosen_rows(self, analysis: Analysis) -> Ints:
        found = look_up(analysis.study, self.gene)
        if found.missing:
            why = why_no_symbols(analysis.study, analysis.source.table.platform)
            cause = f"Not in the table: {', '.join(found.missing)}. {why}".strip()
            raise Refusal(cause, setting="gene", flags="Check --gene.")
        if not all(1 <= row <= len(analysis.study.z) for row in self.row):
            raise Refusal(f"The table's rows are 1 to {len(analysis.study.z):,}.", setting="row", flags="Check --row.")
        return np.union1d(found.rows, np.array(self.row, np.intp) - 1)

    def table_rows(self, analysis: Analysis) -> Ints:
        """A selection comes strongest first, and other rows in the input's order."""
        lists = {"recommended": analysis.recommended, "selected": analysis.selected, BH: analysis.bh, **analysis.lists}
        if self.rows in lists:
            return lists[self.rows].rows
        if self.rows == "genes":
            return by_gene(analysis).rows
        if self.rows in PRIORS:
            raise Refusal(f"{PRIORS[self.rows].label} was not fitted.", flags=f"Add {self.rows} to --priors.")
        if self.rows == "chosen" and not (self.gene or self.row):
            raise Refusal("No gene is chosen.", setting="gene", flags="Name each with --gene.")
        return self.chosen_rows(analysis) if self.rows == "chosen" else np.arange(len(analysis.study.z))


def _path(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name


def command(analysis: Analysis, output: Output, out: str = "results.csv") -> str:
    """To be run in the folder that holds the input."""
    source = analysis.source
    words = ["shrinkdash", "fit", _path(source.table.name)]
    for name, table in (("--samples", source.sample_sheet), ("--annotation", source.annotation)):
        words += [name, _path(table.name)] if table else []
    reading = replace(source.reading, sheet=source.table.sheet if len(source.table.sheets) > 1 else None)
    for settings in (reading, source.design, analysis.model, analysis.rule, output):
        words += to_flags(settings, {"gene_set", *idle_settings(analysis.model, analysis.rule)})
    return shlex.join([*words, "--out", f"shrinkdash_{out}" if out == source.table.name else out])
