from typing import Any

import numpy as np

from refimpl.proofs.authoring import Claim, Derivation, NearMiss, Section, Trial, data, worlds
from refimpl.proofs.illustrating import Value


def in_single(x: Value, y: Value) -> dict[str, Any]:
    x, y = x.astype(np.float32), y.astype(np.float32)
    u, v = x - x.mean(), y - y.mean()
    return {"cov": sum(u * v) / (len(x) - 1)}


def in_double(x: Value, y: Value) -> dict[str, Any]:
    u, v = x - x.mean(), y - y.mean()
    return {"cov": sum(u * v) / (len(x) - 1)}


SECTION = Section(
    "rounding",
    "Every operation rounds",
    Claim(
        """Write $fl(u)$ for the floating-point number nearest to $u$. In the usual *double* precision, it is off by at
        most about one part in $10^16$.""",
        "abs(fl(x_i) - x_i) <= 2^-53*abs(x_i)",
    ),
    """A double keeps 53 binary digits and an exponent. Most decimal fractions do not fit, so the data are rounded as
    they are read, and the result of each sum and product is rounded again.""",
    Derivation(
        (
            "abs(fl(0.17) - 0.17) <= 2^-53*0.17",
            "The weight of the first ring. Rounding moves it by half a unit in the last place, at most.",
        ),
        ("fl(0.17) != 0.17", "But it does move: 17/100 has no finite binary form."),
        NearMiss("fl(fl(0.1) + fl(0.2)) = fl(0.3)", "True on paper. Try `0.1 + 0.2 == 0.3` in Python or R."),
        world=worlds.observed,
    ),
    """Such errors are far below those of any measurement, and a good method keeps them so. It returns the exact answer
    for data that differ from yours only in about the last digit, and is then called *backward stable*. That is the
    standard to which the suite holds a routine. The plainest way to miss it is to round too early: to a few decimals,
    or to *single* precision, which keeps 7 digits.""",
    Trial(in_single, in_double, ["textbook/order", "textbook/signs"]),
    place=9.1,
    only=data.DIAMONDS,
)
