"""The marks of the scoreboard. Each has a symbol of its own, so that none depends on colour."""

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


def worst(marks: Iterable[Mark]) -> Mark:
    return min(marks, key=lambda mark: mark.order, default=Mark.ABSENT)
