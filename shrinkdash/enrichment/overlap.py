"""Which of a study's genes the sets name."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.common.arrays import Ints
from shrinkdash.common.identifiers import ENSEMBL_VERSION
from shrinkdash.common.text import shortened
from shrinkdash.enrichment.gmt import GeneSets
from shrinkdash.genes.index import GeneIndex, gene_index
from shrinkdash.inputs.reading import column_or_none
from shrinkdash.inputs.study import Study
from shrinkdash.refusal import Refusal

LEAST_SHARE = 0.15  # of the genes in the sets or in the study, whichever are fewer
_NUMBERED_GENES = re.compile(r"entrez|ncbi|gene.?id", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Overlap:
    sets: GeneSets
    index: GeneIndex
    gene_of: Ints  # for each of the sets' genes, the same gene in `index`, or −1

    def rows_in(self, name: str) -> Ints:
        """Every row of one set's genes."""
        return self.index.rows_of(self.gene_of[self.sets.members_of(name)])


def overlap(sets: GeneSets, study: Study) -> Overlap:
    """By symbol or by id, whichever the sets use. Refused when few genes are shared."""
    by_symbol = [] if study.symbols is None else [gene_index(study)]
    for index in by_symbol:
        if _enough(_same_spelling(sets, index), sets, index):
            return Overlap(sets, index, index.find(sets.genes))
    by_id = [GeneIndex(_without_versions(study.ids), None)] if _ids_can_name_genes(study) else []
    for index in by_id:
        if _enough(_same_spelling(sets, index), sets, index):
            return Overlap(sets, index, index.find(sets.genes))
    raise _too_few(sets, [index for index in by_symbol + by_id if len(index)])


def _same_spelling(sets: GeneSets, index: GeneIndex) -> int:
    return int(pc.sum(pc.is_in(sets.genes, index.names.cast(sets.genes.type))).as_py())


def _enough(shared: int, sets: GeneSets, index: GeneIndex) -> bool:
    return shared >= max(LEAST_SHARE * min(len(sets.genes), len(index)), 1)


def _without_versions(ids: pd.Series) -> pd.Series:
    return ids.str.replace(ENSEMBL_VERSION, r"\1", regex=True) if ids.str.startswith("ENS").any() else ids


def _ids_can_name_genes(study: Study) -> bool:
    """Row numbers and numbered probes would match Entrez ids by accident."""
    column = column_or_none(study.reading.id_column)
    return column is not None and (bool(_NUMBERED_GENES.search(column)) or study.ids.str.isdigit().mean() < 0.5)


def _examples(names: pa.Array) -> str:
    some = names.take(np.unique(np.linspace(0, len(names) - 1, 5).astype(np.intp)[1:-1])).to_pylist()
    return ", ".join(shortened(name, 30) for name in some)


def _too_few(sets: GeneSets, indexes: list[GeneIndex]) -> Refusal:
    if not indexes:
        return Refusal(
            "Your rows have no gene symbols, so they cannot be matched with gene sets. Add an annotation that gives "
            "them. If your ids are Entrez ids, call their column Entrez.",
            setting="annotation",
            flags="Use --annotation or --symbol-column.",
        )
    index = indexes[0]
    cause = (
        f"{_same_spelling(sets, index):,} of the {len(sets.genes):,} genes in these sets are among your "
        f"{len(index):,}, too few for a result. The sets name genes such as {_examples(sets.genes)}, and your table "
        f"such as {_examples(index.names)}."
    )
    if _enough(any_case := int((index.find(sets.genes) >= 0).sum()), sets, index):
        cause += (
            f" {any_case:,} would match in another letter case, as between human and mouse, where one name is not "
            "always one gene. Use the sets for your species."
        )
    elif index.by_symbol:
        cause += " Use sets for your species, with the same kind of name."
    else:
        cause += " Use sets with the same kind of id, or add an annotation that gives your genes' symbols."
    return Refusal(cause, setting="gene_sets")
