"""The verdict on each quantity of an answer, with its correct digits."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import StrEnum

import numpy as np

from refimpl.judge.comparable import Comparison
from refimpl.judge.tolerance import Expected, Reference
from refimpl.suite.draw import Floats
from refimpl.suite.quantities import QUANTITIES

ALL_DIGITS = 16.0  # credited to the correctly rounded double
_PRINTED_DIGITS = 3  # with fewer, the error shows in a printed summary
_FAR_OUTSIDE = 1e3  # times the tolerance, for a value such as 0 that has no digits to count


class Verdict(StrEnum):
    """From the best to the worst."""

    UNSUPPORTED = "unsupported"
    UNINFORMATIVE = "uninformative"
    OK = "ok"
    REFUSED = "refused"
    INACCURATE = "inaccurate"
    WARNED = "wrong-with-warning"
    WRONG = "wrong"
    HUNG = "hung"
    CRASHED = "crashed"
    MALFORMED = "malformed"

    @property
    def severity(self) -> int:
        return _SEVERITY[self]

    @property
    def failed(self) -> bool:
        return _SEVERITY[self] > _SEVERITY[Verdict.OK]

    @property
    def wrong_number(self) -> bool:
        return self in (Verdict.INACCURATE, Verdict.WARNED, Verdict.WRONG)


_SEVERITY = {verdict: position for position, verdict in enumerate(Verdict)}


@dataclass(frozen=True, slots=True)
class Judgement:
    """The verdict on one quantity, and the figures of its worst element."""

    verdict: Verdict
    digits: float | None = None  # correct
    attainable: float | None = None  # that a backward-stable method keeps at least
    excess: float = 0.0  # the error as a multiple of the tolerance
    index: tuple[int, ...] = ()
    got: float = math.nan
    exact: float = math.nan
    low: float = math.nan
    high: float = math.nan
    message: str = ""

    @property
    def digits_lost(self) -> float:
        return max((self.attainable or 0.0) - (self.digits or 0.0), 0.0)

    @property
    def error_type(self) -> str:
        """Such as "ValueError", for a refusal that was an exception."""
        name = self.message.partition(":")[0]
        return name if name.isidentifier() else ""

    def label(self, quantity: str) -> str:
        return f"{quantity}{list(self.index)}" if self.index else quantity

    def __str__(self) -> str:
        if not self.verdict.wrong_number and math.isnan(self.exact):
            return self.message or self.verdict.value
        if math.isnan(self.exact):
            return f"got {self.got!r} where the value is undefined"
        values = f"got {self.got!r}, exact {self.exact!r}"
        if self.digits is None or self.attainable is None:
            return values
        if self.attainable < 1:
            return f"{values}: a stable method stays between {self.low:.3g} and {self.high:.3g}"
        digits = "1 correct digit" if int(self.digits) == 1 else f"{int(self.digits)} correct digits"
        return f"{values}: {digits} where a stable method keeps {int(self.attainable)}"


def judge(reference: Reference, values: Mapping[str, Floats], warned: bool = False) -> dict[str, Judgement]:
    """A judgement for each key of an answer. `warned` is whether the subject gave a warning with it."""
    comparison = Comparison(reference, values)
    judgements = {name: _judge(comparison, name, got) for name, got in values.items()}
    if warned:
        wrong = {name: judged for name, judged in judgements.items() if judged.verdict is Verdict.WRONG}
        judgements |= {name: replace(judged, verdict=Verdict.WARNED) for name, judged in wrong.items()}
    return judgements


def _judge(comparison: Comparison, name: str, got: Floats) -> Judgement:
    if name not in QUANTITIES:
        known = get_close_matches(name.lower(), QUANTITIES, n=1, cutoff=0.5) or QUANTITIES
        return Judgement(Verdict.MALFORMED, message=f"{name!r} is no quantity: did you mean {' or '.join(known)}?")
    if not QUANTITIES[name].applies(comparison.case):
        return Judgement(Verdict.UNSUPPORTED)
    expected = comparison.expect(name)
    shape = expected.exact.shape
    if got.shape != shape:
        if got.size == 1 and (expected.exact.size == 1 or np.isnan(got).all()):  # R has no scalars; None is NaN
            got = np.full(shape, got.item())
        else:
            return Judgement(Verdict.MALFORMED, message=f"{name} has shape {got.shape}, and should have {shape}")
    if comparison.dropped_a_column and name != "coef":
        return Judgement(Verdict.REFUSED, message="it describes a model without the columns whose coef is NaN")
    return compare(got, expected, refusal_first=comparison.dropped_a_column)


@np.errstate(all="ignore")
def compare(got: Floats, expected: Expected, *, refusal_first: bool = False) -> Judgement:
    """Judge an array of the right shape. A wrong number outweighs a NaN beside it, unless `refusal_first`."""
    shape = got.shape
    got, exact, low, high = got.ravel(), expected.exact.ravel(), expected.low.ravel(), expected.high.ravel()
    error, slack = np.abs(got - exact), np.maximum(high - exact, exact - low)
    digits, attainable = _digits(error, exact), _digits(slack, exact)
    informative = attainable >= 1

    def at(element: np.intp, verdict: Verdict, excess: float) -> Judgement:
        index = tuple(map(int, np.unravel_index(element, shape)))
        correct = None if verdict is Verdict.REFUSED else float(digits[element])
        figures = float(got[element]), float(exact[element]), float(low[element]), float(high[element])
        return Judgement(verdict, correct, float(attainable[element]), excess, index, *figures)

    if (unexpected := ~accepted(got, low, high)).any():
        wrong = unexpected & ~np.isnan(got)
        refused = unexpected & ~wrong & (informative | refusal_first)  # NaN is fair where no digit is determined
        if refused.any() and (refusal_first or not wrong.any()):
            return at(refused.argmax(), Verdict.REFUSED, 0.0)
        if wrong.any():
            worst = np.where(wrong, np.where(np.isnan(exact), ALL_DIGITS, attainable - digits), -np.inf).argmax()
            allowed = abs((high if got[worst] > exact[worst] else low)[worst] - exact[worst])
            excess = float(np.nan_to_num(error[worst] / allowed, nan=math.inf))
            gross = digits[worst] < _PRINTED_DIGITS and (informative[worst] or excess > _FAR_OUTSIDE)
            return at(worst, Verdict.WRONG if gross else Verdict.INACCURATE, excess)
    if informative.any():
        worst = np.where(informative, digits, np.inf).argmin()
        return at(worst, Verdict.OK, float(np.fmax.reduce(error / slack, initial=0.0)))
    pinned = np.isnan(low) | (low == high)  # rightly undefined, infinite or zero
    return Judgement(Verdict.OK if pinned.any() else Verdict.UNINFORMATIVE)


def accepted(got: Floats, low: Floats, high: Floats) -> np.typing.NDArray[np.bool_]:
    """Elementwise. Bounds of NaN ask for NaN or an infinity, and infinite bounds on both sides take anything."""
    inside: np.typing.NDArray[np.bool_] = (low <= got) & (got <= high)
    if inside.all():
        return inside
    return np.asarray(inside | ((low == -np.inf) & (high == np.inf)) | (np.isnan(low) & ~np.isfinite(got)))


def _digits(error: Floats, exact: Floats) -> Floats:
    """−log₁₀ of the relative error, from 0 to 16; 0 where that has no meaning."""
    return np.asarray(np.minimum(np.fmax(-np.log10(error / np.abs(exact)), 0.0), ALL_DIGITS))
