"""How often any gene set is called when one real group of samples is split at random, so that every call is false.

The sets are KEGG's, from Debian's r-bioc-org.hs.eg.db, or those of the GMT file that SHRINKDASH_GMT names. Probes'
symbols come from that package, r-bioc-annotate and r-bioc-geoquery.
"""

import io
import os
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import stdtr

from benchmarks.real_matrices import NULL_GROUPS, load, null_splits
from shrinkdash.analysis.ranking import step_up
from shrinkdash.enrichment.competitive import contrast_with_rest
from shrinkdash.enrichment.gmt import GeneSets, read_gmt
from shrinkdash.enrichment.overlap import Overlap
from shrinkdash.enrichment.standing import SET_FDR, Standing, tested
from shrinkdash.expression.linear_model import Contrast, LinearModel
from shrinkdash.expression.terms import Terms
from shrinkdash.genes.index import GeneIndex
from shrinkdash.inputs import read_table

SIZES, SPLITS = (3, 4, 8), 150

_HUMAN = "suppressMessages(library(org.Hs.eg.db)); symbol <- unlist(as.list(org.Hs.egSYMBOL));"
_KEGG = """sets <- as.list(org.Hs.egPATH2EG)
    writeLines(paste(names(sets), "na", sapply(sets, function(ids) paste(symbol[ids], collapse = "\t")), sep = "\t"))"""
_SYMBOLS = {
    "golub": _HUMAN
    + """data(golub, package = "multtest"); probes <- golub.gnames[, 3]
        genes <- unlist(mget(sub("_.*", "", probes), org.Hs.egACCNUM2EG, ifnotfound = NA))
        write.csv(setNames(symbol[genes[sub("_.*", "", probes)]], probes))""",
    "chiaretti": 'data(hgu95Asym, package = "annotate"); write.csv(unlist(as.list(hgu95Asym)))',
}


def _r(script: str) -> bytes:
    return subprocess.run(["Rscript", "-"], input=script.encode(), capture_output=True, check=True).stdout


def _sets() -> GeneSets:
    given = os.environ.get("SHRINKDASH_GMT")
    return read_gmt(Path(given) if given else _r(_HUMAN + _KEGG), "sets.gmt")


@cache
def _index(study: str) -> GeneIndex:
    if study in _SYMBOLS:
        symbols = pd.read_csv(io.BytesIO(_r(_SYMBOLS[study])), index_col=0, dtype="str").iloc[:, 0]
    else:
        family = Path(_r('cat(system.file("extdata/GSE781_family.soft.gz", package = "GEOquery"))').decode())
        symbols = read_table(family, family.name, "GPL96").platform_table.cells.set_index("ID")["Gene Symbol"]
    probes = pd.Series(load(study).probes, dtype="str")
    return GeneIndex(probes, probes.map(symbols).fillna("").astype("str"))


def _passing_at_a_fixed_correlation(standing: Standing) -> int:
    """The usual test on a ranking, which takes every set's correlation to be 0.01."""
    z, sizes = standing.genes.z, standing.sizes
    t = contrast_with_rest(standing.membership, z, 1 + (sizes - 1) * 0.01)[standing.order]
    return int((step_up(np.sort(2 * stdtr(len(z) - 2, -np.abs(t))), len(t)) <= SET_FDR).sum())


def measure() -> pd.DataFrame:
    sets, records = _sets(), []
    for name, (study, _) in NULL_GROUPS.items():
        index = _index(study)
        shared = Overlap(sets, index, index.find(sets.genes))
        for size in SIZES:
            terms = Terms.unadjusted(("a", "b"), np.arange(2).repeat(size))
            for halves in null_splits(name, size, SPLITS):
                contrast = Contrast(LinearModel(np.hstack(halves), terms), "a", "b")
                standing = tested(shared, contrast, np.flatnonzero(np.isfinite(contrast.tests.t)))
                called = standing.passing > 0, _passing_at_a_fixed_correlation(standing) > 0
                records += [(row, *called) for row in (name, f"{size} a group", "All")]
    table = pd.DataFrame(records, columns=["row", "Any set, as tested here", "Any set, at a fixed correlation"])
    order = [*NULL_GROUPS, *(f"{size} a group" for size in SIZES), "All"]
    return table.groupby("row").mean().loc[order].map("{:.1%}".format)
