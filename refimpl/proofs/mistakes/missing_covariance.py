from refimpl.proofs.authoring import Derivation, Myth, NearMiss, Section, data, worlds

SECTION = Section(
    "missing-covariance",
    "Splitting a variance without a reason",
    Myth(
        """$Var(ybar - betahat_1*xbar)$ is the sum of two variances, as a matter of course. And to find them one may
        write $y_i = betahat_0 + betahat_1*x_i + eps_i$."""
    ),
    """Variances add only for uncorrelated terms. That split is right, but only because $Cov(ybar, betahat_1) = 0$,
    which §var-intercept had to prove. The same move on the same equation, rearranged, fails badly.""",
    Derivation(
        ("Cov(ybar, betahat_1) = 0", "The reason that was missing."),
        ("Var(ybar - betahat_1*xbar) = Var(ybar) + xbar^2*Var(betahat_1)", "So this variance does split."),
        NearMiss(
            "Var(betahat_0 + betahat_1*xbar) = Var(betahat_0) + xbar^2*Var(betahat_1)",
            "The same habit, where the covariance is not 0.",
        ),
    ),
    "As for the second sentence, errors go with the true line and residuals with the fitted one. They cannot be mixed.",
    Derivation(
        ("y_i = beta_0 + beta_1*x_i + eps_i", "The model: fixed parameters, and errors that we never see."),
        ("y_i = betahat_0 + betahat_1*x_i + e_i", "The fit: random estimates, and residuals that we do see."),
        NearMiss("y_i = betahat_0 + betahat_1*x_i + eps_i", "This is the mistake: estimates with errors."),
        world=worlds.enumerated,
    ),
    place=8.04,
    only=data.DIAMONDS,
    needs=data.LINE,
)
