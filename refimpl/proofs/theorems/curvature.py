import numpy as np

from refimpl.proofs.authoring import Claim, Derivation, Figure, Let, NearMiss, Part, Section, data, worlds
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def the_fit(table: Table, scope: Scope) -> list[Plot]:
    bare = panels.fitted_line(table, scope, "The fit").including(y=scope.floats("yhat"))
    return [bare, panels.vertical_distances(table, scope, "With its residuals", style="second")]


def the_wave(table: Table, scope: Scope) -> Plot:
    order = np.argsort(scope.floats("x"))
    wave = scope.floats("x")[order], scope.floats("d")[order]
    return panels.residuals(table, scope).curve(*wave, "second", "d, the part that no line can follow")


SECTION = Section(
    "curvature",
    "A curve that the fit hides",
    Claim(
        """If the true mean is not a straight line, the residuals do not average 0 row by row. They trace whatever part
        of the true mean the line cannot follow."""
    ),
    """These {n} points were made as $y = x + sin(x)$ plus normal noise of standard deviation 0.2. A line explains
    {100*R2:3}% of their variation, and at a glance it seems to do well.""",
    Figure(
        the_fit,
        "The line looks adequate, until the segments show long runs of points on the same side of it.",
        "Two scatter plots of an S-shaped rising cloud with a fitted line; the second adds the vertical residuals.",
    ),
    Let(("m_i = x_i + sin(x_i)", "the true mean"), ("d = m - X@C@X.T@m", "what is left of it after fitting a line")),
    Part(
        Let(("y = m + eps", "the true model, which replaces the straight one")),
        Derivation(
            ("e = (I - H)@m + (I - H)@eps", "The residuals are $(I - H)@y$, as in §sigma."),
            ("E(e) = d", "The noise averages out. The first term does not, unless $m$ is itself a line."),
            (
                "E(RSS) = sum(d_i^2) + (n - p)*sigma^2",
                "So the missed curve is counted as noise, and inflates $sigmahat$.",
            ),
            NearMiss("E(e) = 0", "True only if the model is. That the residuals *add up* to 0 proves nothing."),
        ),
    ),
    Derivation(
        ("R2 > 0.95", "The summary is reassuring."),
        (
            "cor(e, d)^2 > 0.7",
            "Yet this one wave accounts for most of the RSS.",
        ),
        NearMiss(
            "abs(sigmahat - 0.2) < 0.05",
            "One might trust $sigmahat$, which is {sigmahat:2}, to be near the true noise.",
        ),
        world=worlds.observed,
    ),
    Figure(
        the_wave,
        """With the trend taken away, the wave cannot be missed. Any pattern that would let you predict a residual from
        $x$ is something that the model has left out.""",
        "Residuals against x form a clear wave, which follows the curve of the sine term less its best line.",
    ),
    place=7.1,
    only=data.SINE,
    needs=data.LINE,
)
