"""Share blocks of rows between threads."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_THREADS = 8  # beyond this they queue for the interpreter's lock
_FEW_BLOCKS = 4  # not worth starting a thread for
_in_use = threading.Lock()


def blocks(rows: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def share(work: Callable[[Sequence[slice]], T], pieces: Sequence[slice]) -> list[T]:
    """Call `work` on consecutive runs of the pieces, one run for each thread that BLAS may use.

    BLAS keeps to one thread meanwhile. That setting is global, so a second caller does its work alone.
    """
    if len(pieces) <= _FEW_BLOCKS or not _in_use.acquire(blocking=False):
        return [work(pieces)]
    try:
        allowed = min((library["num_threads"] for library in _blas().info()), default=os.cpu_count() or 1)
        own, *others = [pieces[run] for run in blocks(len(pieces), -(-len(pieces) // min(allowed, _MOST_THREADS)))]
        with _blas().limit(limits=1), ThreadPoolExecutor(_MOST_THREADS) as pool:
            results = pool.map(work, others)
            return [work(own), *results]
    finally:
        _in_use.release()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
