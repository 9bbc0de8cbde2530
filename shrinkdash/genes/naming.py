"""What rows are called."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.common.arrays import Ints, Mask
from shrinkdash.common.text import shortened
from shrinkdash.genes.platforms import likely_platform
from shrinkdash.inputs.numbers import arrow, as_mask, blanks
from shrinkdash.inputs.study import Study

# Matched against the id column's name and one id.
_UNITS = {
    "probe": r"probe|id_ref|_at$|\bILMN_\d|\bA_\d+_P",
    "variant": r"snp|rsid|variant|\brs\d+$",
    "protein": r"protein|uniprot",
    "transcript": r"transcript|target_id|\bENS[A-Z]*T\d",
}
_SAMPLE_ROWS = 20_000
_NO_GENE = ("---", "--Control")  # as Affymetrix and GEO's DataSets write it
_FLY_GENES = ("nan", "na")  # real symbols, unless a script has written one of them for every missing name


def blank_symbols(symbols: pd.Series, column: pd.Series | None = None) -> Mask:
    """Which of these names stand for no gene. `column` is the whole that they are from, if they are only some."""
    column = symbols if column is None else column
    text = pc.utf8_trim_whitespace(arrow(symbols))
    blank = blanks(symbols) | as_mask(pc.is_in(text, pa.array(_NO_GENE, pa.large_string())))
    for word in _FLY_GENES:
        if (is_word := as_mask(pc.equal(text, word))).any() and not _outnumbers_every_gene(word, column):
            blank &= ~is_word
    return blank


def _outnumbers_every_gene(word: str, column: pd.Series) -> bool:
    counts = column.str.strip().value_counts()
    return counts.get(word, 0) > counts[~blanks(counts.index.to_series())].to_numpy().max(initial=0)


def split_symbols(symbols: pd.Series) -> tuple[pa.ChunkedArray, Ints]:
    """Each gene in cells such as "A /// B" or "A;B", with the position of its cell."""
    text = arrow(symbols)
    if pc.any(pc.match_substring(text, ";")).as_py():
        is_list = pc.match_substring_regex(text, r"^[^ ;]+(; ?[^ ;]*)+$")  # in a description, it parts no genes
        text = pc.if_else(is_list, pc.replace_substring(text, ";", "///"), text)
    parts = pc.split_pattern(text, "///")
    return pc.utf8_trim_whitespace(pc.list_flatten(parts)), pc.list_parent_indices(parts).to_numpy()


def row_unit(study: Study) -> str:
    """The word for one row. It is "gene" unless the ids or repeated symbols show otherwise."""
    clue = f"{study.reading.id_column} {study.ids.iloc[len(study.ids) // 2][:100]}"
    for unit, pattern in _UNITS.items():
        if re.search(pattern, clue, re.IGNORECASE):
            return unit
    if likely_platform(study.ids):
        return "probe"
    if study.symbols is None:
        return "gene"
    symbols = study.symbols.iloc[:_SAMPLE_ROWS]
    return "row" if symbols[~blank_symbols(symbols)].duplicated().mean() > 0.01 else "gene"


def row_names(study: Study, rows: Ints) -> list[str]:
    """Each row's symbol, or its id where it has none."""
    ids = take(study.ids, rows)
    if study.symbols is None:
        return ids.tolist()
    symbols = take(study.symbols, rows)
    return np.where(blank_symbols(symbols, study.symbols), ids, symbols).tolist()


def brief(name: str, length: int) -> str:
    """A name that fits. A cell of many genes becomes its first, with a count of the rest."""
    first, *others = name.split("///")
    more = f" +{len(others)}" if others and len(name) > length else ""
    return shortened(first.strip(), length - len(more)) + more if more else shortened(name, length)


def take(column: pd.Series, rows: Ints) -> pd.Series:
    """`column.take(rows)`, for which Arrow would first join all of a large column's chunks into one copy."""
    if len(rows) and (np.diff(rows) == 1).all():
        return column.iloc[rows[0] : rows[-1] + 1].reset_index(drop=True)
    text = arrow(column)
    if text.num_chunks < 2 or not len(rows):
        return column.take(rows).reset_index(drop=True)
    order = np.argsort(rows)
    starts = np.cumsum([0, *map(len, text.chunks)])
    wanted = np.split(rows[order], rows[order].searchsorted(starts[1:-1]))
    parts = [
        chunk.take(some - start) for chunk, some, start in zip(text.chunks, wanted, starts, strict=False) if len(some)
    ]
    return pa.concat_arrays(parts).take(np.argsort(order)).to_pandas()
