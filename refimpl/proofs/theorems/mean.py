import numpy as np

from refimpl.proofs.authoring import Claim, Derivation, Figure, Let, NearMiss, Rivals, Section
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def parabola(table: Table, scope: Scope) -> Plot:
    mean, least = scope.number("ybar"), scope.number("S_yy")
    guesses = mean + np.linspace(-1.5, 1.5, 41) * (scope.number("sqrt(S_yy/n)") or 1)
    cost = panels.along(scope, "S_yy + n*(mu - ybar)^2", "mu", guesses)
    plot = Plot(panels.y_label(table, f"guess μ at {table.response}"), "sum of squares").including(y=0)
    plot.band(guesses, 0, least, "plain", "the spread of the data").band(
        guesses, least, cost, "second", "the cost of guessing badly"
    )
    return plot.curve(guesses, cost).dots(mean, least, "fit", "the mean", radius=4)


SECTION = Section(
    "mean",
    "The mean is a least-squares fit",
    Claim(
        "Of all single numbers $mu$ that could stand for the data, the mean leaves the smallest sum of squares.",
        "sum((y_i - mu)^2) = sum((y_i - ybar)^2) + n*(mu - ybar)^2",
    ),
    """Suppose that you had to guess {response} with nothing else to go on, and paid the square of your miss on each of
    the {n} rows. Which guess is cheapest? The argument that answers this is worth learning well, because nearly
    every proof in this book is the same argument in different clothes. It rests on one small fact: distances from
    the mean cancel.""",
    Let("ybar"),
    Derivation(
        ("sum(y_i - ybar) = sum(y_i) - n*ybar", "Split the sum. The same $ybar$ is subtracted $n$ times."),
        ("= 0", "By the definition of the mean, $n*ybar$ is the total."),
        NearMiss(
            "sum(y_i - median(y)) = 0", "The median balances the number of points on each side, not their distances."
        ),
    ),
    "Now take any guess $mu$, and go from it to each point by way of the mean.",
    Rivals(mu="ybar"),
    Derivation(
        ("sum((y_i - mu)^2) = sum(([y_i - ybar] + [ybar - mu])^2)", "Subtract $ybar$ and add it back."),
        (
            "= sum((y_i - ybar)^2) + 2*(ybar - mu)*sum(y_i - ybar) + n*(ybar - mu)^2",
            "Expand the square. What does not depend on $i$ comes out of its sum.",
        ),
        (
            "= sum((y_i - ybar)^2) + n*(mu - ybar)^2",
            "The middle term, the *cross term*, holds the sum just shown to be 0.",
        ),
        (">= sum((y_i - ybar)^2)", "A square is never negative, and this one is 0 only at $mu = ybar$."),
        NearMiss("= sum((y_i - ybar)^2) + (mu - ybar)^2", "The last term is paid on every row: its $n$ is missing."),
        NearMiss(">= sum((y_i - median(y))^2)", "If the median were best, no rival could beat it. One does."),
    ),
    Figure(
        parabola,
        """The cost of each guess. The grey part, {S_yy}, belongs to the data and no guess can reduce it. The rest
        vanishes at the mean, {ybar:5}.""",
        "A parabola of the sum of squares against the guess, with its lowest point at the mean, {ybar:5}.",
    ),
    place=1.1,
)
