"""Numbers and names as people read them."""

import math
import re
from collections.abc import Sequence

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """One line with no control characters, which a terminal would obey and XML would reject."""
    return _UNPRINTABLE.sub(" ", text)


def encodable(text: str) -> str:
    """Bytes of a command line or a file's name that are not UTF-8 arrive as surrogates, which no file can hold."""
    return re.sub(r"[\ud800-\udfff]", "\ufffd", text)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def percent(share: float) -> str:
    if share < 1e-4:
        return "under 0.01%"
    return f"{share:.0%}" if share >= 0.0995 else f"{100 * share:.2g}%"


def scientific(log10: float, digits: int = 3) -> str:
    """A number from its log, so that one too small for a float still shows."""
    if log10 < -1e9:
        return f"10^({log10:.3g})"
    exponent = math.floor(log10 - math.log10(1 - 0.5 * 10.0**-digits))  # the mantissa never rounds up to 10
    return f"{10 ** (log10 - exponent):.{digits - 1}f}e{exponent:+d}"


def probability(log10: float) -> str:
    """A p-value or a rate from its log: 0.042, and an exponent only where the zeros would have to be counted."""
    return f"{10**log10:#.2g}".replace("1.0", "1") if log10 >= -4 else scientific(log10, 2)


def file_word(text: str, length: int = 50) -> str:
    """Text as part of a file's name that every system and shell takes as it is."""
    return re.sub(r"[^\w+.-]+", "_", text.replace("−", "-"))[:length].strip("._-")
