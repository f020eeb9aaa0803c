"""The marks of the scoreboard. Each has a symbol of its own, so that none depends on colour."""

from collections import Counter
from collections.abc import Iterable
from enum import Enum


class Mark(Enum):
    """From the worst to the best."""

    WRONG = "✗", "wrong", "Under 3 correct digits where a stable method keeps more, and no warning."
    LOSSY = "≈", "loses digits", "The leading digits are right, but fewer than a stable method keeps."
    BROKE = "†", "crashed", "It crashed, hung or gave an answer of the wrong form."
    WARNED = "!", "warned", "The value is off, but the library warned about the input."
    DOCUMENTED = "§", "documented", "It differs by a convention, or by a limit that the library documents."
    REFUSED = "○", "refused", "An error, NaN or NULL in place of an answer. Nobody is misled."
    RIGHT = "✓", "right", "Every value is as close as a backward-stable method is sure to come."
    MOOT = "·", "no verdict", "These cases are too hard to demand a digit of anyone."
    ABSENT = "", "not offered", "The routine does not take these cases."

    def __init__(self, symbol: str, label: str, meaning: str) -> None:
        self.symbol, self.label, self.meaning = symbol, label, meaning

    def __str__(self) -> str:
        return f"{self.symbol} {self.label}".strip()

    @property
    def order(self) -> int:
        return list(Mark).index(self)

    @property
    def is_silent(self) -> bool:
        """Whether a user would be misled."""
        return self in (Mark.WRONG, Mark.LOSSY)


OF_VERDICT = {
    "wrong": Mark.WRONG,
    "inaccurate": Mark.LOSSY,
    "malformed": Mark.BROKE,
    "crashed": Mark.BROKE,
    "hung": Mark.BROKE,
    "wrong-with-warning": Mark.WARNED,
    "refused": Mark.REFUSED,
    "ok": Mark.RIGHT,
    "uninformative": Mark.MOOT,
    "unsupported": Mark.ABSENT,
}


class Tally:
    """How many cases earned each mark. It goes by the worst of them."""

    def __init__(self, counts: Iterable[tuple[Mark, int]] = ()) -> None:
        self.counts: Counter[Mark] = Counter()
        for mark, count in counts:
            self.counts[mark] += count
        self.mark = min(+self.counts, key=lambda mark: mark.order, default=Mark.ABSENT)

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        return cls(item for tally in tallies for item in tally.counts.items())

    @property
    def share(self) -> str:
        """Of the cases that got a verdict, those with the worst mark."""
        judged = self.counts.total() - self.counts[Mark.MOOT] - self.counts[Mark.ABSENT]
        if not judged:
            return ""
        return f"all {judged}" if self.counts[self.mark] == judged else f"{self.counts[self.mark]} of {judged}"

    def __str__(self) -> str:
        return f"{self.mark}, {self.share}" if self.share else str(self.mark)
