"""How many digits of an answer survive floating point, as a problem grows harder."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

import refimpl
from refimpl.proofs.algebra.values import Value
from refimpl.proofs.drawing.plot import Plot
from refimpl.proofs.engine.blocks import Trial

MOST_DIGITS = 16
PROBLEMS = 5  # the median of several, since one problem's rounding errors may cancel by luck
ROWS = 12


def correct_digits(
    trial: Trial,
    quantity: str,
    problem: Callable[[int, Value], tuple[Value, Value]],
    hardness: Mapping[str, Sequence[int]],
) -> Plot:
    """`problem` makes x and y from a level of hardness and three rows of normal noise. `hardness` labels the levels."""
    ((label, levels),) = hardness.items()
    noises = np.random.RandomState(0).standard_normal((PROBLEMS, 3, ROWS))
    digits = [np.median([_digits(trial, quantity, *problem(level, noise)) for noise in noises], 0) for level in levels]
    faulty, sound = np.transpose(digits)
    plot = Plot(label, "correct digits").including(y=[0, MOST_DIGITS])
    return plot.curve(levels, sound, "fit", trial.sound.__name__).curve(levels, faulty, "miss", trial.faulty.__name__)


def _digits(trial: Trial, quantity: str, x: Value, y: Value) -> Value:
    """Of the faulty routine and the sound one, in the quantity's last entry."""
    exact = np.ravel(getattr(refimpl.ols(x, y), quantity))[-1]
    given = x if trial.line else np.column_stack([np.ones(len(y)), x])
    with np.errstate(all="ignore"):
        answers = np.array([np.ravel(routine(given, y)[quantity])[-1] for routine in (trial.faulty, trial.sound)])
        return np.asarray(np.clip(np.nan_to_num(-np.log10(np.abs(answers / exact - 1))), 0, MOST_DIGITS))
