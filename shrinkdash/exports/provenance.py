"""All that a reviewer needs to make a result again."""

import platform
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from shrinkdash import __version__
from shrinkdash.analysis import Analysis
from shrinkdash.analysis.rule import idle_settings
from shrinkdash.common.options import flag
from shrinkdash.wording.summary import headline, overview
from shrinkdash.workspace.output import Output, command


def provenance(analysis: Analysis, output: Output) -> dict[str, str]:
    source = analysis.source
    facts = {"Input": source.table.name, "Input's SHA-256": source.table.sha256}
    for role, table in (("Sample sheet", source.sample_sheet), ("Annotation", source.annotation)):
        facts |= {role: table.name, f"{role}'s SHA-256": table.sha256} if table else {}
    packages = [f"{name} {version(name)}" for name in ("numpy", "scipy", "pandas", "pyarrow")]
    facts |= {
        "Command": command(analysis, output),
        "Versions": ", ".join([f"shrinkdash {__version__}", f"Python {platform.python_version()}", *packages]),
        "Rows": overview(analysis.ranking),
    }
    lists = [analysis.recommended, *analysis.all_lists]
    return facts | {one.label: f"{headline(one)} with {one.criterion}" for one in lists}


def settings_used(analysis: Analysis) -> dict[str, str]:
    """Every setting by its flag, with guesses and defaults filled in."""
    parts: list[Any] = [analysis.study.reading, analysis.model, analysis.rule]
    if analysis.source.is_matrix:
        parts.insert(1, analysis.source.design)
    values = {name: value for part in parts for name, value in asdict(part).items() if value not in (None, ())}
    for name in idle_settings(analysis.model, analysis.rule):
        values.pop(name, None)
    return {flag(name): ", ".join(value) if isinstance(value, tuple) else str(value) for name, value in values.items()}
