"""What the calls in a `with` block may spend."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from typing import SupportsIndex

from ._errors import InputError
from ._numbers import natural, wrong_type

# Seconds, bytes and threads, which the extension reads at each call. None is the default.
CURRENT: ContextVar[tuple[float | None, int | None, int | None]]
CURRENT = ContextVar("grab7.budget", default=(None, None, None))


@contextmanager
def budget(
    *,
    max_time: float | None = None,
    max_memory: float | None = None,
    threads: SupportsIndex | None = None,
) -> Iterator[None]:
    """Limits the calls that this thread makes inside a `with` block.

    Work is refused before it starts if its estimate is over `max_time` seconds, or if it would take
    the process past `max_memory` bytes. This is no timer. The defaults are an hour, the free
    memory, and a thread for each core; `math.inf` lifts the limit on time. What is left out stays
    as it is.

    >>> with grab7.budget(max_memory=50 * 2**20, threads=1):
    ...     grab7.count(10**9)
    Traceback (most recent call last):
    grab7.MemoryLimitError: ...
    """
    seconds, memory, count = CURRENT.get()
    token = CURRENT.set(
        (
            seconds if max_time is None else _amount(max_time, "max_time"),
            memory if max_memory is None else int(_amount(max_memory, "max_memory")),
            count if threads is None else natural(threads, "threads"),
        )
    )
    try:
        yield
    finally:
        CURRENT.reset(token)


def _amount(value: float, name: str) -> float:
    if not isinstance(value, (float, Real)):
        raise wrong_type(value, name, "a number")
    if not value > 0:
        raise InputError(f"{name} must be above 0; math.inf is no limit")
    return float(min(value, sys.maxsize))
