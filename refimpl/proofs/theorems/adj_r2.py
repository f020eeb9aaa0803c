import numpy as np

import refimpl
from refimpl.proofs.authoring import Agrees, Claim, Derivation, Figure, Let, NearMiss, Part, Section, data, worlds
from refimpl.proofs.illustrating import Plot, Scope, Table

JUNK_COLUMNS = (0, 5, 10, 15, 20)
TRIES = 30


def adding_junk(table: Table, scope: Scope) -> Plot:
    x, y, dice = scope.floats("x"), scope.floats("y"), np.random.RandomState(worlds.SEED)
    plot, tries = Plot("columns of dice throws added", "share explained"), []
    for _ in range(TRIES):
        columns = np.column_stack([x, dice.randint(1, 7, (table.n, max(JUNK_COLUMNS)))])
        fits = [refimpl.ols(columns[:, : 1 + count], y) for count in JUNK_COLUMNS]
        tries.append([(fit.r2, fit.adj_r2) for fit in fits])
    plain, adjusted = np.mean(tries, axis=0).T
    return plot.curve(JUNK_COLUMNS, plain, "fit", "R²").curve(JUNK_COLUMNS, adjusted, "second", "adjusted R²")


SECTION = Section(
    "adj-r2",
    "Adjusted $R2$",
    Part(
        Claim(
            "Comparing unbiased variances, in place of sums of squares, charges $R2$ for every coefficient.",
            "R2_adj = 1 - (1 - R2)*((n - 1)/(n - p))",
        ),
        """By §r2-misleads any column lowers the RSS, and §sigma says by how much: a useless one takes away $sigma^2$ on
        average, along with one degree of freedom. So $sigmahat2$ is not fooled by it, and we can build a measure of
        fit on that.""",
        Let(("R2_adj = 1 - sigmahat2/s2_y", "the share by which the fit lowers the estimated variance")),
        Derivation(
            ("R2_adj = 1 - (RSS/(n - p))/(TSS/(n - 1))", "Each sum of squares over its own degrees of freedom."),
            ("= 1 - (1 - R2)*((n - 1)/(n - p))", "By §r2, $RSS/TSS = 1 - R2$."),
            ("<= R2", "The last factor is at least 1. For a poor fit the result can even be negative."),
            NearMiss(
                "= 1 - (1 - R2)*((n - 1)/(n - p - 1))",
                "Right in books whose $p$ leaves out the intercept. Here it counts the intercept twice.",
            ),
        ),
        Agrees({"R2_adj": lambda table: table.fit.adj_r2}),
        needs=[data.INTERCEPT, data.VARYING, data.SPARE_ROWS],
    ),
    Part(
        """*Without an intercept* the baseline is the model that says 0. It estimates nothing, and so keeps all $n$
        degrees of freedom.""",
        Let(("R2 = 1 - RSS/sum(y_i^2)", "uncentred, as in §r2"), ("R2_adj = 1 - sigmahat2/(sum(y_i^2)/n)", "adjusted")),
        Derivation(
            ("R2_adj = 1 - (1 - R2)*(n/(n - p))", "The same steps, with $n$ in place of $n - 1$."),
            NearMiss("= 1 - (1 - R2)*((n - 1)/(n - p))", "A degree of freedom paid for a mean that was never used."),
        ),
        Agrees({"R2_adj": lambda table: table.fit.adj_r2}),
        needs=[data.PREDICTOR, data.VARYING, data.SPARE_ROWS],
        view=data.through_origin,
    ),
    Part(
        Figure(
            adding_junk,
            """The price of a ring, explained by its weight and by more and more throws of a die, averaged over
            thirty tries. $R2$ climbs steadily, and the adjusted value stays about where it was.""",
            """Two curves against the number of useless columns: R squared rises steadily; adjusted R squared stays
            level.""",
        ),
        only=data.DIAMONDS,
    ),
    place=5.6,
)
