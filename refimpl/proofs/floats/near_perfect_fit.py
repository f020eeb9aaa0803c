from decimal import Decimal
from typing import Any

from refimpl.proofs.authoring import Claim, Derivation, Figure, NearMiss, Section, Trial, data
from refimpl.proofs.illustrating import Table, Value, digits

GAUGE = Table.of(
    "five almost collinear points",
    "y",
    {"x": range(1, 6), "y": [i + Decimal("1e-8") * (i % 2 == 0) for i in range(1, 6)]},
)


def by_subtraction(x: Value, y: Value) -> dict[str, Any]:
    u, v = x - x.mean(), y - y.mean()
    return {"rss": sum(v * v) - sum(u * v) ** 2 / sum(u * u)}


def from_residuals(x: Value, y: Value) -> dict[str, Any]:
    u, v = x - x.mean(), y - y.mean()
    e = v - sum(u * v) / sum(u * u) * u
    return {"rss": sum(e * e)}


TRIAL = Trial(by_subtraction, from_residuals, ["practical/near-perfect"])


def tightening(power: int, noise: Value) -> tuple[Value, Value]:
    return noise[0], 1.7 * noise[0] + noise[1] / 10**power


SECTION = Section(
    "near-perfect-fit",
    "The better the fit, the worse the subtraction",
    Claim(
        "The RSS can be found by subtraction. In floating point that loses a digit for each leading 9 of $R2$.",
        "RSS = TSS - ESS = (1 - R2)*TSS",
    ),
    """By §decomposition the RSS comes free, with no residual computed. But in a good fit, such as the calibration of an
    instrument, the TSS and the ESS are nearly equal, and they cancel as in §one-pass-sums. Take five points that stray
    from a line by $10^-8$.""",
    Derivation(
        ("RSS = TSS - ESS", "The two terms are {TSS:20} and {ESS:20}."),
        NearMiss(
            "= fl(TSS) - fl(ESS)", "Rounded, they are the same double. The routine reports a standard error of 0."
        ),
    ),
    """The result can even be negative, and then its root is no number at all. The cure is to compute the residuals and
    square them. They cancel too, but before the squaring, which costs half as many digits.""",
    TRIAL,
    Figure(
        lambda *_: digits.correct_digits(TRIAL, "rss", tightening, {"digits to which the line fits": range(13)}),
        "Correct digits of the RSS as the points close in on a line.",
        """Two falling lines of correct digits. Subtraction has none left where the fit is good to 8 digits; residuals
        keep 8.""",
    ),
    place=9.5,
    only=GAUGE,
    needs=[data.INTERCEPT],
)
