"""`shrinkdash fit`: a table in, the results out."""

import argparse
from functools import partial
from pathlib import Path

from shrinkdash.cli import opening, outputs
from shrinkdash.cli.files import Writer, writer
from shrinkdash.cli.progress import Stages
from shrinkdash.common.options import from_flags
from shrinkdash.common.text import printable
from shrinkdash.exports import tables
from shrinkdash.exports.gene_lists import gene_list_files
from shrinkdash.inputs.choices import choose
from shrinkdash.wording.command import summary_lines
from shrinkdash.wording.gene import by_gene_note
from shrinkdash.workspace import Comparison, InputFile, Workspace
from shrinkdash.workspace.output import Output


def _parser() -> argparse.ArgumentParser:
    about = "Fit a table of p-values or z-scores, an expression matrix or a saved analysis, and print a summary."
    parser = argparse.ArgumentParser(
        prog="shrinkdash fit", usage="%(prog)s FILE --out results.csv [flags]", description=about
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="a table, a GEO or GCT file, or NAME.shrinkdash")
    outputs.add_output_flags(parser)
    parser.add_argument("--lists", type=Path, metavar="FOLDER", help="up, down and background lists, and a .rnk file")
    parser.add_argument(
        "--comparison", metavar="NAME", help="which comparison of a saved analysis, if not the one that was in view"
    )
    opening.add_input_flags(parser)
    return parser


def _workspace(file: InputFile, parsed: argparse.Namespace) -> Workspace:
    if (workspace := opening.reopened(file)) is None:
        workspace = Workspace()
        workspace.add(Comparison(file))
    if parsed.comparison is not None:
        workspace.position = workspace.names.index(choose(parsed.comparison, workspace.names, "comparison"))
    workspace.revise(**opening.comparison_flags(workspace, parsed))
    opening.apply_shared_flags(workspace, parsed)
    return workspace


def run(arguments: list[str]) -> int:
    parsed = _parser().parse_args(arguments)
    inputs = [parsed.file, *opening.input_paths(parsed)]
    outputs.check_outputs(parsed, inputs)
    file = InputFile.at(parsed.file)
    stages = Stages(file.size)
    workspace = _workspace(file, parsed)
    stages.say("Reading the table")
    stages.say(f"Fitting {len(workspace.current.source.study.z):,} rows")
    analysis = workspace.analysis()
    if parsed.gene or parsed.row:
        workspace.revise(picks=tuple(from_flags(Output, parsed).chosen_rows(analysis).tolist()))

    own: list[tuple[Path, Writer]] = []
    if parsed.out:
        table = partial(tables.write_table, analysis=analysis, output=workspace.output, progress=stages.written)
        own.append((parsed.out, partial(table, kind=outputs.table_kind(parsed.out))))
    if parsed.lists:
        lists = (one for files in gene_list_files(analysis).values() for one in files)
        own += [(parsed.lists / one.name, writer(one.make)) for one in lists]
    written = outputs.write_outputs(parsed, workspace, own, inputs)
    by_gene = [by_gene_note(analysis)] if workspace.output.rows == "genes" else []
    print(*map(printable, [*summary_lines(analysis), "", *by_gene, *written]), sep="\n")
    return 0
