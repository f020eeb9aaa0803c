from refimpl.proofs.authoring import Agrees, Claim, Derivation, Let, NearMiss, Part, Section, data

SECTION = Section(
    "r2",
    "The share explained, $R2$",
    Part(
        Claim(
            """The share of the variation that the fit explains is also the share by which it lowers the RSS of the
            mean alone. It lies between 0 and 1.""",
            "R2 = ESS/TSS = 1 - RSS/RSS_0",
            "0 <= R2 <= 1",
        ),
        """A sum of squares is in squared units of {response}, and grows with the number of rows. To know whether an RSS
        of {RSS:5} is small, compare it with what the humblest model would leave.""",
        Let("R2", ("RSS_0 = sum((y_i - ybar)^2)", "the RSS of the model with only an intercept, by §mean")),
        Derivation(
            ("R2 = (TSS - RSS)/TSS", "By §decomposition."),
            ("= 1 - RSS/RSS_0", "The TSS and $RSS_0$ are one sum under two names."),
            ("<= 1", "The RSS is a sum of squares, so it is not negative."),
            ("R2 >= 0", "Nor is the ESS."),
            NearMiss("= 1 - RSS/sum(y_i^2)", "The baseline is the mean, not zero."),
        ),
        Agrees({"R2": lambda table: table.fit.r2}),
        needs=[data.INTERCEPT, data.VARYING],
    ),
    Part(
        "For a line, the name is no accident: $R2$ is the square of the correlation.",
        Derivation(
            ("ESS = sum((betahat_1*(x_i - xbar))^2)", "The line passes through the point of means, by §intercept."),
            ("= S_xy^2/S_xx", "Take out $betahat_1^2$, which is $S_xy^2/S_xx^2$."),
            ("R2 = S_xy^2/(S_xx*S_yy)", "Divide by the TSS, which is $S_yy$."),
            ("= r^2", "Divide above and below by $(n - 1)^2$."),
            NearMiss("R2 = abs(r)", "A correlation of 0.7 explains only about half of the variation."),
        ),
        needs=[*data.LINE, data.VARYING],
    ),
    Part(
        """*Without an intercept* the residuals need not add up to 0, and §decomposition fails. What survives is the
        same split about zero, so programs such as R measure from zero and report an *uncentred* $R2$. The numbers below
        are for the fit through the origin.""",
        Let(("R2 = sum(yhat_i^2)/sum(y_i^2)", "uncentred")),
        Derivation(
            ("sum(y_i^2) = sum(yhat_i^2) + 2*sum(yhat_i*e_i) + RSS", "Square $y_i = yhat_i + e_i$."),
            ("= sum(yhat_i^2) + RSS", "This cross term is 0 with or without an intercept, by §residuals."),
            ("R2 = 1 - RSS/sum(y_i^2)", "Divide through. The baseline is now the model that always says 0."),
            NearMiss("TSS = RSS + ESS", "The split about the mean, for a fit with no intercept."),
        ),
        Agrees({"R2": lambda table: table.fit.r2}),
        """Zero is usually a far worse guess than the mean, so this $R2$ flatters. Never compare it with the $R2$ of
        a model that has an intercept.""",
        needs=[data.PREDICTOR, data.VARYING],
        view=data.through_origin,
    ),
    place=3.2,
)
