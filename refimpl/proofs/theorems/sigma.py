from refimpl.proofs.authoring import Agrees, Claim, Derivation, Let, NearMiss, Section, data

SECTION = Section(
    "sigma",
    "Estimating the noise: why $n - p$",
    Claim(
        """The RSS divided by $n - p$ is an unbiased estimate of the error variance. For a line with an intercept, the
        divisor is $n - 2$.""",
        "E(RSS/(n - p)) = sigma^2",
    ),
    """The variances so far all contain $sigma^2$, which we do not know. If we could see the errors, we would average
    their squares. We see only the residuals, and those are too small, because the fit has bent toward the noise. The
    question is by how much. It needs one new tool: the *trace* of a square matrix is the sum of its diagonal, and
    $tr(A@B) = tr(B@A)$.""",
    Let("H", "sigmahat2", "sigmahat"),
    Derivation(
        ("e = (I - H)@(X@beta + eps)", "The residuals are $y - H@y$."),
        ("= (I - H)@eps", "Since $H@X = X$, the true line drops out, and only noise is left."),
        (
            "RSS = eps.T@(I - H)@eps",
            "This is $e.T@e$. Fitting twice is the same as fitting once, so $(I - H)^2 = I - H$.",
        ),
        (
            "E(RSS) = sigma^2*tr(I - H)",
            "A product of two different errors has mean 0, and a square has mean $sigma^2$. Only the diagonal counts.",
        ),
        (
            "= sigma^2*(n - tr(C@X.T@X))",
            "The trace of $I$ is $n$. In that of $H$, move $X$ from the front to the back.",
        ),
        ("= sigma^2*(n - p)", "That product is the identity matrix with $p$ rows."),
        NearMiss(
            "E(RSS/(n - p + 1)) = sigma^2",
            "One coefficient not counted. For a line this is $n - 1$, as in a sample variance, in place of $n - 2$.",
        ),
        NearMiss("E(sigmahat) = sigma", "The square is unbiased, but its root is too low."),
    ),
    Agrees({"sigmahat": lambda table: table.fit.sigma}),
    """Each coefficient absorbs exactly one error’s worth of noise. The {n - p} that remain in {table} are the
    *degrees of freedom*. With $n = p$ there are none: the fit is perfect, and tells nothing about the noise.""",
    place=5.4,
    needs=[data.SPARE_ROWS],
)
