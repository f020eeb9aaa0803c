"""Cut doubles into planes of short integers, without loss."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from refimpl.exact.error_free import round_to
from refimpl.exact.number import Floats, Mask

BITS = 22  # a plane holds signed digits of magnitude up to 2²¹
_MOST_DEPTH = 22  # planes for one variable; the products of more would overflow
_MOST_PLANES = 8192
_SAMPLE = 1024
_OUTLIERS = 0.003  # the share of a variable's values, at either end of its range, that the cuts need not fit
_ROWS_TO_SAMPLE = 4096  # fewer are all looked at, and all fitted


class Cuts:
    """How to write each variable (a row of `values`) as 2^unit times a sum of planes.

    The plane at a level holds multiples of its step, 2^(22 · level). Variables are taken deepest first, so that each
    level serves a leading run of them.
    """

    def __init__(self, values: Floats) -> None:
        self.values = values
        top, bottom = _bit_range(values)
        depths = (top - bottom + BITS) // BITS
        spare = depths * BITS - 1 - (top - bottom)
        self.units = np.maximum(bottom - (3 * spare + 1) // 4, -1074)  # small values stray further than large ones
        self.order = np.argsort(-depths, kind="stable")
        runs = [int((depths > level).sum()) for level in range(depths.max())]
        self.levels = [slice(start, stop) for start, stop in pairwise(np.cumsum([0, *runs]).tolist())]
        self.planes = sum(runs)
        self.feasible = len(runs) <= _MOST_DEPTH and self.planes <= _MOST_PLANES
        self.steps = np.repeat(2.0 ** (BITS * np.arange(len(runs)).clip(max=_MOST_DEPTH)), runs)
        self._runs = runs
        self._stretches = _stretches(self.order)
        # 2⁻ᵘⁿⁱᵗ may be too large for a double, and is then applied in two steps.
        powers = -self.units[self.order, None]
        self._scales = np.ldexp(1.0, np.minimum(powers, 1000))
        self._further_scales = np.ldexp(1.0, np.maximum(powers - 1000, 0)) if powers.max() > 1000 else None
        self._shrinks = bool(powers.min() < 0)

    def cut(self, block: slice, planes: Floats, scratch: Floats) -> Mask:
        """Fill the planes from a block of observations. Returns which of those do not fit."""
        rest = planes[self.levels[0]]
        misfit = self._scale(block, rest, scratch[: len(rest)])
        deeper = 0
        for level, run in reversed(list(enumerate(self._runs))):
            digits, step = planes[self.levels[level]], 2.0 ** (BITS * level)
            if level:
                round_to(rest[:run], step, out=digits)
                rest[:run] -= digits
            leading, limit = digits[deeper:], step * 2.0 ** (BITS - 1)
            if len(leading) and (leading.max() > limit or leading.min() < -limit):
                misfit[deeper:run] |= abs(leading) > limit
            deeper = run
        return np.asarray(misfit.any(axis=0))

    def _scale(self, block: slice, scaled: Floats, scratch: Floats) -> Mask:
        """Write the values in their units. Returns which are then no whole numbers."""
        for variables, places in self._stretches:
            np.multiply(self.values[variables, block], self._scales[places], out=scaled[places])
        if self._further_scales is not None:
            scaled *= self._further_scales
        misfit: Mask = np.rint(scaled, out=scratch) != scaled
        for variables, places in self._stretches if self._shrinks else ():
            misfit[places] |= (scaled[places] == 0) != (self.values[variables, block] == 0)  # scaled down to nothing
        return misfit


def _stretches(order: NDArray[np.intp]) -> list[tuple[slice, slice]]:
    """The runs of consecutive numbers in a permutation, each with its place in it."""
    edges = [0, *(np.flatnonzero(np.diff(order) != 1) + 1).tolist(), len(order)]
    return [(slice(order[start], order[stop - 1] + 1), slice(start, stop)) for start, stop in pairwise(edges)]


def _bit_range(values: Floats) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each variable, top and bottom such that nearly all its values are multiples of 2^bottom below 2^top."""
    count = values.shape[1]
    sampled = count > _ROWS_TO_SAMPLE
    sample = values[:, np.sort(np.arange(_SAMPLE) * 2_654_435_761 % count)] if sampled else values
    fractions, exponents = np.frexp(sample)
    mantissas = (fractions * 2.0**53).astype(np.int64)
    lowest = exponents - 54 + np.frexp(mantissas & -mantissas)[1]
    nonzero = sample != 0
    used = nonzero.sum(axis=1)
    skipped = (used * min(_OUTLIERS, 0.6 / len(values))).astype(np.intp)
    variables = np.arange(len(values))

    def least(powers: NDArray[np.int32]) -> NDArray[np.int64]:
        """Outliers among few rows are left out only if they would cost several planes."""
        ordered = np.sort(np.where(nonzero, powers, 2000), axis=1).astype(np.int64)
        extreme, usual = ordered[:, 0], ordered[variables, skipped]
        return np.where(sampled | (usual - extreme > 2 * BITS), usual, extreme)

    return np.where(used, -least(-exponents), 1), np.where(used, least(lowest), 0)
