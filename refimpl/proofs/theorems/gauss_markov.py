from refimpl.proofs.authoring import Claim, Derivation, Let, NearMiss, Rivals, Section, data

SECTION = Section(
    "gauss-markov",
    "The Gauss–Markov theorem",
    Claim(
        """Least squares is unbiased. And of all unbiased estimators $b_j$ of a coefficient that are weighted sums of
        the $y_i$, it has the least variance.""",
        "E(betahat) = beta",
        "Var(b_j) >= Var(betahat_j)",
    ),
    """Why squares, rather than some other rule? You could estimate a slope from the first and last points alone, or by
    comparing the upper half of the data with the lower. Those are weighted sums too, and unbiased. The theorem says
    that every such rule wastes information.

    Fix one coefficient, $beta_j$; the numbers are for that of {coefficient}. Least squares gives the rows some weights
    $a_i$, and a rival changes them by some amounts $d_i$. The rival’s mean is then $beta_j + d.T@X@beta$. To be
    unbiased whatever $beta$ is, it needs $X.T@d = 0$. We get every such $d$ by taking any column $g$ and keeping its
    residuals.""",
    Let(
        ("A = C@X.T", "the weights of least squares, a row for each coefficient"),
        ("a = A_j.T", "those of coefficient $j$"),
        ("d = g - X@C@X.T@g", "a change that keeps the estimator unbiased"),
        ("b_j = sum((a_i + d_i)*y_i)", "the rival estimator"),
    ),
    Rivals(g="a"),
    Derivation(
        ("E(b_j) = E(betahat_j) + d.T@X@beta", "Split the weights. The mean of $y$ is $X@beta$."),
        ("= beta_j", "Least squares is unbiased, by §var-intercept, and $X.T@d = 0$, by §residuals."),
        ("Var(b_j) = sigma^2*sum((a_i + d_i)^2)", "The variance of a weighted sum, as in §var-slope."),
        (
            "= sigma^2*sum(a_i^2) + 2*sigma^2*(C_j@X.T@d) + sigma^2*sum(d_i^2)",
            "Expand. The weights $a$ are row $j$ of $C@X.T$.",
        ),
        ("= Var(betahat_j) + sigma^2*sum(d_i^2)", "Once more the cross term vanishes, since $X.T@d = 0$."),
        (">= Var(betahat_j)", "Any change of weights adds variance."),
        NearMiss(
            "Var(0.9*betahat_j) >= Var(betahat_j)",
            "The theorem without the word “unbiased”. Shrinking an estimate biases it, and lowers its variance.",
        ),
    ),
    """Note what was not assumed: the errors in this enumeration are far from normal. Note also the limits.
    A biased estimator can come closer to the truth, and with heavy-tailed errors so can one that is not a weighted
    sum.""",
    place=5.3,
    needs=[data.SPARE_ROWS],
)
