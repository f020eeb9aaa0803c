from refimpl.proofs.authoring import Derivation, Figure, Let, Myth, NearMiss, Section, data, worlds
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def before_and_after(table: Table, scope: Scope) -> list[Plot]:
    before = panels.residuals(table, scope, "Residuals of the line")
    after = panels.residuals(table, scope, "With sin x as a second predictor", "y - W@inv(W.T@W)@W.T@y")
    return [before, after.including(y=scope.floats("e"))]


SECTION = Section(
    "pattern-suits",
    "A pattern in the residuals is bad news",
    Myth("The residuals rise and fall in a regular wave, which shows that the line suits the data."),
    """It shows that the line does *not* suit. Residuals ought to be the part that cannot be predicted, and a wave can
    be. Give the model of §curvature one more column and see how much was left on the table.""",
    Let(("W = beside(X, sin(x))", "the line’s columns, and a wave")),
    Derivation(
        ("RSS_on(W) < RSS/4", "The one new column removes more than three quarters of the RSS."),
        NearMiss("> 0.9*RSS", "This is the mistake. If the line suited, a further column would gain next to nothing."),
        world=worlds.observed,
    ),
    Figure(
        before_and_after,
        "Both panels are on one scale. The second is what a suitable model leaves: a shapeless band.",
        "Residuals in a large wave, and beside them smaller residuals with no pattern once the sine is fitted.",
    ),
    place=8.12,
    only=data.SINE,
)
