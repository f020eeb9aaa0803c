"""Exact cross-products of doubles, at the speed of BLAS.

Each variable is cut into planes of short integers, held in doubles. Over `_SUM` rows their products add up without
rounding, so an ordinary matrix product is exact (Ozaki's scheme). The cuts are chosen to fit nearly all rows. The rest
get cuts of their own, and the last few are multiplied as big integers.

Throughout, an array has a row for each variable and a column for each observation.
"""

from collections.abc import Sequence
from operator import lshift
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat
from numpy.typing import NDArray

from refimpl.exact.cuts import BITS, Cuts
from refimpl.exact.number import Floats, Indices
from refimpl.exact.parallel import blocks, share, threads_of_blas

_SUM = 2048  # 2²¹ · 2²¹ · 2048 = 2⁵³
_CHUNK = 512 * _SUM  # and 512 such sums fit an int64
_CELLS = 1 << 19  # of planes in a block, which should stay in the cache


def cross(left: Floats, right: Floats) -> fmpq_mat:
    """left · rightᵀ, exactly. It takes half the work if they are the same array."""
    count = left.shape[1]
    if count < 16 or left.size + right.size < 2048:
        return _by_big_integers(left, right)
    first, *others = (_by_planes(*_select(left, right, chunk)) for chunk in blocks(count, _CHUNK))
    return sum(others, first)


def as_integers(values: Floats) -> tuple[fmpz_mat, int]:
    """Integers, and the power of two by which they are to be multiplied."""
    fractions, exponents = np.frexp(values.ravel())
    least = int(exponents.min(initial=1024))
    integers = map(lshift, (fractions * 2.0**53).astype(np.int64).tolist(), (exponents - least).tolist())
    return fmpz_mat(len(values), values.shape[1], list(integers)), least - 53


def _select(left: Floats, right: Floats, rows: slice | Indices) -> tuple[Floats, Floats]:
    def chosen(values: Floats) -> Floats:
        return values[:, rows] if isinstance(rows, slice) else np.array([variable[rows] for variable in values])

    return (chosen(left),) * 2 if right is left else (chosen(left), chosen(right))


def _by_big_integers(left: Floats, right: Floats) -> fmpq_mat:
    a, a_power = as_integers(left)
    b, b_power = (a, a_power) if right is left else as_integers(right)
    return fmpq_mat(a * b.transpose()) * fmpq(2) ** (a_power + b_power)


def _by_planes(left: Floats, right: Floats) -> fmpq_mat:
    count = left.shape[1]
    cuts = Cuts(left)
    right_cuts = cuts if right is left else Cuts(right)
    if cuts.feasible and right_cuts.feasible:
        width = _SUM * max(1, _CELLS // (_SUM * max(cuts.planes, right_cuts.planes)))
        shares = share(lambda run: _multiply(cuts, right_cuts, run), blocks(count, width))
        misfits = np.concatenate([rows for _, rows in shares])
        if len(misfits) < 0.9 * count:
            product = _assemble(sum(sums for sums, _ in shares), cuts, right_cuts)
            if not len(misfits):
                return product
            with threads_of_blas():
                return product + cross(*_select(left, right, misfits))
    products = (_by_big_integers(*_select(left, right, block)) for block in blocks(count, _SUM))
    return sum(products, fmpq_mat(len(left), len(right)))


def _multiply(left: Cuts, right: Cuts, run: Sequence[slice]) -> tuple[NDArray[np.int64], Indices]:
    """The products of planes, summed over the observations that fit; and the others."""
    width = run[0].stop - run[0].start
    stretch = min(width, _SUM)
    width += -width % stretch
    sides = [(cuts, np.empty((cuts.planes, width))) for cuts in ([left] if right is left else [left, right])]
    # One call multiplies a whole stack of stretches, as threads queue for the interpreter between calls.
    stacks = [planes.reshape(len(planes), -1, stretch).swapaxes(0, 1) for _, planes in sides]
    scratch = np.empty((max(len(left.values), len(right.values)), width))
    to_integers = np.outer(1 / left.steps, 1 / right.steps)
    sums = np.zeros(to_integers.shape, np.int64)
    misfits = []
    with np.errstate(all="ignore"):
        for block in run:
            count = block.stop - block.start
            masks = [cuts.cut(block, planes[:, :count], scratch[:, :count]) for cuts, planes in sides]
            (rows,) = (masks[0] | masks[-1]).nonzero()
            misfits.append(rows + block.start)
            for _, planes in sides:
                planes[:, rows] = planes[:, count:] = 0
            products = stacks[0] @ stacks[-1].mT
            products *= to_integers
            sums += products.sum(axis=0, dtype=np.int64)
    return sums, np.concatenate(misfits)


def _assemble(sums: Any, left: Cuts, right: Cuts) -> fmpq_mat:
    """Each pair of variables' products of planes, joined into one number."""
    # In digits of 44 bits, with room for carries, so that few big integers need to be made.
    words = np.zeros(((len(left.levels) + len(right.levels)) // 2 + 2, len(left.values), len(right.values)), np.int64)
    for i, left_level in enumerate(left.levels):
        for j, right_level in enumerate(right.levels):
            block, (word, odd) = sums[left_level, right_level], divmod(i + j, 2)
            rows, columns = block.shape
            low_bits = BITS * (2 - odd)
            words[word, :rows, :columns] += (block & (1 << low_bits) - 1) << BITS * odd
            words[word + 1, :rows, :columns] += block >> low_bits
    words = words[:, np.argsort(left.order)][:, :, np.argsort(right.order)]
    integers = np.zeros(words.shape[1:], object)
    for place in reversed(range(max(np.flatnonzero(words.any(axis=(1, 2))), default=-1) + 1)):
        integers = (integers << 2 * BITS) + words[place].astype(object)
    powers = left.units[:, None] + right.units
    least = int(powers.min())
    integers <<= (powers - least).astype(object)
    return fmpq_mat(fmpz_mat(len(integers), integers.shape[1], integers.ravel().tolist())) * fmpq(2) ** least
