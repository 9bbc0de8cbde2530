"""GSEA's GMT format: a line for each set, with its name, a description and then its genes, parted by tabs."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.common.arrays import Ints
from shrinkdash.common.text import shortened
from shrinkdash.inputs.files import read_lines
from shrinkdash.refusal import Refusal

MOST_SETS = 200_000  # all of MSigDB is under 40,000 sets,
MOST_CELLS = 20_000_000  # which list about 4 million genes between them
MOST_BYTES = 256 * 1024**2
_FORMAT = "Each line of a GMT file holds a set's name, a description and then its genes, with tabs between them."
_PADDING = ' "\x00\xa0\ufeff'  # a spreadsheet quotes a cell that holds a comma


@dataclass(frozen=True, eq=False)
class GeneSets:
    """Set i lists `genes[members[starts[i]:starts[i + 1]]]`, perhaps some of them twice."""

    names: list[str]
    descriptions: list[str]
    genes: pa.Array  # each once
    members: Ints
    starts: Ints

    def members_of(self, name: str) -> Ints:
        if name not in self.names:
            raise Refusal(
                f"No gene set is called {shortened(name, 80)}.", setting="gene_set", flags="Check --gene-set."
            )
        position = self.names.index(name)
        return self.members[self.starts[position] : self.starts[position + 1]]


def read_gmt(source: bytes | Path, name: str) -> GeneSets:
    if name.lower().removesuffix(".gz").endswith(".gmx"):
        raise _refusal(f"A GMX file has its sets in columns, and cannot be read. {_FORMAT}")
    numbers, lines = _lines_of_sets(read_lines(source, MOST_BYTES))
    heads = [[cell.strip(_PADDING) for cell in line.split("\t", 2)[:2]] for line in lines]
    _check_names(heads, numbers)

    cells = pc.split_pattern(pa.array(lines, pa.large_string()), "\t")
    is_gene = np.ones(len(cells.values), bool)
    first_cells = cells.offsets.to_numpy()[:-1]
    is_gene[first_cells] = is_gene[first_cells + 1] = False
    encoded = cells.values.filter(is_gene).dictionary_encode()
    # Trimming the distinct cells is far quicker than trimming them all.
    trimmed = pc.utf8_trim(encoded.dictionary, _PADDING)
    genes = pc.if_else(pc.equal(trimmed, ""), None, trimmed).dictionary_encode()
    if not len(genes.dictionary):
        raise _refusal(f"The file's sets list no genes. {_FORMAT}")
    members = genes.indices.fill_null(-1).to_numpy()[encoded.indices.to_numpy()]
    starts = cells.offsets.to_numpy() - 2 * np.arange(len(lines) + 1)
    starts -= np.flatnonzero(members < 0).searchsorted(starts)
    names, descriptions = map(list, zip(*heads, strict=True))
    return GeneSets(names, descriptions, genes.dictionary, members[members >= 0], starts)


def _refusal(cause: str) -> Refusal:
    return Refusal(cause, setting="gene_sets", flags="Check --gene-sets.")


def _lines_of_sets(lines: list[str]) -> tuple[list[int], list[str]]:
    """With their numbers. Empty lines and comments hold no set."""
    numbers, cells = [], 0
    for number, line in enumerate(lines, 1):
        if line.strip(_PADDING + "\t") and not line.startswith("#"):
            numbers.append(number)
            cells += line.count("\t")
            if len(numbers) > MOST_SETS or cells > MOST_CELLS:
                raise _refusal(
                    f"The file is past the limit of {MOST_SETS:,} gene sets that list {MOST_CELLS:,} genes in all. "
                    "Choose a smaller collection."
                )
    if not numbers:
        raise _refusal(f"The file holds no gene sets. {_FORMAT}")
    return numbers, [lines[number - 1] for number in numbers]


def _check_names(heads: list[list[str]], numbers: list[int]) -> None:
    seen: dict[str, int] = {}
    for number, (name, *description) in zip(numbers, heads, strict=True):
        if not description:
            raise _refusal(f"Line {number:,} of the gene sets has no tab: {shortened(name, 60)}. {_FORMAT}")
        if not name:
            raise _refusal(f"Line {number:,} of the gene sets has no name. {_FORMAT}")
        if seen.setdefault(name, number) != number:
            raise _refusal(
                f"Lines {seen[name]:,} and {number:,} of the gene sets are both called {shortened(name, 60)}. "
                "Each set needs a name of its own."
            )
