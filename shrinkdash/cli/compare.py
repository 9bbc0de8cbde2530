"""`shrinkdash compare`: several comparisons in, a row for each matched gene out."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from shrinkdash.cli import opening, outputs
from shrinkdash.cli.progress import Stages
from shrinkdash.common.limits import MOST_COMPARISONS
from shrinkdash.common.options import add_flags, flag, given_flags
from shrinkdash.common.text import printable
from shrinkdash.exports.joint import write_joint
from shrinkdash.expression.groups import crossed_pairs
from shrinkdash.inputs import Design, Reading
from shrinkdash.inputs.choices import choose, listed
from shrinkdash.joint.settings import Joint
from shrinkdash.refusal import Refusal
from shrinkdash.wording import joint as wording
from shrinkdash.workspace import Comparison, InputFile, Workspace
from shrinkdash.workspace.together import flip, joint_analysis, left_out

# These say something of one comparison alone. The first four come back as flags that may be repeated.
_NOT_SHARED = ("sheet", "contrast", "groups", "flip", "sides", "case_columns", "control_columns", "total_tests", "null")
_ABOUT_ONE_TABLE = ("rows", "gene", "row")
_OPENING = ("sheets", "contrasts", "pairs", "samples", "annotation")


def _parser() -> argparse.ArgumentParser:
    about = "Shrink several comparisons together, and test where they differ."
    parser = argparse.ArgumentParser(
        prog="shrinkdash compare", usage="%(prog)s FILE ... --out joint.csv [flags]", description=about
    )
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="tables, a matrix, or one NAME.shrinkdash")
    outputs.add_output_flags(parser)
    group = parser.add_argument_group("the comparisons (repeat each flag)")
    add = partial(group.add_argument, action="append", metavar="NAME")
    add("--contrast", dest="contrasts", help="a comparison of a file that holds several (default: all)")
    add("--sheet", dest="sheets", help="a workbook's sheet")
    add(
        "--groups",
        dest="pairs",
        nargs=2,
        metavar=("CASE", "CONTROL"),
        help="two groups of a matrix; with --cross, in each condition",
    )
    add("--flip", dest="flips", help="exchange up and down in a comparison, given by its name or its number")
    add_flags(parser, Joint, "setting them side by side")
    opening.add_input_flags(parser, without=_NOT_SHARED + _ABOUT_ONE_TABLE)
    return parser


def _in_each_condition(matrix: Comparison, case: str, control: str) -> list[tuple[str, str]]:
    """Under --cross, KO against WT is a comparison for each condition that has both."""
    with suppress(Refusal):  # it is raised later, with the comparison's name
        if matrix.design.cross and (pairs := crossed_pairs(matrix.source.groupings, case, control)):
            return pairs
    return [(case, control)]


def _comparisons(table: Comparison, parsed: argparse.Namespace, samples: InputFile | None) -> Iterator[Comparison]:
    """Those that one sheet of one file gives."""
    if table.is_matrix or ((samples or parsed.pairs) and len(parsed.files) == 1):
        matrix = table.revised(samples=samples, design=opening.with_flags(Design(), parsed))
        pairs = [crossed for pair in parsed.pairs or () for crossed in _in_each_condition(matrix, *pair)]
        yield from [matrix.sibling(design=replace(matrix.design, groups=pair)) for pair in pairs] or [matrix.sibling()]
        return
    offered: Sequence[str] = ()
    with suppress(Refusal):  # it is raised later, with the file's name
        offered = table.source.guess.contrasts
    if len(offered) < 2:
        yield table
        return
    chosen = [choose(name, offered, "contrast") for name in parsed.contrasts or offered]
    if len(chosen) > MOST_COMPARISONS:
        raise Refusal(
            f"{table.file.name} holds {len(chosen)} comparisons, and at most {MOST_COMPARISONS} go together.",
            flags=f"Repeat --contrast with some of: {listed(chosen, 60)}.",
        )
    for contrast in chosen:
        yield table.sibling(reading=replace(table.reading, contrast=contrast))


def _opened(parsed: argparse.Namespace) -> Workspace:
    workspace, reading = Workspace(), opening.with_flags(Reading(), parsed)
    samples = parsed.samples and InputFile.at(parsed.samples)
    for path in parsed.files:
        for sheet in parsed.sheets or [None]:
            table = Comparison(workspace.file_at(path), replace(reading, sheet=sheet))
            for comparison in _comparisons(table, parsed, samples):
                workspace.add(comparison)
    if parsed.annotation:
        _annotate(workspace, InputFile.at(parsed.annotation))
    if (samples or parsed.pairs or given_flags(Design, parsed)) and not any(c.is_matrix for c in workspace.comparisons):
        raise Refusal("None of these files is an expression matrix.", flags="Leave out the flags for one.")
    if parsed.contrasts and not any(one.reading.contrast for one in workspace.comparisons):
        raise Refusal("None of these files holds several comparisons.", flags="Leave out --contrast.")
    for name, one in zip(workspace.names, workspace.comparisons, strict=True):
        if one.refusal:
            is_own = one.refusal.setting in ("total_tests", "case_columns", "control_columns")
            flags = "Whole tables or named groups are needed here." if is_own else one.refusal.flags
            raise Refusal(f"In {name!r}: {one.refusal.cause}", flags=flags)
    for name, cause in left_out(workspace).items():
        raise Refusal(f"{name!r} cannot be set beside the others: {cause}")
    workspace.position = 0
    return workspace


def _annotate(workspace: Workspace, annotation: InputFile) -> None:
    """The files may be of several platforms, so it goes to those that it fits."""
    annotated = [one.revised(annotation=annotation) for one in workspace.comparisons]
    fits = [not (one.refusal and one.refusal.setting == "annotation") for one in annotated]
    for one, does_fit in zip(workspace.comparisons, fits, strict=True):
        if does_fit or not any(fits):
            workspace.revise(one, annotation=annotation)


def _workspace(files: list[InputFile], parsed: argparse.Namespace) -> Workspace:
    if not any(file.is_saved_analysis for file in files):
        return _opened(parsed)
    given = [*given_flags(Reading, parsed), *given_flags(Design, parsed)]
    if len(files) > 1 or given or any(getattr(parsed, name) for name in _OPENING):
        raise Refusal(
            "A saved analysis holds its own comparisons, and how each is read.",
            flags=f"Leave out {flag(given[0]) if given else 'the other files, and the flags that choose comparisons'}.",
        )
    return opening.reopened(files[0]) or Workspace()


def _position(wanted: str, names: list[str]) -> int:
    if wanted not in names and wanted in [str(number + 1) for number in range(len(names))]:
        return int(wanted) - 1
    try:
        return names.index(choose(wanted, names, "flip"))
    except Refusal:
        flags = f"Give --flip with a number from 1 to {len(names)}, or one of: {listed(names, len(names))}."
        raise Refusal(f"No comparison is called {wanted!r}.", flags=flags) from None


def run(arguments: list[str]) -> int:
    parsed = _parser().parse_intermixed_args(arguments)
    inputs = [*parsed.files, *opening.input_paths(parsed)]
    outputs.check_outputs(parsed, inputs)
    files = [InputFile.at(path) for path in parsed.files]
    stages = Stages(sum(file.size for file in files))
    stages.say("Reading the tables")
    workspace = _workspace(files, parsed)
    for position in {_position(name, workspace.names) for name in parsed.flips or ()}:
        flip(workspace, workspace.names[position])
    workspace.joint = opening.with_flags(workspace.joint, parsed)
    opening.apply_shared_flags(workspace, parsed)
    stages.say("Fitting")
    joint = joint_analysis(workspace)
    if parsed.independent and (idle := wording.no_estimate(joint)):
        raise Refusal(idle, flags="Leave out --independent.")

    own = [(parsed.out, partial(write_joint, joint=joint, kind=outputs.table_kind(parsed.out)))] if parsed.out else []
    written = outputs.write_outputs(parsed, workspace, own, inputs)
    apart = [wording.left_out(*one) for one in left_out(workspace).items()]
    print(*map(printable, [*apart, *wording.summary_lines(joint), "", *written]), sep="\n")
    return 0
