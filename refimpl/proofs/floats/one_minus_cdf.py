from typing import Any

from scipy import special

import refimpl
from refimpl.proofs.authoring import Claim, Derivation, Let, NearMiss, Section, Trial, data, worlds
from refimpl.proofs.illustrating import Value


def one_minus(x: Value, y: Value) -> dict[str, Any]:
    fit = refimpl.ols(x, y)  # so that t is right
    below = special.stdtr(fit.df_resid, abs(fit.t))
    return {"p": 2 * (1 - below)}


def tail_itself(x: Value, y: Value) -> dict[str, Any]:
    fit = refimpl.ols(x, y)
    tail = special.stdtr(fit.df_resid, -abs(fit.t))
    return {"p": 2 * tail}


SECTION = Section(
    "one-minus-cdf",
    "The p-value that is not zero",
    Claim(
        "A tail found as 1 minus the rest of the distribution cannot be smaller than about $10^-16$, except by being 0."
    ),
    """Tables and libraries usually give the chance of falling *below* a value, the cumulative distribution function or
    CDF. It is natural to subtract that from 1. Doubles can be as small as $10^-308$, but just below 1 they are
    $10^-16$ apart. Take the slope of {table}, whose $t$ is {t_1:4}.""",
    Let(("tail = Q_t(t_1, n - p)", "the upper tail"), ("CDF = 1 - tail", "all the rest")),
    Derivation(
        ("tail = 1 - CDF", "On paper nothing is lost."),
        ("fl(CDF) = 1", "But no double lies nearer to the CDF than 1 does."),
        NearMiss("= 1 - fl(CDF)", "So the routine reports a p-value of exactly 0."),
        world=worlds.observed,
    ),
    """For one test the verdict is the same. But whoever ranks thousands of tests, or takes the logarithm of a p-value,
    needs the true number. The cure is to ask for the tail directly. By symmetry it is the CDF at $-abs(t)$.""",
    Trial(one_minus, tail_itself, ["practical/tails"]),
    place=9.6,
    only=data.DIAMONDS,
)
