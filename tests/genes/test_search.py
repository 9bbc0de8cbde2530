"""Finding genes, and which genes a row stands for."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from shrinkdash.analysis import Source
from shrinkdash.cli import main
from shrinkdash.common.app_files import APP_ROOT
from shrinkdash.genes.index import GeneIndex
from shrinkdash.genes.naming import brief, row_names, take
from shrinkdash.genes.search import search


@pytest.fixture
def study(limma_table, save):
    limma_table.loc[[10, 11, 12], "Gene.symbol"] = ["TP53 /// WRAP53", "heat shock 70", "CA9-AS1 antisense RNA"]
    return Source.open(save(limma_table)).study


def text(*cells):
    return pa.array(cells, pa.large_string()).to_pandas()


@pytest.mark.parametrize(
    ("query", "rows", "missing"),
    [
        ("g1", [2, 3], ()),
        ("tp53 /// wrap53", [10], ()),
        ("wrap53, 0007_AT\nnope", [7, 10], ("nope",)),
        ('"G1"\t"G2";', [2, 3, 4, 5], ()),
        ("Heat shock 70", [11], ()),
        ("heat shock, G1", [2, 3, 11], ()),
        ("shoc", [11], ()),
        ("CA9, TP5, G1", [2, 3], ("CA9", "TP5")),  # in a list, a part of a name is another gene
        ("(.*", [], ("(.*",)),
        (",", [], ()),
    ],
)
def test_search(study, query, rows, missing):
    found = search(study, query)
    assert (found.rows.tolist(), found.missing) == (rows, missing)


@pytest.mark.parametrize("query", ["CST3, CD33, MPO", "CST3 CD33 MPO", "CYSTATIN A, Zyxin"])
def test_a_list_finds_among_descriptions_what_each_name_finds_alone(query):
    study = Source.open(APP_ROOT / "sample_data" / "golub.csv").study
    found = search(study, query)
    assert not found.missing
    assert len(found.by_term) == (2 if "Zyxin" in query else 3)
    for term, rows in found.by_term.items():
        assert rows.tolist() == search(study, term).rows.tolist()
        assert all(term.lower() in name.lower() for name in row_names(study, rows))


def test_a_gene_that_is_not_utf8_is_refused_plainly(limma_table, save, capsys):
    assert main(["fit", str(save(limma_table)), "--gene", "G\udcff"]) == 2
    assert "Not in the table: G\ufffd" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("symbols", "genes"),
    [
        (["nan", "na", "w", "NA", "", "---", "NaN"], ["nan", "na", "w"]),
        (["nan", "nan", "w", "w", "", "", ""], ["nan", "w"]),
        (["nan", "nan", "nan", "w", "w", "na"], ["w", "na"]),  # a script's word for a missing name
    ],
)
def test_the_fly_genes_nan_and_na_are_genes(symbols, genes):
    assert GeneIndex(text(*map(str, range(len(symbols)))), text(*symbols)).names.to_pylist() == genes


@pytest.mark.parametrize("seed", range(5))
def test_the_index_matches_a_plain_loop(seed):
    rng = np.random.default_rng(seed)
    members = [rng.choice(list("ABCDEFGHabc"), rng.integers(4)).tolist() for _ in range(40)]
    index = GeneIndex(text(*map(str, range(40))), text(*(rng.choice([" /// ", ";"]).join(some) for some in members)))
    order, first = rng.permutation(40)[:25], {}
    for row in order:
        for name in members[row]:
            first.setdefault(name, row)
    genes, rows = index.first(order)
    assert list(zip(index.names.take(genes).to_pylist(), rows, strict=True)) == list(first.items())
    assert index.without_repeats(order).tolist() == [row for row in order if row in first.values() or not members[row]]
    assert index.rows_of(index.find(["a"])).tolist() == [row for row in range(40) if "a" in members[row]]
    assert index.find(["h", "Z"]).tolist() == [index.names.to_pylist().index("H"), -1]


def test_take_matches_pandas_across_chunks():
    column = pa.chunked_array([["a", "b"], [], ["c"], ["d", "e"]], pa.large_string()).to_pandas()
    for rows in ([4, 0, 2, 2], [1, 2, 3], [3], []):
        assert take(column, np.array(rows, np.intp)).tolist() == pd.Series(column).take(rows).tolist()


def test_a_long_list_of_symbols_keeps_its_first_and_counts_the_rest():
    assert [brief(name, 10) for name in ("A///B", "HBA1 /// HBA2 /// HBB", "x" * 30)] == [
        "A///B",
        "HBA1 +2",
        "x" * 9 + "…",
    ]
