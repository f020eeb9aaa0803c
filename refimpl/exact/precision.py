"""Arb's working precision is one setting for the whole process, so threads take turns with it.

Every way into Arb from outside an evaluation goes through `working_precision`. Inside one, `ctx.workprec` will do.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from flint import ctx

_turn = threading.RLock()


class working_precision:  # a class, as a generator would double the cost of rounding one number
    __slots__ = ("_bits",)

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        _turn.acquire()
        self._bits, ctx.prec = ctx.prec, self._bits

    def __exit__(self, *_: object) -> None:
        ctx.prec = self._bits
        _turn.release()


@contextmanager
def others_may_work() -> Iterator[None]:
    """Give up the turn in the middle of an evaluation, to wait for threads that need it."""
    depth = 0
    with suppress(RuntimeError):  # it is no longer held
        while True:
            _turn.release()
            depth += 1
    try:
        yield
    finally:
        for _ in range(depth):
            _turn.acquire()
