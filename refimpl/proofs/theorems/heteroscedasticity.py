import numpy as np

from refimpl.proofs.authoring import Claim, Derivation, Figure, Let, NearMiss, Part, Section, data, worlds
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def the_fan(table: Table, scope: Scope) -> list[Plot]:
    ends = np.array([0, scope.floats("x").max()])
    fan = panels.residuals(table, scope, "Its residuals").curve(
        ends, 0.002 * ends, "second", "two true standard deviations"
    )
    return [panels.fitted_line(table, scope, "The fit"), fan.curve(ends, -0.002 * ends, "second")]


SECTION = Section(
    "heteroscedasticity",
    "A fan behind a perfect fit",
    Claim(
        """If the errors have unequal variances, the slope is still unbiased, but the usual formula for its variance is
        wrong. The residuals can show this even when the fit looks flawless."""
    ),
    """These {n} points were made as $y = x$ plus normal noise whose standard deviation is $0.001*x$. Unequal spread of
    this kind is called *heteroscedasticity*. It is common wherever errors are a percentage of the thing measured.""",
    Figure(
        the_fan,
        """On the left, nothing to see: $R2$ is {R2}. On the right, magnified some hundreds of times, the noise opens
        like a fan.""",
        "Points that lie on a straight line to the eye, and their residuals, which spread ever wider as x grows.",
    ),
    Derivation(
        ("R2 > 0.99999", "By this measure the fit could hardly be better."),
        (
            "cor(x, abs(e)) > 0.5",
            "But the *size* of a residual is plainly correlated with $x$.",
        ),
        NearMiss(
            "cor(x, e) != 0",
            "The signed residuals cannot reveal it. By §residuals they never correlate with $x$.",
        ),
        world=worlds.observed,
    ),
    "To see what survives, go back through §var-slope and watch for the step that used equal variances.",
    Part(
        Let(("y_i = x_i + 0.001*x_i*(eps_i/sigma)", "the true model: slope 1, and noise in proportion to $x$")),
        Derivation(
            ("E(betahat_1) = 1", "Unbiasedness needed only errors of mean 0."),
            ("Var(betahat_1) = sum(w_i^2*Var(y_i))", "This step needed only uncorrelated errors."),
            ("= sum(w_i^2*(0.001*x_i)^2)", "But now no common variance can be taken out of the sum."),
            NearMiss(
                "Var(betahat_1) = E(sigmahat2/S_xx)", "The usual squared standard error is not even right on average."
            ),
        ),
    ),
    """So the line can be trusted, but not its tests and intervals. A prediction band of even width would be far too
    wide on the left and too narrow on the right. The remedies are to weight each row by the reciprocal of its variance,
    or to use *robust* standard errors, which put $e_i^2$ for each unknown variance in the sum above.""",
    place=7.2,
    only=data.FAN,
    needs=data.LINE,
)
