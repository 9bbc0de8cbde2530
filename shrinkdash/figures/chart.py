"""What a chart holds, apart from how it is drawn. All text in it is plain text, never markup."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from numpy.typing import ArrayLike

# Mid greys read on light and dark pages alike.
GREY = "#9AA0A8"
FAINT = "#9AA0A899"  # the same, partly transparent
SLATE = "#6E7681"
HIGHLIGHT = "#F0E442"
INK = "#1F2328"

FILE_FORMATS = {"svg": "image/svg+xml", "png": "image/png"}

Dash = Literal["solid", "dash", "dot", "dashdot"]


@dataclass(frozen=True)
class Axis:
    title: str
    log: bool = False
    limits: tuple[float, float] | None = None  # in the data's units, also on a log axis
    ticks: Sequence[tuple[float, str]] | None = None


@dataclass(frozen=True, eq=False)
class Line:
    x: ArrayLike
    y: ArrayLike
    colour: str
    name: str = ""  # a named layer is in the legend
    dash: Dash = "solid"
    width: float = 2.0


@dataclass(frozen=True, eq=False)
class Points:
    x: ArrayLike
    y: ArrayLike
    colour: str
    name: str = ""
    size: float = 6.0
    marker: Literal["dot", "ring", "diamond"] = "dot"
    hover: Sequence[str] | None = None
    rows: ArrayLike | None = None  # what a click on each point reports
    x_span: tuple[ArrayLike, ArrayLike] | None = None  # the ends of an interval through each point
    y_span: tuple[ArrayLike, ArrayLike] | None = None


@dataclass(frozen=True, eq=False)
class Bars:
    edges: ArrayLike
    heights: ArrayLike
    colour: str
    name: str = ""


@dataclass(frozen=True)
class Guide:
    """A line across the whole chart at this value of one axis."""

    axis: Literal["x", "y"]
    at: float
    colour: str = SLATE
    name: str = ""  # for a saved file's legend, which has no caption to explain it


@dataclass(frozen=True)
class Label:
    text: str
    point: tuple[float, float]
    centre: tuple[float, float]


Layer = Line | Points | Bars | Guide


@dataclass(frozen=True, eq=False)
class Chart:
    name: str  # ours, and safe as a file name
    title: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    labels: Sequence[Label] = field(default=())
    note: str = ""  # a caption, which a saved file keeps out of the picture
    height: int = 380  # pixels on screen
    omitted: str = ""  # what is not drawn, which a saved file must show too

    @property
    def caption(self) -> str:
        return f"{self.note} {self.omitted}".strip()
