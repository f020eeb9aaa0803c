"""Data sets that others have published: teaching examples, NIST's reference sets and Wilkinson's quiz."""

from decimal import Decimal

import numpy as np

from refimpl.datasets import dataset, nist
from refimpl.suite.draw import Draw, powers, table
from refimpl.suite.family import Labelled, family


@family("textbook/classics", published=True)
def classics(_: Draw) -> Labelled:
    """Any wrong formula, on data whose answers are in print."""
    diamond, heights, anscombe, sine = map(dataset, ("diamond", "heights", "anscombe", "sine"))
    yield "diamond", table(diamond["carat"], diamond["price"])
    for number in "1234":
        yield f"anscombe{number}", table(anscombe[f"x{number}"], anscombe[f"y{number}"])
    yield "heights", table(heights["Wife"], heights["Husband"])
    yield "sine", table(sine["x"], sine["y"])


def _nist(*names: str) -> Labelled:
    for name in names:
        problem = nist.problem(name)
        yield name, table(problem.x, problem.y, intercept=problem.intercept)


@family("textbook/nist", published=True)
def easy_nist(_: Draw) -> Labelled:
    """Any wrong formula, on NIST's straight lines."""
    return _nist("norris", "noint1", "noint2")


@family("practical/nist", published=True)
def hard_nist(_: Draw) -> Labelled:
    """Unstable solvers and cut-offs, on NIST's polynomials and Longley's collinear series."""
    return _nist("pontius", "longley", "wampler3", "wampler4", "wampler5", "filip")


@family("degenerate/nist", published=True)
def perfect_nist(_: Draw) -> Labelled:
    """Unstable solvers, on NIST's polynomials without noise."""
    return _nist("wampler1", "wampler2")


@family("degenerate/wilkinson")
def wilkinson(_: Draw) -> Labelled:
    """Offsets, units and singularity at once, in the perfect fits of Wilkinson's "Statistics Quiz" (1985)."""
    x = np.arange(1.0, 10)
    big = 99999990 + x
    little = np.array([float(Decimal("0.9999999") + Decimal(f"{i}e-8")) for i in range(1, 10)])
    tiny = np.array([float(f"{i}e-12") for i in range(1, 10)])
    for name, column in {"big": big, "little": little, "huge": 1e12 * x, "tiny": tiny, "zero": 0 * x}.items():
        yield f"{name}-on-x", table(x, column)
        yield f"x-on-{name}", table(column, x)
    yield "huge-on-tiny", table(tiny, 1e12 * x)
    yield "little-on-big", table(big, little)
    yield "x-on-x", table(x, x)
    yield "x-on-powers", table(powers(x, 9)[:, 1:], x)
    yield "x-on-big-and-little", table(np.column_stack([big, little]), x)
