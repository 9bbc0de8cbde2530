"""A chart as an SVG or PNG file for a journal. Matplotlib draws it, because plotly's own export needs a browser."""

import io
import textwrap
import threading
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from shrinkdash.common.text import printable
from shrinkdash.figures.buried import drop_buried_dots
from shrinkdash.figures.chart import (
    BAR_OPACITY,
    DIVERGING,
    FILE_FORMATS,
    GREY,
    INK,
    SLATE,
    Band,
    Bars,
    Boxes,
    Chart,
    Guide,
    Heatmap,
    Layer,
    Line,
)

PNG_DPI = 600

_WIDTH_INCHES = 6.7  # 170 mm, a journal's full width
_NARROW_HEIGHT_INCHES = 2.9
_LAYOUT_DPI = 200
_POINTS_PER_PIXEL = 0.7
_MOST_VECTOR_CELLS = 5000  # a larger heatmap is a picture inside its SVG, which then stays quick to open
_LETTERS_ACROSS = 90
_DASHES = {"solid": "-", "dash": "--", "dot": ":", "dashdot": "-."}
_INSTALLED = set(font_manager.get_font_names())
_JOURNAL_FONTS = [name for name in ("Arial", "Helvetica", "Liberation Sans") if name in _INSTALLED]
_STYLE: Any = {
    "font.size": 9,
    "font.family": [*_JOURNAL_FONTS[:1], "DejaVu Sans", "sans-serif"],  # matplotlib's own font has any missing signs
    "axes.facecolor": "none",  # the page is white already, and painting it twice takes time
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.autolayout": False,  # whatever her own matplotlibrc says
    "figure.constrained_layout.use": False,
    "svg.fonttype": "none",  # text stays editable
    "svg.hashsalt": "shrinkdash",  # the same chart gives the same bytes
}
_STYLE_LOCK = threading.Lock()  # matplotlib's style is global, and visitors' downloads run in threads


def _plain(text: str) -> str:
    """Matplotlib reads text between dollar signs as mathematics."""
    return printable(text).replace("$", r"\$")


def _heatmap(axes: Axes, layer: Heatmap) -> None:
    colours = LinearSegmentedColormap.from_list("", DIVERGING, 255).with_extremes(bad=GREY)
    values = np.clip(layer.values, -layer.limit, layer.limit)
    rows, columns = (np.arange(size + 1) - 0.5 for size in values.shape)
    cells = axes.pcolormesh(columns, rows, values, cmap=colours, vmin=-layer.limit, vmax=layer.limit)
    cells.set_rasterized(values.size > _MOST_VECTOR_CELLS)
    bar = axes.figure.colorbar(cells, label=_plain(layer.scale), fraction=0.03, aspect=20, pad=0.02)
    bar.outline.set_visible(False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=7)


def _boxes(axes: Axes, layer: Boxes) -> Any:
    low, first, median, third, high = np.asarray(layer.quantiles)
    x = np.asarray(layer.x)
    axes.vlines(np.tile(x, 2), np.append(low, third), np.append(first, high), color=layer.colour, linewidth=0.7)
    axes.hlines(median, x - 0.35, x + 0.35, color=INK, linewidth=0.8)
    return axes.bar(x, third - first, 0.7, first, color=layer.colour, linewidth=0)


def _draw(axes: Axes, layer: Layer) -> Any:
    if isinstance(layer, Heatmap):
        return _heatmap(axes, layer)
    if isinstance(layer, Boxes):
        return _boxes(axes, layer)
    if isinstance(layer, Band):
        return axes.bar(layer.columns, np.diff(layer.span), 1, layer.span[0], color=layer.colour, linewidth=0)
    if isinstance(layer, Guide):
        line = axes.axvline if layer.axis == "x" else axes.axhline
        return line(layer.at, color=layer.colour, linewidth=0.7, linestyle=":", zorder=1)
    if isinstance(layer, Bars):
        return axes.stairs(layer.heights, layer.edges, fill=True, color=layer.colour, alpha=BAR_OPACITY, linewidth=0)
    if isinstance(layer, Line):
        width = layer.width * _POINTS_PER_PIXEL
        return axes.plot(layer.x, layer.y, _DASHES[layer.dash], color=layer.colour, linewidth=width)[0]
    if layer.x_span is not None:
        axes.hlines(layer.y, *layer.x_span, color=layer.colour, linewidth=1.1)
    if layer.y_span is not None:
        axes.vlines(layer.x, *layer.y_span, color=layer.colour, linewidth=1.1)
    return axes.plot(
        layer.x,
        layer.y,
        "D" if layer.marker == "diamond" else "o",
        color=layer.colour,
        markersize=layer.size * _POINTS_PER_PIXEL,
        markerfacecolor="none" if layer.marker == "ring" else layer.colour,
        markeredgecolor=INK if layer.marker == "diamond" else layer.colour,
        markeredgewidth={"dot": 0, "ring": layer.size / 4 * _POINTS_PER_PIXEL, "diamond": 0.7}[layer.marker],
    )[0]


def _figure(chart: Chart, share: float) -> Figure:
    """`share` is of the full width."""
    height = chart.height / 95 if share == 1 else _NARROW_HEIGHT_INCHES
    figure = Figure(figsize=(share * _WIDTH_INCHES, height), dpi=_LAYOUT_DPI, layout="constrained")
    FigureCanvasAgg(figure)
    axes = figure.subplots()
    drawn = [(_draw(axes, layer), getattr(layer, "name", "")) for layer in chart.layers]
    for letter, axis, shown in (("x", chart.x, axes.xaxis), ("y", chart.y, axes.yaxis)):
        title = _plain(axis.title) if share == 1 else textwrap.fill(_plain(axis.title), 32 if letter == "y" else 48)
        axes.set(**{f"{letter}label": title, f"{letter}scale": "log" if axis.log else "linear"})
        if axis.ticks is not None:
            shown.set_ticks([at for at, _ in axis.ticks], [_plain(text) for _, text in axis.ticks])
            shown.minorticks_off()
        elif share < 1 and not axis.log:
            shown.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
        if axis.limits:
            axes.set(**{f"{letter}lim": axis.limits})
    if (
        chart.x.ticks
        and len(chart.x.ticks) * (1 + max(len(text) for _, text in chart.x.ticks)) > share * _LETTERS_ACROSS
    ):
        axes.tick_params("x", labelrotation=90, labelsize=min(8, share * 330 / len(chart.x.ticks)))
    axes.tick_params("x", labeltop=chart.x.on_top, labelbottom=not chart.x.on_top)
    for label in chart.labels:
        leader = {"arrowstyle": "-", "color": SLATE, "linewidth": 0.5, "shrinkA": 0, "shrinkB": 2}
        box = {"pad": 0.5, "facecolor": "white", "linewidth": 0, "alpha": 0.6}
        axes.annotate(
            _plain(label.text), label.point, label.centre, size=8, ha="center", va="center", arrowprops=leader, bbox=box
        )
    if named := [(handle, _plain(name)) for handle, name in drawn if name]:
        handles, names = zip(*named, strict=True)
        columns = int(np.clip(share * 110 // (max(map(len, names)) + 6), 1, 4))
        figure.legend(handles, names, loc="outside upper center", ncols=columns, frameon=False, fontsize=8)
    if footnote := f"{chart.direction} {chart.omitted}".strip():
        figure.supxlabel(textwrap.fill(_plain(footnote), int(share * 130)), size=7, color=INK)
    return figure


@contextmanager
def _laid_out(chart: Chart, share: float = 1) -> Iterator[Figure]:
    """The chart in the journal's style, laid out once for every format."""
    with _STYLE_LOCK, mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a gene's name may be in any script
        figure = _figure(chart, share)
        ConstrainedLayoutEngine().execute(figure)
        figure.set_layout_engine(None)
        for line in figure.axes[0].lines:
            if line.get_marker() == "o" and not line.get_markeredgewidth():
                drop_buried_dots(line)
        yield figure


def _metadata(chart: Chart) -> dict[str, str]:
    return {"Title": printable(chart.title), "Description": printable(chart.caption or chart.title)}


def _svg(figure: Figure, chart: Chart) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", dpi=PNG_DPI, metadata=_metadata(chart) | {"Date": None})
    return buffer.getvalue()


def _pixels(figure: Figure) -> memoryview:
    figure.set_dpi(PNG_DPI)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return canvas.buffer_rgba()


def _png(pixels: memoryview, chart: Chart) -> bytes:
    """A chart is opaque and mostly runs of one colour, so this is as small as matplotlib's PNG in half the time."""
    height, width, _ = pixels.shape or ()
    text, buffer = PngInfo(), io.BytesIO()
    for key, value in _metadata(chart).items():
        text.add_text(key, value)
    image = Image.frombytes("RGB", (width, height), pixels, "raw", "RGBX")
    image.save(buffer, "png", dpi=(PNG_DPI, PNG_DPI), pnginfo=text, compress_type=zlib.Z_RLE)
    return buffer.getvalue()


def to_file(chart: Chart, kind: str, *, narrow: bool = False) -> bytes:
    """`kind` is a key of FILE_FORMATS. A `narrow` chart fills one of a page's two columns."""
    with _laid_out(chart, 0.55 if narrow else 1) as figure:
        if kind == "svg":
            return _svg(figure, chart)
        pixels = _pixels(figure)
    return _png(pixels, chart)


def _all_files(charts: Sequence[Chart]) -> dict[str, bytes]:
    """Each PNG is compressed in another thread while the next chart is drawn."""
    files: dict[str, bytes] = {}
    pictures: list[Future[bytes]] = []
    with ThreadPoolExecutor(1) as compressor:
        for chart in charts:
            wait(pictures[:-1])  # raw pictures are large, so few may queue
            with _laid_out(chart) as figure:
                pictures.append(compressor.submit(_png, _pixels(figure), chart))
                files[f"{chart.name}.svg"] = _svg(figure, chart)
    return files | {f"{chart.name}.png": picture.result() for chart, picture in zip(charts, pictures, strict=True)}


def chart_files(charts: Iterable[Chart]) -> dict[str, Callable[[], bytes]]:
    """Each chart in each format: the file's name, and how to get it. Asking for one draws them all."""
    charts = list(charts)
    files = cache(partial(_all_files, charts))
    names = [f"{chart.name}.{kind}" for chart in charts for kind in FILE_FORMATS]
    return {name: partial(lambda name: files()[name], name) for name in names}
