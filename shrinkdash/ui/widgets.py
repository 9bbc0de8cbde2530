"""The one way that pages show a chart, a table, a refusal or a download."""

import html
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from shrinkdash.figures.chart import FILE_FORMATS, Chart
from shrinkdash.figures.screen import to_plotly
from shrinkdash.refusal import Refusal
from shrinkdash.ui.safe_text import as_markdown

KEEP: Any = {"persist_state": "session"}  # a setting outlives a page switch

_PLOTLY = {"displaylogo": False, "showSendToCloud": False, "modeBarButtonsToRemove": ["toImage", "autoScale2d"]}


def set_state(**values: Any) -> Callable[[], None]:
    """A callback that changes settings by their keys."""
    return partial(st.session_state.update, values)


def show_refusal(refusal: Refusal) -> None:
    st.error(as_markdown(refusal.cause))


@contextmanager
def stopping_on_refusal() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        show_refusal(refusal)
        st.stop()


def download(label: str, make: Callable[[], bytes], file_name: str, mime: str = "text/plain", **look: Any) -> None:
    """The file is built only on a click."""
    look.setdefault("key", f"download_{file_name}")
    st.download_button(label, make, file_name, mime, on_click="ignore", **look)


def _printed(chart: Callable[[], Chart], kind: str) -> bytes:
    from shrinkdash.figures.printed import to_file  # matplotlib is slow to import, and only a click needs it

    return to_file(chart(), kind)


def show_chart(
    chart: Chart,
    on_select: Callable[[], None] | None = None,
    *,
    lasso: bool = False,
    savable: bool = True,
    for_print: Callable[[], Chart] | None = None,
) -> None:
    """A selection is in the session's state under `chart_<name>`. `for_print` makes a fuller chart to save."""
    with st.container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{chart.title}**", width="stretch")
            for kind, mime in FILE_FORMATS.items() if savable else ():
                make = partial(_printed, for_print or (lambda: chart), kind)
                download(kind.upper(), make, f"{chart.name}.{kind}", mime, type="tertiary", icon=":material/download:")
        st.plotly_chart(
            to_plotly(chart, lasso=lasso),
            key=f"chart_{chart.name}",
            on_select=on_select or "ignore",
            config=_PLOTLY,
            alt=chart.title,
        )
        if chart.caption:
            st.caption(chart.caption)


def show_charts(charts: Sequence[Chart], least_width: int = 380) -> None:
    """Side by side where there is room."""
    with st.grid(columns=len(charts), min_column_width=least_width, gap="medium"):
        for chart in charts:
            show_chart(chart)


def show_rows(rows: Sequence[Mapping[str, Any]] | pd.DataFrame, **options: Any) -> Any:
    """Cells and headers are never read as Markdown here."""
    return st.dataframe(pd.DataFrame(rows), hide_index=True, placeholder="", **options)


def prior_heading(label: str, colour: str) -> None:
    dot = f'<span style="color:{html.escape(colour)}" aria-hidden="true">●</span>'
    st.html(f"<strong>{dot} {html.escape(label)}</strong>")
