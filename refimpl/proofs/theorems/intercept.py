from refimpl.proofs.authoring import Agrees, Claim, Derivation, Figure, Let, NearMiss, Rivals, Section, data
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def pivot(table: Table, scope: Scope) -> Plot:
    x, y, slope = map(scope.number, ("xbar", "ybar", "betahat_1"))
    plot = panels.with_fit(panels.axes(table), scope, "the best line")
    plot.line(y - slope / 3 * x, slope / 3, "second", "the best lines of two other slopes")
    plot.line(y - 2 * slope * x, 2 * slope, "second")
    return panels.with_data(plot, scope).dots(x, y, "ring", "the point of means", radius=6)


SECTION = Section(
    "intercept",
    "The line passes through the means",
    Claim(
        """Whatever slope a line is given, its best intercept takes it through the point $(xbar, ybar)$. So once the
        best slope $betahat_1$ is known, the best intercept follows.""",
        "betahat_0 = ybar - betahat_1*xbar",
    ),
    """A general line $y = b_0 + b_1*x$ has two numbers to choose. Choose them one at a time. Freeze the slope at any
    value $b_1$ and subtract its share from each $y_i$. What is left has to be fitted by the single number $b_0$, and
    that problem is already solved.""",
    Let(
        "xbar",
        ("z_i = y_i - b_1*x_i", "what the slope leaves of row $i$"),
        ("zbar = sum(z_i)/n", "its mean"),
    ),
    Rivals(b_0="betahat_0", b_1="betahat_1"),
    Derivation(
        ("zbar = ybar - b_1*xbar", "The mean of a difference is the difference of the means."),
        ("sum((y_i - b_0 - b_1*x_i)^2) = sum((z_i - b_0)^2)", "Write the line’s sum of squares in terms of $z$."),
        ("= sum((z_i - zbar)^2) + n*(b_0 - zbar)^2", "This is §mean, with $z$ for $y$ and $b_0$ for $mu$."),
        (">= sum((z_i - zbar)^2)", "So the best intercept is $b_0 = zbar$, which is $ybar - b_1*xbar$."),
        ("= sum(([y_i - ybar] - b_1*(x_i - xbar))^2)", "Put $x$ and $y$ back. Only the slope is left to choose."),
        NearMiss("zbar = ybar + b_1*xbar", "A slip of sign, which sends the line past the point of means."),
    ),
    Agrees({"betahat_0": lambda table: table.fit.coef[0]}),
    Figure(
        pivot,
        "Every line worth considering turns on one pivot, the point of means ({xbar:4}; {ybar:4}).",
        "Scatter plot of {response} against {predictor} with three lines that cross at the point of means.",
    ),
    place=1.3,
    needs=data.LINE,
)
