"""Sentences that may quote the user's text, for elements that render Markdown."""

import re

from shrinkdash.common.text import printable

# What could start emphasis, maths, a tag, an entity, a link, an image, an icon or an address.
_ACTIVE = re.compile(r"[`*$~\\&@]|(?<![^\W_])_|_(?![^\W_])|<\S|\]\(|:\S|www\.|^#", re.IGNORECASE)


def _as_code(word: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
    return f"{fence} {word} {fence}"


def as_markdown(sentence: str) -> str:
    """Words that Markdown would act on become code, where nothing is acted on; escapes do not stop autolinks."""
    return " ".join(_as_code(word) if _ACTIVE.search(word) else word for word in printable(sentence).split())
