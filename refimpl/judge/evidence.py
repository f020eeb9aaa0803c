"""A failure as evidence, and a cause as a hypothesis that the evidence can refute."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from refimpl.judge.tolerance import Expected, Reference
from refimpl.judge.verdict import Judgement
from refimpl.suite.case import Case
from refimpl.suite.draw import Floats

_CLOSER = 1e-4  # how much nearer to a rival than to the truth an answer must be
_FLOAT_SLACK = 1e-9  # rivals are computed in plain floats


@dataclass(frozen=True, eq=False)
class Evidence:
    """One failed quantity on one case."""

    reference: Reference
    values: Mapping[str, Floats]  # the whole answer
    quantity: str
    judgement: Judgement
    passes_on: Callable[[Case], bool]  # an experiment: whether the subject gets this quantity right on another case

    @property
    def case(self) -> Case:
        return self.reference.case

    @cached_property
    def expected(self) -> Expected:
        return self.reference.expect(self.quantity)

    @cached_property
    def got(self) -> Floats:
        return self.values[self.quantity].reshape(self.expected.exact.shape)

    def matches(self, rival: Floats | float | None) -> bool | None:
        """Whether the answer is this rival's, in every element. None if the case cannot tell."""
        if rival is None or np.shape(rival) != self.got.shape:
            return False
        worst, expected = self.judgement, self.expected
        rival = np.asarray(rival)
        if not np.isfinite(worst.got + worst.exact):
            return None
        commonplace = worst.got == 0 or abs(abs(worst.got) - 1) < _CLOSER  # many a fault ends at these
        if commonplace and self.quantity != "df_resid":
            return None if np.isclose(rival[worst.index], worst.got, rtol=_CLOSER) else False
        gap = np.abs(self.got - rival)
        if not gap[worst.index] <= _CLOSER * min(abs(worst.got - worst.exact), abs(worst.got)):
            return None if gap[worst.index] <= worst.high - worst.low else False  # rounding alone may part them
        slack = _CLOSER * np.abs(self.got - expected.exact) + _FLOAT_SLACK * np.abs(rival)
        return not np.any(gap > slack + (expected.high - expected.low))


Test = Callable[[Evidence], bool | None]


@dataclass(frozen=True)
class Cause:
    """A hypothesis. Its test says whether a failure bears it out, or None if the failure cannot tell."""

    id: str
    sentence: str
    test: Test = field(compare=False)
    section: str | None = None  # of `refimpl proofs`, which explains it
    declaration: Mapping[str, Any] | None = field(default=None, compare=False)  # that makes it a convention
    sharp: bool = True  # it predicts the very number, and not only the size or the pattern of the error

    def explains(self, evidence: Evidence) -> bool | None:
        with np.errstate(all="ignore"):
            outcome = self.test(evidence)
        return None if outcome is None else bool(outcome)
