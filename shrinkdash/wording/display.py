"""A few rows of the results in a biologist's words, for a page or the report. Every cell is text."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.by_gene import AGREEMENTS, by_gene
from shrinkdash.analysis.effects import shrunken_effects
from shrinkdash.analysis.ranking import log10_p
from shrinkdash.analysis.table_view import Lines, line_names
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.common.text import probability, shortened
from shrinkdash.genes.naming import brief, take
from shrinkdash.inputs import Study
from shrinkdash.wording.gene import reasons

PREVIEW_ROWS = 50
_REPORT_LETTERS = 24
_AGREEMENT_WORDS = dict(zip(AGREEMENTS, ("", ", agree", ", mixed", ", disagree"), strict=True))


@dataclass(frozen=True)
class Column:
    key: str  # what it holds, whatever its title
    title: str
    cells: Sequence[str]
    order: str  # the `Order.by` that sorts it
    hint: str = ""
    is_number: bool = True


def _decimals(values: Floats) -> list[str]:
    rounded = (np.round(np.where(np.abs(values) < 1e6, values, 0), 2) + 0.0).tolist()  # adding 0 turns −0 into 0
    pairs = zip(values.tolist(), rounded, strict=True)
    return ["" if math.isnan(value) else f"{near:.2f}" if abs(value) < 1e6 else f"{value:.3g}" for value, near in pairs]


def _rates(rates: Iterable[float]) -> list[str]:
    return ["" if math.isnan(rate) else probability(math.log10(rate)) if rate else "< 1e-300" for rate in rates]


def _measure(study: Study) -> str:
    if study.effect:
        return study.effect.label.replace("fold change", "FC")
    return "z" if study.signed else "|z|"


def _shrunken(analysis: Analysis, rows: Ints, key: str) -> list[str]:
    return _decimals(shrunken_effects(analysis.ranking, analysis.fits[key], rows))


def _evidence_columns(analysis: Analysis, rows: Ints) -> list[Column]:
    """The recommended prior's effect, the raw one, p and the FDR."""
    study, ranking, leading = analysis.study, analysis.ranking, analysis.recommended_prior
    places, measure = ranking.places[rows], _measure(study)
    raw = study.effect.values if study.effect else ranking.z_by_row
    p = ["" if math.isnan(log) else probability(log) for log in log10_p(ranking.z_by_row[rows]).tolist()]
    p = [f"≤ {text}" if text and bound else text for text, bound in zip(p, study.at_least[rows], strict=True)]
    fdr = _rates(np.where(places < 0, np.nan, ranking.q[places]).tolist())
    best_guess = f"The best estimate of the true value, from the {analysis.fits[leading].prior.label} prior."
    return [
        Column("shrunken", f"Shrunken {measure}", _shrunken(analysis, rows, leading), leading, best_guess),
        Column("raw", f"Raw {measure}", _decimals(raw[rows]), "raw", "As measured, with its noise."),
        Column("p", "p", p, "rank"),
        Column("fdr", "FDR", fdr, "rank", "The false discovery rate of a list that ends here (Benjamini–Hochberg)."),
    ]


def _listed(analysis: Analysis, rows: Ints, *, with_reasons: bool) -> Column:
    listed = analysis.recommended
    cells = np.where(listed.holds(analysis.ranking.places[rows]), "✓", "").tolist()
    if with_reasons:
        cells = [cell or f"No: {reasons(listed, row)}" for cell, row in zip(cells, rows.tolist(), strict=True)]
    return Column("why" if with_reasons else "listed", "Recommended", cells, "recommended", is_number=False)


def _probes(analysis: Analysis, genes: Ints) -> Column:
    summary = by_gene(analysis)
    pairs = zip(summary.probes[genes].tolist(), summary.agreement[genes].tolist(), strict=True)
    cells = [f"{count}{_AGREEMENT_WORDS[AGREEMENTS[agreement]]}" for count, agreement in pairs]
    hint = "Agree: all go the same way. Mixed: some go the other way, within noise. Disagree: one does, with p < 0.05."
    title = "Rows" if analysis.ranking.unit == "gene" else f"{analysis.ranking.unit.capitalize()}s"
    return Column("probes", title, cells, "probes", hint, is_number=False)


def _priors(analysis: Analysis, rows: Ints) -> list[Column]:
    columns = []
    for key in analysis.leading_first:
        own = analysis.lists[key]
        pairs = zip(own.holds(analysis.ranking.places[rows]), _shrunken(analysis, rows, key), strict=True)
        hint = f"This prior's shrunken {_measure(analysis.study)}, with ✓ where its own rule selects the gene."
        columns.append(Column(key, own.label, [f"✓ {text}" if held else text for held, text in pairs], key, hint))
    return columns


def gene_columns(
    analysis: Analysis, lines: Lines, *, each_prior: bool = False, with_reasons: bool = False
) -> list[Column]:
    study, rows = analysis.study, lines.rows
    ranks = [f"{place + 1:,}" if place >= 0 else "" for place in analysis.ranking.places[rows].tolist()]
    evidence = _evidence_columns(analysis, rows)
    columns = [
        Column("rank", "Rank", ranks, "rank"),
        Column("name", "Gene", line_names(analysis, lines), "name", is_number=False),
        *([*_priors(analysis, rows), *evidence[1:]] if each_prior else evidence),
        _listed(analysis, rows, with_reasons=with_reasons),
    ]
    if lines.genes is not None:
        columns.append(_probes(analysis, lines.genes))
    if study.symbols is not None:
        columns.append(Column("id", "Id", take(study.ids, rows).tolist(), "id", is_number=False))
    if any(notes := np.asarray(study.notes[rows], object).tolist()):
        columns.append(Column("note", "Note", notes, "rank", is_number=False))
    return columns


def report_columns(analysis: Analysis, rows: Ints, *, each_prior: bool = False) -> list[Column]:
    """Narrow enough for a printed page, whatever the names. Marks that every row has, or none, are left out."""
    columns = []
    for column in gene_columns(analysis, Lines(rows), each_prior=each_prior):
        if column.key == "note" or (column.key == "listed" and len(set(column.cells)) < 2):
            continue
        fit = {"name": brief, "id": shortened}.get(column.key)
        columns.append(replace(column, cells=[fit(cell, _REPORT_LETTERS) for cell in column.cells]) if fit else column)
    return columns


def probe_columns(analysis: Analysis, rows: Ints) -> list[Column]:
    """For the probes of one gene."""
    by_key = {column.key: column for column in gene_columns(analysis, Lines(rows), with_reasons=True)}
    return [by_key[key] for key in ("id", "name", "rank", "shrunken", "raw", "p", "fdr", "why") if key in by_key]


def comparison_columns(found: Mapping[str, tuple[Analysis, int]]) -> list[Column]:
    """One gene's row in each comparison, by the comparison's name. A row of −1 is a gene that it lacks."""
    measures = {_measure(analysis.study) for analysis, _ in found.values()}
    measure = f" {measures.pop()}" if len(measures) == 1 else ""
    titles = {"higher": "Higher in", "shrunken": f"Shrunken{measure}", "raw": f"Raw{measure}", "p": "p", "fdr": "FDR"}
    titles |= {"why": "Recommended"} | ({} if measure else {"scale": "Scale"})
    lines = [_in_comparison(analysis, row) for analysis, row in found.values()]
    numbers = ("shrunken", "raw", "p", "fdr")
    columns = [
        Column(key, title, [line.get(key, "") for line in lines], "", is_number=key in numbers)
        for key, title in titles.items()
    ]
    return [Column("comparison", "Comparison", list(found), "", is_number=False), *(c for c in columns if any(c.cells))]


def _in_comparison(analysis: Analysis, row: int) -> dict[str, str]:
    if row < 0:
        return {"why": "Not in this table"}
    study, rows = analysis.study, np.array([row])
    columns = [*_evidence_columns(analysis, rows), _listed(analysis, rows, with_reasons=True)]
    cells = {column.key: column.cells[0] for column in columns} | {"scale": _measure(study)}
    if study.signed and study.sides and abs(sign := analysis.ranking.directions(rows)[0]) == 1:
        cells["higher"] = study.sides[int(sign < 0)]
    return cells


def as_frame(columns: Iterable[Column]) -> pd.DataFrame:
    return pd.DataFrame({column.title: column.cells for column in columns})


def row_views(study: Study) -> dict[str, Ints]:
    """The sets of input rows worth a look, by name."""
    unused = np.isnan(study.z)
    sets = {"Unused rows": unused, "Used, with a note": ~unused & np.asarray(study.notes != "")}
    counted = {f"{name} ({mask.sum():,})": np.flatnonzero(mask) for name, mask in sets.items() if mask.any()}
    return {"First rows": np.arange(min(PREVIEW_ROWS, len(unused))), **counted}


def input_rows(study: Study, rows: Ints) -> pd.DataFrame:
    """The user's own rows, after the z that each gave and any note on it."""
    ours = {"→ z": study.z[rows].round(3)}
    if (notes := np.asarray(study.notes[rows], object)).any():
        ours["→ note"] = notes
    own = {f"{name} " if name in ours else name: take(cells, rows) for name, cells in study.rows.items()}
    return pd.DataFrame(ours | own)
