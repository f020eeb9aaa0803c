"""A seeded fault: the sound routine with one step replaced."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from benchmarks.faults.routine import Regression
from refimpl.suite.quantities import QUANTITIES

EVERY_INPUT = {"weights": True, "missing": "drop", "dtypes": ["float64", "float32", "int64", "int32"]}


@dataclass(frozen=True)
class Fault:
    title: str
    shows_in: str  # the first quantity that it breaks
    causes: tuple[str, ...]  # the ids of causes that are true of it; naming none is always allowed
    steps: dict[str, Callable] = field(repr=False)

    def subject(self, quantities=tuple(QUANTITIES)):
        steps = {name: cached_property(function) for name, function in self.steps.items()}
        faulty = type("Faulty", (Regression,), steps)

        @np.errstate(all="ignore")
        def subject(case):
            regression = faulty(case)
            return {name: getattr(regression, name) for name in quantities if QUANTITIES[name].applies(case)}

        subject.refimpl = EVERY_INPUT | {"name": self.title}
        return subject


def fault(title, shows_in, causes="", **steps):
    return Fault(title, shows_in, tuple(causes.split()), steps)


def sound(regression, name):
    """What the step gives before it is replaced."""
    return getattr(Regression, name).func(regression)


NO_FAULT = fault("no fault", "coef")
