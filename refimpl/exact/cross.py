"""Exact cross-products of doubles, at the speed of BLAS.

Each variable is cut into planes of small integers, held in doubles. Over `_SUM` rows their products add up without
rounding, so an ordinary matrix product is exact (Ozaki, Ogita, Oishi and Rump, 2012). The cuts are chosen to fit nearly
all rows. The rest get cuts of their own, and the last few are multiplied as big integers.

Throughout, an array has a row for each variable and a column for each observation.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat
from numpy.typing import NDArray

from refimpl.exact.number import Floats, Indices, Mask, Objects
from refimpl.exact.parallel import blocks, share

_BITS = 22  # a plane holds signed digits of magnitude up to 2²¹
_SUM = 2048  # 2²¹ · 2²¹ · 2048 = 2⁵³
_CHUNK = 512 * _SUM  # and 512 such sums fit an int64
_CELLS = 1 << 17  # of planes in a block, which should stay in the cache
_SAMPLE = 1024
_OUTLIERS = 0.005  # the share of a variable's values, at either end of its range, that the cuts need not fit
_MOST_DEPTH = 40  # planes for one variable; more would overflow a double
_MOST_PLANES = 8192


def cross(left: Floats, right: Floats) -> fmpq_mat:
    """left · rightᵀ, exactly. It takes half the work if they are the same array."""
    count = left.shape[1]
    if count < 64 or left.size + right.size < 2048:
        return _by_big_integers(left, right)
    products = [_by_planes(*_select(left, right, chunk)) for chunk in blocks(count, _CHUNK)]
    return sum(products[1:], products[0])


def as_integers(values: Floats) -> tuple[fmpz_mat, int]:
    """Integers, and the power of two by which they are to be multiplied."""
    fractions, exponents = np.frexp(values)
    least = int(exponents.min(initial=0))
    mantissas = (fractions * 2.0**53).astype(np.int64).ravel().tolist()
    shifts = (exponents - least).ravel().tolist()
    return fmpz_mat(*values.shape, list(map(int.__lshift__, mantissas, shifts))), least - 53


def _select(left: Floats, right: Floats, rows: Any) -> tuple[Floats, Floats]:
    chosen = left[:, rows]
    return chosen, chosen if right is left else right[:, rows]


def _by_big_integers(left: Floats, right: Floats) -> fmpq_mat:
    a, a_power = as_integers(left)
    b, b_power = (a, a_power) if right is left else as_integers(right)
    return fmpq_mat(a * b.transpose()) * fmpq(2) ** (a_power + b_power)


def _by_planes(left: Floats, right: Floats) -> fmpq_mat:
    count = left.shape[1]
    cuts = _Cuts(left)
    right_cuts = cuts if right is left else _Cuts(right)
    if cuts.feasible and right_cuts.feasible:
        width = _SUM * max(1, _CELLS // (_SUM * max(cuts.planes, right_cuts.planes, 1)))
        shares = share(lambda run: _multiply(cuts, right_cuts, run), blocks(count, width))
        misfits = np.concatenate([rows for _, rows in shares])
        if len(misfits) < 0.9 * count:
            product = _assemble(sum(sums for sums, _ in shares), cuts, right_cuts)
            return product + cross(*_select(left, right, misfits)) if len(misfits) else product
    products = (_by_big_integers(*_select(left, right, block)) for block in blocks(count, _SUM))
    return sum(products, fmpq_mat(len(left), len(right)))


class _Cuts:
    """How to write each variable as 2^unit · Σ plane · 2^(22 · level), judging by a sample of its values."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        top, bottom = _bit_range(values)
        depths = (top - bottom + _BITS) // _BITS
        spare = depths * _BITS - 1 - (top - bottom)
        # Deepest first, so that each level serves a leading run of the variables.
        self.order = np.argsort(-depths, kind="stable")
        self.units = np.maximum(bottom - spare // 2, -1074)[self.order]
        self.runs = [int((depths > level).sum()) for level in range(depths.max())]
        self.starts = np.cumsum([0, *self.runs]).tolist()
        self.planes: int = self.starts[-1]
        self.feasible = len(self.runs) <= _MOST_DEPTH and self.planes <= _MOST_PLANES
        # 2⁻ᵘⁿⁱᵗ may be too large for a double, and is then applied in two steps.
        first = np.minimum(-self.units, 1000)
        self.scales = [np.ldexp(1.0, power)[:, None] for power in (first, -self.units - first) if power.any()]
        self.shrinks = bool((self.units > 0).any())

    def cut(self, block: slice, planes: Floats, scratch: Floats) -> Mask:
        """Fill the planes from a block of observations. Returns which of those do not fit."""
        rest, scratch = planes[: self.runs[0]], scratch[: self.runs[0]]
        np.take(self.values[:, block], self.order, axis=0, out=rest, mode="clip")
        nonzero = rest != 0 if self.shrinks else None
        for scale in self.scales:
            rest *= scale
        misfit = np.rint(rest, out=scratch) != rest
        if nonzero is not None:
            misfit |= nonzero & (rest == 0)  # scaled down to nothing
        for level in range(len(self.runs) - 1, 0, -1):
            run = self.runs[level]
            digits = planes[self.starts[level] : self.starts[level + 1]]
            np.multiply(rest[:run], 2.0 ** (-_BITS * level), out=digits)
            np.rint(digits, out=digits)
            rest[:run] -= np.multiply(digits, 2.0 ** (_BITS * level), out=scratch[:run])
        for level, (run, deeper) in enumerate(zip(self.runs, [*self.runs[1:], 0], strict=True)):
            leading = planes[self.starts[level] + deeper : self.starts[level] + run]
            if run > deeper and max(leading.max(), -leading.min()) > 2.0 ** (_BITS - 1):
                misfit[deeper:run] |= abs(leading) > 2.0 ** (_BITS - 1)
        rows: Mask = misfit.any(axis=0)
        return rows


def _bit_range(values: Floats) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each variable, top and bottom such that nearly all its values are multiples of 2^bottom below 2^top."""
    count = values.shape[1]
    sample = values if count <= _SAMPLE else values[:, np.arange(_SAMPLE) * 2_654_435_761 % count]
    fractions, exponents = np.frexp(sample)
    mantissas = (fractions * 2.0**53).astype(np.int64)
    lowest = exponents - 54 + np.frexp(mantissas & -mantissas)[1]
    nonzero = sample != 0
    used = nonzero.sum(axis=1)
    skipped = (used * (_OUTLIERS if count > _SAMPLE else 0)).astype(np.intp)
    variables = np.arange(len(values))
    top = -np.sort(np.where(nonzero, -exponents, 2000), axis=1)[variables, skipped]
    bottom = np.sort(np.where(nonzero, lowest, 2000), axis=1)[variables, skipped]
    return np.where(used, top, 1).astype(np.int64), np.where(used, bottom, 0).astype(np.int64)


def _multiply(left: _Cuts, right: _Cuts, run: Sequence[slice]) -> tuple[NDArray[np.int64], Indices]:
    """The products of planes, summed over the observations that fit; and the others."""
    width = -(-(run[0].stop - run[0].start) // _SUM) * _SUM
    sides = [(cuts, np.empty((cuts.planes, width))) for cuts in ([left] if right is left else [left, right])]
    scratch = np.empty((max(left.runs[0], right.runs[0]), width))
    sums = np.zeros((left.planes, right.planes), np.int64)
    misfits = []
    for block in run:
        count = block.stop - block.start
        with np.errstate(all="ignore"):
            masks = [cuts.cut(block, planes[:, :count], scratch[:, :count]) for cuts, planes in sides]
        rows = np.flatnonzero(masks[0] | masks[-1])
        misfits.append(rows + block.start)
        for _, planes in sides:
            planes[:, rows] = 0
        for part in blocks(count, _SUM):
            sums += (sides[0][1][:, part] @ sides[-1][1][:, part].T).astype(np.int64)
    return sums, np.concatenate(misfits)


def _assemble(sums: Any, left: _Cuts, right: _Cuts) -> fmpq_mat:
    integers = _join_levels(_join_levels(sums.astype(object), left).T, right).T
    powers = left.units[:, None] + right.units
    least = int(powers.min())
    integers = (integers << (powers - least).astype(object))[np.ix_(np.argsort(left.order), np.argsort(right.order))]
    return fmpq_mat(fmpz_mat(integers.tolist())) * fmpq(2) ** least


def _join_levels(sums: Objects, cuts: _Cuts) -> Objects:
    joined = sums[: cuts.runs[0]].copy()
    for level, run in enumerate(cuts.runs[1:], 1):
        joined[:run] += sums[cuts.starts[level] : cuts.starts[level + 1]] << _BITS * level
    return joined
