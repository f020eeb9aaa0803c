"""Correct digits on the published data sets."""

from dataclasses import dataclass

from refimpl.report.board import Routine

DATA_SETS = (
    *("diamond", "anscombe", "norris", "noint1", "noint2", "pontius", "longley", "filip"),
    *(f"wampler{number}" for number in range(1, 6)),
)


@dataclass(frozen=True)
class Digits:
    correct: float | None  # None if it was refused, or is undefined
    attainable: float | None

    @property
    def falls_short(self) -> bool:
        return self.correct is not None and self.attainable is not None and self.correct < self.attainable

    def __str__(self) -> str:
        return "–" if self.correct is None else f"{self.correct:.1f}{'*' * self.falls_short}"


def table(routine: Routine) -> dict[str, list[Digits | None]]:
    """A row for each quantity, with None under a set that the routine does not take."""
    named = routine.result["named"]
    quantities = dict.fromkeys(quantity for scores in named.values() for quantity in scores)
    sets = [[scores for name, scores in named.items() if name.startswith(column)] for column in DATA_SETS]
    return {
        quantity: [_fewest([Digits(*part[quantity]) for part in parts if quantity in part]) for parts in sets]
        for quantity in quantities
    }


def _fewest(parts: list[Digits]) -> Digits | None:
    """Anscombe's four sets share a column."""
    return min(parts, key=lambda part: (not part.falls_short, part.correct is None, part.correct or 0), default=None)
