"""From flags to a workspace, for every command that analyses files."""

import argparse
from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from typing import Any

from shrinkdash.analysis import Model, Rule
from shrinkdash.analysis.rule import idle_settings
from shrinkdash.common.options import add_flags, flag, given_flags
from shrinkdash.inputs import Design, Reading
from shrinkdash.refusal import Refusal
from shrinkdash.workspace import About, InputFile, Workspace
from shrinkdash.workspace.output import Output

_GROUPS = {
    Reading: "reading the table (each is guessed unless given)",
    Design: "an expression matrix",
    Model: "the priors",
    Rule: "choosing a list",
    Output: "what the files hold",
    About: "the analysis",
}
_INPUTS = {
    "samples": ("SHEET", "a sample sheet or CLS file, when FILE is a matrix"),
    "annotation": ("FILE", "probe ids with their gene symbols, such as a GEO platform file"),
    "gene_sets": ("FILE", "gene sets, as a GMT file"),
}


def add_input_flags(parser: argparse.ArgumentParser, without: Container[str] = ()) -> None:
    for name, (metavar, text) in _INPUTS.items():
        parser.add_argument(flag(name), type=Path, metavar=metavar, help=text)
    for settings, title in _GROUPS.items():
        add_flags(parser, settings, title, without)


def input_paths(parsed: argparse.Namespace) -> list[Path]:
    """Those beside the tables themselves."""
    return [path for name in _INPUTS if (path := getattr(parsed, name))]


def reopened(file: InputFile) -> Workspace | None:
    """The workspace in a saved analysis; None for any other file."""
    if not file.is_saved_analysis:
        return None
    from shrinkdash.workspace.saved import reopen  # pydantic is slow to import

    return reopen(file.content)


def with_flags(settings: Any, parsed: argparse.Namespace) -> Any:
    return replace(settings, **given_flags(settings, parsed))


def comparison_flags(workspace: Workspace, parsed: argparse.Namespace) -> dict[str, Any]:
    """What the flags change in the current comparison, for `Workspace.revise`."""
    files = {role: workspace.file_at(path) for role in ("samples", "annotation") if (path := getattr(parsed, role))}
    current = workspace.current
    return files | {"reading": with_flags(current.reading, parsed), "design": with_flags(current.design, parsed)}


def apply_shared_flags(workspace: Workspace, parsed: argparse.Namespace) -> None:
    """A flag overrides what a saved analysis says. One that could have no effect is refused."""
    parsed.rule = parsed.rule or next((name for name in ("fdr", "top") if getattr(parsed, name) is not None), None)
    if parsed.gene_sets:
        from shrinkdash.workspace.gene_sets import use_gene_sets  # scipy.sparse is slow to import

        use_gene_sets(workspace, workspace.file_at(parsed.gene_sets))
    workspace.model, workspace.rule = with_flags(workspace.model, parsed), with_flags(workspace.rule, parsed)
    workspace.output, workspace.about = with_flags(workspace.output, parsed), with_flags(workspace.about, parsed)
    if not workspace.gene_sets and (needs := [name for name in ("gene_set", "enrichment") if getattr(parsed, name)]):
        raise Refusal(f"{flag(needs[0])} needs gene sets. Give a GMT file with --gene-sets.", setting="gene_sets")
    for name, needed in idle_settings(workspace.model, workspace.rule).items():
        if getattr(parsed, name, None) is not None:
            raise Refusal(f"{flag(name)} would have no effect here: it needs {needed}.", setting=name)
