"""Controls that always show the workspace's value, and hand each change back to it.

`take` gets the new value. If it raises a Refusal, the cause is shown and the control goes back. Streamlit keeps every
callback until the visitor leaves, so a `take` must hold no table and no analysis.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from shrinkdash.common.options import Settings, options_of
from shrinkdash.refusal import Refusal
from shrinkdash.ui import tab
from shrinkdash.ui.safe_text import as_markdown

Take = Callable[[Any], None]


def _changed(key: str, take: Take) -> None:
    try:
        take(st.session_state[key])
    except Refusal as refusal:
        st.session_state["refused"] = key, refusal.cause


def _bound(draw: Callable[..., Any], key: str, value: Any, take: Take, *, always: bool = False) -> None:
    """`draw` has the value as its default too. Where it cannot, `always` sends the value on every run."""
    if always or st.session_state.get(key, value) != value or st.session_state.get("page_is_new"):
        st.session_state[key] = value
    draw(key=key, on_change=partial(_changed, key, take))
    if st.session_state.get("refused", (None,))[0] == key:
        st.warning(as_markdown(st.session_state.pop("refused")[1]))


def tick(label: str, value: bool, take: Take, key: str, *, toggle: bool = False, **look: Any) -> None:
    _bound(partial(st.toggle if toggle else st.checkbox, label, value, **look), key, value, take)


def text(label: str, value: str, take: Take, key: str, *, lines: bool = False, **look: Any) -> None:
    _bound(partial(st.text_area if lines else st.text_input, label, value, **look), key, value, take)


def number(label: str, value: float | None, take: Take, key: str, *, clearable: bool = False, **look: Any) -> None:
    """`look` takes st.number_input's `min_value`, `max_value`, `step` and the like."""
    if value is not None:  # a flag, and so a saved analysis, may go beyond the control's usual limits
        for name, widen in (("min_value", min), ("max_value", max)):
            look[name] = None if look.get(name) is None else type(value)(widen(look[name], value))
    draw = partial(st.number_input, label, value=None if clearable else value, **look)
    _bound(draw, key, value, take, always=clearable)


def select(
    label: str, offered: Sequence[Any] | Mapping[Any, str], value: Any, take: Take, key: str, **look: Any
) -> None:
    """A mapping gives each value's label. A value that is not on offer shows as an empty box."""
    values, names = list(offered), dict(offered) if isinstance(offered, Mapping) else {}
    index = values.index(value) if value in values else None
    draw = partial(st.selectbox, label, values, index, lambda one: names.get(one, str(one)), **look)
    _bound(draw, key, None if index is None else value, take)


def several(label: str, offered: Sequence[str], values: Sequence[str], take: Take, key: str, **look: Any) -> None:
    chosen = [value for value in values if value in offered]
    _bound(partial(st.multiselect, label, offered, chosen, **look), key, chosen, lambda new: take(tuple(new)))


def control(
    settings: Settings, name: str, on_change: Callable[[Settings], None], *, key: str = "", idle: str = "", **look: Any
) -> None:
    """The control that a setting declares. `idle` is why it does not apply, which is said in place of its hint."""
    _declared(settings, name, lambda new: on_change(replace(settings, **{name: new})), key or name, idle, look)


def shared(part: str, name: str, *, idle: str = "", **look: Any) -> None:
    """The control of a setting in the workspace's `model`, `rule`, `output`, `joint` or `about`."""
    _declared(getattr(tab.workspace(), part), name, lambda new: change(part, **{name: new}), name, idle, look)


def change(part: str, **changes: Any) -> None:
    workspace = tab.workspace()
    setattr(workspace, part, replace(getattr(workspace, part), **changes))


def _declared(settings: Any, name: str, take: Take, key: str, idle: str, look: dict[str, Any]) -> None:
    declared, value, default = options_of(settings)[name], getattr(settings, name), getattr(type(settings), name)
    # A setting that was changed stays open, so that it can be changed back.
    look = {"help": idle or declared.hint or None, "disabled": bool(idle) and value == default} | look
    label, kind = look.pop("label", declared.label), declared.parsing.get("type")
    if isinstance(default, bool):
        tick(label, value, take, key, **look)
    elif declared.choices is not None:
        select(label, declared.choices, value, take, key, **look)
    elif kind in (int, float):
        scale = 100 if declared.percent else 1

        def shown(amount: float | None) -> float | None:
            return None if amount is None else kind(round(amount * scale, 12))

        low, high = map(shown, declared.limits)
        look = {"min_value": low, "max_value": high, "step": shown(declared.step or 1 / scale)} | look
        number(
            label + (" (%)" if declared.percent and "%" not in label else ""),
            shown(value),
            lambda new: take(None if new is None else kind(round(new / scale, 14)) if declared.percent else new),
            key,
            clearable=default is None,
            format="%g" if kind is float else None,
            **{"placeholder": "Automatic"} | look,
        )
    else:
        text(label, value or "", lambda new: take(new or default), key, **look)
