"""One made-up table, saved in many ways."""

import gzip
import io
import re
import zipfile
from pathlib import Path

import xlsxwriter

from tests.inputs.made_up import results

OLD_WORKBOOK = Path(__file__).with_name("two_genes.xls")  # written by xlwt
DATA = results(300)
FRAME = DATA[["id", "lfc", "p"]].set_axis(["gene", "logFC", "pvalue"], axis=1)
CSV = FRAME.to_csv(index=False)
TSV = FRAME.to_csv(index=False, sep="\t")
ROWS = [list(FRAME), *FRAME.to_numpy().tolist()]
R_TABLE = FRAME.set_index("gene").to_csv(sep=" ", index_label=False, quoting=2)


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "d-mmm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


def with_changed_sheet(change):
    with zipfile.ZipFile(io.BytesIO(workbook(Results=ROWS))) as original:
        files = {name: original.read(name) for name in original.namelist()}
    return zipped(files | {"xl/worksheets/sheet1.xml": change(files["xl/worksheets/sheet1.xml"])})


SAVED = {
    "tabs": TSV,
    "a header typed with spaces": TSV.replace("\t", " ", 2),
    "semicolons and decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "decimal commas in one column": FRAME.assign(
        logFC=FRAME.logFC.astype(str).str.replace(".", ","), mean=1.5, sd=2.5
    ).to_csv(index=False, sep=";"),
    "aligned": FRAME.to_string(index=False, float_format="%.12g"),
    "space after commas": FRAME.to_csv(index=False, quoting=1).replace(",", ", "),
    "R's short header": R_TABLE,
    "R's short header, back from Excel": R_TABLE.replace(" ", ",").replace("\n", ",\n", 1),
    "each line in one quoted cell": "".join(f'"{line}"\n' for line in CSV.splitlines()),
    "each line in one cell of a workbook": workbook(S=[[line] for line in CSV.replace(",", ";").splitlines()]),
    "space after commas, no quotes": CSV.replace(",", ", "),
    "CR": CSV.replace("\n", "\r"),
    "CRLF with a title": f"My results; final, v2\n\n{CSV}".replace("\n", "\r\n"),
    "export details": f"Made,2024\nSamples,12\nAlpha,0.05\nMethod,t-test\n,,\n{CSV}",
    "comments": f"# one\n# p, t, logFC\n{CSV}# the end\n",
    "commented header": f"## about\n#{TSV}",
    "sep line": "sep=;\n" + CSV.replace(",", ";"),
    "code fence": f"```csv\n{CSV}```\n",
    "empty rows": CSV.replace("\nG0007", "\n\n,,\n  \nG0007") + ",,\n,,\n",
    "joined files": CSV.replace("\nG0007", "\ngene,logFC,pvalue\nG0007"),
    "trailing separators": CSV.replace("\n", ",\n").replace(",\n", "\n", 1),
    "UTF-8 with a mark": CSV.encode("utf-8-sig"),
    "UTF-16": TSV.encode("utf-16"),
    "UTF-16 without a mark": TSV.encode("utf-16-le"),
    "gzip": gzip.compress(TSV.encode()),
    "gzip twice": gzip.compress(gzip.compress(CSV.encode("utf-16"))),
    "zip": zipped({"results.csv": CSV}),
    "zip of a folder on a Mac": zipped({"a/": "", "a/b.tsv": TSV, "a/.DS_Store": "x", "__MACOSX/a/._b.tsv": "x"}),
    "zip of a workbook": zipped({"results.xlsx": workbook(Results=ROWS)}),
    "mixed line ends": CSV.replace("\n", "\r\n", 100).replace("\nG02", "\rG02"),
    "every note ends in a line break": FRAME.assign(note="a protein\n").to_csv(index=False),
    "notes of several lines": FRAME.assign(note="one, two, three, four\n\nfive, six, seven, eight").to_csv(index=False),
    "notes that list names": FRAME.assign(note="binds A,B\nand C,D,E,F\n").to_csv(index=False),
    "a header on two lines": CSV.replace("pvalue", '"p\nvalue"'),
    "a stray quotation mark in the title": f'"Final results\n{TSV}',
    "workbook without addresses": with_changed_sheet(lambda xml: re.sub(rb' r="\w+"', b"", xml)),
    "workbook with a far cell that is only formatted": with_changed_sheet(
        lambda xml: xml.replace(b"</sheetData>", b'<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>')
    ),
    "Parquet": FRAME.set_index("gene").to_parquet(),
    "workbook": workbook(Results=ROWS),
    "workbook with a title, notes and numbers as text": workbook(
        Notes=[["pvalue", "the raw p-value"], ["logFC", "the effect"]],
        Results=[["Table S2"], [], *([str(cell) for cell in row] for row in ROWS)],
        Empty=[],
    ),
}
