"""Share blocks of rows between threads."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_THREADS = 8  # beyond this they queue for the interpreter's lock
_FEW_BLOCKS = 3  # not worth starting a thread for
_in_use = threading.Lock()


def blocks(rows: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def share(work: Callable[[Sequence[slice]], T], pieces: Sequence[slice]) -> list[T]:
    """Call `work` on consecutive runs of the pieces, one run for each thread that BLAS may use."""
    if len(pieces) <= _FEW_BLOCKS:
        return [work(pieces)]
    with threads_of_blas() as threads:
        if threads == 1:
            return [work(pieces)]
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(work, [pieces[run] for run in blocks(len(pieces), -(-len(pieces) // threads))]))


@contextmanager
def threads_of_blas() -> Iterator[int]:
    """Keep BLAS to one thread, and yield how many it had. That setting is global, so a second caller gets just one.

    Even a small product is worth this: the threads that it wakes spin for a tenth of a second, in the way of ours.
    """
    if not _in_use.acquire(blocking=False):
        yield 1
        return
    try:
        allowed = min((library["num_threads"] for library in _blas().info()), default=os.cpu_count() or 1)
        with _blas().limit(limits=1):
            yield min(allowed, _MOST_THREADS)
    finally:
        _in_use.release()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
