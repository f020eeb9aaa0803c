from refimpl.proofs.authoring import Agrees, Claim, Derivation, Let, NearMiss, Part, Section, data

SECTION = Section(
    "mean-interval",
    "A confidence interval for the mean response",
    Claim(
        """At a new point, whose row of predictors is $X_0$, the fit estimates the true mean $mu_0$ with the standard
        error $se_0$. The usual interval round it covers $mu_0$ in a share $1 - alpha$ of samples.""",
        "se_0 = sigmahat*sqrt(X_0@C@X_0.T)",
        "P(abs(muhat_0 - mu_0) <= q*se_0) = 1 - alpha",
    ),
    """What is the average {response} among all cases with given predictors? The fitted value answers that, and since
    it is a weighted sum of the coefficients, all that we proved for one coefficient carries over. The new point
    in the numbers below lies three quarters of the way up the values of {coefficient}.""",
    Let("muhat_0", ("mu_0 = X_0@beta", "the true mean there"), "h_0", "se_0"),
    Derivation(
        ("E(muhat_0) = mu_0", "The coefficients are unbiased."),
        ("Var(muhat_0) = X_0@Var(betahat)@X_0.T", "The rule for a constant factor, from §var-intercept."),
        ("= sigma^2*h_0", "For $Var(betahat) = sigma^2*C$."),
        NearMiss("Var(muhat_0) = sigma^2/n", "True of a line at the point of means, and nowhere else."),
    ),
    Derivation(
        (
            "P(abs(muhat_0 - mu_0) <= q*se_0) = 1 - alpha",
            """The miss is normal and independent of $sigmahat$, so over $se_0$ it follows Student’s $t$, as in §t-test.
            Then argue as in §confint.""",
        ),
        NearMiss("P(abs(muhat_0 - mu_0) <= qz(1 - alpha/2)*se_0) = 1 - alpha", "The normal quantile in place of $q$."),
    ),
    Agrees({"(muhat_0 - q*se_0, muhat_0 + q*se_0)": lambda table: table.fit.predict(table.new_x, "confidence")[0, 1:]}),
    Part(
        Claim(
            """For a line, the standard error at $x_0$ (here {x_0}) is least at the mean of $x$, and grows to either
            side.""",
            "se_0 = sigmahat*sqrt(1/n + (x_0 - xbar)^2/S_xx)",
        ),
        Derivation(
            ("Var(muhat_0) = Var(ybar + (x_0 - xbar)*betahat_1)", "Start at the point of means and follow the slope."),
            ("= Var(ybar) + (x_0 - xbar)^2*Var(betahat_1)", "The two are uncorrelated, by §var-intercept."),
            (
                "= sigma^2*(1/n + (x_0 - xbar)^2/S_xx)",
                "The bracket is therefore $h_0$. At $x_0 = 0$ this is §var-intercept.",
            ),
            NearMiss(
                "= Var(betahat_0) + x_0^2*Var(betahat_1)",
                "The covariance is missing. The intercept and the slope do err together.",
            ),
        ),
        needs=data.LINE,
    ),
    place=6.4,
    needs=[data.SCATTER],
)
