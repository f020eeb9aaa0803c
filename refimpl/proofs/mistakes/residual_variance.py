import numpy as np

from refimpl.proofs.authoring import Derivation, Figure, Myth, NearMiss, Section, data
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def shrinking(table: Table, scope: Scope) -> Plot:
    x, share = panels.along_x(scope, "sqrt(1 - h_0)")
    plot = (
        Plot(panels.x_label(table), "standard deviation, in units of σ")
        .line(1, 0, "second", "of an error")
        .including(y=1)
    )
    return plot.curve(x, share, "fit", "of a residual").dots(scope.floats("x"), np.sqrt(1 - scope.floats("H_ii")))


SECTION = Section(
    "residual-variance",
    "Residuals are not errors",
    Myth("All the residuals have the same standard deviation."),
    """The *errors* do, by assumption. But a point far out in $x$ has a long lever. It pulls the line toward itself, and
    so its residual tends to be smaller than its error. The pull of row $i$ is its *leverage* $H_ii$, the weight of
    $y_i$ in its own fitted value.""",
    Derivation(
        ("Var(e) = (I - H)@Var(eps)@(I - H)", "By §sigma, $e = (I - H)@eps$."),
        ("= sigma^2*(I - H)", "For $Var(eps) = sigma^2*I$, and $(I - H)^2 = I - H$."),
        ("Var(e_i) = sigma^2*(1 - H_ii)", "Read off the diagonal."),
        NearMiss(
            "Var(e_i) = sum(Var(e_i))/n",
            "This is the mistake. If the variances were equal, each would equal their mean.",
        ),
    ),
    Figure(
        shrinking,
        """The residual of the heaviest ring varies least. To compare residuals fairly, *standardise* them: divide each
        by $sigmahat*sqrt(1 - H_ii)$.""",
        "An arch below the level 1: the standard deviation of a residual falls as carat moves away from its mean.",
    ),
    place=8.06,
    only=data.DIAMONDS,
)
