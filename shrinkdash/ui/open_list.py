"""The comparisons that are open: switching between them, and naming, adding and closing them."""

import streamlit as st

from shrinkdash.common.limits import MOST_COMPARISONS
from shrinkdash.ui import downloads, forms, tab
from shrinkdash.workspace import Workspace
from shrinkdash.workspace.opening import open_contrast, unopened_contrasts


def switcher(workspace: Workspace, **look: int) -> None:
    if len(workspace.comparisons) > 1:
        names = {one.serial: name for one, name in zip(workspace.comparisons, workspace.names, strict=True)}
        # The browser remembers a choice by its label, so other names need another control.
        key = f"current_{hash(tuple(names.items()))}"
        forms.select("Comparison in view", names, workspace.current.serial, _switch, key, **look)


def _switch(serial: int) -> None:
    tab.workspace().switch_to(serial)


def _close() -> None:
    smaller = tab.workspace().copy()
    smaller.close(smaller.current)
    tab.replace_workspace(smaller)


def _open_contrasts(names: list[str]) -> None:
    for name in names:
        open_contrast(tab.workspace(), name)


def _add_pair_of_groups() -> None:
    workspace = tab.workspace()
    workspace.add(workspace.current.sibling(design=workspace.current.design.without_groups()))


def actions(workspace: Workspace) -> None:
    current, room = workspace.current, MOST_COMPARISONS - len(workspace.comparisons)
    full = None if room else f"At most {MOST_COMPARISONS} comparisons can be open together. Close one first."
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if others := unopened_contrasts(workspace):
            with st.popover(
                "Open more from this file", type="tertiary", icon=":material/add:", disabled=not room, help=full
            ):
                if 1 < len(others) <= room:
                    st.button(f"Open all {len(others)}", on_click=_open_contrasts, args=(others,), type="primary")
                forms.select("Or one", others, None, lambda name: _open_contrasts([name]), f"more_{current.serial}")
        if current.is_matrix and not current.refusal:
            look = {"icon": ":material/add:", "disabled": not room, "help": full}
            st.button("Compare other groups too", on_click=_add_pair_of_groups, type="tertiary", **look)  # type: ignore[arg-type]
        with st.popover("Rename", type="tertiary", icon=":material/edit:"):
            forms.text(
                "Name of this comparison",
                current.name,
                lambda name: tab.workspace().revise(name=name.strip()),
                f"name_{current.serial}",
                placeholder=current.label,
            )
        st.button("Close", on_click=_close, type="tertiary", icon=":material/close:")
        st.space("stretch")
        downloads.save_button(type="tertiary")
        about = (
            f"Until then, your work is kept in memory for {tab.keeper().hours:g} hours after this tab was last open. "
            "Nothing is written to disk."
        )
        st.button("Forget everything", on_click=tab.forget, help=about, type="tertiary", icon=":material/delete:")


def offer_to_go_back() -> None:
    if tab.kept().earlier:
        st.button("Go back to what was open before", on_click=tab.go_back, type="tertiary", icon=":material/undo:")
