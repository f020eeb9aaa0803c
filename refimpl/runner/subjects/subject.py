"""What the runner knows of a routine under test, however it is reached."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from refimpl.suite.case import Case
from refimpl.suite.declarations import Declarations

Status = Literal["answered", "unsupported", "refused", "crashed", "hung"]


@dataclass(frozen=True)
class Reply:
    """A subject's answer to one case. Its keys and shapes are as the subject gave them."""

    status: Status
    values: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    message: str = ""


@dataclass(frozen=True)
class Source:
    """Where the routine is written, so that a reproducer can call it without refimpl."""

    language: str = "python"  # of the reproducer
    function: str = "fit"
    path: Path | None = None
    module: str | None = None
    bundled: bool = False  # the reproducer holds the adapter's code, which the library's maintainers do not have
    command: tuple[str, ...] = ()  # where nothing else is known
    packed: bool = False  # whether it asked for packed arrays


class Subject(ABC):
    """A routine under test. Entering it starts it, and settles its name, version and declarations."""

    def __init__(self, name: str, source: Source) -> None:
        self.name = name
        self.source = source
        self.version = ""
        self.declarations = Declarations()
        self._entered = 0

    def __enter__(self) -> Self:
        if not self._entered:
            self.start()
        self._entered += 1
        return self

    def __exit__(self, *exception: object) -> None:
        self._entered -= 1
        if not self._entered:
            self.stop()

    def start(self) -> None:  # noqa: B027
        """Make ready to answer, or raise a RefimplError that says why not."""

    def stop(self) -> None:  # noqa: B027
        """Release whatever `start` took."""

    @abstractmethod
    def ask(self, case: Case) -> Reply:
        """Whatever the routine does, this returns."""
