from decimal import Decimal
from typing import Any

import numpy as np

from refimpl.proofs.authoring import Claim, Derivation, Figure, Let, NearMiss, Section, Trial, worlds
from refimpl.proofs.illustrating import Table, Value, digits

DELTA = Decimal("1e-8")
TWINS = Table.of(
    "two nearly equal columns", "y", {"x1": [1, DELTA, 0], "x2": [1, 0, DELTA], "y": [1, 2, 3]}, intercept=False
)


def normal_equations(X: Value, y: Value) -> dict[str, Any]:
    return {"coef": np.linalg.solve(X.T @ X, X.T @ y)}


def by_qr(X: Value, y: Value) -> dict[str, Any]:
    Q, R = np.linalg.qr(X)
    return {"coef": np.linalg.solve(R, Q.T @ y)}


TRIAL = Trial(normal_equations, by_qr, ["practical/collinear"], line=False)


def converging(power: int, noise: Value) -> tuple[Value, Value]:
    x = np.column_stack([noise[0], noise[0] + noise[1] / 10**power])
    return x, 1 + x.sum(axis=1) + noise[2] / 10**8


SECTION = Section(
    "squared-condition",
    "The normal equations square the difficulty",
    Claim(
        """Forming $X.T@X$ doubles the number of digits that are at risk. It can round away all that told two columns
        apart."""
    ),
    """The *condition number* of $X$ measures how nearly its columns depend on each other. If it is $10^k$, some $k$
    digits of the coefficients are at risk by any method. The matrix $X.T@X$ of §normal-equations has the condition
    number $10^(2*k)$. Here is a small case.""",
    Let(("delta = 10^-8", "a small number, which a double holds with ease")),
    Derivation(
        ("X = ((1, 1), (delta, 0), (0, delta))", "Two columns that differ in the eighth decimal."),
        (
            "X.T@X = ((1 + delta^2, 1), (1, 1 + delta^2))",
            "In their products the difference has moved to the sixteenth, …",
        ),
        ("fl(X.T@X) = ((1, 1), (1, 1))", "… where it is rounded off. This matrix has no inverse."),
        NearMiss("fl(1 + delta^2) = 1 + delta^2", "What the normal equations silently rely on."),
        world=worlds.observed,
    ),
    """The cure is never to form $X.T@X$. The *QR factorisation* writes $X = Q@R$, where the columns of $Q$ are
    perpendicular and of length 1, and $R$ is triangular. The normal equations then reduce to $R@betahat = Q.T@y$, in
    which nothing has been squared. Standard errors should come from $R$ too.""",
    TRIAL,
    Figure(
        lambda *_: digits.correct_digits(TRIAL, "coef", converging, {"digits to which two columns agree": range(8)}),
        "Correct digits of a coefficient in a close fit. The normal equations lose them twice as fast.",
        "Two falling lines of correct digits. That of the normal equations falls twice as steeply as that of QR.",
    ),
    place=9.3,
    only=TWINS,
)
