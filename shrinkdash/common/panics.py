"""Telling a library's failure from an interruption, also where the library is written in Rust."""

from shrinkdash.refusal import Refusal


def is_failure(error: BaseException) -> bool:
    """Whether the library gave up, as opposed to a refusal of ours, or an interruption. A panic is no Exception."""
    is_error = isinstance(error, Exception) and not isinstance(error, Refusal | MemoryError)
    return is_error or type(error).__name__ == "PanicException"
