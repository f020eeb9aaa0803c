"""Write exact numbers as sums of parts, each an array of doubles with a rational scale."""

import decimal
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq

from refimpl.errors import InputError
from refimpl.exact.closed import ONE
from refimpl.exact.error_free import two_product, two_sum
from refimpl.exact.number import Floats, Indices, Mask, Objects
from refimpl.exact.parallel import blocks

Part: TypeAlias = tuple[fmpq, Floats]
Ratio: TypeAlias = tuple[int, int]

MANTISSA = 53
MAX_BITS = 1 << 15  # of a column's numbers over their common denominator
_MAX_CELLS = 1 << 29
_SAFE = 2.0**480  # between its reciprocal and it, products of two doubles neither overflow nor underflow
_MOST_PAIRS = 400  # of parts to multiply; with more, fractions are quicker
_BLOCK = 8192
_MOST_PLACES = 30
_LOSSLESS = decimal.Context(prec=60, Emax=60, traps=[decimal.Inexact, decimal.InvalidOperation])


def of_product(left: Sequence[Part], right: Sequence[Part]) -> tuple[tuple[Part, ...], Mask]:
    """The parts of a product, and the rows that they leave at 0: those that are missing, or too wild for doubles."""
    length = len(left[0][1])
    left_out = np.full(length, len(left) * len(right) > _MOST_PAIRS)
    for _, values in (*left, *right):
        size = abs(values)
        left_out |= ~(size <= _SAFE) | ((size < 1 / _SAFE) & (size != 0))
    if left_out.all():
        return (), left_out
    tame = [[(s, np.where(left_out, 0.0, v) if left_out.any() else v) for s, v in side] for side in (left, right)]
    parts: dict[tuple[fmpq, int], Floats] = defaultdict(lambda: np.zeros(length))
    for block in blocks(length, _BLOCK):
        terms: dict[fmpq, list[Floats]] = defaultdict(list)
        for left_scale, a in tame[0]:
            for right_scale, b in tame[1]:
                terms[left_scale * right_scale] += two_product(np.asarray(a[block], float), np.asarray(b[block], float))
        for scale, arrays in terms.items():
            for place, values in enumerate(_distil(arrays)):
                parts[scale, place][block] = values
    return tuple((scale, values) for (scale, _), values in parts.items()), left_out


def _distil(terms: list[Floats]) -> list[Floats]:
    """Fewer arrays with the same exact sum: the rounded total, then that of its rounding errors, and so on."""
    totals = []
    while len(terms := [term for term in terms if term.any()]) > 2:
        total, *others = terms
        terms = []
        for other in others:
            total, lost = two_sum(total, other)
            terms.append(lost)
        totals.append(total)
    return totals + terms


def of_integers(array: Any) -> tuple[Part, ...]:
    if not len(array) or max(int(array.max()), -int(array.min())) <= 1 << MANTISSA:
        return ((ONE, array.astype(np.float64)),)
    return (ONE, (array & 0xFFFFFFFF).astype(np.float64)), (fmpq(1 << 32), (array >> 32).astype(np.float64))


def of_short_decimals(array: Objects) -> tuple[Part, ...] | None:
    """Decimals that are 64-bit integers over one power of ten, as measurements usually are. None for anything else."""
    if set(map(type, array.tolist())) != {decimal.Decimal}:
        return None
    exponents = (value.as_tuple().exponent for value in array[:: 1 + len(array) // 64] if value.is_finite())
    places = min(-min([0, *exponents]), _MOST_PLACES)
    try:
        with decimal.localcontext(_LOSSLESS):
            scaled = array * 10**places
        integers = scaled.astype(np.int64)
    except (ArithmeticError, ValueError):  # too long, too large or NaN
        return None
    whole = (scaled == integers.astype(object)).all()
    return tuple((scale / 10**places, values) for scale, values in of_integers(integers)) if whole else None


def of_ratios(ratios: list[Ratio], rows: Indices, length: int, name: str) -> tuple[Part, ...]:
    """Parts that hold these ratios at these rows and 0 elsewhere. There is at least one."""
    pairs = np.fromiter((integer for pair in ratios for integer in pair), object, 2 * len(ratios)).reshape(-1, 2)
    # Numbers of like size share a denominator, so that one wild number does not lengthen all the others.
    sizes = np.fromiter(map(int.bit_length, pairs.ravel().tolist()), int, pairs.size).reshape(-1, 2) // 256
    groups = sizes[:, 0] - sizes[:, 1]
    parts: list[Part] = []
    for group in np.unique(groups):
        numerators, denominators = pairs[groups == group].T
        common = 1
        for denominator in set(denominators.tolist()):
            common = math.lcm(common, denominator)
            _check_length(common.bit_length(), length, name)
        integers = numerators * (common // denominators)
        bits = max(integers.max(), -integers.min()).bit_length()
        _check_length(bits + MANTISSA * len(parts), length, name)
        magnitudes, signs = (abs(integers), np.where(integers < 0, -1.0, 1.0)) if bits > MANTISSA else (integers, 1.0)
        for shift in range(0, bits, MANTISSA):
            limb = magnitudes >> shift & (1 << MANTISSA) - 1 if bits > MANTISSA else magnitudes
            values = np.zeros(length)
            values[rows[groups == group]] = signs * limb.astype(np.float64)
            parts += [(fmpq(1 << shift, common), values)] if values.any() else []
    return tuple(parts) or ((ONE, np.zeros(length)),)


def _check_length(bits: int, rows: int, name: str) -> None:
    if bits > MAX_BITS or bits // MANTISSA * rows > _MAX_CELLS:
        raise InputError(f"the numbers in {name} are too long: over a common denominator they need {bits} bits or more")
