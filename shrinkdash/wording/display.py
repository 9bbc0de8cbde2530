"""A few rows of the results in a biologist's words, for a page or the report."""

import numpy as np
import pandas as pd

from shrinkdash.analysis.comparison import Analysis
from shrinkdash.analysis.results import computed_columns
from shrinkdash.common.arrays import Ints
from shrinkdash.genes.naming import row_names, take
from shrinkdash.inputs import Study
from shrinkdash.wording.summary import p_text

PREVIEW_ROWS = 50
SCIENTIFIC_COLUMNS = ("p", "FDR")


def display_table(analysis: Analysis, rows: Ints) -> pd.DataFrame:
    study, ranking = analysis.study, analysis.ranking
    columns = {name: np.asarray(values) for name, values in computed_columns(analysis, rows, with_bounds=False).items()}
    shown = {"Rank": pd.array(columns["z_rank"], "Int64"), "Gene": row_names(ranking.study, rows)}
    shown |= {
        gene_list.label: np.where(columns[f"{key}_selected"], "✓", "") for key, gene_list in analysis.lists.items()
    }
    has_effects = study.effect is not None and not np.isnan(columns["raw_effect"]).all()
    z = "z" if study.signed else "|z|"
    if study.effect and has_effects:
        shown[f"Raw {study.effect.label.replace('fold change', 'FC')}"] = columns["raw_effect"]
        shown |= {f"Shrunken, {one.label}": columns[f"{key}_effect"] for key, one in analysis.lists.items()}
    p, q = columns["p_from_z"], columns["bh_q"]
    if (p == 0).any():  # too small for a float, so shown as text
        p = np.array(["" if np.isnan(size) else p_text(size) for size in columns["z"]])
        q = np.array(["" if np.isnan(rate) else f"{rate:.2e}" if rate else "< 1e-300" for rate in q])
    shown |= {"p": p, "FDR": q, z: columns["z"]}
    if study.signed:
        shown["Direction"] = columns["direction"]
    if not has_effects:
        shown |= {f"Shrunken {z}, {one.label}": columns[f"{key}_mean"] for key, one in analysis.lists.items()}
    shown["Tier"] = columns["tier"]
    if study.symbols is not None:
        shown["Id"] = columns["id"]
    if (columns["note"] != "").any():
        shown["Note"] = columns["note"]
    table = pd.DataFrame(shown)
    estimates = [name for name in table.select_dtypes("float") if name not in SCIENTIFIC_COLUMNS]
    table[estimates] = table[estimates].round(2) + 0.0  # adding 0 turns −0 into 0
    return table


def in_view(analysis: Analysis, rows: Ints, *, selected_only: bool, by_effect: bool) -> Ints:
    """Rows that come strongest first, narrowed and put in order for the table."""
    if selected_only:
        rows = rows[analysis.broadest.holds(analysis.ranking.places[rows])]
    if by_effect and analysis.study.effect:
        rows = rows[np.argsort(-np.abs(analysis.study.effect.values[rows]), kind="stable")]
    return rows


def estimate_lines(analysis: Analysis, row: int, key: str) -> list[str]:
    """One gene's shrunken estimates under one prior."""
    values = {name: np.asarray(column)[0] for name, column in computed_columns(analysis, np.array([row])).items()}
    level = f"{100 * analysis.rule.interval:g}%"

    def estimate(what: str, middle: str, prefix: str) -> str:
        mean, lower, upper = (
            round(values[f"{key}_{name}"], 2) + 0.0 for name in (middle, f"{prefix}lower", f"{prefix}upper")
        )
        if lower == upper == 0:
            return f"Shrunken {what}: {mean:.2f} (at least {level} sure to be about 0)"
        return f"Shrunken {what}: {mean:.2f}" + ("" if np.isnan(lower) else f" ({level}: {lower:.2f} to {upper:.2f})")

    lines = [estimate("z", "mean", ""), f"Shrinkage coefficient: {values[f'{key}_coefficient']:.3f}"]
    if analysis.study.effect and not np.isnan(values[f"{key}_effect"]):
        lines.insert(0, estimate(analysis.study.effect.label, "effect", "effect_"))
    if f"{key}_lfsr" in values:
        lines.append(f"Local false sign rate: {values[f'{key}_lfsr']:.2g}; local FDR: {values[f'{key}_lfdr']:.2g}")
    return lines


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
