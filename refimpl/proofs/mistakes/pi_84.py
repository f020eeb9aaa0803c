from refimpl.proofs.authoring import Derivation, Let, Myth, NearMiss, Section, data, worlds

SECTION = Section(
    "pi-84",
    "The 84% that belongs elsewhere",
    Myth("A 95% prediction interval holds the true value with probability 84%."),
    "It holds with probability 95%, and what it holds is a new *observation*, not a parameter.",
    Derivation(
        ("P(abs(y_new - muhat_0) <= q*sigmahat*sqrt(1 + h_0)) = 0.95", "By §prediction-interval."),
        NearMiss("= 0.84", "This is the mistake."),
        world=worlds.simulated_in_full,
    ),
    """A figure near 84% does answer another question: how often does one sample’s 95% *confidence* interval hold the
    estimate from a second sample? The interval allows for one estimate’s error, and their difference has two.""",
    Let(("muhat_other = X_0@C@X.T@(X@beta + eps_other)", "the fitted mean from a second, independent sample")),
    Derivation(
        (
            "P(abs(muhat_other - muhat_0) <= q*se_0) = 1 - 2*Q_t(q/sqrt(2), n - p)",
            "The difference has twice the variance, so the interval reaches only $q/sqrt(2)$ of its standard errors.",
        ),
        NearMiss("= 0.95", "A confidence interval makes no promise about a repeat of the study."),
        world=worlds.simulated_in_full,
    ),
    "As the rows grow many, that share tends to {100*(1 - 2*Q_z(qz(0.975)/sqrt(2))):3}%.",
    place=8.11,
    only=data.DIAMONDS,
)
