"""Matching what the user named against what the file offers."""

from collections.abc import Sequence

from shrinkdash.common.options import flag
from shrinkdash.inputs.layouts.names import key
from shrinkdash.refusal import Refusal

_MOST_LISTED = 60


def choose(wanted: str | None, offered: Sequence[str], setting: str, undecided: str = "") -> str:
    """The one on offer that is meant, whatever its case or punctuation. `undecided` is why a choice is needed."""
    if wanted is None:
        if len(offered) == 1:
            return offered[0]
        raise ask(f"{undecided} Choose one.", setting, offered)
    if wanted in offered:
        return wanted
    alike = [name for name in offered if name.casefold() == wanted.strip().casefold()]
    alike = alike or [name for name in offered if key(name) == key(wanted)]
    if len(alike) == 1:
        return alike[0]
    raise ask(f"The file has no {setting.rpartition('_')[2]} called {wanted!r}.", setting, offered)


def ask(cause: str, setting: str, choices: Sequence[str]) -> Refusal:
    """A refusal that one of `choices` mends."""
    flags = f"Give {flag(setting)} with one of: {listed(choices, _MOST_LISTED)}." if choices else ""
    return Refusal(cause, setting=setting, flags=flags, choices=choices)


def listed(texts: Sequence[str], most: int = 5) -> str:
    return ", ".join(repr(text[:200]) for text in texts[:most]) + (", …" if len(texts) > most else "")
