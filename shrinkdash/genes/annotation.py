"""Gene symbols for a study's ids, from a platform file or any table that has both."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.common.arrays import Ints, Mask
from shrinkdash.common.identifiers import ENSEMBL_VERSION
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
_RESPELLINGS = rf"^x(\d)|{ENSEMBL_VERSION}"  # R puts an X before a digit


@dataclass(frozen=True)
class Coverage:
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
    match: Coverage | None = None


@dataclass(frozen=True, eq=False)
class _Join:
    """Equal ids have one number."""

    column: str  # of the annotation
    rows: Ints  # each of the study's ids
    lines: Ints  # each of the column's, from its header on
    matched: Mask  # by row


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
    join = _best_join(annotation, _plain_ids(arrow(study.ids)))
    matched = int(join.matched.sum())
    if misfit := _misfit(study, table, annotation, matched, int(np.count_nonzero(np.bincount(join.lines[1:])))):
        raise _refusal(f"{annotation.name!r} does not fit this table: {misfit}. {file_to_fetch(study, table.platform)}")

    symbol_column = _symbol_column(annotation, join.column)
    ids, names = _named(join.lines, _with_header(annotation, symbol_column), symbol_column)
    name_of_id = np.full(len(join.rows) + len(join.lines), -1)
    name_of_id[ids] = np.arange(len(ids))
    at = name_of_id[join.rows]
    is_named = join.matched & (at >= 0)
    if not is_named.any():
        raise _refusal(f"Column {symbol_column!r} of {annotation.name!r} is empty for all of this table's ids.")
    symbols = names.take(pa.array(at, mask=~is_named)).fill_null("")
    if study.symbols is not None:
        symbols = pc.if_else(join.matched, symbols, arrow(study.symbols))
    match = Coverage(annotation.name, join.column, symbol_column, len(at), matched, int(is_named.sum()))
    return Annotated(_remarked(replace(study, symbols=symbols.to_pandas()), match.remark), match)


def _plain_ids(ids: pa.ChunkedArray) -> pa.ChunkedArray:
    ids = pc.ascii_lower(pc.utf8_trim_whitespace(ids))
    may_differ = any(pc.any(pc.starts_with(ids, start)).as_py() for start in ("x", "ens"))
    return pc.replace_substring_regex(ids, _RESPELLINGS, r"\1\2") if may_differ else ids


def _with_header(annotation: Table, column: str) -> pa.ChunkedArray:
    """A list of ids and symbols often has no header, and then its first line was taken for one."""
    return pa.chunked_array([pa.array([column], pa.large_string()), *arrow(annotation.cells[column]).chunks])


def _join(annotation: Table, column: str, wanted: pa.ChunkedArray) -> _Join:
    both = pa.concat_arrays([*wanted.chunks, *_plain_ids(_with_header(annotation, column)).chunks])
    rows, lines = np.split(pc.dictionary_encode(both).indices.to_numpy().astype(np.intp), [len(wanted)])
    return _Join(column, rows, lines, np.isin(rows, lines) & as_mask(pc.not_equal(wanted, "")))


def _best_join(annotation: Table, wanted: pa.ChunkedArray) -> _Join:
    """On whichever column holds the most of the study's ids, so that its name does not matter."""
    first, *others = annotation.cells
    best = _join(annotation, first, wanted)
    for column in others:
        if not best.matched.all() and arrow(annotation.cells[column]).nbytes <= _LONGEST_ID * len(annotation.cells):
            best = max(best, _join(annotation, column, wanted), key=lambda join: join.matched.sum())
    return best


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


def _filled(column: pd.Series) -> pd.Series:
    """Some of its cells that are not empty."""
    return spread(column[column != ""], 1000).to_pandas()


def _are_numbers(column: pd.Series) -> bool:
    some = _filled(column)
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
    some = _filled(column)
    return not blank_symbols(some).all() and not _are_numbers(some)


def _are_titles(column: pd.Series) -> bool:
    return bool(_filled(column).str.contains(r"\w \w").mean() > 0.5)


def _named(ids: Ints, cells: pa.ChunkedArray, column: str) -> tuple[Ints, pa.ChunkedArray]:
    """The ids that have a symbol, each once. An id on several lines gets the symbols of them all."""
    if key(column) == _ASSIGNMENTS:
        entries = pc.split_pattern(cells, "///")
        ids = ids[pc.list_parent_indices(entries).to_numpy()]
        second = pc.extract_regex(pc.list_flatten(entries), r"^.*?//(?P<symbol>.*?)(?://|$)")
        cells = pc.struct_field(second, "symbol").fill_null("")
    elif column == _DATASET_SYMBOLS:
        cells = pc.replace_substring_regex(cells, _ACCESSION, "")
    cells = pc.utf8_trim_whitespace(cells)
    pairs = pa.table({"id": ids, "symbol": cells}).filter(~blank_symbols(cells.to_pandas()))
    if np.bincount(pairs["id"].to_numpy()).max(initial=0) <= 1:
        return pairs["id"].to_numpy(), pairs["symbol"]
    pairs = pairs.filter(np.asarray(~pairs.to_pandas().duplicated()))
    lists = pairs.group_by("id", use_threads=False).aggregate([("symbol", "list")])
    return lists["id"].to_numpy(), pc.binary_join(lists["symbol_list"], pa.scalar(" /// ", pa.large_string()))
