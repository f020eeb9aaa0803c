from refimpl.proofs.authoring import Agrees, Claim, Derivation, Let, NearMiss, Rivals, Section

SECTION = Section(
    "normal-equations",
    "The normal equations",
    Claim(
        "The sum of squares is least at the one point $betahat$ where its gradient vanishes.",
        "X.T@X@betahat = X.T@y",
        "betahat = inv(X.T@X)@X.T@y",
    ),
    """At the bottom of a bowl the ground is level in every direction. The *gradient* is the column of slopes, one for
    each coefficient, and we look for the point where all of them are 0.""",
    Let("RSS()", "C", "betahat"),
    Rivals(b="betahat"),
    Derivation(
        ("RSS(b) = (y - X@b).T@(y - X@b)", "A column times its own transpose is its sum of squares."),
        (
            "= y.T@y - 2*b.T@X.T@y + b.T@X.T@X@b",
            "Multiply out. The two middle products are the same number, each the transpose of the other.",
        ),
        (
            "grad(RSS, b) = -2*(X.T@y) + 2*(X.T@X@b)",
            """Differentiate by each coefficient, just as with plain numbers, where $c*b$ gives $c$ and $a*b^2$ gives
            $2*a*b$.""",
        ),
        ("X.T@X@betahat = X.T@y", "Set that to 0. These are the normal equations, and multiplying by $C$ solves them."),
        ("grad(RSS, betahat) = 0", "So the ground is level at $betahat$."),
        NearMiss("grad(RSS, b) = -2*(X.T@y) + X.T@X@b", "The square has lost its factor 2."),
    ),
    """Level ground could also be a hilltop or a pass. To see that this is the very bottom, use the argument of §mean
    once more.""",
    Derivation(
        ("RSS(b) = sum(([y_i - X_i@betahat] + X_i@(betahat - b))^2)", "Subtract $X_i@betahat$ and add it back."),
        (
            "= RSS(betahat) + 2*(betahat - b).T@(X.T@y - X.T@X@betahat) + sum((X_i@(betahat - b))^2)",
            "Expand the square, and gather the cross term as a matrix product.",
        ),
        ("= RSS(betahat) + sum((X_i@(betahat - b))^2)", "The normal equations say that the cross term is 0."),
        (
            "RSS(b)/n >= RSS(betahat)/n",
            """Drop the squares. Dividing by $n$ gives the *mean* squared error, and changes no comparison: the same
            coefficients minimise both.""",
        ),
        NearMiss(
            "= RSS(betahat) + (betahat - b).T@(betahat - b)",
            "What a wrong coefficient costs depends on the column that it multiplies.",
        ),
    ),
    Agrees({"betahat": lambda table: table.fit.coef}),
    """The inverse $C$ exists when no column of $X$ is a combination of the others; see §invertible-x. This formula is
    perfect for proofs and for exact arithmetic. It is a poor recipe for floating point, as §squared-condition
    shows.""",
    place=2.1,
)
