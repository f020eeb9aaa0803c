import numpy as np

from refimpl.proofs.authoring import Claim, Derivation, Figure, Let, NearMiss, Section, data, worlds
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def every_outcome(table: Table, scope: Scope) -> list[Plot]:
    slopes, chances = scope.floats("betahat_1"), scope.floats("chance")
    off = panels.y_label(table, "distance from the true line")
    lines = Plot(panels.x_label(table), off, "Every line that could be fitted")
    ends = np.array([scope.floats("x").min(), scope.floats("x").max()])
    misses = scope.floats("betahat_0 - beta_0"), scope.floats("betahat_1 - beta_1")
    for intercept, slope, chance in zip(*misses, chances, strict=True):
        lines.curve(ends, intercept + slope * ends, "fit thin" if chance > 0.05 else "faint")
    lines.line(0, 0, "truth", "the true line")
    values, which = np.unique(slopes, return_inverse=True)
    stems = Plot("fitted slope", "chance (%)", "Their slopes").segments(
        values, 0, values, 100 * np.bincount(which, chances), "fit"
    )
    return [lines, stems.dots(scope.number("beta_1"), 0, "ring", "the true slope", radius=5)]


SECTION = Section(
    "var-slope",
    "How much the slope varies",
    Claim(
        "The fitted slope is right on average. Its variance is the variance of one error over the spread of $x$.",
        "E(betahat_1) = beta_1",
        "Var(betahat_1) = sigma^2/S_xx",
    ),
    """The slope looks like a complicated function of the data. But with $x$ held fixed it is only a weighted sum of the
    $y_i$, and we know how to find the variance of a sum.""",
    Let("w"),
    Derivation(
        ("sum(w_i) = 0", "Distances from the mean cancel, by §mean."),
        ("sum(w_i*x_i) = sum(w_i*(x_i - xbar))", "So subtracting a constant from each $x_i$ changes nothing."),
        ("= 1", "This is $S_xx/S_xx$."),
        ("betahat_1 = sum(w_i*(y_i - ybar))", "This is $S_xy/S_xx$."),
        ("= sum(w_i*y_i)", "Again the constant drops out."),
        NearMiss("= 1", "These weights do not average the $y_i$. They set high $x$ against low $x$."),
    ),
    "Now bring in the model, $y_i = beta_0 + beta_1*x_i + eps_i$.",
    Derivation(
        ("betahat_1 = beta_0*sum(w_i) + beta_1*sum(w_i*x_i) + sum(w_i*eps_i)", "Put the model into the weighted sum."),
        ("= beta_1 + sum(w_i*eps_i)", "The first two sums are 0 and 1. The fit is the truth plus weighted noise."),
        ("E(betahat_1) = beta_1", "Each error has mean 0."),
        (
            "Var(betahat_1) = sum(w_i^2*Var(eps_i))",
            "The errors are uncorrelated, so their variances add. A constant factor comes out squared.",
        ),
        ("= sigma^2*sum((x_i - xbar)^2)/S_xx^2", "Each error has variance $sigma^2$."),
        ("= sigma^2/S_xx", "The sum on top is $S_xx$."),
        NearMiss("Var(betahat_1) = sigma^2/sum(x_i^2)", "It is the spread of $x$ that counts, not its size."),
    ),
    """So there are three ways to a better slope: less noise, more rows, and values of $x$ further apart. The last
    often costs nothing, and is the first lesson in designing an experiment.""",
    Figure(
        every_outcome,
        """The whole enumeration, with the likelier lines darker. The slopes are not spread like a bell. Still they
        balance exactly on {beta_1}, with the standard deviation {sqrt(Var(betahat_1)):4} that the formula gives.""",
        "A bundle of fitted lines, measured from the true line, and a stem plot of the chance of each fitted slope.",
        world=worlds.enumerated,
    ),
    place=5.1,
    needs=data.LINE,
)
