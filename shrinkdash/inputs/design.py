"""What the user says about an expression matrix and its samples."""

from dataclasses import dataclass, replace
from typing import Any

from shrinkdash.common.options import flag, option
from shrinkdash.refusal import Refusal

TESTS = {"moderated": "Moderated t (limma)", "pooled": "Pooled t", "welch": "Welch's t"}
MATRIX_SCALES = {
    "log2": "log2",
    "log10": "log10",
    "ln": "Natural log",
    "linear": "Not logged (intensities, FPKM, ratios)",
    "fraction": "Fractions from 0 to 1 (methylation)",
}
NO_ADJUSTMENT = ("none",)


def _repeated(default: tuple[()] | None, text: str, label: str, metavar: str = "NAME", hint: str = "") -> Any:
    return option(default, f"{text}; repeat it", label=label, hint=hint, action="append", metavar=metavar)


@dataclass(frozen=True)
class Design:
    """Which samples to compare (two named groups, or two lists of columns), and what to allow for."""

    groups: tuple[str, ...] | None = option(
        None, "the two groups; up means higher in CASE", label="Groups", nargs=2, metavar=("CASE", "CONTROL")
    )
    group_column: str | None = option(
        None, "the sample annotation that holds the groups", label="Groups from", metavar="NAME"
    )
    cross: tuple[str, ...] = _repeated(
        (),
        "an annotation that splits the groups further, as KO into 'KO, cold' and 'KO, warm'",
        "Split further by",
        hint="To compare within one condition only, such as knockout against wild type in the cold.",
    )
    other_groups: tuple[str, ...] = _repeated(
        (), "a further group whose samples help to estimate the noise", "Other groups in the model"
    )
    case_columns: tuple[str, ...] | None = _repeated(None, "a case sample", "Case samples")
    control_columns: tuple[str, ...] | None = _repeated(None, "a control sample", "Control samples")
    rename: tuple[str, ...] = _repeated((), "give a group another name", "Renamed groups", "OLD=NEW")
    move: tuple[str, ...] = _repeated((), "put a sample in another group", "Moved samples", "SAMPLE=GROUP")
    leave_out: tuple[str, ...] = _repeated((), "a sample to leave out", "Samples left out", "SAMPLE")
    adjust: tuple[str, ...] | None = option(
        None,
        "the sample annotations to allow for, or 'none' (default: those named like a batch or a pair)",
        label="Allow for",
        nargs="+",
        action="extend",
        metavar="COLUMN",
    )
    accept_confounding: bool = option(
        False,
        "go on although a batch cannot be told from the groups",
        label="Go on all the same",
        hint="Every result will say that its differences may come from the batch.",
    )
    matrix_scale: str | None = option(
        None, "what the values are (default: judged from their shape)", label="The values are", choices=MATRIX_SCALES
    )
    normalise: bool = option(
        False,
        "give every sample the same distribution first (quantile normalisation)",
        label="Quantile normalisation",
        hint="Gives every sample the same spread of values. Use it when the samples differ for technical reasons.",
        aliases=("--normalize",),
    )
    test: str = option(
        "moderated",
        "the test for each gene",
        label="Test",
        hint="The moderated t is the usual choice, above all with few samples.",
        choices=TESTS,
    )

    def __post_init__(self) -> None:
        faults = {
            "groups": (self.groups is not None and len(self.groups) != 2, "A comparison has two groups."),
            "test": (self.test not in TESTS, f"The tests are {', '.join(TESTS)}."),
            "matrix_scale": (
                self.matrix_scale not in (None, *MATRIX_SCALES),
                f"The scales are {', '.join(MATRIX_SCALES)}.",
            ),
            "rename": (not all(map(_is_pair, self.rename)), "A group is renamed as OLD=NEW."),
            "move": (not all(map(_is_pair, self.move)), "A sample is moved as SAMPLE=GROUP."),
        }
        for setting, (is_wrong, cause) in faults.items():
            if is_wrong:
                raise Refusal(cause, setting=setting, flags=f"Mend {flag(setting)}.")

    @property
    def by_columns(self) -> bool:
        return bool(self.case_columns or self.control_columns)

    @property
    def sides(self) -> tuple[str, ...] | None:
        """The case and the control under their new names, found without reading the matrix."""
        return self.groups and tuple(map(self.new_name, self.groups))

    def new_name(self, group: str) -> str:
        renamed = (text.removeprefix(f"{group}=") for text in self.rename if text.startswith(f"{group}="))
        return next(renamed, group)

    def without_groups(self) -> "Design":
        """For another comparison of the same samples."""
        if self.by_columns:
            return replace(self, groups=None, case_columns=None, control_columns=None, rename=(), move=())
        return replace(self, groups=None, other_groups=(), accept_confounding=False)

    def swapped(self) -> "Design":
        """The same comparison, with up and down exchanged."""
        groups = self.groups or (("case", "control") if self.by_columns else None)
        return replace(
            self, groups=groups and groups[::-1], case_columns=self.control_columns, control_columns=self.case_columns
        )


def _is_pair(text: str) -> bool:
    return "=" in text.strip()[1:-1]
