from typing import Any

import numpy as np

from refimpl.proofs.authoring import Agrees, Claim, Derivation, Figure, Let, Listing, NearMiss, Section, data, worlds
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def statistic_and_p_value(table: Table, scope: Scope) -> list[Plot]:
    edges, shares = np.linspace(-5, 5, 26), np.linspace(0, 1, 21)
    student, normal = (panels.along(scope, tail, "u", edges) for tail in ("Q_t(u, n - p)", "Q_z(u)"))
    statistic = Plot("T", "share of samples (%)", "The statistic")
    panels.histogram(statistic, scope.floats("T"), edges, student, "Student’s t")
    statistic.curve(edges[1:] - 0.2, -100 * np.diff(normal), "second", "normal")
    p_value = Plot("p-value", "share of samples (%)", "Its p-value").including(y=7)
    return [statistic, panels.histogram(p_value, scope.floats("pval"), shares, 1 - shares, "uniform")]


def coefficient_table(table: Table, scope: Scope) -> list[tuple[str, Any]]:
    p_values = [p if p > 1e-300 else "< 10⁻³⁰⁰" for p in scope.floats("2*Q_t(abs(t), n - p)")]  # doubles end near there
    rows = zip(*map(scope.floats, ("betahat", "se", "t")), p_values, strict=True)
    return list(zip(table.coefficients, rows, strict=True))


SECTION = Section(
    "t-test",
    "The $t$ test",
    Claim(
        """With normal errors, a coefficient’s distance from its true value, counted in standard errors, follows
        Student’s $t$ distribution on $n - p$ degrees of freedom.""",
        "P((betahat_j - beta_j)/se_j > u) = Q_t(u, n - p)",
    ),
    """By §var-intercept the standard deviation of $betahat_j$ is $sigma*sqrt(C_jj)$. Putting $sigmahat$ for the unknown
    $sigma$ gives the *standard error*. But $sigmahat$ is itself random, and when it happens to be small the ratio is
    large. Student’s distribution allows for that. It is *defined* as the distribution of $Z/sqrt(V/k)$, where $Z$ is
    standard normal, $V$ is chi-squared on $k$ degrees of freedom, and the two are independent. We need only find
    such a $Z$ and $V$. The numbers are for the coefficient of {coefficient}.""",
    Let(
        "se",
        ("Z = (betahat_j - beta_j)/(sigma*sqrt(C_jj))", "the miss, in true standard deviations"),
        ("V = RSS/sigma^2", "the RSS, in units of the error variance"),
        ("T = (betahat_j - beta_j)/se_j", "the miss, in standard errors"),
        ("u = (-2, 0.5, 1, 3)", "four cut-offs, checked at once"),
        ("v = (1, 2, 5, 10)", "and four for $V$"),
    ),
    Derivation(
        (
            "Cov(e, betahat) = sigma^2*((I - H)@X@C)",
            "Both are weighted sums of the errors, by §sigma and §var-intercept.",
        ),
        ("= 0", "For $H@X = X$. The residuals tell nothing of which way the coefficients erred."),
        NearMiss("Cov(y, betahat) = 0", "The data themselves do move with the coefficients."),
    ),
    Derivation(
        ("P(Z > u) = Q_z(u)", "$Z$ is a weighted sum of normal errors, scaled to mean 0 and variance 1."),
        (
            "P(V > v) = Q_chi(v, n - p)",
            """The residuals are what is left of the errors in the $n - p$ directions perpendicular to the columns of
            $X$. Along those directions, $V$ is a sum of $n - p$ independent squared normals.""",
        ),
        (
            "P(Z > u and V > v) = Q_z(u)*Q_chi(v, n - p)",
            "$V$ depends on $e$ alone, which is uncorrelated with $Z$ and so independent of it. Chances multiply.",
        ),
        ("P(T > u) = P(Z/sqrt(V/(n - p)) > u)", "The same number, written twice: the unknown $sigma$ cancels."),
        ("= Q_t(u, n - p)", "The definition of Student’s $t$."),
        NearMiss("P(T > u) = Q_z(u)", "The normal in place of $t$, as if $sigma$ were known."),
        NearMiss("P(T > u) = Q_t(u, n - p + 1)", "One degree of freedom too many."),
    ),
    """To *test* a value for $beta_j$, zero or any other, put it into $T$. The *p-value* is the chance of a statistic at
    least that far from 0, on either side, were the value true. When it is true, the p-value is uniform: it falls
    below 0.05 in 5% of samples, and likewise at every level.""",
    Let(("pval = 2*Q_t(abs(T), n - p)", "both tails"), ("a = (0.01, 0.05, 0.5)", "three levels")),
    Derivation(
        (
            "P(pval < a) = P(abs(T) > qt(1 - a/2, n - p))",
            "A tail is smaller than $a/2$ just when it starts beyond that quantile.",
        ),
        ("= a", "Each of the two tails holds $a/2$."),
        NearMiss("P(Q_t(abs(T), n - p) < a) = a", "One tail, chosen after seeing the sign, doubles the false alarms."),
    ),
    Figure(
        statistic_and_p_value,
        """The simulation, on {n - p} degrees of freedom. The bars follow Student’s $t$, whose tails are heavier than
        the normal’s. Each bar should end within its whisker, which shows the sampling error.""",
        """A bell-shaped histogram of T that follows the t curve and not the normal one, and a flat histogram of
        p-values.""",
        world=worlds.simulated,
    ),
    """A regression program prints this test for the value 0, once for each coefficient. The reference is also asked
    about the value 1.""",
    Let("t"),
    Listing(
        "The coefficients for {table}, on {n - p} degrees of freedom.",
        ["", "estimate", "standard error", "$t$", "p-value"],
        coefficient_table,
    ),
    Agrees(
        {
            "se": lambda table: table.fit.se,
            "(betahat - 1)/se": lambda table: table.fit.t_test(1).t,
            "2*Q_t(abs(t), n - p)": lambda table: table.fit.p,
        }
    ),
    place=6.1,
    needs=[data.SCATTER],
)
