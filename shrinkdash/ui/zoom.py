"""Keeping a chart's zoom when it is redrawn.

Streamlit replaces a chart whenever its contents change and never tells Python of a zoom, so the browser remembers it.
"""

import streamlit as st

# Charts are told apart by plotly's `uirevision`, which changes with their axes.
_SCRIPT = """<script>
if (!window.shrinkdashZooms) {
  const zooms = (window.shrinkdashZooms = new Map()), followed = new WeakSet();
  const view = ({layout}) => ({"xaxis.range": [...layout.xaxis.range], "yaxis.range": [...layout.yaxis.range]});
  const follow = (plot) => {
    if (followed.has(plot) || !plot.on || !plot.layout) return;
    followed.add(plot);
    const key = plot.layout.uirevision;
    // Streamlit draws a new chart more than once, each time with the axes that Python gave.
    const restore = () => {
      const zoom = zooms.get(key);
      if (zoom && String(Object.values(zoom)) !== String(Object.values(view(plot))))
        window.Plotly.relayout(plot, structuredClone(zoom));
    };
    restore();
    plot.on("plotly_react", restore);
    plot.on("plotly_relayout", (change) => {
      const changed = Object.keys(change).join();
      if (changed.includes("autorange")) zooms.delete(key);
      else if (changed.includes("axis.range")) zooms.set(key, view(plot));
    });
  };
  const plots = document.getElementsByClassName("js-plotly-plot");
  const followAll = () => [...plots].forEach(follow);
  new MutationObserver(followAll).observe(document.body, {childList: true, subtree: true});
  followAll();
}
</script>"""


def keep_zooms() -> None:
    """From now on, for every chart in this tab."""
    st.html(_SCRIPT, unsafe_allow_javascript=True)
