from refimpl.proofs.authoring import Agrees, Claim, Derivation, Figure, Let, NearMiss, Part, Section, data
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def fit_and_residuals(table: Table, scope: Scope) -> list[Plot]:
    x, label = panels.across(table, scope)
    y, fitted = scope.floats("y"), scope.floats("yhat")
    ends = [x.argmin(), x.argmax()]
    fit = Plot(label, panels.y_label(table), "The fit").segments(x, y, x, fitted, "second")
    return [fit.curve(x[ends], fitted[ends]).dots(x, y, radius=1.8), panels.residuals(table, scope, "Its residuals")]


SECTION = Section(
    "residuals",
    "What the fit leaves behind",
    Claim(
        """The residuals have zero product with every column of $X$. In a model with an intercept they therefore add up
        to 0.""",
        "X.T@e = 0",
    ),
    """If the residuals still rose or fell with some predictor, a change in that predictor’s coefficient would improve
    the fit. At the best fit there is no such trend left to use.""",
    Let("yhat", "e", "RSS"),
    Derivation(
        ("X.T@e = X.T@(y - X@betahat)", "The definitions of $e$ and $yhat$."),
        ("= X.T@y - X.T@X@betahat", "Multiply out."),
        ("= 0", "The normal equations of §normal-equations. *Normal* here means perpendicular."),
        ("sum(yhat_i*e_i) = betahat.T@(X.T@e)", "The fitted values are a combination of the columns of $X$, …"),
        ("= 0", "… so they too have zero product with the residuals."),
        NearMiss("sum(y_i*e_i) = 0", "True of $yhat$, but not of $y$, which contains $e$. This sum is the RSS."),
    ),
    Part(
        Derivation(
            ("sum(e_i) = ones.T@e", "Adding up is multiplying by a column of ones."),
            ("= 0", "With an intercept, that is the first column of $X$."),
            ("sum(yhat_i)/n = ybar", "So the fitted values have the same mean as the data."),
            NearMiss("median(e) = 0", "The mean of the residuals is 0. Their median need not be."),
        ),
        needs=[data.INTERCEPT],
    ),
    Figure(
        fit_and_residuals,
        """Each residual is the vertical gap between a point and the line. Laid flat and magnified, the same gaps are
        far easier to read.""",
        """Two panels. First, the values of {response} round the fitted line, with a segment from each point to it.
        Second, those segments alone, on both sides of zero.""",
    ),
    """The statistics language R describes the residuals by five numbers: the least, the quartiles and the greatest.
    Write $ranked(e, k)$ for the residual of rank $k$, counting from the smallest. The point a share $f$ of the way from
    the first to the last has a rank $k$ that need not be whole, and then the two neighbours are blended. Of the several
    rules for quantiles, this is the one known as *type 7*.""",
    Let(
        ("f = (0, 0.25, 0.5, 0.75, 1)", "the five shares"),
        ("k = 1 + (n - 1)*f", "their ranks"),
        (
            "quantile = ranked(e, floor(k)) + (k - floor(k))*(ranked(e, ceil(k)) - ranked(e, floor(k)))",
            "the five-number summary",
        ),
    ),
    Agrees({"quantile": lambda table: table.fit.residual_quantiles, "e": lambda table: table.fit.residuals}),
    place=2.2,
)
