"""Every row and column of a file reaches the table, whatever its text holds."""

import numpy as np
import pytest

from tests.inputs.made_up import table_of


def test_short_rows_keep_their_place():
    assert table_of("gene\tp\tnote\na\t0.1\tx\nb\nc\t0.3\n").cells.to_numpy().tolist() == [
        ["a", "0.1", "x"],
        ["b", "", ""],
        ["c", "0.3", ""],
    ]


def test_a_line_break_in_quotes_is_text():
    assert list(table_of('gene,p\n"a\nb",0.1\nc,0.2\n').cells.gene) == ["a\nb", "c"]


def test_line_breaks_in_quotes_are_text_throughout_a_large_file():
    cells = table_of("gene,p\n" + '"a\nb\nc\nd\ne\nf\ng\nh\ni\nj",0.1\n' * 200_000).cells
    assert (len(cells), cells.gene.nunique(), cells.p.nunique()) == (200_000, 1, 1)


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("rows", [300, 60_000])  # the second spans several of Arrow's blocks
@pytest.mark.parametrize("marks", [(0,), (100,), (-1,), (100, 101), (100, 250), (5, -2)], ids=str)
def test_a_stray_quotation_mark_loses_no_row(separator, rows, marks):
    titles = ["a gene product " * 5] * rows
    for place in marks:
        titles[place] = '"' + titles[place]
    lines = [separator.join([f"g{row}", title, "0.25"]) for row, title in enumerate(titles)]
    cells = table_of("\n".join([separator.join(["gene", "title", "p"]), *lines, ""])).cells
    assert list(cells.title) == titles
    assert set(cells.p) == {"0.25"}


@pytest.mark.parametrize("seed", range(80))
def test_quotation_marks_anywhere_keep_every_row(seed):
    rng = np.random.default_rng(seed)
    rows = [[f"g{row}", rng.choice(["kinase", "a protein", "5 prime"]), f"{rng.random():.3f}", "x"] for row in range(9)]
    for row, column in zip(rng.choice(9, 2, replace=False), rng.integers(4, size=2), strict=True):
        rows[row][column] = rng.choice(['"{}', '"{}', '{}"']).format(rows[row][column])
    content = "\n".join(map(rng.choice([",", "\t", ";"]).join, [["gene", "title", "p", "note"], *rows]))
    cells = table_of(content).cells
    assert [[cell.strip('"') for cell in row] for row in cells.to_numpy()] == [[c.strip('"') for c in r] for r in rows]


def test_columns_of_one_name_are_known_as_such():
    table = table_of("gene,KO,KO,WT,KO (2)\na,1.5,2.5,3.5,4.5\n")
    assert table.cells.iloc[0].tolist() == ["a", "1.5", "2.5", "3.5", "4.5"]
    assert table.repeated_names == {"KO": ("KO", "KO (2)")}


def test_a_table_of_text_keeps_its_columns():
    rows = [[f"p{row}", "about " * (row % 7) + "1.5 kb, or 2.5" * (row % 2), "A"] for row in range(40)]
    for separator in "\t;":
        content = "\n".join(map(separator.join, [["probe", "title", "symbol"], *rows]))
        assert table_of(content).cells.to_numpy().tolist() == rows


@pytest.mark.parametrize("no_number", ["", "---"])
@pytest.mark.parametrize("place", [0, 7])
def test_a_gene_s_title_is_no_header(place, no_number):
    rows = [[f"p{row}", "Sym", "a kinase", str(1000 + row)] for row in range(20)]
    rows[place][2:] = ["actin beta", no_number]
    content = "\n".join(map(",".join, [["probe", "symbol", "title", "Entrez"], *rows]))
    assert table_of(content).cells.to_numpy().tolist() == rows


@pytest.mark.parametrize("first", ["#DIV/0!", "about 20", "２０．５"])
def test_a_first_row_whose_number_is_text_is_no_header(first):
    cells = table_of(f"sample,arm,age\nS0,KO,{first}\n" + "".join(f"S{row},WT,21.5\n" for row in range(1, 6))).cells
    assert (list(cells), len(cells)) == (["sample", "arm", "age"], 6)


def test_a_row_that_is_taken_for_a_comment_is_counted():
    table = table_of("gene,p\na,0.1\nb,0.2\n# c,0.3\nd,0.4\n# the end\n")
    assert list(table.cells.gene) == ["a", "b", "d"]
    assert "leaves out 1 row" in table.remarks[0]


def test_the_column_that_pandas_calls_0_is_no_gene():
    assert table_of(",0\na,0.1\nb,0.2\nc,0.3\nd,0.4\n").cells.to_numpy()[0].tolist() == ["a", "0.1"]


@pytest.mark.parametrize("before", ["", "Genes\t"])
def test_perseus_s_rows_are_no_genes_wherever_their_tags_stand(before):
    rows = ["KO 1\tWT 1\tScore", "#!{Type}E\tE\tN", "#!{C:Group}KO\tWT\t", *["21.5\t22.5\t3.5"] * 6]
    labels = [before, *(f"{cell}\t" if before else "" for cell in ["T", "", *"abcdef"])]
    table = table_of("".join(f"{label}{row}\n" for label, row in zip(labels, rows, strict=True)))
    assert (len(table.cells), table.samples) == (6, ("KO 1", "WT 1"))
    assert table.sample_annotations == {"Group": {"KO 1": "KO", "WT 1": "WT"}}
