from functools import partial
from typing import Any

import refimpl
from refimpl.proofs.algebra.numbers import fraction
from refimpl.proofs.authoring import Agrees, Claim, Derivation, Figure, Let, NearMiss, Section, data
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def coefficients(formula: str, table: Table) -> Any:
    columns = {"x": table.x[:, 0], "y": table.y}
    return refimpl.lm(formula, {name: [fraction(value) for value in column] for name, column in columns.items()}).coef


def both_fits(table: Table, scope: Scope) -> Plot:
    plot = panels.with_fit(panels.axes(table), scope, "y ~ x").including(0, [0, scope.number("betahat_0")])
    plot.line(0, scope.number("bhat"), "second", "y ~ x + 0")
    return panels.with_data(plot, scope).dots(0, 0, "ring", "the origin", radius=5)


SECTION = Section(
    "implicit-intercept",
    "The intercept that nobody wrote",
    Claim(
        """The model formula `y ~ x` means `y ~ x + 1`: it gives $X$ a column of ones, and so fits the line of §slope.
        Only `y ~ x + 0` leaves that column out, and fits the line of §slope-origin.""",
        "X = beside(ones, x)",
        "betahat = (betahat_0, betahat_1)",
    ),
    """In a model formula the 1 is not a number to be added. It names a predictor that is 1 on every row, whose
    coefficient is the intercept. It is wanted so often that R, and the programs that follow R, put it in unasked.
    Let us see that the matrix formula, given that column, finds the line that we already know.""",
    Let(("bhat = sum(x_i*y_i)/sum(x_i^2)", "the slope through the origin, for comparison")),
    Derivation(
        (
            "X.T@X = ((n, sum(x_i)), (sum(x_i), sum(x_i^2)))",
            "The products of the columns $ones$ and $x$, two at a time.",
        ),
        (
            "X.T@X@(betahat_0, betahat_1) = (n*(betahat_0 + betahat_1*xbar), n*xbar*betahat_0 + betahat_1*sum(x_i^2))",
            "Try the intercept and slope of the first chapter, with $n*xbar$ for the total of $x$.",
        ),
        (
            "= (n*ybar, n*xbar*ybar + betahat_1*S_xx)",
            "Put in $betahat_0 = ybar - betahat_1*xbar$, and use $sum(x_i^2) - n*xbar^2 = S_xx$.",
        ),
        (
            "= (sum(y_i), sum(x_i*y_i))",
            "For $betahat_1*S_xx$ is $S_xy$, which expands to $sum(x_i*y_i) - n*xbar*ybar$.",
        ),
        ("= X.T@y", "So they solve the normal equations, and those have only one solution."),
        NearMiss("betahat_1 = bhat", "Removing the intercept does not merely lower the line. It changes the slope."),
        NearMiss("sum(y_i - bhat*x_i) = 0", "With no column of ones, nothing makes the residuals add up to 0."),
    ),
    "Here are `y ~ x`, `y ~ x + 1` and `y ~ x + 0`, in that order, as refimpl reads them.",
    Agrees(
        {
            "(betahat_0, betahat_1)": partial(coefficients, "y ~ x"),
            "betahat": partial(coefficients, "y ~ x + 1"),
            "bhat": partial(coefficients, "y ~ x + 0"),
        }
    ),
    Figure(
        both_fits,
        """With the intercept the RSS is {RSS:5}; without it, {sum((y_i - bhat*x_i)^2):5}. Even where $y$ must be 0 at
        $x = 0$, the relation need not be straight all the way there. Keep the intercept unless you know that it is.""",
        "Scatter plot of {response} against {predictor} with the ordinary fit and the fit forced through the origin.",
    ),
    place=2.3,
    needs=data.LINE,
)
