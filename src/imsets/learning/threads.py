"""Linear algebra on one thread.

The matrices of learning are small, so BLAS's threads mostly wait for each other. If another program holds a core, that
can double the time for a small table.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)  # finding them takes a millisecond or more


@contextmanager
def one_thread() -> Iterator[None]:
    with _libraries().limit(limits=1, user_api="blas"):
        yield
