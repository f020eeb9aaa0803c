from typing import Any

import numpy as np

from refimpl.proofs.authoring import Claim, Derivation, Let, NearMiss, Section, Trial, data
from refimpl.proofs.illustrating import Value


def as_written(x: Value, y: Value) -> dict[str, Any]:
    u, v = x - x.mean(), y - y.mean()
    return {"cor": sum(u * v) / np.sqrt(sum(u * u) * sum(v * v))}


def rescaled(x: Value, y: Value) -> dict[str, Any]:
    x, y = x / max(abs(x)), y / max(abs(y))
    return as_written(x, y)


SECTION = Section(
    "overflow",
    "An ordinary answer by way of an impossible number",
    Claim(
        """The correlation is the same in any units. The numbers on the way to it are not, and may leave the range of a
        double."""
    ),
    """Doubles end at $2^1024$, about $10^308$. Beyond that a result *overflows* to infinity, and at the other end it
    *underflows* to 0. The product under the root of a correlation is of the fourth degree in the data, so it gets there
    long before the data do.""",
    Let(("k = 10^80", "a change of unit"), ("u = k*x", "the weights in that unit"), ("v = k*y", "and the prices")),
    Derivation(
        ("cor(u, v) = k^2*S_xy/sqrt(k^4*S_xx*S_yy)", "Each of the three sums gains a factor $k^2$."),
        ("= r", "On paper the factors cancel."),
        NearMiss("k^4*S_xx*S_yy < 2^1024", "The product does not fit. It becomes infinity, and the correlation 0."),
    ),
    """Few data are so extreme, and the suite reports such faults without failing a routine for them, unless asked to be
    strict. Whole numbers meet the same fate much sooner: in 32 bits, the square of 50,000 wraps round to a negative
    number. The cure is to convert to doubles and scale down before multiplying.""",
    Trial(as_written, rescaled, ["extreme/scale"]),
    place=9.7,
    only=data.DIAMONDS,
    needs=[*data.LINE, data.VARYING],
)
