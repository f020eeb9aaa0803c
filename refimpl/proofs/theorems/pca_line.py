from refimpl.proofs.authoring import Agrees, Claim, Derivation, Figure, Let, NearMiss, Playground, Rivals, Section, data
from refimpl.proofs.illustrating import Plot, Scope, Table, panels, playgrounds


def perpendiculars(table: Table, scope: Scope) -> Plot:
    x, y, slope, intercept = scope.floats("x"), scope.floats("y"), scope.number("mhat"), scope.number("chat")
    foot = (x + slope * (y - intercept)) / (1 + slope**2)
    plot = panels.axes(table, equal_scales=True).segments(x, y, foot, intercept + slope * foot, "gap")
    return panels.with_data(plot, scope).line(intercept, slope, "third")


SECTION = Section(
    "pca-line",
    "The line nearest to the points",
    Claim(
        """The line with the least sum of squared *perpendicular* distances passes through the point of means, along
        the leading eigenvector of the covariance matrix $V$. It is the *principal axis* of principal component
        analysis (PCA).""",
        "V@(1, mhat) = lam_1*(1, mhat)",
        "chat = ybar - mhat*xbar",
    ),
    """If neither variable is to be predicted from the other, the fair distance from a point to a line is the shortest
    one. For a line $y = c + m*x$ that is the vertical distance divided by $sqrt(1 + m^2)$.

    An *eigenvector* of a matrix is a direction that the matrix stretches without turning, and its *eigenvalue* is the
    stretch. For $V$ the two eigenvalues are the roots of $(s2_x - lam)*(s2_y - lam) = s_xy^2$.""",
    Let(
        ("D(c, m) = sum((y_i - c - m*x_i)^2)/(1 + m^2)", "the sum of squared perpendicular distances"),
        ("V = ((s2_x, s_xy), (s_xy, s2_y))", "the covariance matrix"),
        *("lam_1", "lam_2", "mhat", "chat"),
    ),
    Derivation(
        ("(s2_x - lam_2)*(s2_y - lam_2) = s_xy^2", "The quadratic formula gave $lam_1$ and $lam_2$ as the roots."),
        ("V@(1, mhat) = (s2_x + s_xy*mhat, s_xy + s2_y*mhat)", "Multiply out, for the direction of slope $mhat$."),
        (
            "= (s2_x + s2_y - lam_2)*(1, mhat)",
            "By the first line $s_xy*mhat = s2_y - lam_2$, and by definition $s_xy = (s2_x - lam_2)*mhat$.",
        ),
        ("= lam_1*(1, mhat)", "So this direction is the eigenvector with the larger eigenvalue."),
        NearMiss("V@(mhat, 1) = lam_1*(mhat, 1)", "The eigenvector’s entries, read in the wrong order."),
    ),
    Rivals(c="chat", m="mhat"),
    Derivation(
        (
            "D(c, m) >= sum(([y_i - ybar] - m*(x_i - xbar))^2)/(1 + m^2)",
            "For a given slope the divisor is fixed, so §intercept still gives the best intercept.",
        ),
        ("= (n - 1)*((s2_y - 2*m*s_xy + m^2*s2_x)/(1 + m^2))", "Expand the square."),
        (
            "= (n - 1)*(lam_2 + (s2_x - lam_2)*(m - mhat)^2/(1 + m^2))",
            "Take $lam_2*(1 + m^2)$ out of the numerator. By the equation for $lam_2$, a perfect square is left.",
        ),
        (">= (n - 1)*lam_2", "The smaller root lies below $s2_x$, so what is dropped is not negative."),
        ("= D(chat, mhat)", "And nothing is dropped at $m = mhat$."),
        NearMiss(">= D(betahat_0, betahat_1)", "The ordinary fit is best for vertical distances only."),
    ),
    Agrees({"mhat": lambda table: table.fit.pca_slope, "chat": lambda table: table.fit.pca_intercept}),
    """With no covariance the axis is level or vertical, along whichever variable spreads more, and if they spread
    alike every direction ties. Unlike a regression line, the axis changes when one variable changes its unit, so it
    makes most sense when both have the same.""",
    Figure(
        perpendiculars,
        """The principal axis, of slope {mhat:3}, and the shortest way to it from each point. Those look perpendicular
        only where the two axes are drawn to one scale.""",
        "Scatter plot of {response} against {predictor} with the principal axis and a perpendicular from each point.",
    ),
    Playground(
        "three-lines",
        playgrounds.three_lines,
        """A few of the points. Drag one, or select it with Tab and move it with the arrow keys. The principal axis
        always lies between the two regression lines. Can you make all three agree? Can you open them to a right
        angle?""",
        "A few movable points, with the fit of y on x, the fit of x on y and the principal axis.",
    ),
    place=4.2,
    example=data.HEIGHTS,
    needs=[*data.LINE, data.CORRELATED],
)
