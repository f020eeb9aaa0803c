import numpy as np

from refimpl.proofs.authoring import Agrees, Claim, Derivation, Figure, Let, NearMiss, Part, Section, data, worlds
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def under_the_null(table: Table, scope: Scope) -> Plot:
    edges = np.linspace(0, 8, 21)
    above = panels.along(scope, "Q_F(u, p - 1, n - p)", "u", edges)
    return panels.histogram(Plot("F", "share of samples (%)"), scope.floats("F"), edges, above, "the F distribution")


SECTION = Section(
    "f-test",
    "The $F$ test",
    Part(
        Part(
            Claim(
                """If no predictor matters and the errors are normal, the ratio $F$ follows the $F$ distribution on
                $p - 1$ and $n - p$ degrees of freedom.""",
                "P(F > u) = Q_F(u, p - 1, n - p)",
            ),
            """Is the whole model better than the mean alone? Its ESS is positive in any case, since even useless
            columns absorb noise: $sigma^2$ each, on average. So compare the ESS for each predictor with the RSS for
            each degree of freedom. If the predictors are useless, both estimate $sigma^2$. The $F$ distribution is
            *defined* as that of a ratio of two independent chi-squared variables, each over its degrees of freedom.""",
            Let(
                "F",
                ("mu = sum(X_i@beta)/n", "one true mean for all rows"),
                ("y_i = mu + eps_i", "the *null hypothesis*, which replaces the model in these checks"),
                ("u = (0.5, 1, 2, 5)", "four cut-offs, checked at once"),
            ),
            Derivation(
                ("E(ESS) = E(TSS) - E(RSS)", "By §decomposition."),
                (
                    "= (n - 1)*sigma^2 - (n - p)*sigma^2",
                    "Under the null both models are true, so §sigma applies to each.",
                ),
                ("= (p - 1)*sigma^2", "One $sigma^2$ for each predictor."),
                ("Cov(e, yhat) = 0", "As in §t-test, since $yhat$ is made from $betahat$."),
                NearMiss("= 0", "Predictors that do not matter still seem to explain something."),
            ),
            Derivation(
                (
                    "P(ESS/sigma^2 > (p - 1)*u) = Q_chi((p - 1)*u, p - 1)",
                    "The ESS is the squared length of the errors in the $p - 1$ directions that the predictors add.",
                ),
                (
                    "P(RSS/sigma^2 > (n - p)*u) = Q_chi((n - p)*u, n - p)",
                    "The RSS is that in $n - p$ others, by §t-test.",
                ),
                ("P(F > u) = Q_F(u, p - 1, n - p)", "The two are independent, and $sigma^2$ cancels in their ratio."),
                (
                    "P(Q_F(F, p - 1, n - p) < 0.05) = 0.05",
                    "The p-value is the upper tail alone: only a large $F$ is evidence.",
                ),
                NearMiss("P(F > u) = Q_F(u, p, n - p)", "The intercept is in both models, and is not being tested."),
            ),
            Figure(
                under_the_null,
                """$F$ in samples where no predictor matters, on {p - 1} and {n - p} degrees of freedom. With so few
                rows, chance alone takes it past 5 in {100*P(F > 5):2}% of them.""",
                "A histogram of F with a long right tail, whose bars follow the F distribution.",
                world=worlds.simulated,
            ),
        ),
        "Back on {table} as observed, here are $F$ and its p-value.",
        Agrees({"F": lambda table: table.fit.f, "Q_F(F, p - 1, n - p)": lambda table: table.fit.f_p}),
        needs=[data.INTERCEPT, data.PREDICTOR, data.SCATTER],
    ),
    Part(
        "With one predictor, “no predictor matters” and “the slope is 0” are one hypothesis, and the two tests agree.",
        Derivation(
            ("F = ESS/sigmahat2", "Here $p - 1 = 1$."),
            ("= betahat_1^2/(sigmahat2/S_xx)", "By §r2, $ESS = betahat_1^2*S_xx$."),
            ("= t_1^2", "By §var-slope the denominator is $se_1^2$, so this is the slope’s $t$, squared."),
            NearMiss("= abs(t_1)", "$F$ is a ratio of variances, and $t$ a ratio of distances."),
        ),
        needs=[*data.LINE, data.SCATTER],
    ),
    place=6.2,
)
