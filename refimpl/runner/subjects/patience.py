"""How long to wait for a subject, and when to stop asking one that keeps crashing or hanging."""

import math
from dataclasses import dataclass

from refimpl.errors import InputError

DEFAULT_TIMEOUT = 10.0
# Seconds that lost cases may cost, after the first, for a subject that has never replied and for one that has.
SILENT_BUDGET = 15.0
BUDGET = 300.0


@dataclass
class Patience:
    timeout: float
    slowest: float | None = None  # of the replies so far
    has_hung: bool = False
    losses: int = 0
    seconds_lost: float = 0.0

    def __post_init__(self) -> None:
        if not 0 < self.timeout < math.inf:
            raise InputError(f"the time-out must be a positive number of seconds, not {self.timeout}")

    @property
    def for_start(self) -> float:
        return max(6 * self.timeout, DEFAULT_TIMEOUT)

    @property
    def for_case(self) -> float:
        if self.has_hung:  # one that hung will hang again, and its replies show how long it needs
            return min(self.timeout, max(1.0, self.timeout / 10, 5 * (self.slowest or 0)))
        return self.timeout * (3 if self.slowest is None else 1)  # the first call imports and compiles

    @property
    def is_spent(self) -> bool:
        budget = SILENT_BUDGET if self.slowest is None else BUDGET
        return self.seconds_lost > budget * max(1, self.timeout / DEFAULT_TIMEOUT)

    def note_reply(self, seconds: float) -> None:
        self.slowest = max(seconds, self.slowest or 0)

    def note_loss(self, seconds: float, *, hung: bool) -> None:
        self.seconds_lost += seconds if self.losses else 0
        self.losses += 1
        self.has_hung |= hung
