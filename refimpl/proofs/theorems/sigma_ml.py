from refimpl.proofs.authoring import Agrees, Claim, Derivation, Let, NearMiss, Rivals, Section, data

SECTION = Section(
    "sigma-ml",
    "The most likely variance is biased",
    Claim(
        """If the errors are normal, the data are most probable under the least-squares coefficients and the variance
        $RSS/n$. On average that variance is too small.""",
        "ell(b, v) <= ell(betahat, RSS/n)",
        "E(RSS/n) = (n - p)/n*sigma^2",
    ),
    """*Maximum likelihood* picks the parameters that give the observed data the highest probability density. For
    independent normal errors of variance $v$, that density is a product of $n$ bell curves. Its logarithm, leaving
    out a constant, is $ell$ below.""",
    Let(
        ("ell(b, v) = -(n/2)*log(v) - RSS(b)/(2*v)", "the log-likelihood of coefficients $b$ and variance $v$"),
        ("sigmahat2_ML = RSS/n", "the mean squared residual"),
        ("sigmahat_ML = sqrt(sigmahat2_ML)", "its root"),
        ("u = sigmahat2_ML/v", "the ratio to a rival variance"),
    ),
    Rivals(b="betahat", v="sigmahat2_ML"),
    Derivation(
        ("ell(b, v) <= ell(betahat, v)", "Whatever $v$ is, a smaller RSS is more likely. So least squares wins."),
        ("= -(n/2)*(log(sigmahat2_ML) - log(u) + u)", "Write $v$ as $sigmahat2_ML/u$ and the RSS as $n*sigmahat2_ML$."),
        ("<= -(n/2)*(log(sigmahat2_ML) + 1)", "The logarithm lies under its tangent at 1: $log(u) <= u - 1$."),
        ("= ell(betahat, sigmahat2_ML)", "That is the value at $u = 1$."),
        NearMiss("<= ell(betahat, sigmahat2)", "The unbiased estimate is not the most likely one."),
    ),
    Derivation(
        ("E(sigmahat2_ML) = (n - p)/n*E(sigmahat2)", "The two estimates differ only in their divisors."),
        ("= (n - p)/n*sigma^2", "By §sigma."),
        ("< sigma^2", "The shortfall fades as $n$ grows, but never vanishes."),
        NearMiss("= sigma^2", "Most likely does not mean right on average."),
    ),
    Agrees({"sigmahat_ML": lambda table: table.fit.sigma_ml}),
    """For {table} the two estimates of $sigma$ are {sigmahat_ML} and {sigmahat}. Standard errors, tests and
    intervals all use the second.""",
    place=5.5,
    needs=[data.SCATTER],
)
