"""Correct digits along a sweep, as the coordinates of a small picture."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from refimpl.report.board import Board, Routine

SWEEPS = {
    "offset": "Offset: how far x lies from 0, in units of its spread",
    "scale": "Scale: the unit in which x is measured",
    "condition": "Conditioning: how nearly collinear the columns are",
}
QUANTITIES = {"coef": "Coefficients", "se": "Standard errors", "r2": "R²", "p": "p-values"}
LEFT, RIGHT, TOP, BOTTOM = 20, 186, 6, 86
MOST_DIGITS = 17

Point = tuple[float, float]


@dataclass(frozen=True)
class Plot:
    kept: list[Point]
    short: list[Point]  # below the bound
    refused: list[Point]
    bound: list[Point]
    x_ticks: dict[int, float]  # by power of ten
    y_ticks: dict[int, float]
    description: str

    @property
    def line(self) -> list[Point]:
        return sorted(self.kept + self.short)


def plot(board: Board, routine: Routine, sweep: str, quantity: str) -> Plot | None:
    """All plots of a sweep share their axes. Of several cases at one value, the one that did worst is drawn."""
    scores = _scores(routine, sweep, quantity)
    if len(scores) < 2:
        return None
    powers = [math.log10(case["value"]) for other in board.routines for case in other.result["sweeps"].get(sweep, [])]
    low, high = math.floor(min(powers)), math.ceil(max(powers))

    def at(power: float, digits: float) -> Point:
        across, up = (power - low) / (high - low), min(max(digits, 0), MOST_DIGITS) / MOST_DIGITS
        return round(LEFT + across * (RIGHT - LEFT), 1), round(BOTTOM - up * (BOTTOM - TOP), 1)

    answered = [(power, correct, bound) for power, correct, bound in scores if correct is not None]
    short = [at(power, correct) for power, correct, bound in answered if correct < bound]
    return Plot(
        kept=[at(power, correct) for power, correct, bound in answered if correct >= bound],
        short=short,
        refused=[at(power, 0) for power in _refusals(routine, sweep, quantity)],
        bound=[at(power, bound) for power, _, bound in scores],
        x_ticks={power: at(power, 0)[0] for power in (low, (low + high) // 2, high)},
        y_ticks={digits: at(low, digits)[1] for digits in (0, 8, 16)},
        description=f"{routine.name}, {quantity} against {sweep}: below the bound at {len(short)} of {len(scores)}",
    )


def _scores(routine: Routine, sweep: str, quantity: str) -> list[tuple[float, float | None, float]]:
    """The power of ten, the correct digits and the attainable digits, from left to right."""
    by_power: dict[float, list[tuple[float | None, float]]] = {}
    for case in routine.result["sweeps"].get(sweep, []):
        if quantity in case["digits"]:
            correct, bound = case["digits"][quantity]
            by_power.setdefault(round(math.log10(case["value"]), 1), []).append((correct, bound or 0))
    return [(power, *min(scores, key=_margin)) for power, scores in sorted(by_power.items())]


def _refusals(routine: Routine, sweep: str, quantity: str) -> Iterator[float]:
    """An error leaves a case with no digits at all. Where no digit is demanded, there is nothing to refuse."""
    for case in routine.result["sweeps"][sweep]:
        correct, bound = case["digits"].get(quantity, (None, None))
        if not case["digits"] or (correct is None and (bound or 0) >= 1):
            yield math.log10(case["value"])


def _margin(score: tuple[float | None, float]) -> float:
    correct, bound = score
    return 0 if correct is None else correct - bound
