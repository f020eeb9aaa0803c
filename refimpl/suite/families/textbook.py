"""Well-conditioned data. Here a wrong number means a wrong formula, and a refusal is a failure."""

from dataclasses import replace
from itertools import product

import numpy as np

from refimpl.suite.draw import Draw, dummies, scaled, shifted, table, ten
from refimpl.suite.family import Labelled, family


@family("textbook/line")
def line(draw: Draw) -> Labelled:
    """Wrong formulas and degrees of freedom, and branches or look-up tables that hold for only some row counts."""
    for n in (*range(3, 35), 37, 40, 42, 48, 50, 52, 60, 62, 63, 64, 65, 80, 99, 100, 101, 102, 122, 127, 128, 129):
        yield f"n{n}", replace(draw.problem(n, signal=3 / np.sqrt(n)), level=0.95)
    for n in (150, 175, 350):  # Γ(n) overflows from 172 on, and Γ(n / 2) from 344
        yield f"n{n}", draw.problem(n, signal=2 / np.sqrt(n))


@family("textbook/several")
def several(draw: Draw) -> Labelled:
    """Formulas that hold only for one predictor, and mixed-up rows, columns and degrees of freedom."""
    for k, df in product((2, 3, 4, 5, 6, 7, 8), (1, 2, 7, 36)):
        yield f"k{k}-df{df}", draw.problem(k + 1 + df, k, signal=0.5)
    for df in (3, 4, 5, 13, 29, 61, 97, 125):
        yield f"k2-df{df}", draw.problem(3 + df, 2, signal=0.3)


@family("textbook/origin")
def origin(draw: Draw) -> Labelled:
    """An intercept that is fitted, counted or centred away although the model has none."""
    for n in (3, 4, 5, 6, 8, 13, 32, 75):
        yield f"n{n}", draw.problem(n, intercept=False)
    for k, df in product((2, 3, 5), (1, 6, 40)):
        yield f"k{k}-df{df}", draw.problem(k + df, k, intercept=False)
    for k in (1, 2):
        yield f"k{k}-missed-intercept", shifted(draw.problem(12, k, intercept=False), y=20)
        yield f"k{k}-no-signal", draw.problem(15, k, intercept=False, signal=0)
    for k in (1, 2):
        yield f"k{k}-dummies", draw.respond(dummies(np.arange(12.0) % 3, k), intercept=False)


@family("textbook/signal")
def signal(draw: Draw) -> Labelled:
    """Clamps and shortcuts at either end: p near 1, a negative adjusted R², steep and flat lines."""
    for (n, k), strength in product(((6, 1), (45, 1), (14, 3)), (0, 0.05, 10, 100)):
        yield f"n{n}-k{k}-signal{strength}", draw.problem(n, k, signal=strength)
    for n in (5, 21):
        steps = np.arange(n) - n // 2
        yield f"n{n}-almost-zero-slope", table(steps, steps * steps - steps / 1000)
    for name, sign, unit in (
        ("flat-up", 1, 0.01),
        ("flat-down", -1, 0.01),
        ("steep-up", 1, 50),
        ("steep-down", -1, 50),
    ):
        x = draw.bell(10)
        yield name, table(x, unit * (sign * x + draw.bell(10) / 2))
    yield "equal-variances-up", table([1, 2, 3, 4, 5], [1, 3, 2, 5, 4])
    yield "equal-variances-down", table([1, 2, 3, 4, 5], [4, 5, 2, 3, 1])


@family("textbook/signs")
def signs(draw: Draw) -> Labelled:
    """Lost signs, zeros taken for missing values, and shortcuts for centred or orthogonal columns."""
    for k, x_side, y_side in product((1, 3), (-8, 8), (-30, 30)):
        yield f"k{k}-x{x_side}-y{y_side}", shifted(draw.problem(11, k), x_side, y_side)
    for k in (1, 2):
        case = draw.problem(12, k)
        some, others = np.arange(12) % 3 > 0, np.arange(12) % 4 > 0
        yield f"k{k}-zeros-in-x", replace(case, x=case.x * some[:, None] + 0.0)
        yield f"k{k}-zeros-in-y", replace(case, y=case.y * others + 0.0)
        yield f"k{k}-zero-rows", replace(case, x=case.x * some[:, None], y=case.y * some)
    yield "centred-x", draw.respond(np.arange(-4.0, 5)[:, None])
    yield "centred-y", table([1, 2, 4, 7, 8], [-3, 1, -2, 0, 4])
    yield "zero-intercept", table([1, 2, 3, 4], [3, 3, 5, 9])
    yield "factorial", draw.respond(np.array(list(product((-1.0, 1.0), repeat=3))))
    yield "sentinels", table([-1, 0, 99, -99, 999, -999, 9, 1], [99, -1, 0, -999, 999, -99, 1, 9])


@family("textbook/order")
def order(draw: Draw) -> Labelled:
    """Answers that depend on the order of the rows, on their being distinct, or on even spacing."""
    for k in (1, 3):
        case = draw.problem(14, k)
        by_x, by_y = np.argsort(case.x[:, 0]), np.argsort(case.y)
        yield f"k{k}-x-rising", case.take(by_x)
        yield f"k{k}-x-falling", case.take(by_x[::-1])
        yield f"k{k}-y-rising", case.take(by_y)
        yield f"k{k}-rows-twice", case.take(np.repeat(np.arange(14), 2))
        yield f"k{k}-one-row-often", case.take(np.minimum(np.arange(20), 9))
        yield f"k{k}-last-row-is-first", case.take(np.arange(15) % 14)
        yield f"k{k}-ties-in-x", draw.respond(draw.integers(4, 18, k))
        yield f"k{k}-ties-in-y", replace(case, y=np.rint(case.y))
        yield f"k{k}-binary-y", replace(case, y=np.asarray(case.y > case.y[by_y[6]], dtype=float))
        yield f"k{k}-counts", table(draw.integers(10, 13, k), draw.integers(20, 13))
    yield "two-groups", draw.respond(np.repeat([0.0, 1.0], [4, 7])[:, None])
    yield "evenly-spaced", draw.respond(np.arange(24.0)[:, None], signal=0.1)
    yield "doubling", draw.respond(np.ldexp(1.0, np.arange(8))[:, None], signal=0.1)
    yield "starts-at-one", draw.respond(np.array([1.0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3, 5, 1])[:, None])


@family("textbook/outliers")
def outliers(draw: Draw) -> Labelled:
    """Trimmed or clipped values, and diagnostics and robust errors that are right only when all rows are alike."""
    for n, k in ((9, 1), (70, 1), (25, 3)):
        case = draw.problem(n, k)
        last = np.arange(n) == n - 1
        yield f"n{n}-k{k}-wild-y", replace(case, y=case.y + 200 * last)
        yield f"n{n}-k{k}-wild-x", replace(case, x=case.x + 90 * last[:, None])
        yield f"n{n}-k{k}-fan", replace(case, y=case.y + draw.bell(n) * np.arange(n))
        yield f"n{n}-k{k}-skewed", draw.respond(1 / (draw.uniform(n, k) + 0.01))


@family("textbook/levels")
def levels(draw: Draw) -> Labelled:
    """A confidence level that is ignored, rounded or looked up, and poor quantiles of t."""
    for level in (0.05, 0.3, 0.5, 0.6827, 0.85, 0.975, 0.995, 0.999, 0.9999):
        yield f"level{level}-n4", replace(draw.problem(4), level=level)
        yield f"level{level}-n40", replace(draw.problem(40), level=level)
    for level in (0.5, 0.975, 0.999):
        yield f"level{level}-n3", replace(draw.problem(3), level=level)
        yield f"level{level}-k3", replace(draw.problem(10, 3), level=level)


@family("textbook/prediction")
def prediction(draw: Draw) -> Labelled:
    """Predictions that are clipped to the data, or that mistake the number or the order of the new points."""
    for k in (1, 2):
        case = draw.problem(8, k)
        yield f"k{k}-one-point", replace(case, new_x=draw.bell(1, k))
        yield f"k{k}-two-points", replace(case, new_x=draw.bell(2, k))
        yield f"k{k}-as-many-as-rows", replace(case, new_x=draw.bell(8, k))
        yield f"k{k}-at-zero-and-one", replace(case, new_x=np.repeat([[0.0], [1.0], [0.0]], k, axis=1))
        yield f"k{k}-far-outside", replace(case, new_x=np.array([[1e4], [-1e4], [30], [-30]]) * draw.bell(4, k))
        yield f"k{k}-many-points", replace(case, new_x=3 * draw.bell(70, k))


@family("textbook/units")
def units(draw: Draw) -> Labelled:
    """Absolute epsilons that call small data constant or a small residual zero, and rounding to fixed decimals."""
    for exponent in (-7, -5, -3, 3, 6):
        yield f"x1e{exponent}", scaled(draw.problem(6), x=ten(exponent))
    for exponent, k in product((-18, -12, -6, 6, 12, 18), (1, 2)):
        yield f"k{k}-y1e{exponent}", scaled(draw.problem(9, k), y=ten(exponent))
    for exponent, k in product((-18, -9, 12), (1, 3)):
        case = draw.problem(9, k, intercept=False)
        yield f"k{k}-origin-1e{exponent}", scaled(case, ten(exponent), ten(exponent))
