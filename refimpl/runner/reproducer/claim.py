"""What a reproducer asserts."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Claim:
    quantity: str | None
    index: tuple[int, ...]
    exact: float
    low: float
    high: float

    @property
    def is_undefined(self) -> bool:
        return math.isnan(self.low) or math.isnan(self.high)

    def subscript(self, first: int = 0) -> str:
        """The index, in a language that counts from `first`."""
        return f"[{', '.join(str(place + first) for place in self.index)}]" if self.index else ""

    def expectation(self, first: int = 0) -> str:
        """The start of the failure's message, which the value that was got completes."""
        value = "undefined" if math.isnan(self.exact) else repr(self.exact)
        return f"{self.quantity}{self.subscript(first)} should be {value}, but is"
