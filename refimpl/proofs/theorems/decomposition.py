from typing import Any

import numpy as np

from refimpl.proofs.authoring import Agrees, Claim, Derivation, Figure, Let, NearMiss, Section, data
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def before_and_after(table: Table, scope: Scope) -> Plot:
    groups = scope.floats("y - ybar"), scope.floats("e")
    plot = Plot("", panels.y_label(table, "residual")).categories(
        "mean only", "with the predictors" if table.p > 2 else "with the predictor"
    )
    dot = np.ptp(np.concatenate(groups)) / 40 or 1
    for place, values in enumerate(groups):
        low, middle, high = np.quantile(values, [0.25, 0.5, 0.75])
        plot.segments(place, [values.min(), high], place, [low, values.max()], "plain")
        plot.band([place - 0.36, place + 0.36], low, high, "fit outlined")
        plot.segments(place - 0.36, middle, place + 0.36, middle, "fit")
        plot.dots(place + _swarm(values, dot), values, radius=2.5)
    return plot


def _swarm(values: Any, dot: float) -> Any:
    """Sideways shifts that set points of about the same height abreast."""
    levels, shifts = np.round(values / dot), np.zeros(len(values))
    for level in np.unique(levels):
        count = (levels == level).sum()
        shifts[levels == level] = np.arange(count) - (count - 1) / 2
    return shifts * min(0.04, 0.42 / max(np.abs(shifts).max(), 1))


SECTION = Section(
    "decomposition",
    "The variation splits in two",
    Claim(
        """With an intercept, the variation of $y$ about its mean is the sum of what the fit leaves and what it
        explains.""",
        "TSS = RSS + ESS",
    ),
    """A point’s distance from the mean is made of two legs: from the mean to the fit, and from the fit to the point.
    That distances add is no surprise. That their *squares* add is special to least squares. It is the theorem of
    Pythagoras, and §residuals supplies the right angle.""",
    Let("TSS", "RSS", "ESS"),
    Derivation(
        ("TSS = sum(([y_i - yhat_i] + [yhat_i - ybar])^2)", "Subtract $yhat_i$ and add it back."),
        ("= RSS + 2*sum(e_i*(yhat_i - ybar)) + ESS", "Expand the square. The first bracket is $e_i$."),
        ("= RSS + 2*sum(e_i*yhat_i) - 2*ybar*sum(e_i) + ESS", "Split the cross term."),
        ("= RSS + ESS", "Both sums are 0 by §residuals. The second needs the intercept."),
        NearMiss("sqrt(TSS) = sqrt(RSS) + sqrt(ESS)", "Sums of squares add, as variances do. Their roots do not."),
        NearMiss(
            "= sum((y_i - 0.9*yhat_i)^2) + sum((0.9*yhat_i - ybar)^2)",
            "The cross term dropped for a fit that is not the least-squares one.",
        ),
    ),
    Agrees({"(TSS, RSS, ESS)": lambda table: [table.fit.tss, table.fit.rss, table.fit.ess]}),
    Figure(
        before_and_after,
        """The residuals of two models for {response}. On the left the fit is the mean alone, and the squares add up
        to the TSS, {TSS:5}. On the right they add up to the RSS, {RSS:5}. A box holds the middle half of the
        points, and is crossed at their median.""",
        "Beeswarm and box plots of the residuals of the mean-only model and of the full model, side by side.",
    ),
    place=3.1,
    needs=[data.INTERCEPT],
)
