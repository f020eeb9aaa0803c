"""Enclose a tall matrix of doubles times a small matrix of balls, at the speed of BLAS.

Both are cut into slices so short that the leading products are exact, as in `cross`. Only the last level is rounded.
"""

from operator import methodcaller

import numpy as np
from flint import arb, ctx

from refimpl.exact.balls import each, to_balls
from refimpl.exact.beta import FIRST_PRECISION
from refimpl.exact.error_free import TINY, power_above, round_to, two_sum
from refimpl.exact.number import Objects, Rows
from refimpl.exact.pairs import Pair
from refimpl.exact.table import Table

_UNIT_ROUNDOFF = 2.0**-53


class TallProduct:
    """table · matrix, good to about 85 bits of each row's largest term, or 160 at a raised working precision."""

    def __init__(self, table: Table, matrix: Objects) -> None:
        self.values = table.values
        self.depth = 3 if ctx.prec <= FIRST_PRECISION else 7
        terms = self.depth * len(self.values)
        self.bits = (53 - (terms - 1).bit_length()) // 2
        with np.errstate(all="ignore"):
            rest = self._balance(table.spread(matrix))
            slices, tails = [], []
            for level in range(1, self.depth):
                tails.append(rest.astype(np.float64))
                slices.append(round_to(tails[-1], 2.0 ** (-self.bits * level)))
                rest = rest - to_balls(slices[-1])
            tails.append(rest.astype(np.float64))
        # Level t pairs slice i of the rows with slice t − i of the matrix; the last pairs it with all that is left.
        self.levels = [np.vstack(slices[:count][::-1]).T for count in range(1, self.depth)]
        self.levels.append(np.vstack(tails[::-1]).T)
        self.rounding = terms * (terms + 2) * _UNIT_ROUNDOFF * 2.0 ** (-self.bits * (self.depth - 1))
        self.radii = 2 * each(methodcaller("rad"))(rest).astype(np.float64).T

    def _balance(self, matrix: Objects) -> Objects:
        """Bring the matrix's entries below 1 by powers of two, which the rows and the result take up."""
        sizes = each(methodcaller("abs_upper"))(matrix).astype(np.float64)
        typical = np.fmax.reduce(abs(self.values[:, :: 1 + self.values.shape[1] // 64]), axis=1, initial=0)[:, None]
        self.result_scales = power_above((sizes * typical).max(axis=0))[:, None]
        self.row_scales = power_above((sizes / self.result_scales.T).max(axis=1))[:, None]
        unused = np.array([all(ball.is_zero() for ball in row) for row in matrix.tolist()])
        balanced: Objects = matrix / to_balls(self.row_scales) / to_balls(self.result_scales.T)
        self.row_scales[unused] = 0
        if not all(abs(ball.mid()) <= 1 for ball in balanced.ravel().tolist()):
            balanced.fill(arb.nan())  # beyond the range of doubles
        return balanced

    def __call__(self, rows: Rows) -> Pair:
        """The product for these rows, transposed."""
        block = self.values[:, rows]
        parts = len(block)
        slices = np.empty((self.depth * parts, block.shape[1]))
        rest = np.multiply(block, self.row_scales, out=slices[-parts:])
        magnitudes = abs(rest)
        size = power_above(magnitudes.max(axis=0))
        for level in range(1, self.depth):
            rest -= round_to(rest, size * 2.0 ** (-self.bits * level), slices[(level - 1) * parts : level * parts])
        first, *others = (level @ slices[: level.shape[1]] for level in self.levels)
        high, low, lost_in_all = first, 0.0, 0.0
        for product in others:
            high, lost = two_sum(high, product)
            low, lost_in_all = low + lost, lost_in_all + abs(lost)
        radius = self.radii @ magnitudes + self.rounding * size + self.depth * _UNIT_ROUNDOFF * lost_in_all + TINY
        return Pair.around(high * self.result_scales, low * self.result_scales, radius * self.result_scales)
