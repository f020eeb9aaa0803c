from refimpl.proofs.authoring import Agrees, Claim, Derivation, Figure, Let, NearMiss, Rivals, Section, data
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def rival_slopes(table: Table, scope: Scope) -> Plot:
    best = scope.number("bhat")
    plot = panels.axes(table).including(0, 0).line(0, best, "fit", "the best slope")
    plot.line(0, 1.3 * best, "second", "two rivals").line(0, 0.7 * best, "second")
    return panels.with_data(plot, scope)


SECTION = Section(
    "slope-origin",
    "The best line through the origin",
    Claim(
        "Among the lines $y = b*x$, the one with the least sum of squared vertical distances has this slope.",
        "bhat = sum(x_i*y_i)/sum(x_i^2)",
    ),
    """Now let the guess depend on {predictor}, in the simplest way: in proportion. The proof of §mean worked
    because its cross term vanished. So we choose the slope that makes the cross term vanish here too, and see that
    the same proof goes through.""",
    Let(("bhat = sum(x_i*y_i)/sum(x_i^2)", "our candidate")),
    Derivation(
        ("sum(x_i*(y_i - bhat*x_i)) = sum(x_i*y_i) - bhat*sum(x_i^2)", "Multiply out and split the sum."),
        ("= 0", "This is just how $bhat$ was chosen."),
        NearMiss("sum(x_i*(y_i - ybar/xbar*x_i)) = 0", "The ratio of the means is a natural slope, but not this one."),
    ),
    Rivals(b="bhat"),
    Derivation(
        (
            "sum((y_i - b*x_i)^2) = sum(([y_i - bhat*x_i] + (bhat - b)*x_i)^2)",
            "Take any rival slope $b$. Subtract $bhat*x_i$ and add it back.",
        ),
        (
            "= sum((y_i - bhat*x_i)^2) + 2*(bhat - b)*sum(x_i*(y_i - bhat*x_i)) + (bhat - b)^2*sum(x_i^2)",
            "Expand the square.",
        ),
        ("= sum((y_i - bhat*x_i)^2) + (bhat - b)^2*sum(x_i^2)", "The cross term is 0, as shown above."),
        (">= sum((y_i - bhat*x_i)^2)", "What was dropped is a product of squares. It is 0 only at $b = bhat$."),
        NearMiss(
            "= sum((y_i - bhat*x_i)^2) + n*(bhat - b)^2",
            "Copied too closely from §mean, where every $x_i$ was in effect 1.",
        ),
    ),
    Agrees({"bhat": lambda table: table.fit.coef}),
    Figure(
        rival_slopes,
        """Lines that pivot on the origin. The best has slope {bhat:5}. Whether the origin is a sensible pivot is
        another question, which §implicit-intercept takes up.""",
        "Scatter plot of {response} against {predictor} with three lines through the origin; the middle one fits best.",
    ),
    place=1.2,
    needs=[data.ONE_PREDICTOR],
    view=data.through_origin,
)
