"""Degenerate and extreme data. A refusal is a fair answer here, and wrong numbers fail only a strict check."""

from dataclasses import replace
from itertools import product

import numpy as np

from refimpl.suite.draw import Draw, dummies, near_copies, powers, scaled, shifted, sweeping, table, ten
from refimpl.suite.family import Labelled, family


@family("degenerate/constant-x")
def constant_x(draw: Draw) -> Labelled:
    """A constant predictor that goes unnoticed because its mean is not exact."""
    for value, n in (*product((0.1,), (3, 6, 7, 30)), (0, 5), (1, 5), (1 / 3, 10), (1234.567, 13), (-0.7, 100)):
        yield f"{value:.4g}-n{n}", table(np.full(n, value), 1 + np.arange(n) + draw.integers(2, n))
    for value in (0, 0.1):
        yield f"{value}-beside-another", draw.respond(np.column_stack([np.full(12, value), draw.bell(12)]))


@family("degenerate/constant-y")
def constant_y(_: Draw) -> Labelled:
    """An R² or a correlation made of rounding errors, where it is 0/0."""
    for value, n in ((0.1, 3), (0.1, 6), (0.1, 30), (0, 5), (2, 5), (1 / 3, 11), (1234.567, 50)):
        yield f"{value:.4g}-n{n}", table(np.arange(n), np.full(n, value))
    yield "0.7-k2", table(powers(np.arange(12.0), 2), np.full(12, 0.7))


@family("degenerate/collinear")
def collinear(draw: Draw) -> Labelled:
    """Exact collinearity that is missed, and errors or intervals that slip once a column is dropped."""
    for n in (4, 5, 7, 12, 40):
        a, b, c = draw.integers(20, 3, n)
        designs = {"copy": [a, a], "shift": [a, a + 10], "shift-far": [a + 100, a + 3]}
        if n > 5:
            designs |= {"multiple-first": [a, 3 * a, b], "sum": [a, b, a + b, c]}
        for name, x in designs.items():
            yield f"{name}-n{n}", table(np.column_stack(x), draw.integers(10, n) + np.arange(n) % 2 / 2)
    yield "origin", table(np.column_stack([a, 2 * a, b]), draw.bell(40), intercept=False)
    for n, shift in product((4, 5, 6), (10, 30, 1000)):
        small = draw.integers(8, n) + np.arange(n) % 2
        yield f"plus{shift}-n{n}", table(np.column_stack([small, small + shift]), draw.integers(9, n) + np.arange(n))
    zeroed = draw.respond(np.column_stack([np.arange(8.0), np.arange(8) == 0]))
    yield "by-a-zero-weight", replace(zeroed, weights=np.minimum(np.arange(8.0), 2))


@family("degenerate/dummy-trap")
def dummy_trap(draw: Draw) -> Labelled:
    """A cut-off too fine to see that a full set of dummies adds up to the intercept."""
    few = (6, 2), (12, 3), (100, 2), (200, 3), (300, 4), (500, 5)
    many = (800, 2), (1000, 3), (1600, 2), (2000, 3), (2400, 4), (3000, 3)  # rounding errors grow with the rows
    for n, count in (*few, *many):
        groups = np.append(np.arange(count, dtype=float), draw.integers(count, n - count))
        yield f"n{n}-groups{count}", draw.respond(dummies(groups, count))


@family("degenerate/implied-intercept")
def implied_intercept(draw: Draw) -> Labelled:
    """Models without an intercept whose columns span one, and models with nothing else."""
    yield "cell-means", draw.respond(dummies(np.arange(12.0) % 3, 3), intercept=False)
    yield "own-ones", draw.respond(np.column_stack([np.ones(9), draw.bell(9)]), intercept=False)
    for n in (2, 9):
        yield f"mean-only-n{n}", draw.problem(n, 0)


@family("degenerate/few-rows")
def few_rows(draw: Draw) -> Labelled:
    """Standard errors and p-values with no residual degrees of freedom."""
    yield "two-points", table([1, 4], [2, 9])
    for n, k in ((1, 1), (2, 1), (3, 2), (5, 4), (2, 2), (3, 5)):
        yield f"n{n}-k{k}", table(draw.integers(64, n, k) / 8, draw.bell(n))
    for n in (1, 2):
        yield f"n{n}-origin", draw.problem(n, intercept=False)


@family("degenerate/perfect")
def perfect(draw: Draw) -> Labelled:
    """Division by an RSS of 0, and correlations beyond 1."""
    for n, slope in ((3, 2), (5, -3), (20, 0.5)):
        x = draw.integers(50, n) + np.arange(n)
        yield f"n{n}", table(x, 7 + slope * x)
    x = draw.integers(20, 9, 2)
    yield "k2", table(x, 1 + 2 * x[:, 0] - x[:, 1])
    yield "origin", table(x[:, 0], 3 * x[:, 0], intercept=False)
    for n, k in ((4, 1), (25, 1), (10, 3)):
        yield f"to-rounding-n{n}-k{k}", draw.problem(n, k, noise=0)


@family("extreme/scale")
def scale(draw: Draw) -> Labelled:
    """Squares and products that overflow or underflow although the answer is an ordinary number."""
    line, wide = draw.problem(6), draw.problem(9, 2)
    for exponent in (-300, -200, -155, -90, -50, 50, 90, 155, 200, 300):
        yield f"x-and-y-1e{exponent}", scaled(line, ten(exponent), ten(exponent))
    for exponent in (-200, -100, 100, 200):
        yield f"x-1e{exponent}", scaled(line, x=ten(exponent))
        yield f"y-1e{exponent}", scaled(line, y=ten(exponent))
    for exponent in (90, 160):
        yield f"k2-1e{exponent}", scaled(wide, [ten(exponent), ten(-exponent)])


@family("extreme/conditioning")
def conditioning(draw: Draw) -> Labelled:
    """Confident answers on problems that leave a stable method few digits or none."""
    line = draw.problem(40)
    for exponent in (10, 11, 12, 13, 14):
        yield f"offset-1e{exponent}", sweeping("offset", ten(exponent), shifted(line, ten(exponent)))
        case = draw.respond(near_copies(draw, 20, 2, ten(-exponent)))
        yield f"collinear-1e{exponent}", sweeping("condition", ten(exponent), case)
    for degree in (14, 18):
        yield f"degree{degree}", draw.respond(powers(np.arange(30) / 29, degree))
    yield "stiff-weights", replace(draw.problem(8, 2), weights=np.resize([1e24, 1, 1, 1, 1], 8))
