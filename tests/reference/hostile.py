"""Seeded regression problems, built to break an oracle that is only nearly exact."""

import math
import random
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np

from tests.naive.regression import Regression, fractions

LEVELS = [0.95, 0.95, 0.9, 0.99, 0.5, 0.6, 0.123456789, 1e-9, 0.999999999999]
EDGES = [0.0, -0.0, 1.0, 5e-324, 2.2250738585072014e-308, 1.7976931348623157e308, 2.0**53, 1 - 2.0**-53, 0.1]


@dataclass
class Problem:
    kind: str
    x: np.ndarray
    y: np.ndarray
    intercept: bool = True
    weights: np.ndarray | None = None
    level: float = 0.95


def _floats(draw):
    return lambda rng, n: np.array([draw(rng) for _ in range(n)], dtype=float)


def _objects(draw):
    return lambda rng, n: np.array([draw(rng) for _ in range(n)], dtype=object)


def gaussian(rng, n):
    return np.array([rng.gauss(0, 1) for _ in range(n)])


def small(rng, n):
    return np.array([rng.randint(-3, 3) for _ in range(n)], dtype=float)


def dummy(rng, n):
    return np.array([rng.random() < 0.3 for _ in range(n)], dtype=float)


def scaled(rng, n):
    return rng.choice([gaussian, small])(rng, n) * rng.choice([1e300, 1e-300, 1e154, 1e-162, 2.0**1000, 1e-310, 1e9])


def offset(rng, n):
    return rng.choice([gaussian, small])(rng, n) + rng.choice([1.7e9, 2.0**52, -1e15, 1e6])


def constant(rng, n):
    return np.full(n, rng.choice([0.0, 0.1, 1.0, -1e300, 5e-324]))


def outliers(rng, n):
    """Ordinary values, with a few wild exponents among them."""
    values = gaussian(rng, n)
    for _ in range(rng.randint(1, 3)):
        values[rng.randrange(n)] = rng.gauss(0, 1) * 10.0 ** rng.choice([-300, -40, -20, 20, 40, 300])
    return values


def full_mantissas(rng, n):
    """All ones, or nearly: the largest sums that slices of a double can reach."""
    return np.array([2.0**53 - rng.randint(1, 3) for _ in range(n)]) * rng.choice([1, -1, 2.0**-53])


def int64(rng, n):
    extremes = [-(2**63), 2**63 - 1, 2**53 + 1]
    return np.array([rng.choice([*extremes, *(rng.getrandbits(63) for _ in range(5))]) for _ in range(n)])


cents = _floats(lambda rng: round(rng.uniform(-50, 200), 2))
single = _floats(lambda rng: np.float32(rng.gauss(0, 100)))
subnormal = _floats(lambda rng: rng.randint(-40, 40) * 5e-324)
wild = _floats(lambda rng: math.ldexp(rng.uniform(-1, 1), rng.randint(-1074, 1023)))
spread = _floats(lambda rng: math.ldexp(rng.uniform(-1, 1), rng.randint(-40, 40)))
edges = _floats(lambda rng: rng.choice(EDGES) * rng.choice([1, -1]))
neighbours = _floats(lambda rng: 1 + rng.randint(0, 7) * 2.0**-52)
big_ints = _objects(lambda rng: rng.choice([0, 2**64, -(10**30), 10**400]) + rng.randint(-9, 9))
decimals = _objects(lambda rng: Decimal(f"{rng.randint(-99999, 99999)}e{rng.choice([-2, -2, -3, -25, 4])}"))
rationals = _objects(lambda rng: Fraction(rng.randint(-20, 20), rng.randint(1, 12)))
mixed = _objects(lambda rng: rng.choice([0.1, Decimal("0.1"), Fraction(1, 10), 2**53 + 1, 2.0**53, -3]))

SHORT = [small, small, dummy]
ORDINARY = [*SHORT, gaussian, gaussian, cents, single, offset, neighbours, full_mantissas, spread]
DOUBLES = [*ORDINARY, scaled, scaled, constant, outliers, subnormal, wild, edges]
EXACT_TYPES = [small, gaussian, int64, big_ints, decimals, decimals, rationals, mixed]


def _matrix(columns, n):
    if len({column.dtype for column in columns}) > 1:
        columns = [column.astype(object) for column in columns]
    return np.column_stack(columns) if columns else np.empty((n, 0))


def _plain(values):
    """Doubles if they hold these Fractions exactly, so that the paths for doubles are the ones tried."""
    if all(abs(value) < 2**1023 and float(value) == value for value in values):
        return np.array(values, dtype=float)
    return np.array(values, dtype=object)


def _combination(rng, columns, n, intercept):
    total = fractions([rng.randint(-2, 2) * intercept] * n)
    for column in columns:
        total = total + fractions(column) * rng.choice([0, 1, 1, -1, 2, Fraction(1, 2)])
    return total


def _weights(rng, n, kinds):
    if rng.random() < 0.6:
        return None
    weights = abs(rng.choice(kinds)(rng, n))
    if weights.dtype == np.int64:
        weights = np.maximum(weights, 0)  # abs(-2⁶³) wraps
    if rng.random() < 0.5:
        weights[rng.sample(range(n), rng.randint(0, max(1, n // 3)))] = 0
    if not weights.any():
        weights[rng.randrange(n)] = 1
    return weights


def _random(rng, kind, n, k, kinds):
    intercept = rng.random() < 0.7
    if rng.random() < 0.3:
        kinds = [rng.choice(kinds)]
    columns = [rng.choice(kinds)(rng, n) for _ in range(k)]
    if k and rng.random() < 0.25:
        j = rng.randrange(k)
        columns[j] = _plain(_combination(rng, rng.sample(columns[:j], min(j, 2)), n, intercept))
        if rng.random() < 0.3 and columns[j].dtype == float:
            columns[j][-1] = math.nextafter(columns[j][-1], 0)  # one bit from aliased
    y = rng.choice(kinds)(rng, n)
    if rng.random() < 0.3:
        exact = _combination(rng, columns, n, intercept)
        y = _plain(exact)
        if rng.random() < 0.5 and max(abs(exact)) < 2**1023:
            y = exact.astype(float)
            y[0] = math.nextafter(y[0], 0)  # a near-perfect fit, with p-values far in the tail
        elif k and rng.random() < 0.5:
            columns[0] = _plain(fractions(columns[0]) * 3)  # perfect, with a coefficient that no double holds
    return Problem(kind, _matrix(columns, n), y, intercept, _weights(rng, n, kinds), rng.choice(LEVELS))


def doubles(rng):
    return _random(rng, "doubles", rng.randint(3, 12), rng.choice([0, 1, 1, 1, 2, 2, 3]), DOUBLES)


def lattice(rng):
    """Small whole numbers, among which exact zeros, equal eigenvalues and leverages of 1 are common."""
    return _random(rng, "lattice", rng.randint(2, 8), rng.choice([0, 1, 1, 1, 2, 3, 4]), SHORT)


def exact_types(rng):
    return _random(rng, "exact types", rng.randint(2, 10), rng.choice([1, 1, 2, 3]), EXACT_TYPES)


def few_rows(rng):
    n = rng.randint(1, 4)
    return _random(rng, "few rows", n, n + rng.randint(-1, 2), [*ORDINARY, scaled, rationals])


def missing(rng):
    problem = _random(rng, "missing", rng.randint(5, 12), rng.randint(1, 3), [*ORDINARY, decimals])
    arrays = [problem.x, problem.y]
    if problem.weights is not None:
        problem.weights[0] = 1
        arrays.append(problem.weights)
    for array in rng.choices(arrays, k=3):
        cell = (rng.randrange(1, len(array)), *(rng.randrange(size) for size in array.shape[1:]))
        array[cell] = None if array.dtype == object else math.nan
    return problem


def tall(rng):
    n = rng.choice([rng.randint(150, 400), rng.randint(150, 400), rng.randint(400, 1500), 2048, 2049, 4100])
    kinds = [*ORDINARY, scaled, subnormal, constant, int64, decimals] + [outliers] * (n < 400)
    return _random(rng, "tall", n, rng.randint(1, 3 if n > 400 else 5), kinds)


def wide(rng):
    k = rng.choice([15, 16, 18, 20, 25, 32, 40])
    return _random(rng, "wide", k + rng.choice([-2, 1, 2, 5, 30]), k, [*SHORT, single] if k > 18 else ORDINARY)


def groups(rng):
    """Means of two or four neighbouring doubles: fitted values and residuals on ties, in few rows or many."""
    count, size = rng.randint(1, 5), rng.choice([2, 2, 2, 4, 4, 4, 8, 128])
    labels = np.repeat(range(count), size)
    x = (labels[:, None] == np.arange(rng.randint(0, 1), count)).astype(float)
    y = rng.choice([neighbours, subnormal, full_mantissas, gaussian])(rng, count * size)
    if rng.random() < 0.5:
        return Problem("groups", x, y, level=rng.choice(LEVELS))
    # A further row of nearly no weight moves each mean a hair off its tie.
    weights = np.append(np.ones(len(y)), np.full(count, 2.0 ** -rng.randint(30, 170)))
    return Problem("groups", np.vstack([x, x[::size]]), np.append(y, small(rng, count) + y[::size]), weights=weights)


def tie(rng, exponents=(-60, -53, -53, -40, 0, 900, 970, -1075)):
    """Halfway between two doubles, or a hair to one side. The last exponents reach overflow and the subnormals."""
    exponent = rng.choice(exponents)
    odd = 2 * rng.randint(0, 9) + 1 if exponent == -1075 else rng.choice([2**53 + rng.getrandbits(53), 2**54 - 1]) | 1
    hair = rng.choice([0, 0, 1, -1]) * Fraction(1, 2 ** rng.choice([20, 70, 200, 1500]))
    return (odd + hair) * Fraction(2) ** exponent


def rescaled_to_a_tie(rng):
    """Any problem, with y scaled to put a coefficient, a fitted value or a residual on a tie, or the weights for σ."""
    n = rng.randint(3, 9) if rng.random() < 0.93 else rng.randint(210, 300)
    problem = _random(rng, "rescaled to a tie", n, rng.randint(1, 3), [small, gaussian, rationals])
    fit = Regression(problem.x, problem.y, problem.intercept, problem.weights)
    if fit.rss and rng.random() < 0.5:
        problem.weights = fit.w * tie(rng) ** 2 * rng.choice([fit.df, fit.n]) / fit.rss
    else:
        problem.y = fit.y * tie(rng) / (rng.choice([*fit.b, *fit.b, *fit.fitted, *fit.e]) or 1)
    return problem


def tied_root(rng):
    """The mean of m ± s has standard error s, and t = m/s. Three points on a line have cor and PCA slope in hand."""
    if rng.random() < 0.3:
        x = fractions([-1, 0, 1]) + rng.randint(0, 2)
        return Problem("tied root", x[:, None], x * tie(rng) + rng.choice([0, 1, tie(rng)]))
    s = rng.choice([1, tie(rng)])
    m = rng.choice([0, s * tie(rng)])
    return Problem("tied root", np.empty((2, 0)), _plain([Fraction(m - s), Fraction(m + s)]))


def tied_interval(rng):
    """The critical t is 1 at level 0.5 on one degree of freedom, and √(9/8) at level 0.6 on two."""
    s = Fraction(rng.choice([1, Fraction(1, 3), 5e-324, tie(rng)]))
    level, rest, half_width = rng.choice([(0.5, [s], s), (0.6, [12 * s, 16 * s], 15 * s)])
    end = rng.choice([0, tie(rng), -tie(rng)])
    y = _plain([end + rng.choice([1, -1]) * half_width, *rest])
    return Problem("tied interval", np.eye(len(y), 1), y, intercept=False, level=level)


def tied_p_value(rng):
    """With u = 1 − R², p is 1 − √(1 − u) on 1 and 2 degrees of freedom, and u to the power df/2 on 2 and df."""
    p = tie(rng, exponents=(-54, -55, -60, -300, -1075))
    short = Fraction(rng.randrange(95_000_001, 2**27, 2), 2**27)  # its square has 54 bits
    k, df, u = rng.choice([(1, 2, 1 - (1 - p) ** 2), (2, 2, p), (2, 2, 1 - p), (2, 1, p**2), (2, 4, short)])
    y, weights = np.zeros(k + df), fractions([1] * (k + df))
    y[[0, k]], weights[[0, k]] = 1, (1 - u, u)
    return Problem("tied p-value", np.eye(k + df, k), y, intercept=False, weights=weights)


def tied_leverage(rng):
    """About a mean, a row's leverage is its share of the weight."""
    n, share = rng.choice([2, 2, 3, 3, 5, 5, 9, 257]), tie(rng, exponents=(-54, -55, -60, -300, -1075))
    weights = np.array([share] + [(1 - share) / (n - 1)] * (n - 1))
    return Problem("tied leverage", np.empty((n, 0)), small(rng, n), weights=weights)


SHARES = {
    doubles: 34,
    lattice: 16,
    exact_types: 12,
    few_rows: 7,
    missing: 4,
    groups: 4,
    tall: 2,
    wide: 1,
    rescaled_to_a_tie: 7,
    tied_root: 3,
    tied_interval: 4,
    tied_p_value: 4,
    tied_leverage: 2,
}


def problem(seed):
    rng = random.Random(seed)
    (family,) = rng.choices(list(SHARES), list(SHARES.values()))
    return family(rng)
