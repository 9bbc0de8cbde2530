"""The same genes in several comparisons."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import log_ndtr

from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.common.identifiers import ENSEMBL_VERSION
from shrinkdash.genes.index import GeneIndex, gene_index
from shrinkdash.genes.naming import blank_symbols, take
from shrinkdash.inputs.numbers import arrow
from shrinkdash.inputs.reading import column_or_none
from shrinkdash.inputs.study import Study
from shrinkdash.inputs.tails import z_from_log_p
from shrinkdash.refusal import Refusal

CLEAR_Z = 3.0  # signs are compared in genes beyond this in both comparisons
_FEWEST_CLEAR = 20
_MOSTLY = 0.75


@dataclass(frozen=True)
class OppositeSigns:
    """Two comparisons, by their positions, in which most genes that clearly change go opposite ways."""

    first: int
    second: int
    clear: int
    opposite: int


@dataclass(frozen=True, eq=False)
class Match:
    """Every gene that any comparison holds, in order of first appearance. Arrays are genes × comparisons."""

    studies: tuple[Study, ...]
    by: str  # "id" or "symbol"
    names: pa.Array
    rows: Ints  # the gene's strongest row in each comparison, or −1
    tests: Ints  # how many used rows stand for the gene there
    members: tuple[tuple[Ints, Ints], ...]  # for each comparison, all of its pairs of a gene and a row

    def across(self, values: Sequence[Floats]) -> Floats:
        """One array by row for each comparison, as genes × comparisons, with NaN where a gene is missing."""
        return np.column_stack([np.append(one, np.nan)[rows] for one, rows in zip(values, self.rows.T, strict=True)])

    def fair_z(self, by_row: Sequence[Floats]) -> Floats:
        """z across the comparisons. The strongest of several rows would look too strong, so its p is Šidák's."""
        z = self.across(by_row)
        repeated = self.tests > 1
        tests, log_p = self.tests[repeated], np.log(2) + log_ndtr(-np.abs(z[repeated]))
        with np.errstate(divide="ignore"):
            adjusted = np.log(-np.expm1(tests * np.log1p(-np.minimum(np.exp(log_p), 1))))
        z[repeated] = np.copysign(z_from_log_p(np.where(log_p < -40, log_p + np.log(tests), adjusted)), z[repeated])
        return z

    @cached_property
    def z(self) -> Floats:
        return self.fair_z([study.z for study in self.studies])

    @cached_property
    def in_all(self) -> int:
        return int((self.rows >= 0).all(axis=1).sum())

    @cached_property
    def repeated(self) -> list[int]:
        """For each comparison, the genes that several of its rows stand for."""
        return (self.tests > 1).sum(axis=0).tolist()

    @cached_property
    def nameless(self) -> list[int]:
        """For each comparison, the rows that have no name to match."""
        pairs = zip(self.studies, self.members, strict=True)
        return [len(study.z) - int(np.count_nonzero(np.bincount(rows))) for study, (_, rows) in pairs]

    def gene_of(self, comparison: int, row: int) -> int | None:
        genes, rows = self.members[comparison]
        return next(iter(genes[rows == row].tolist()), None)

    @cached_property
    def opposite_signs(self) -> list[OppositeSigns]:
        directed = [
            np.where(study.signed and (study.undirected is None or ~study.undirected), study.z, 0)
            for study in self.studies
        ]
        z = self.across(directed)
        signs = np.where(np.abs(z) >= CLEAR_Z, np.sign(z), 0)
        clear, agreement = np.abs(signs).T @ np.abs(signs), signs.T @ signs
        pairs = (
            OppositeSigns(a, b, int(clear[a, b]), int(clear[a, b] - agreement[a, b]) // 2)
            for a, b in combinations(range(len(self.studies)), 2)
        )
        return [pair for pair in pairs if pair.clear >= _FEWEST_CLEAR and pair.opposite >= _MOSTLY * pair.clear]


def match_genes(studies: Sequence[Study], by: str = "auto", names: Sequence[str] = ()) -> Match:
    """By id, or else by symbol: "auto" takes symbols when they match twice as many genes, or contradict the ids."""
    sizes = [np.abs(study.z) for study in studies]
    if _same_rows(studies):
        rows = np.arange(len(studies[0].z))
        match = _assemble(studies, "id", arrow(studies[0].ids).combine_chunks(), [(rows, rows)] * len(studies), sizes)
    else:
        match = _join(studies, "id", sizes)
    if by != "id":
        sound = not _symbols_disagree(match)
        if by == "symbol" or not sound or 2 * _fewest_shared(match) < min(len(study.z) for study in studies):
            by_symbol = _join(studies, "symbol", _sizes_in_any(match) if sound else sizes)
            if by == "symbol" or not sound or _fewest_shared(by_symbol) > 2 * _fewest_shared(match):
                match = by_symbol
    if not _fewest_shared(match):
        raise _no_match(match, by, list(map(repr, names)) or [f"comparison {at + 1}" for at in range(len(studies))])
    return match


def _sizes_in_any(by_id: Match) -> list[Floats]:
    """Each row's largest |z| in any comparison, so that comparisons on one platform show a gene by the same probe."""
    largest = np.fmax.reduce(np.abs(by_id.across([study.z for study in by_id.studies])), axis=1)
    sizes = [np.abs(study.z) for study in by_id.studies]
    for size, (genes, rows) in zip(sizes, by_id.members, strict=True):
        size[rows] = largest[genes] + 1e-9 * size[rows]  # its own z parts rows with one id, and keeps NaN
    return sizes


def _has_ids(study: Study) -> bool:
    return column_or_none(study.reading.id_column) is not None


def _same_rows(studies: Sequence[Study]) -> bool:
    """Columns of one table, in which even repeated ids pair up by their position."""
    first = studies[0]
    return all(
        _has_ids(study)
        and (study.ids is first.ids or study.ids.equals(first.ids))
        and (study.symbols is None or first.symbols is None or study.symbols.equals(first.symbols))
        for study in studies
    )


def _index(study: Study, by: str) -> GeneIndex:
    """A table with no symbols may have them as its ids."""
    if by == "symbol" and study.symbols is not None:
        return gene_index(study)
    return GeneIndex(study.ids.str.strip() if _has_ids(study) else study.ids[:0], None)


def _join(studies: Sequence[Study], by: str, sizes: list[Floats]) -> Match:
    indexes = [_index(study, by) for study in studies]
    each = [index.names.cast(pa.large_string()) for index in indexes]
    keys = names = pa.concat_arrays(each)
    if by == "symbol":  # a mouse's Cd24 is a human's CD24, but a fly has both dl and Dl
        counts = pa.concat_arrays([pc.value_counts(pc.utf8_upper(some)) for some in each])
        upper, twice = pc.utf8_upper(names), counts.field("values").filter(pc.greater(counts.field("counts"), 1))
        keys = pc.if_else(pc.is_in(upper, twice), names, upper)
    if pc.any(pc.starts_with(keys, "ENS")).as_py():
        keys = pc.replace_substring_regex(keys, ENSEMBL_VERSION, r"\1")
    if by == "id" and pc.any(pc.starts_with(keys, "X")).as_py():  # R puts an X before a digit
        keys = pc.replace_substring_regex(keys, r"^X(\d)", r"\1")
    genes = keys.dictionary_encode().indices.to_numpy().astype(np.intp)
    parts = np.split(genes, np.cumsum(list(map(len, each[:-1]))))
    members = [(part[index.genes], index.rows) for part, index in zip(parts, indexes, strict=True)]
    return _assemble(studies, by, names.filter(~pd.Index(genes).duplicated()), members, sizes)


def _assemble(
    studies: Sequence[Study], by: str, names: pa.Array, members: list[tuple[Ints, Ints]], sizes: list[Floats]
) -> Match:
    strongest = np.full((len(names), len(studies)), -1, order="F")
    tests = np.zeros_like(strongest)
    for column, (genes, rows) in enumerate(members):
        size = np.nan_to_num(sizes[column][rows], nan=-1)
        largest = np.full(len(names), -1.0)
        np.maximum.at(largest, genes, size)
        best = np.flatnonzero(size == largest[genes])[::-1]  # of tied rows, the first is written last
        strongest[genes[best], column] = rows[best]
        tests[:, column] = np.bincount(genes[size >= 0], minlength=len(names))
    return Match(tuple(studies), by, names, strongest, tests, tuple(members))


def _shared(match: Match) -> Ints:
    """For each comparison, how many of its genes another holds too."""
    held = match.rows >= 0
    return held[held.sum(axis=1) > 1].sum(axis=0)


def _fewest_shared(match: Match) -> int:
    return int(_shared(match).min())


def _symbols_disagree(match: Match) -> bool:
    """Serial numbers of two platforms coincide as ids, and stand for other genes."""
    named = [(study.symbols, rows) for study, rows in zip(match.studies, match.rows.T, strict=True)]
    for (symbols, rows), (others, other_rows) in combinations([one for one in named if one[0] is not None], 2):
        both = np.flatnonzero((rows >= 0) & (other_rows >= 0))
        both = both[:: len(both) // 500 + 1]
        ours, theirs = take(symbols, rows[both]), take(others, other_rows[both])
        known = ~(blank_symbols(ours) | blank_symbols(theirs))
        if known.any() and (ours.str.upper() == theirs.str.upper())[known].mean() < 0.25:
            return True
    return False


def _no_match(match: Match, by: str, names: list[str]) -> Refusal:
    position = int(_shared(match).argmin())
    if not all(len(rows) for _, rows in match.members):
        position = next(index for index, (_, rows) in enumerate(match.members) if not len(rows))
        return Refusal(
            f"There are no ids or gene symbols in {names[position]}, so its rows cannot be matched with the others'.",
            setting="id_column",
            flags="Name them with --id-column or --symbol-column.",
        )
    other = match.members[position - 1][0][0]
    examples = [match.names[gene].as_py()[:40] for gene in (match.members[position][0][0], other)]
    return Refusal(
        f"No gene of {names[position]} is in another, by {'id or symbol' if by == 'auto' else by}: it has "
        f"names such as {examples[0]!r}, and the others such as {examples[1]!r}. A table of probe ids needs its "
        "platform's annotation, which gives the gene symbols.",
        setting="annotation",
        flags="Add it with --annotation.",
    )
