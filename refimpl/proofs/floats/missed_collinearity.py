from typing import Any

import numpy as np

from refimpl.proofs.authoring import Claim, Derivation, Let, NearMiss, Section, Trial, worlds
from refimpl.proofs.illustrating import Table, Value

THREE_ROWS = Table.of("three rows", "y", {"x": [1, 2, 3], "y": [1, 3, 2]})


def tests_the_sum(x: Value, y: Value) -> dict[str, Any]:
    u = x - x.mean()
    slope = np.nan if sum(u * u) == 0 else sum(u * y) / sum(u * u)
    return {"coef": [y.mean() - slope * x.mean(), slope]}


def tests_the_data(x: Value, y: Value) -> dict[str, Any]:
    u = x - x.mean()
    slope = np.nan if min(x) == max(x) else sum(u * y) / sum(u * u)
    return {"coef": [y.mean() - slope * x.mean(), slope]}


SECTION = Section(
    "missed-collinearity",
    "A zero that is not quite zero",
    Claim(
        """A constant predictor has no slope. In floating point its spread need not come out as 0, and a routine may
        report one."""
    ),
    """If $x$ never varies then $S_xx = 0$, the slope is $0/0$, and the only right answer is that there is none. So a
    routine checks for 0 before it divides. Take a column that holds the same double, 0.1, three times.""",
    Let(("c = fl(0.1)*ones", "the constant column"), ("m = fl(fl(sum(c_i))/n)", "its mean, as a computer finds it")),
    Derivation(
        ("sum((c_i - sum(c_i)/n)^2) = 0", "Every value is the mean."),
        ("m != fl(0.1)", "But the total was rounded, and dividing by 3 does not lead back."),
        NearMiss("sum((c_i - m)^2) = 0", "The check for 0 passes this by, and the routine divides noise by noise."),
        world=worlds.observed,
    ),
    """The same happens whenever one column is an exact combination of others, as when a full set of dummy variables
    stands beside an intercept. For a constant the cure is to test the data, not a sum made from them. In general a
    routine must take for 0 whatever is no larger than its own rounding, after scaling as in §unscaled-cutoff.""",
    Trial(tests_the_sum, tests_the_data, ["degenerate/constant-x", "textbook/order"]),
    place=9.8,
    only=THREE_ROWS,
)
