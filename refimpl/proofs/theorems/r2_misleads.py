from dataclasses import replace

import numpy as np

from refimpl.proofs.algebra.syntax import parse
from refimpl.proofs.authoring import (
    Claim,
    Derivation,
    Figure,
    Let,
    Listing,
    NearMiss,
    Part,
    Rivals,
    Section,
    data,
    worlds,
)
from refimpl.proofs.illustrating import Plot, Scope, Table, panels

QUARTET = [data.bundled("anscombe", "Anscombe’s quartet", f"y{k}", f"x{k}") for k in range(1, 5)]
SCOPES = [worlds.as_given(table).scope for table in QUARTET]
SHARED = ["xbar", "ybar", "betahat_0", "betahat_1", "r", "R2"]


def all_four(table: Table) -> worlds.World:
    given = {name: np.concatenate([scope.evaluate(parse(name)) for scope in SCOPES]) for name in ("X", "x", "y")}
    return replace(worlds.observed(table), scope=SCOPES[0].given(**given), outcome="set")


def four_panels(table: Table, scope: Scope) -> list[Plot]:
    titles = ["1. Scatter round a line", "2. A curve", "3. A line and one outlier", "4. One point decides"]
    return [
        panels.fitted_line(*panel).including([3, 19], [3, 13]) for panel in zip(QUARTET, SCOPES, titles, strict=True)
    ]


SECTION = Section(
    "r2-misleads",
    "Two ways in which $R2$ misleads",
    Claim(
        """A given $R2$ does not tell you whether a line is the right shape. And a rise in $R2$ does not tell you that
        a new column is of any use, because no column can lower it."""
    ),
    Part(
        "In 1973 Francis Anscombe made up four small sets of data with the same summary.",
        Listing(
            "The four fits, to three digits.",
            ["set", *(f"${name}$" for name in SHARED)],
            lambda *_: [(str(k), [scope.number(name) for name in SHARED]) for k, scope in enumerate(SCOPES, 1)],
            digits=3,
        ),
        Derivation(
            ("abs(betahat_0 - 3) + abs(betahat_1 - 0.5) < 0.003", "All four sets give the line $y = 3 + 0.5*x$, …"),
            ("abs(R2 - 0.6665) < 0.0005", "… and it explains two thirds of each."),
            NearMiss(
                "max(abs(e)) < 2", "If the four were alike, the bound that holds for the first would hold for all."
            ),
            world=all_four,
        ),
        Figure(
            four_panels,
            "Anscombe’s quartet: one line and one $R2$, and only in the first panel a fair summary. Plot your data.",
            """Four scatter plots with the same fitted line: a loose straight cloud, a smooth arch, a tight line with
            one outlier, and a vertical stack with one far point.""",
        ),
        only=QUARTET[0],
    ),
    Part(
        """Now add any column $z$ whatever to a model. The wider model can always ignore it, by giving it the
        coefficient 0, so its best fit cannot be worse. Our rivals for $z$ are random numbers, each near 1.""",
        Let("RSS_on()", ("W = beside(X, z)", "the columns of $X$, and $z$")),
        Rivals(z="ones"),
        Derivation(
            (
                "RSS_on(W) <= sum((y_i - W_i@(betahat, 0))^2)",
                "The best fit on $W$ beats every rival, this one included.",
            ),
            ("= RSS", "That rival is the old fit."),
            ("1 - RSS_on(W)/TSS >= R2", "The TSS has not changed, so $R2$ has not fallen."),
            NearMiss("1 - RSS_on(W)/TSS = R2", "A column of pure noise “ought” to add nothing. It adds something."),
        ),
        "With $n$ independent columns of any kind, $R2$ reaches 1. A correction is the subject of §adj-r2.",
        needs=[data.INTERCEPT, data.VARYING, data.SPARE_ROWS],
    ),
    place=3.3,
)
