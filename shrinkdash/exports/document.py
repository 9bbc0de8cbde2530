"""The parts that a report is made of, and their setting as one HTML page. All text in them is plain text."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import jinja2
import pandas as pd

from shrinkdash.figures.chart import Chart
from shrinkdash.figures.printed import to_file

_FIGURES = r"[-−+<≤✓ ]*[\d,.]*(e[-+]?\d+)?%?"


@dataclass(frozen=True)
class Text:
    text: str
    look: str = ""  # a class in report.css: heading, lead, quiet, caution, notes or command


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]
    inline: bool = False


@dataclass(frozen=True)
class Facts:
    values: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Rows:
    frame: pd.DataFrame
    caption: str = ""
    folded: bool = False  # opened on a click, and otherwise not printed

    @property
    def cells(self) -> list[list[str]]:
        return self.frame.astype("str").fillna("").to_numpy().tolist()

    @property
    def holds_numbers(self) -> list[bool]:
        return [bool(cells.astype("str").str.fullmatch(_FIGURES).all()) for _, cells in self.frame.items()]


@dataclass(frozen=True)
class Figure:
    chart: Chart
    meaning: str = ""
    narrow: bool = False  # two of these stand side by side

    @property
    def image(self) -> str:
        svg = to_file(self.chart, "svg", narrow=self.narrow)
        return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


Part = Text | Bullets | Facts | Rows | Figure
Methods = tuple[str, list[str]]  # a paragraph and its references


def to_html(title: str, byline: str, sections: Mapping[str, Sequence[Part]]) -> bytes:
    """A section with no parts is left out, and so is an empty text."""
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["kind"] = lambda part: type(part).__name__
    page = environment.get_template("report.html").render(
        title=title, byline=byline, sections=sections, next_figure=count(1).__next__
    )
    return page.encode(errors="replace")
