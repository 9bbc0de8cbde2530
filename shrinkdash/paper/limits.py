"""Refusing a request that is out of range, with the limit."""

from typing import Any

from shrinkdash.common.options import option
from shrinkdash.refusal import Refusal

_SEEDS = (0, 2**32 - 1)


def require_within(what: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise Refusal(f"{what} must be from {low:,} to {high:,}; got {value:,}.")


def require_seed(seed: int) -> None:
    require_within("The seed", seed, *_SEEDS)


def seed_option(made: str) -> Any:
    text = f"the same seed gives the same {made}"
    return option(0, text, label="Seed", hint=f"{text.capitalize()}.", limits=_SEEDS, type=int)
