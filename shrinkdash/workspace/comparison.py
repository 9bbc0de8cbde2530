"""One comparison: its files, all that the user said about them, and the genes that she picked."""

import itertools
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from shrinkdash.analysis import Analysis, Model, Rule, Source
from shrinkdash.analysis.ranking import Ranking
from shrinkdash.common.options import flag
from shrinkdash.inputs import Design, Reading, Table
from shrinkdash.refusal import Refusal
from shrinkdash.workspace.input_file import InputFile

_SERIALS = itertools.count(1)
_KEEP_THE_WORK = {"name", "picks", "credit"}
_BESIDE = {"samples": "sample sheet", "annotation": "annotation"}
_CHOOSE_THE_ROWS = ("sheet", "contrast", "id_column")


@dataclass(frozen=True, eq=False)
class Comparison:
    file: InputFile
    reading: Reading = field(default_factory=Reading)
    design: Design = field(default_factory=Design)
    samples: InputFile | None = None
    annotation: InputFile | None = None
    name: str = ""  # hers; without one it is called after its file and groups
    picks: tuple[int, ...] = ()  # the ticked rows, from 0, in the order of ticking
    null: str = Model.null  # a judgement about one data set, so it is not shared as the other settings are
    credit: str = ""  # of a bundled sample
    serial: int = field(default_factory=_SERIALS.__next__)  # tells comparisons apart, and outlasts a revision
    _work: dict[str, Any] = field(default_factory=dict, repr=False)

    def revised(self, **changes: Any) -> "Comparison":
        new = replace(self, **changes, _work=self._work if changes.keys() <= _KEEP_THE_WORK else {})
        if new.file is self.file and all(getattr(new.reading, n) == getattr(self.reading, n) for n in _CHOOSE_THE_ROWS):
            return new
        return replace(new, picks=changes.get("picks", ()))  # the same row numbers would be other genes

    def sibling(self, **changes: Any) -> "Comparison":
        """Another comparison from the same files."""
        return self.revised(**{"name": "", "picks": (), "null": Model.null, "serial": next(_SERIALS)} | changes)

    @property
    def files(self) -> list[InputFile]:
        return [file for file in (self.file, self.samples, self.annotation) if file]

    @property
    def source(self) -> Source:
        """Refused only if a file cannot be read at all."""
        if (source := self._work.get("source")) is None:
            sheet, annotation = map(self._table_beside, _BESIDE)
            source = Source(self.file.table(self.reading.sheet), self.reading, self.design, sheet, annotation)
            self._work["source"] = source
        return source

    def _table_beside(self, role: str) -> Table | None:
        file: InputFile | None = getattr(self, role)
        try:
            return file.table() if file else None
        except Refusal as refusal:
            cause = f"The {_BESIDE[role]} cannot be used. {refusal.cause}"
            raise Refusal(cause, setting=role, flags=f"Check the file given to {flag(role)}.") from refusal

    @property
    def is_matrix(self) -> bool:
        try:
            return self.source.is_matrix
        except Refusal:
            return False

    @property
    def refusal(self) -> Refusal | None:
        """What stands between the files and tests that can be fitted."""
        work = self._work
        if "refusal" not in work:
            try:
                self.source.study  # noqa: B018
                work["refusal"] = None
            except Refusal as refusal:
                work["refusal"] = refusal.bare()
        return work["refusal"]

    @property
    def ranking(self) -> Ranking:
        if (ranking := self._work.get("ranking")) is None:
            if self.refusal:
                raise self.refusal.bare()
            ranking = self._work["ranking"] = Ranking(self.source.study, self.null)
        return ranking

    def analysis(self, model: Model, rule: Rule) -> Analysis:
        model = model if model.null == self.null else replace(model, null=self.null)
        last: Analysis | None = self._work.get("analysis")
        if last is None or (last.model, last.rule) != (model, rule):
            last = self._work["analysis"] = Analysis(self.source, self.ranking, model, rule)
        return last

    @property
    def label(self) -> str:
        """Found without reading the file, so that a list of comparisons costs nothing."""
        sides = self.design.sides and " vs ".join(self.design.sides)
        return self.name or sides or self.reading.contrast or self.reading.sheet or self.file_stem

    @property
    def file_stem(self) -> str:
        return PurePath(self.file.name.removesuffix(".gz").removesuffix(".zip")).stem or "table"

    def release(self) -> None:
        """Let go of all that can be worked out again from the files."""
        self._work.clear()
        for file in self.files:
            file.release()
