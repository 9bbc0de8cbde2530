"""One thread for linear algebra, in the programs that shrinkdash starts itself."""

from functools import cache

from threadpoolctl import threadpool_limits


@cache
def use_one_blas_thread() -> None:
    """The engine's products are small, so more threads only spin on cores that other work could use."""
    threadpool_limits(1, "blas")
