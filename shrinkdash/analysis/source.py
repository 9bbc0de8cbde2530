"""A table together with all that the user said about it."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from shrinkdash.genes.annotation import Annotated, annotate
from shrinkdash.inputs import Design, Guess, Reading, Study, Table, build_study, guess, read_table

if TYPE_CHECKING:  # only a matrix waits for these imports
    from shrinkdash.expression import Annotations, Contrast, Experiment, Groups, Matrix


@dataclass(frozen=True, eq=False)
class Source:
    """Each step is worked out when it is first needed, and raises a Refusal for what stands in its own way."""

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
        annotation: str | Path | None = None,
    ) -> "Source":
        reading = reading or Reading()
        table = read_table(Path(path), Path(path).name, reading.sheet)
        beside = (read_table(Path(file), Path(file).name) if file else None for file in (samples, annotation))
        return cls(table, reading, design or Design(), *beside)

    @property
    def key(self) -> str:
        """Equal keys give equal studies."""
        tables = (self.table, self.sample_sheet, self.annotation)
        return repr(
            ([table and (table.sha256, table.name, table.sheet) for table in tables], self.reading, self.design)
        )

    @cached_property
    def guess(self) -> Guess:
        return guess(self.table, self.reading)

    @property
    def is_matrix(self) -> bool:
        return bool(self.sample_sheet) or self.design != Design() or self.guess.is_matrix

    @cached_property
    def matrix(self) -> "Matrix":
        from shrinkdash.expression import read_matrix

        return read_matrix(self.table, self.reading)

    @cached_property
    def sample_annotations(self) -> "Annotations":
        from shrinkdash.expression import read_annotations

        return read_annotations(self.table, self.matrix.samples, self.sample_sheet)

    @cached_property
    def groupings(self) -> "dict[str, Groups]":
        """Annotation -> group -> samples, for the annotations that can give two groups."""
        from shrinkdash.expression import groupings

        return groupings(self.sample_annotations, self.matrix.samples, self.design.cross)

    @cached_property
    def experiment(self) -> "Experiment | None":
        """A matrix's compared samples. They can be seen even while their design stops the fit."""
        if not self.is_matrix:
            return None
        from shrinkdash.expression import set_up

        return set_up(self.matrix, self.sample_annotations, self.design)

    @cached_property
    def contrast(self) -> "Contrast | None":
        """A matrix's fitted model, and the comparison in it."""
        if not self.experiment:
            return None
        from shrinkdash.expression import fit_contrast

        return fit_contrast(self.experiment)

    @cached_property
    def annotated(self) -> Annotated:
        if not (self.experiment and self.contrast):
            return annotate(build_study(self.guess), self.table, self.annotation)
        from shrinkdash.expression import contrast_study

        return annotate(contrast_study(self.experiment, self.contrast), self.table, self.annotation)

    @property
    def study(self) -> Study:
        return self.annotated.study

    @property
    def title(self) -> str:
        """The file and the comparison in it. This is the user's text."""
        sides, contrast = self.study.sides, self.study.reading.contrast
        comparison = " against ".join(sides) if sides else contrast and f"comparison {contrast}"
        sheet = self.table.sheet if len(self.table.sheets) > 1 else None
        return " · ".join(filter(None, [self.table.name, sheet, comparison]))
