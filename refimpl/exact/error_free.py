"""Operations on arrays of doubles that lose nothing, barring overflow and underflow."""

from typing import Any

import numpy as np

from refimpl.exact.number import Floats

TINY = 2.0**-900  # far above all that underflow can lose, and far below any data that needs to be quick
_EXPONENT_BITS = np.int64(0x7FF << 52)


def two_sum(a: Any, b: Any) -> tuple[Any, Any]:
    """The rounded sum, and exactly what the rounding lost (Knuth)."""
    total = a + b
    b_share = total - a
    return total, (a - (total - b_share)) + (b - b_share)


def two_product(a: Any, b: Any) -> tuple[Any, Any]:
    """The rounded product, and exactly what the rounding lost (Dekker)."""
    (a_high, a_low), (b_high, b_low) = halves(a), halves(b)
    product = a * b
    return product, a_low * b_low - (((product - a_high * b_high) - a_low * b_high) - a_high * b_low)


def halves(a: Any) -> tuple[Any, Any]:
    """Two numbers of 26 bits each that add up to it (Veltkamp)."""
    spread = (2.0**27 + 1) * a
    high = spread - (spread - a)
    return high, a - high


def round_to(values: Floats, step: Floats | float, out: Floats | None = None) -> Floats:
    """The nearest multiples of a power of two, for values of under 2⁵¹ such steps. The remainders are doubles too."""
    shift = 1.5 * 2.0**52 * step
    rounded: Floats = np.add(values, shift, out=out)
    rounded -= shift
    return rounded


def power_above(sizes: Floats) -> Any:
    """A power of two above each size, and at least `TINY`."""
    return np.maximum(2 * (sizes.view(np.int64) & _EXPONENT_BITS).view(np.float64), TINY)
