"""Two ways to spend less time on reading a file."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Generic, TypeVar

T = TypeVar("T")


def read_ahead(items: Iterator[T]) -> Iterator[T]:
    """The same items, each made in a second thread while the one before it is in use."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = reader.submit(next, items, None)
            yield item


class Spool(Generic[T]):
    """Keeps what the first reading gives in a private temporary file, if it fits, so that text is parsed only once."""

    def __init__(self, read: Callable[[], Iterator[T]], file: IO[bytes]) -> None:
        self._read, self._file = read, file
        self._kept: int | None = None  # how many items: 0 if they did not fit

    def __call__(self) -> Iterator[T]:
        if self._kept is None:
            return self._keeping()
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._kept)) if self._kept else self._read()

    def _keeping(self) -> Iterator[T]:
        self._kept = given = kept = 0
        for given, item in enumerate(self._read(), 1):
            if kept == given - 1:
                with suppress(OSError):  # a full disk only costs time
                    self._file.write(pickle.dumps(item, pickle.HIGHEST_PROTOCOL))
                    self._file.flush()
                    kept += 1
            yield item
        self._kept = kept if kept == given else 0
