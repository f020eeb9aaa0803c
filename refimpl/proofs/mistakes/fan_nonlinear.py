from refimpl.proofs.authoring import Derivation, Figure, Let, Myth, NearMiss, Part, Section, data
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def rescaled(table: Table, scope: Scope) -> list[Plot]:
    even = panels.residuals(table, scope, "The errors, each divided by its x", "(y - x)/x", "error / x")
    return [panels.residuals(table, scope, "The errors", "y - x", "error"), even]


SECTION = Section(
    "fan-nonlinear",
    "A fan is not a curve",
    Myth("The residuals open out in a fan, so the relation is not linear."),
    """Linearity is a statement about the *mean* of $y$, and a fan is a statement about its *spread*. In §curvature the
    residuals drifted away from 0. In §heteroscedasticity they stay centred on 0 and only widen.""",
    Part(
        Let(("y_i = x_i + 0.001*x_i*(eps_i/sigma)", "the model that made the fan")),
        Derivation(
            ("E(y_i) = x_i", "The mean is a perfectly straight line, …"),
            ("E(e_i) = 0", "… so no residual leans either way."),
            NearMiss("Var(y_i) = sum(Var(y_i))/n", "Equal variance is the assumption that fails."),
        ),
    ),
    Figure(
        rescaled,
        """We made these data, so we know the errors, $y - x$. Rescaled, they form an even band with no bend in it. The
        cure for a fan is weights. A curve would not help.""",
        "A fan of errors against x, and the same errors divided by x, which form a level band of even width.",
    ),
    place=8.13,
    only=data.FAN,
    needs=data.LINE,
)
