from refimpl.proofs.authoring import Claim, Derivation, NearMiss, Part, Section, data

SECTION = Section(
    "var-intercept",
    "How much the intercept varies",
    Part(
        Claim(
            "The intercept is at least as uncertain as the mean, and more so the further the data lie from $x = 0$.",
            "Var(betahat_0) = sigma^2*(1/n + xbar^2/S_xx)",
        ),
        """The intercept is the height of the line at the point of means, carried back along the slope to $x = 0$. Both
        the height and the slope are uncertain, and before adding their variances we must ask whether they err
        together.""",
        Derivation(
            (
                "Cov(ybar, betahat_1) = sum(1/n*w_i*Var(y_i))",
                """Both are weighted sums of the $y_i$, with weights $1/n$ and $w_i$. Different rows are uncorrelated,
                so only the products of a row with itself remain.""",
            ),
            ("= sigma^2/n*sum(w_i)", "Each $y_i$ has the variance of its error."),
            ("= 0", "The weights add up to 0, by §var-slope."),
            (
                "Var(betahat_0) = Var(ybar) - 2*xbar*Cov(ybar, betahat_1) + xbar^2*Var(betahat_1)",
                "The variance of the difference $ybar - xbar*betahat_1$.",
            ),
            ("= sigma^2/n + xbar^2*(sigma^2/S_xx)", "The variance of a mean, the 0 just found, and §var-slope."),
            ("= sigma^2*(1/n + xbar^2/S_xx)", "Take out $sigma^2$."),
            NearMiss("Var(betahat_0) = sigma^2/n", "That forgets the lever: an error in the slope, times $xbar$."),
        ),
        needs=data.LINE,
    ),
    Claim(
        "For any number of predictors, the variances and covariances of the coefficients are these.",
        "Var(betahat) = sigma^2*C",
    ),
    """The variance of a *column* is a square table: the variances of its entries down the diagonal, and their
    covariances elsewhere. The rule that a constant factor comes out squared becomes $Var(A@y) = A@Var(y)@A.T$. We
    write $I$ for the *identity matrix*, which has ones down its diagonal and zeros elsewhere.""",
    Derivation(
        ("betahat = C@X.T@(X@beta + eps)", "Put the model into §normal-equations."),
        ("= beta + C@X.T@eps", "For $C$ is the inverse of $X.T@X$."),
        ("E(betahat) = beta", "The errors have mean 0."),
        ("Var(betahat) = C@X.T@Var(eps)@X@C", "The rule above, with $A = C@X.T$. The matrix $C$ is its own transpose."),
        ("= sigma^2*(C@X.T@X@C)", "Uncorrelated errors of equal variance: that is, $Var(eps) = sigma^2*I$."),
        ("= sigma^2*C", "Cancel $C$ against $X.T@X$ once more."),
        NearMiss("Var(betahat) = sigma^2*C/n", "More rows have already made $C$ smaller. Do not divide by $n$ again."),
    ),
    place=5.2,
)
