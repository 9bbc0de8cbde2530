"""The one way that pages show a chart, a table, a refusal or a download."""

import html
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal

import pandas as pd
import streamlit as st

from shrinkdash.figures.chart import FILE_FORMATS, Chart
from shrinkdash.figures.screen import to_plotly
from shrinkdash.refusal import Refusal
from shrinkdash.ui import delivery, tab
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.zoom import keep_zooms

KEEP: Any = {"persist_state": "session"}  # a setting outlives a page switch
DOWNLOAD_ICON = ":material/download:"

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


def written(write: Callable[..., object], *arguments: Any) -> bytes:
    """The file that `write` puts in the sink that it takes first."""
    sink = io.BytesIO()
    write(sink, *arguments)
    return sink.getvalue()


def download(
    label: str,
    make: Callable[..., bytes],
    ending: str,
    mime: str = "text/plain",
    *,
    of: Literal["comparison", "study", "nothing"] = "comparison",
    with_progress: bool = False,
    **look: Any,
) -> None:
    """The file is made only on a click, in another thread, and is named after what it is `of`, then `ending`.

    `make` takes nothing or, `with_progress`, a function to which it reports its share done.
    """
    key = look.setdefault("key", f"download_{ending}")
    st.button(label, on_click=delivery.note_click, args=(key,), **look)
    if delivery.take_click(key) and not look.get("disabled"):
        workspace = tab.workspace()
        is_named = of != "nothing" and workspace.comparisons
        name = workspace.file_name(ending, of_comparison=of == "comparison") if is_named else ending
        delivery.start(make if with_progress else lambda _: make(), name, mime)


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
    key: str = "",
    of: Literal["comparison", "study", "nothing"] = "comparison",
) -> None:
    """A selection is in the session under `key`, or `chart_<name>`. `for_print` makes a fuller chart to save."""
    key = key or f"chart_{chart.name}"
    with st.container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{as_markdown(chart.title)}**", width="stretch")
            for kind, mime in FILE_FORMATS.items() if savable else ():
                make = partial(_printed, for_print or (lambda: chart), kind)
                look: Any = {"type": "tertiary", "icon": DOWNLOAD_ICON, "key": f"{kind}_{key}"}
                download(kind.upper(), make, f"{chart.name}.{kind}", mime, of=of, **look)
        st.plotly_chart(
            to_plotly(chart, lasso=lasso),
            key=key,
            on_select=on_select or "ignore",
            config=_PLOTLY,
            alt=chart.title,
        )
        if on_select:
            keep_zooms()
        if chart.caption:
            st.caption(as_markdown(chart.caption))


def show_charts(charts: Sequence[Chart], least_width: int = 380, **options: Any) -> None:
    """Side by side where there is room."""
    with st.grid(columns=len(charts), min_column_width=least_width, gap="medium"):
        for chart in charts:
            show_chart(chart, **options)


def show_rows(rows: Sequence[Mapping[str, Any]] | pd.DataFrame, **options: Any) -> Any:
    """Cells and headers are never read as Markdown here."""
    return st.dataframe(pd.DataFrame(rows), hide_index=True, placeholder="", **options)


def prior_heading(label: str, colour: str) -> None:
    dot = f'<span style="color:{html.escape(colour)}" aria-hidden="true">●</span>'
    st.html(f"<strong>{dot} {html.escape(label)}</strong>")
