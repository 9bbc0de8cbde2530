"""All that a user has open. The pages, the command and Python work through it."""

import copy
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from shrinkdash.analysis import Analysis, Model, Rule
from shrinkdash.common.limits import MOST_COMPARISONS
from shrinkdash.common.options import option
from shrinkdash.common.text import file_word
from shrinkdash.joint.settings import Joint
from shrinkdash.refusal import Refusal
from shrinkdash.workspace.comparison import Comparison
from shrinkdash.workspace.input_file import SAVED_ENDING, InputFile
from shrinkdash.workspace.output import Output

Made = TypeVar("Made")


@dataclass(frozen=True)
class About:
    title: str = option("", "the analysis's name, for the report", label="Name of this analysis", metavar="TEXT")
    notes: str = option("", "notes, for the report", label="Notes", metavar="TEXT")


class Workspace:
    """Its parts are immutable, so a copy is cheap and shares the work already done."""

    def __init__(self) -> None:
        self.comparisons: tuple[Comparison, ...] = ()
        self.position = 0  # of the current comparison
        self.about, self.rule, self.joint = About(), Rule(), Joint()
        self.gene_sets: InputFile | None = None
        self.shared_model, self.shared_output = Model(), Output()  # less what each comparison has of its own
        self._made: dict[str, tuple[Hashable, Any]] = {}

    @property
    def title(self) -> str:
        return self.about.title

    @property
    def notes(self) -> str:
        return self.about.notes

    @property
    def current(self) -> Comparison:
        return self.comparisons[self.position]

    @property
    def model(self) -> Model:
        """With the current comparison's null."""
        return replace(self.shared_model, null=self.current.null) if self.comparisons else self.shared_model

    @model.setter
    def model(self, model: Model) -> None:
        self.shared_model = replace(model, null=Model.null)
        if self.comparisons and model.null != self.current.null:
            self.revise(null=model.null)

    @property
    def output(self) -> Output:
        """With the current comparison's picks as its chosen rows."""
        return replace(self.shared_output, row=tuple(row + 1 for row in self.current.picks) if self.comparisons else ())

    @output.setter
    def output(self, output: Output) -> None:
        self.shared_output = replace(output, gene=(), row=())

    def add(self, comparison: Comparison) -> None:
        """It becomes the current one."""
        if len(self.comparisons) >= MOST_COMPARISONS:
            raise Refusal(f"At most {MOST_COMPARISONS} comparisons can be open together.")
        self.comparisons += (comparison,)
        self.position = len(self.comparisons) - 1

    def open(self, path: str | Path, **said: Any) -> Comparison:
        """Add a comparison from a file on disk. `samples` and `annotation` are paths, and the rest as in Comparison."""
        said |= {role: self.file_at(said[role]) for role in ("samples", "annotation") if said.get(role)}
        self.add(Comparison(self.file_at(path), **said))
        return self.current

    def file_at(self, path: str | Path) -> InputFile:
        return next((file for file in self.files if file.content == Path(path)), None) or InputFile.at(path)

    def revise(self, comparison: Comparison | None = None, /, **changes: Any) -> None:
        """Change fields of the current comparison, or of the one given."""
        serial = (comparison or self.current).serial
        self.comparisons = tuple(one.revised(**changes) if one.serial == serial else one for one in self.comparisons)

    def switch_to(self, serial: int) -> None:
        self.position = next((at for at, one in enumerate(self.comparisons) if one.serial == serial), self.position)

    def close(self, comparison: Comparison) -> None:
        current, kept = self.current, tuple(one for one in self.comparisons if one.serial != comparison.serial)
        self.position, self.comparisons, self._made = max(min(self.position, len(kept) - 1), 0), kept, {}
        self.switch_to(current.serial)

    def analysis(self, comparison: Comparison | None = None) -> Analysis:
        return (comparison or self.current).analysis(self.shared_model, self.rule)

    @property
    def names(self) -> list[str]:
        """A distinct name for each comparison, in their order. These are the user's text."""
        counts = Counter(one.label for one in self.comparisons)
        names: list[str] = []
        for one in self.comparisons:
            needs_file = counts[one.label] > 1 and one.label not in (one.name, one.file_stem)
            name = wanted = f"{one.file_stem} {one.label}" if needs_file else one.label
            number = 1
            while name in names:
                number += 1
                name = f"{wanted} ({number})"
            names.append(name)
        return names

    @property
    def ready(self) -> dict[str, Comparison]:
        """By name, the comparisons that can be fitted."""
        return {name: one for name, one in zip(self.names, self.comparisons, strict=True) if not one.refusal}

    @property
    def files(self) -> list[InputFile]:
        used = [file for one in self.comparisons for file in one.files]
        return list(dict.fromkeys(filter(None, [*used, self.gene_sets])))

    def file_name(self, ending: str, *, of_comparison: bool = True) -> str:
        """A download's name: the study, the comparison, and then `ending`, such as "volcano.svg" or ".shrinkdash"."""
        study = self.title or (self.current if of_comparison else self.comparisons[0]).file_stem
        parts = [study, self.names[self.position].removeprefix(study)] if of_comparison else [study]
        stem = "_".join(filter(None, map(file_word, parts))) or "analysis"
        return stem + ending if ending.startswith(".") else f"{stem}_{ending}"

    @property
    def saved_name(self) -> str:
        return self.file_name(SAVED_ENDING, of_comparison=False)

    def cached(self, name: str, key: Hashable, make: Callable[[], Made]) -> Made:
        """`make()`, or the Refusal that it raises, kept until `name` is asked for with another key."""
        if (kept := self._made.get(name)) is None or kept[0] != key:
            try:
                kept = key, make()
            except Refusal as refusal:
                kept = key, refusal.bare()
            self._made[name] = kept
        if isinstance(kept[1], Refusal):
            raise kept[1].bare()
        return kept[1]

    def copy(self) -> "Workspace":
        twin = copy.copy(self)
        twin._made = dict(self._made)
        return twin

    def release(self) -> None:
        """Keep only the files' bytes and the settings. The rest is worked out again when it is next needed."""
        self._made = {}
        for comparison in self.comparisons:
            comparison.release()
