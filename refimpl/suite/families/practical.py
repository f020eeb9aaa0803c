"""Data that people really bring, on which a right formula can still be computed badly."""

from dataclasses import replace
from itertools import product

import numpy as np

from refimpl.suite.draw import Draw, dummies, near_copies, powers, scaled, shifted, sweeping, table, ten
from refimpl.suite.family import Labelled, family


@family("practical/offset")
def offset(draw: Draw) -> Labelled:
    """Uncentred sums, normal equations and cut-offs that take a predictor far from 0 for the intercept."""
    short, long, wide = draw.problem(6), draw.problem(40), draw.problem(15, 3)
    for exponent in range(1, 10):
        yield f"1e{exponent}-n40", sweeping("offset", ten(exponent), shifted(long, ten(exponent)))
    for exponent in (3, 5, 7, 9):
        yield f"-1e{exponent}-n6", shifted(short, -ten(exponent))
    for exponent in (2, 4, 6, 8):
        yield f"1e{exponent}-one-of-three", shifted(wide, [0, ten(exponent), 0])
        yield f"1e{exponent}-all-three", shifted(wide, ten(exponent))
        yield f"1e{exponent}-origin", shifted(draw.problem(10, 2, intercept=False), ten(exponent))
    for exponent in (4, 8):
        yield f"1e{exponent}-x-and-y", shifted(draw.problem(20), ten(exponent), ten(exponent))
        yield f"1e{exponent}-line-origin", shifted(draw.problem(10, intercept=False), ten(exponent), ten(exponent))


@family("practical/timestamps")
def timestamps(draw: Draw) -> Labelled:
    """The same faults on dates and counters, where the values are whole numbers and the unit is large too."""
    clocks = {
        "years": (1990, 1),
        "yyyymmdd": (20240101, 1),
        "julian-days": (2460000.5, 1),
        "counter": (5e7, 1),
        "seconds": (1.7e9, 1),
        "hours": (1.7e9, 3600),
        "days": (1.7e9, 86400),
        "milliseconds": (1.7e12, 60e3),
        "nanoseconds": (1.7e18, 3600e9),
    }
    for name, (start, step) in clocks.items():
        for n, k in ((5, 1), (28, 1), (24, 2)):
            x = np.column_stack([np.arange(1.0, n + 1), draw.bell(n, k - 1)])
            case = draw.respond(x, signal=4 / n)
            yield f"{name}-n{n}-k{k}", shifted(scaled(case, [step, 1][:k]), [start, 0][:k])


@family("practical/y-offset")
def y_offset(draw: Draw) -> Labelled:
    """Sums of squares of y taken in one pass, and a response far from 0 that is called constant."""
    line, wide = draw.problem(25), draw.problem(12, 3)
    for exponent in range(2, 12):
        yield f"1e{exponent}", sweeping("y-offset", ten(exponent), shifted(line, y=ten(exponent)))
    for exponent in (3, 6, 9):
        yield f"-1e{exponent}-k3", shifted(wide, y=-ten(exponent))


@family("practical/scale")
def scale(draw: Draw) -> Labelled:
    """Cut-offs and absolute epsilons that depend on the unit of a predictor."""
    line = draw.problem(12)
    for exponent in range(-24, 25, 3):
        yield f"1e{exponent}", sweeping("scale", ten(exponent), scaled(line, ten(exponent)))
    for x, y, k in ((-12, -12, 1), (12, 12, 1), (-12, 12, 1), (12, -12, 1), (-24, -24, 1), (24, 24, 1), (-9, -9, 3)):
        yield f"x1e{x}-y1e{y}-k{k}", scaled(draw.problem(10, k), ten(x), ten(y))


@family("practical/mixed-units")
def mixed_units(draw: Draw) -> Labelled:
    """Singular values or pivots that are cut off without scaling the columns, and small coefficients set to 0."""
    for exponent in (-18, -12, -8, -5, 4, 6, 8, 10, 13, 18):
        yield f"1e{exponent}-first", scaled(draw.problem(8, 2), [ten(exponent), 1])
    for exponent in (3, 6, 9):
        yield f"1e{exponent}-both-ways", scaled(draw.problem(30, 3), [1, ten(-exponent), ten(exponent)])
        yield f"1e{exponent}-origin", scaled(draw.problem(9, 2, intercept=False), [ten(-exponent), ten(exponent)])
        flag = np.column_stack([np.arange(1.0, 8), np.arange(7) % 2])
        yield f"1e{exponent}-beside-a-flag", scaled(draw.respond(flag), [ten(exponent), 1])
    yield "economy", scaled(shifted(draw.problem(60, 5), 4), [1e12, 1e7, 1e-2, 1, 1e4], 1e9)


@family("practical/collinear")
def collinear(draw: Draw) -> Labelled:
    """Normal equations, Gram–Schmidt, a hidden ridge, iterations that stop early and coarse cut-offs."""
    for exponent in range(1, 9):
        case = draw.respond(near_copies(draw, 20, 2, ten(-exponent)))
        yield f"1e{exponent}-k2", sweeping("condition", ten(exponent), case)
    for exponent in (2, 4, 6, 8):
        x = near_copies(draw, 16, 5, ten(-exponent))
        yield f"1e{exponent}-k5", draw.respond(x)
        yield f"1e{exponent}-k5-close-fit", draw.respond(x, noise=ten(-exponent - 1))
        yield f"1e{exponent}-origin", draw.respond(x[:, :3], intercept=False, noise=ten(-exponent))
        parts = draw.bell(25, 2)
        total = parts[:, 0] + parts[:, 1] + ten(-exponent) * draw.bell(25)
        yield f"1e{exponent}-rounded-total", draw.respond(np.column_stack([parts, total]), noise=0.01)


@family("practical/polynomial")
def polynomial(draw: Draw) -> Labelled:
    """Unstable solvers, where poor conditioning and mixed units come together."""
    for degree in (2, 3, 5, 7, 9):
        yield f"unit-degree{degree}", draw.respond(powers(np.arange(30) / 29, degree), noise=1e-3)
    for degree in (2, 3, 5):
        yield f"ages-degree{degree}", table(powers(np.arange(20.0, 70, 2), degree), draw.bell(25))
    for degree in (2, 3):
        yield f"years-degree{degree}", table(powers(np.arange(1980.0, 2021), degree), draw.bell(41))


@family("practical/dummies")
def dummy_columns(draw: Draw) -> Labelled:
    """Sparse, rare and repeated columns, which get taken for constants or for an intercept."""
    for n, count in ((9, 3), (40, 5), (300, 4), (120, 12)):
        x = dummies(np.arange(n, dtype=float) % count, count)
        yield f"n{n}-groups{count}", draw.respond(x[:, 1:])
    for n in (30, 400):
        rare = np.asarray(np.arange(n) >= n - 3, dtype=float)
        yield f"n{n}-rare", draw.respond(rare[:, None])
        yield f"n{n}-common", draw.respond(np.column_stack([1 - rare, draw.bell(n)]))
    group, dose = np.arange(24.0) % 2, 50 + 10 * draw.bell(24)
    yield "interaction", draw.respond(np.column_stack([group, dose, group * dose]))
    yield "two-ways", draw.respond(np.hstack([dummies(np.arange(36.0) % 4, 3), dummies(np.arange(36.0) // 12, 2)]))


@family("practical/near-perfect")
def near_perfect(draw: Draw) -> Labelled:
    """RSS found by subtraction, as TSS − ESS or from 1 − r², and small residuals set to 0."""
    for exponent in range(2, 13):
        case = Draw("one line").problem(15, noise=ten(-exponent))
        yield f"1e-{exponent}-n15", sweeping("noise", ten(-exponent), case)
    for exponent in (4, 6, 8, 10):
        yield f"1e-{exponent}-n5", draw.respond(np.arange(1.0, 6)[:, None], noise=ten(-exponent))
        yield f"1e-{exponent}-k3", draw.problem(12, 3, noise=ten(-exponent))
        yield f"1e-{exponent}-origin", draw.problem(7, intercept=False, noise=ten(-exponent))


@family("practical/tails")
def tails(draw: Draw) -> Labelled:
    """P-values taken as one minus the CDF, floored, or summed from a series that fails far out."""
    for n, noise in ((3, 1e-7), (4, 1e-5), (12, 0.03), (30, 0.2), (30, 1e-3), (60, 0.01), (100, 3e-3), (400, 0.3)):
        yield f"n{n}-noise{noise}", draw.problem(n, noise=noise)
    for n, noise in ((8, 1e-4), (40, 0.1), (150, 0.05)):
        yield f"n{n}-k3-noise{noise}", draw.problem(n, 3, noise=noise)
    for level, n in product((0.999999, 0.99999999), (4, 30)):
        yield f"level{level}-n{n}", replace(draw.problem(n), level=level)
    for n, t in ((250, 9), (1200, 12), (2500, 30)):
        yield f"n{n}-t{t}", replace(draw.problem(n, signal=t / np.sqrt(n)), level=0.9999)


@family("practical/faint")
def faint(draw: Draw) -> Labelled:
    """Slopes, correlations and test statistics near 0 that are rounded, snapped to 0 or lose their sign."""
    for exponent in (3, 4, 5, 6, 7, 9, 11):
        half, noise = draw.uniform(6) + 0.5, draw.bell(6)
        x, y = np.concatenate([half, -half]), np.concatenate([noise, noise])  # uncorrelated by symmetry
        yield f"1e-{exponent}", table(x, y + ten(-exponent) * x * (-1 if exponent % 4 == 1 else 1))
        if exponent % 4 == 1:
            other = np.tile(draw.bell(6), 2)
            yield f"1e-{exponent}-k2", table(np.column_stack([other, x]), y + other + ten(-exponent) * x)
    for n, unit in product((5, 21), (1, 0.01)):
        steps = np.arange(n) - n // 2
        yield f"zero-n{n}-unit{unit}", table(steps, unit * steps * steps)


@family("practical/rows")
def rows(draw: Draw) -> Labelled:
    """Faults that begin past a block of rows, and the normal in place of t at many degrees of freedom."""
    for n in (200, 255, 256, 257, 500, 512, 513, 1000, 1001, 1024, 1025, 2048, 2049, 4096, 4100, 5003):
        yield f"n{n}", draw.problem(n, signal=3 / np.sqrt(n))
    for n, k in ((259, 2), (512, 4), (600, 5), (1030, 3), (4099, 2)):
        yield f"n{n}-k{k}", draw.problem(n, k, signal=3 / np.sqrt(n))
    for n, k in ((700, 2), (2100, 1)):
        yield f"n{n}-k{k}-origin", draw.problem(n, k, intercept=False, signal=0.1)
    for k in (1, 2):
        yield f"k{k}-1030-new-points", replace(draw.problem(20, k), new_x=3 * draw.bell(1030, k))
    yield "n10007", draw.problem(10_007, signal=0.03)


@family("practical/columns")
def columns(draw: Draw) -> Labelled:
    """Faults that begin past a block of columns, or with columns sorted by name."""
    for k in (*range(9, 21), 24, 25, 30, 32, 33):
        yield f"k{k}", draw.problem(k + 2 + 11 * (k % 3), k, signal=0.3)
    for k in (10, 21):
        yield f"k{k}-origin", draw.problem(2 * k, k, intercept=False, signal=0.3)
    for n, k in ((300, 17), (1100, 9)):
        yield f"k{k}-n{n}", draw.problem(n, k, signal=0.1)


@family("practical/large-and-hard")
def large_and_hard(draw: Draw) -> Labelled:
    """A faster, less stable path that is taken only for many rows or many columns."""
    for n, k in ((1500, 1), (3000, 2), (40, 12), (60, 26)):
        case, first = draw.problem(n, k, signal=3 / np.sqrt(n)), np.arange(k) == 0
        yield f"n{n}-k{k}-offset", shifted(case, 1e7 * first)
        yield f"n{n}-k{k}-units", scaled(case, np.where(first, 1e15, 1))
    yield "n1200-collinear", draw.respond(near_copies(draw, 1200, 3, 1e-6))
    yield "n1200-near-perfect", shifted(draw.problem(1200, noise=1e-6), y=1e3)
