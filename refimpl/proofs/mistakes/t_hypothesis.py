from refimpl.proofs.authoring import Derivation, Myth, NearMiss, Section, data

SECTION = Section(
    "t-hypothesis",
    "What one row of the table tests",
    Myth("A row of the coefficient table tests that its own coefficient and all the later ones are 0."),
    """It tests that its own coefficient is 0, *with every other column kept*, earlier or later. The order of the rows
    means nothing. In {table}, six series predict employment in the United States over {n} years. Take the row
    of the first of them, a price index. Write $without(X, 1)$ for $X$ without that column.""",
    Derivation(
        (
            "t_1^2 = (RSS_on(without(X, 1)) - RSS)/sigmahat2",
            "The row’s statistic, squared, is what the fit loses when that one column goes and the rest are refitted.",
        ),
        NearMiss(
            "= ((TSS - RSS)/(p - 1))/sigmahat2",
            """This is the mistake. Dropping that column and all the later ones leaves the mean alone: it is the test of
            §f-test.""",
        ),
    ),
    """The two questions get opposite answers. The row’s p-value is {2*Q_t(abs(t_1), n - p):2}: given the other five
    series, the price index adds nothing that we can detect. The p-value for dropping all six is
    {Q_F(F, p - 1, n - p):2}.""",
    place=8.08,
    only=data.LONGLEY,
    needs=[data.INTERCEPT, data.TWO_PREDICTORS, data.SCATTER],
)
