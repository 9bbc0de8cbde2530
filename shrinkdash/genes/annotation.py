"""Gene symbols for a study's ids, from a platform file or any table that has both."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.genes.naming import blank_symbols
from shrinkdash.genes.platforms import file_to_fetch, why_no_symbols
from shrinkdash.inputs.choices import listed
from shrinkdash.inputs.layouts.names import key, parse
from shrinkdash.inputs.numbers import arrow, as_mask, spread
from shrinkdash.inputs.reading import column_or_none
from shrinkdash.inputs.study import Study
from shrinkdash.inputs.table import Table
from shrinkdash.refusal import Refusal

_ASSIGNMENTS = "geneassignment"  # Affymetrix's "accession // symbol // title // … /// accession // symbol // …"
_MAKERS_NAMES = (_ASSIGNMENTS, "ucscrefgenename", "associatedgenename", "officialsymbol", "mirnaid", "orf")
_DATASET_SYMBOLS = "IDENTIFIER"  # in a GEO DataSet: the symbol, or a GenBank accession where there is none
_ACCESSION = r"^([A-Z]\d{5}|[A-Z]{2}\d{6}|[NX][MR]_\d+)$"
_LONGEST_ID = 100  # bytes, on average: longer columns are descriptions
_RESPELLINGS = r"^x(\d)|^(ens[a-z]*\d+)\.\d+$"  # R's X before a digit, and Ensembl's version


@dataclass(frozen=True)
class Match:
    """How well an annotation fits, counted in the study's rows."""

    file: str
    id_column: str
    symbol_column: str
    rows: int
    matched: int
    named: int  # matched, and given a symbol

    @property
    def remark(self) -> str:
        return (
            f"Gene symbols are from column {self.symbol_column!r} of {self.file!r}: {self.matched:,} of "
            f"{self.rows:,} ids matched, and {self.named:,} of those name a gene."
        )


@dataclass(frozen=True, eq=False)
class Annotated:
    study: Study
    match: Match | None = None


def annotate(study: Study, table: Table, annotation: Table | None = None) -> Annotated:
    """The study of `table`, with symbols from the annotation or else from the platform that the file brings."""
    if annotation is not None:
        return _annotated(study, table, annotation.platform_table or annotation)
    if table.platform_table is not None and study.symbols is None:
        try:
            return _annotated(study, table, table.platform_table)
        except Refusal as refusal:  # she did not ask for it, so the fit goes on without
            return Annotated(_remarked(study, f"The file's own platform gives no gene symbols. {refusal.cause}"))
    advice = why_no_symbols(study, table.platform)
    return Annotated(_remarked(study, advice) if advice else study)


def _remarked(study: Study, remark: str) -> Study:
    return replace(study, remarks=(*study.remarks, remark))


def _refusal(cause: str) -> Refusal:
    return Refusal(cause.strip(), setting="annotation", flags="Give another --annotation, or none.")


def _annotated(study: Study, table: Table, annotation: Table) -> Annotated:
    if column_or_none(study.reading.id_column) is None:
        raise _refusal("The table has no column of ids to look up in an annotation.")
    wanted = _plain_ids(arrow(study.ids))
    id_column = _id_column(annotation, wanted)
    ids = _plain_ids(_cells(annotation, id_column, wanted, id_column))
    matched = as_mask(pc.is_in(wanted, ids))
    if misfit := _misfit(study, table, annotation, int(matched.sum()), pc.count_distinct(ids).as_py()):
        raise _refusal(f"{annotation.name!r} does not fit this table: {misfit}. {file_to_fetch(study, table.platform)}")

    symbol_column = _symbol_column(annotation, id_column)
    ids, names = _named(ids, _cells(annotation, symbol_column, wanted, id_column), symbol_column)
    symbols = names.take(pc.index_in(wanted, ids))
    named = len(symbols) - symbols.null_count
    if not named:
        raise _refusal(f"Column {symbol_column!r} of {annotation.name!r} is empty for all of this table's ids.")
    symbols = symbols.fill_null("")
    if study.symbols is not None:
        symbols = pc.if_else(matched, symbols, arrow(study.symbols))
    match = Match(annotation.name, id_column, symbol_column, len(matched), int(matched.sum()), named)
    return Annotated(_remarked(replace(study, symbols=symbols.to_pandas()), match.remark), match)


def _plain_ids(ids: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.replace_substring_regex(pc.utf8_lower(pc.utf8_trim_whitespace(ids)), _RESPELLINGS, r"\1\2")


def _cells(annotation: Table, column: str, wanted: pa.ChunkedArray, id_column: str) -> pa.ChunkedArray:
    """A list of ids and symbols often has no header, and then its first line was taken for one."""
    cells = arrow(annotation.cells[column])
    if not pc.is_in(_plain_ids(pa.array([id_column], pa.large_string())), wanted)[0].as_py():
        return cells
    return pa.chunked_array([pa.array([column], pa.large_string()), *cells.chunks])


def _id_column(annotation: Table, wanted: pa.ChunkedArray) -> str:
    """Whichever holds the most of the study's ids, so that its name does not matter."""
    held = dict.fromkeys(annotation.cells, 0)
    for column, cells in annotation.cells.items():
        text = arrow(cells)
        if text.nbytes <= _LONGEST_ID * len(text):
            held[column] = pc.sum(pc.and_(pc.is_in(wanted, _plain_ids(text)), pc.not_equal(wanted, ""))).as_py()
        if held[column] == len(wanted):
            break
    return max(held, key=held.__getitem__)


def _misfit(study: Study, table: Table, annotation: Table, matched: int, offered: int) -> str:
    """Why this is another array's annotation, or ""."""
    # Many arrays number their spots from 1, so numbers that match prove nothing.
    if len({table.platform, annotation.platform} - {""}) == 2 and _are_numbers(study.ids):
        return f"it describes {annotation.platform}, whose numbers may stand for other probes"
    # A platform lists every probe of its array, but any other table may list only some.
    needed = len(study.ids) if annotation.platform else min(len(study.ids), offered)
    if matched and 2 * matched >= needed:
        return ""
    return f"it has {matched:,} of the table's {len(study.ids):,} ids, which are like {listed(study.ids[:3].tolist())}"


def _are_numbers(column: pd.Series) -> bool:
    some = spread(column, 1000).to_pandas()
    return bool(some[~blank_symbols(some)].str.fullmatch(r"[\d\s/;,.]+").mean() > 0.5)


def _symbol_column(annotation: Table, id_column: str) -> str:
    others = [column for column in annotation.cells if column != id_column]
    names = sorted((name for name in map(parse, others) if name.role == "symbol"), key=lambda name: name.rank)
    makers = [column for term in _MAKERS_NAMES for column in others if key(column) == term]
    # A platform's bare "NAME" is the probe's own, and its "GENE" is often a number.
    offered = [*(name.column for name in names if not (annotation.platform and name.term == "name")), *makers]
    if annotation.platform:
        offered += [column for column in others if column == _DATASET_SYMBOLS]
    elif len(others) == 1:
        offered += others
    usable = [column for column in offered if _has_names(annotation.cells[column])]
    if not usable:
        raise _refusal(
            f"No column of {annotation.name!r} holds gene symbols. "
            f"Its columns are {listed(list(annotation.cells), 12)}. If one of them does, call it 'symbol'."
        )
    return min(usable, key=lambda column: key(column) != _ASSIGNMENTS and _are_titles(annotation.cells[column]))


def _has_names(column: pd.Series) -> bool:
    return not blank_symbols(column).all() and not _are_numbers(column)


def _are_titles(column: pd.Series) -> bool:
    some = spread(column, 1000).to_pandas()
    return bool(some[some != ""].str.contains(r"\w \w").mean() > 0.5)


def _named(ids: pa.ChunkedArray, cells: pa.ChunkedArray, column: str) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    """The ids that have a symbol, each once. An id on several lines gets the symbols of them all."""
    if key(column) == _ASSIGNMENTS:
        entries = pc.split_pattern(cells, "///")
        ids = ids.take(pc.list_parent_indices(entries))
        second = pc.extract_regex(pc.list_flatten(entries), r"^.*?//(?P<symbol>.*?)(?://|$)")
        cells = pc.struct_field(second, "symbol").fill_null("")
    elif column == _DATASET_SYMBOLS:
        cells = pc.replace_substring_regex(cells, _ACCESSION, "")
    cells = pc.utf8_trim_whitespace(cells)
    text = cells.to_pandas()
    pairs = pa.table({"id": ids, "symbol": cells}).filter(~blank_symbols(text) & as_mask(pc.not_equal(ids, "")))
    if pc.count_distinct(pairs["id"]).as_py() == len(pairs):
        return pairs["id"], pairs["symbol"]
    pairs = pairs.filter(np.asarray(~pairs.to_pandas().duplicated()))
    lists = pairs.group_by("id", use_threads=False).aggregate([("symbol", "list")])
    return lists["id"], pc.binary_join(lists["symbol_list"], pa.scalar(" /// ", pa.large_string()))
