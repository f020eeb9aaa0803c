from refimpl.proofs.authoring import Agrees, Claim, Derivation, Figure, Let, NearMiss, Rivals, Section, data
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def two_directions(table: Table, scope: Scope) -> list[Plot]:
    x, y = scope.floats("x"), scope.floats("y")
    across = panels.axes(table, "x on y: horizontal distances", equal_scales=True)
    across.segments(x, y, scope.floats("a + b*y"), y, "gap").line(scope.number("-a/b"), scope.number("1/b"), "second")
    upright = panels.vertical_distances(table, scope, "y on x: vertical distances", equal_scales=True)
    return [upright, panels.with_data(across, scope)]


def both_lines(table: Table, scope: Scope) -> Plot:
    plot = panels.with_data(panels.axes(table, equal_scales=True), scope)
    panels.with_fit(plot, scope, "y on x").line(scope.number("-a/b"), scope.number("1/b"), "second", "x on y")
    return plot.dots(scope.number("xbar"), scope.number("ybar"), "ring", "the point of means", radius=6)


SECTION = Section(
    "reverse",
    "Regressing $x$ on $y$ gives another line",
    Claim(
        """Let $x = a + b*y$ be the least-squares fit of $x$ on $y$. Drawn in the usual plane it has slope $1/b$ and
        intercept $-a/b$. Unless the fit is perfect, it is steeper than the fit of $y$ on $x$.""",
        "betahat_1 = r^2*(1/b)",
    ),
    """We have a line that predicts {response} from {predictor}. To predict the other way, it is tempting to solve its
    equation for $x$. But that line was chosen to make *vertical* misses small, and now the misses that count are
    *horizontal*. Swap the roles in §slope and §intercept.""",
    Let(("b = S_xy/S_yy", "the slope of $x$ on $y$"), ("a = xbar - b*ybar", "its intercept")),
    Rivals(c="a", d="b"),
    Derivation(
        (
            "sum((x_i - c - d*y_i)^2) >= sum((x_i - a - b*y_i)^2)",
            "No rival $x = c + d*y$ has smaller horizontal squares, by §slope.",
        ),
        NearMiss(
            ">= sum((x_i - (y_i - betahat_0)/betahat_1)^2)",
            "The first line solved for $x$, as though it were best in this direction too.",
        ),
    ),
    Derivation(
        (
            "a + b*(-a/b + 1/b*x_i) = x_i",
            "So the height $y = -a/b + x/b$ satisfies $x = a + b*y$: it is the same line, in the usual form.",
        ),
        ("-a/b + 1/b*xbar = ybar", "It passes through the point of means, where the two lines cross."),
        ("betahat_1*b = S_xy/S_xx*(S_xy/S_yy)", "Multiply the two slopes."),
        ("= r^2", "As in §r2. Were the lines the same, this product would be 1."),
        ("abs(1/b) >= abs(betahat_1)", "For $r^2$ is at most 1."),
        NearMiss("1/b = betahat_1", "The belief that there is only one regression line."),
    ),
    Agrees({"1/b": lambda table: table.fit.reverse_slope, "-a/b": lambda table: table.fit.reverse_intercept}),
    Figure(
        two_directions,
        "One cloud and two questions. Each line makes the squares of its own grey segments least.",
        """Two scatter plots of {response} against {predictor}: vertical segments to one line, horizontal ones to a
        steeper line.""",
    ),
    Figure(
        both_lines,
        """The two lines together, with slopes {betahat_1:3} and {1/b:3}. They close like scissors as the correlation,
        here {r:2}, nears 1 or −1.""",
        "Scatter plot of {response} against {predictor} with both regression lines, which cross at the point of means.",
    ),
    place=4.1,
    example=data.HEIGHTS,
    needs=[*data.LINE, data.CORRELATED],
)
