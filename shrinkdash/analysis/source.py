"""A table together with all that the user said about it."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from shrinkdash.expression import compare_groups
from shrinkdash.inputs import Guess, guess, read_table, to_study
from shrinkdash.inputs.design import Design
from shrinkdash.inputs.reading import Reading
from shrinkdash.inputs.study import Study
from shrinkdash.inputs.table import Table


@dataclass(frozen=True, eq=False)
class Source:
    table: Table
    reading: Reading = field(default_factory=Reading)
    design: Design = field(default_factory=Design)
    sample_sheet: Table | None = None
    annotation: Table | None = None  # probe ids with their gene symbols

    @classmethod
    def open(
        cls,
        path: str | Path,
        reading: Reading | None = None,
        design: Design | None = None,
        samples: str | Path | None = None,
    ) -> "Source":
        reading = reading or Reading()
        table = read_table(Path(path), Path(path).name, reading.sheet)
        sample_sheet = read_table(Path(samples), Path(samples).name) if samples else None
        return cls(table, reading, design or Design(), sample_sheet)

    @property
    def key(self) -> str:
        """Equal keys give equal studies."""
        sheet = self.sample_sheet and (self.sample_sheet.sha256, self.sample_sheet.name)
        return repr((self.table.sha256, self.table.name, self.table.sheet, self.reading, self.design, sheet))

    @cached_property
    def guess(self) -> Guess:
        return guess(self.table, self.reading)

    @cached_property
    def study(self) -> Study:
        if self.sample_sheet or self.design != Design() or self.guess.is_matrix:
            return compare_groups(self.table, self.reading, self.design, self.sample_sheet)
        return to_study(self.table, self.reading)

    @property
    def title(self) -> str:
        """The file and the comparison in it. This is the user's text."""
        groups = self.study.expression
        contrast = self.study.reading.contrast
        comparison = (
            f"{groups.case_name} against {groups.control_name}" if groups else contrast and f"comparison {contrast}"
        )
        sheet = self.table.sheet if len(self.table.sheets) > 1 else None
        return " · ".join(filter(None, [self.table.name, sheet, comparison]))
