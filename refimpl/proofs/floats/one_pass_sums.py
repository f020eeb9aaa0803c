from typing import Any

from refimpl.proofs.authoring import Claim, Derivation, Figure, NearMiss, Section, Trial, data
from refimpl.proofs.illustrating import Table, Value, digits

CLOCK = Table.of("five clock readings", "y", {"x": [1_700_000_000 + i for i in range(1, 6)], "y": [1, 3, 2, 5, 4]})


def one_pass(x: Value, y: Value) -> dict[str, Any]:
    n = len(x)
    sxy = sum(x * y) - sum(x) * sum(y) / n
    sxx = sum(x * x) - sum(x) * sum(x) / n
    slope = sxy / sxx
    return {"coef": [y.mean() - slope * x.mean(), slope]}


def centred(x: Value, y: Value) -> dict[str, Any]:
    u, v = x - x.mean(), y - y.mean()
    slope = sum(u * v) / sum(u * u)
    return {"coef": [y.mean() - slope * x.mean(), slope]}


TRIAL = Trial(one_pass, centred, ["practical/offset", "practical/timestamps"])


def shifted(power: int, noise: Value) -> tuple[Value, Value]:
    return 10.0**power + noise[0], noise[0] + noise[1] / 2


SECTION = Section(
    "one-pass-sums",
    "The shortcut that cancels",
    Claim(
        """This shortcut is exact on paper. In floating point it loses two digits for each digit that the values of $x$
        share.""",
        "S_xx = sum(x_i^2) - n*xbar^2",
    ),
    """The shortcut was made for hand calculators: it needs only running totals, and one pass over the data. But
    computers count time in seconds since 1970, so five readings a second apart are 1,700,000,001 to 1,700,000,005.""",
    Derivation(
        ("S_xx = sum(x_i^2) - 2*xbar*sum(x_i) + n*xbar^2", "Expand the square."),
        ("= sum(x_i^2) - n*xbar^2", "The total is $n*xbar$. The two terms are {sum(x_i^2):20} and {n*xbar^2:20}."),
        NearMiss(
            "= fl(sum(x_i^2)) - fl(n*xbar^2)",
            "Each term is rounded just once, to 16 digits. The answer lay in the 19th and 20th.",
        ),
    ),
    """Subtracting nearly equal numbers is called *cancellation*. The subtraction itself makes no error. It strips away
    the digits that were right, and leaves the earlier rounding standing alone. The cure is to subtract the mean
    *before* squaring, as the definition of $S_xx$ does.""",
    TRIAL,
    Figure(
        lambda *_: digits.correct_digits(TRIAL, "coef", shifted, {"digits that the values of x share": range(11)}),
        "Correct digits of the slope as the same cloud of points is moved away from 0.",
        """The one-pass routine falls from 16 correct digits to none where the values share 8. The centred one stays
        high.""",
    ),
    place=9.2,
    only=CLOCK,
    needs=[data.ONE_PREDICTOR],
)
