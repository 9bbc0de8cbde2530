"""What a built package holds and needs, worked out here so that no list has to be kept by hand."""

import re
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

_ONLY_FOR_TESTS = "# Only the tests"


class Requirements(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        needed = Path(self.root, "requirements.txt").read_text(encoding="utf-8").partition(_ONLY_FOR_TESTS)[0]
        metadata["dependencies"] = list(filter(None, (line.partition("#")[0].strip() for line in needed.splitlines())))


class DashboardFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # the checkout's own files are used
            return
        root = Path(self.root)
        # Only a sample that is credited ships, so a private table left in the folder never does.
        credited = re.findall(r"\]\(([\w.-]+)\)", (root / "sample_data/README.md").read_text(encoding="utf-8"))
        names = ["app.py", ".streamlit/config.toml", *(f"sample_data/{name}" for name in ["README.md", *credited])]
        names += [f"pages/{page.name}" for page in (root / "pages").glob("*.py")]
        folder = "shrinkdash/_app/" if self.target_name == "wheel" else ""
        build_data["force_include"] |= {str(root / name): folder + name for name in names}
