"""What a chart holds, apart from how it is drawn. All text in it is plain text, never markup."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from numpy.typing import ArrayLike

# Mid greys read on light and dark pages alike.
GREY = "#9AA0A8"
FAINT = "#9AA0A899"  # the same, partly transparent
SLATE = "#7F8894"  # as far from a white page as from a dark one
HIGHLIGHT = "#F0E442"
INK = "#1F2328"
UP, DOWN = "#C8322F", "#2B7BC0"
DIVERGING = ("#1B5FA3", "#7FB5DA", "#F7F7F7", "#EE9A7C", "#B2182B")  # from down to up
# Told apart with any kind of colour vision (Okabe and Ito, then Tol).
GROUP_COLOURS = ("#E69F00", "#56B4E9", "#009E73", "#CC79A7", "#D55E00", "#0072B2", "#999933", "#AA4499", "#44AA99")
BAR_OPACITY = 0.35  # pale enough for a grey line to show over grey bars

FILE_FORMATS = {"svg": "image/svg+xml", "png": "image/png"}

Dash = Literal["solid", "dash", "dot", "dashdot"]


@dataclass(frozen=True)
class Axis:
    title: str
    log: bool = False
    limits: tuple[float, float] | None = None  # in the data's units, also on a log axis
    ticks: Sequence[tuple[float, str]] | None = None  # names that do not fit along x are turned
    on_top: bool = False  # for x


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
    hover: Sequence[str] | None = None  # each may have several lines
    rows: ArrayLike | None = None  # what a click on each point reports
    x_span: tuple[ArrayLike, ArrayLike] | None = None  # the ends of an interval through each point
    y_span: tuple[ArrayLike, ArrayLike] | None = None


@dataclass(frozen=True, eq=False)
class Bars:
    edges: ArrayLike
    heights: ArrayLike
    colour: str
    name: str = ""


@dataclass(frozen=True, eq=False)
class Boxes:
    """Upright box plots, one unit apart."""

    x: ArrayLike
    quantiles: ArrayLike  # 5 × boxes: the lower whisker, the three quartiles and the upper whisker
    colour: str
    name: str = ""
    hover: Sequence[str] | None = None


@dataclass(frozen=True, eq=False)
class Heatmap:
    """The cell of row i and column j is centred on x = j, y = i. A NaN is drawn as missing."""

    values: ArrayLike
    limit: float  # the colours run from −limit to limit
    scale: str  # the colour bar's title
    hover: Sequence[Sequence[str]] | None = None


@dataclass(frozen=True, eq=False)
class Band:
    """A strip of one colour over these columns of a heatmap."""

    columns: ArrayLike
    span: tuple[float, float]  # along y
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


Layer = Line | Points | Bars | Boxes | Heatmap | Band | Guide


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
    direction: str = ""  # what up means, which a saved file must show too

    @property
    def caption(self) -> str:
        return " ".join(filter(None, (self.direction, self.note, self.omitted)))
