"""Comparisons to their joint analysis: the one path for the page, the command and the report."""

import itertools
from collections.abc import Mapping
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.analysis import Source
from shrinkdash.common.arrays import Ints
from shrinkdash.genes.matching import OppositeSigns, match_genes
from shrinkdash.genes.naming import blank_symbols, row_unit
from shrinkdash.inputs.numbers import arrow
from shrinkdash.joint.measurements import fitted_together, measure, obstacle
from shrinkdash.joint.settings import Joint
from shrinkdash.joint.verdicts import Verdicts
from shrinkdash.refusal import Refusal

_SERIALS = itertools.count(1)


class JointAnalysis:
    """A "gene" is a position in the match, and a comparison is one in `names`, which are the user's text."""

    def __init__(self, sources: Mapping[str, Source], settings: Joint | None = None) -> None:
        if len(sources) < 2:
            flags = "Give another file, contrast or --groups, or split a matrix's groups with --cross."
            raise Refusal("At least two comparisons are needed.", flags=flags)
        for name, source in sources.items():
            if cause := obstacle(source.study):
                raise Refusal(f"{name!r} cannot be set beside the others: {cause}")
        self.serial = next(_SERIALS)  # names this analysis without holding on to it
        self.names, self.settings = list(sources), settings or Joint()
        self.sources = fitted_together(list(sources.values()))
        self.refitted = [new is not old for new, old in zip(self.sources, sources.values(), strict=True)]
        self.match = match_genes([source.study for source in self.sources], self.settings.match_by, self.names)
        self.measured = measure(self.sources, self.match)
        self.result = Verdicts(self.measured, independent=self.settings.independent)

    @cached_property
    def unit(self) -> str:
        """The word for one matched row."""
        return "gene" if self.match.by == "symbol" else row_unit(self.sources[0].study)

    @cached_property
    def opposite_signs(self) -> list[OppositeSigns]:
        """Not within one table, whose comparisons all follow one convention."""
        tables = [(source.table.sha256, source.table.sheet) for source in self.sources]
        return [one for one in self.match.opposite_signs if tables[one.first] != tables[one.second]]

    @cached_property
    def symbols(self) -> pa.Array | None:
        """For genes that were matched by id: the first symbol that any comparison gives each."""
        columns = [
            arrow(study.symbols).take(pa.array(rows, mask=(rows < 0) | blank_symbols(study.symbols)[rows]))
            for study, rows in zip(self.match.studies, self.match.rows.T, strict=True)
            if study.symbols is not None and self.match.by == "id"
        ]
        return pc.coalesce(*columns).combine_chunks() if columns else None

    def labels(self, genes: Ints) -> list[str]:
        """Each gene's symbol, or its id where it has none."""
        names = self.match.names.take(genes)
        return (names if self.symbols is None else pc.coalesce(self.symbols.take(genes), names)).to_pylist()
