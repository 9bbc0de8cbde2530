"""Refusing a request that is out of range, with the limit."""

from shrinkdash.refusal import Refusal


def require_within(what: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise Refusal(f"{what} must be from {low:,} to {high:,}; got {value:,}.")


def require_seed(seed: int) -> None:
    require_within("The seed", seed, 0, 2**32 - 1)
