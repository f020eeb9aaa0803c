import numpy as np

from refimpl.proofs.authoring import Derivation, Figure, Let, Myth, NearMiss, Section, data, worlds
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def two_worlds(table: Table, scope: Scope) -> list[Plot]:
    edges = np.linspace(0, 1, 21)
    plots = [Plot("p-value", "share of samples (%)", f"The hypothesis is {truth}") for truth in ("true", "false")]
    return [
        panels.histogram(plot.including(y=65), scope.floats(f"pval({value})"), edges)
        for plot, value in zip(plots, ("beta_1", "b"), strict=True)
    ]


SECTION = Section(
    "p-direction",
    "Which p-values reject",
    Myth("A high p-value lets us reject the hypothesis."),
    """A *low* one does. The p-value is the chance of so large a statistic if the hypothesis is true, and it is a small
    chance that casts doubt. Let us test two values for the slope: the true one, and one that is well off.""",
    Let(
        ("pval(c) = 2*Q_t(abs(betahat_1 - c)/se_1, n - p)", "for the hypothesis that the slope is $c$"),
        ("b = beta_1 - 3*sigma/sqrt(S_xx)", "a false value, three standard deviations from the truth"),
    ),
    Derivation(
        ("P(pval(beta_1) < 0.05) = 0.05", "Rejecting at low p-values condemns a true hypothesis one time in twenty, …"),
        ("P(pval(b) < 0.05) > 10*P(pval(beta_1) < 0.05)", "… and this false one over ten times as often."),
        NearMiss(
            "P(pval(b) > 0.95) > P(pval(beta_1) > 0.95)",
            "This is the mistake. Rejecting at high p-values would condemn the truth more often than the falsehood.",
        ),
    ),
    Figure(
        two_worlds,
        """A false hypothesis piles its p-values near 0. A true one spreads them evenly, so a high p-value does not
        prove a hypothesis either. It only fails to speak against it.""",
        "Two histograms of p-values: flat when the hypothesis is true, and heaped against zero when it is false.",
        world=worlds.simulated,
    ),
    place=8.07,
    only=data.DIAMONDS,
)
