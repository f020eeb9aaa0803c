from typing import Any

import numpy as np

from refimpl.proofs.authoring import Agrees, Claim, Derivation, Let, Listing, NearMiss, Part, Playground, Section, data
from refimpl.proofs.illustrating import Scope, Table, playgrounds


def intervals(table: Table, scope: Scope) -> list[tuple[str, Any]]:
    columns = [scope.floats(formula) for formula in ("betahat", "betahat - q*se", "betahat + q*se")]
    return list(zip(table.coefficients, np.column_stack(columns), strict=True))


SECTION = Section(
    "confint",
    "A confidence interval for a coefficient",
    Claim(
        """The interval that reaches $q$ standard errors to each side of the estimate covers the truth in a share
        $1 - alpha$ of samples.""",
        "P(betahat_j - q*se_j <= beta_j <= betahat_j + q*se_j) = 1 - alpha",
    ),
    """If the estimate is usually within $q$ standard errors of the truth, then the truth is usually within $q$ standard
    errors of the estimate. That is the whole proof. The interval is also just the set of values that the test of
    §t-test would not reject.""",
    Let("alpha", "q"),
    Derivation(
        (
            "P(betahat_j - q*se_j <= beta_j <= betahat_j + q*se_j) = P(-q <= (betahat_j - beta_j)/se_j <= q)",
            "The same event: subtract $betahat_j$ throughout, and divide by $-se_j$.",
        ),
        ("= 1 - 2*Q_t(q, n - p)", "The ratio follows Student’s $t$, by §t-test, and that is symmetric about 0."),
        ("P(abs(betahat_j - beta_j) <= q*se_j) = 1 - alpha", "$q$ was chosen to leave $alpha/2$ in each tail."),
        NearMiss(
            "P(abs(betahat_j - beta_j) <= qz(1 - alpha/2)*se_j) = 1 - alpha",
            "The normal’s 1.96 in place of $q$, which for these few rows is {q:3}. The interval is much too short.",
        ),
    ),
    Listing("The 95% intervals for {table}.", ["", "estimate", "from", "to"], intervals),
    Agrees({"beside(betahat - q*se, betahat + q*se)": lambda table: table.fit.confint(0.95)}),
    """Mind what is random here. The true coefficient stays put, and the *interval* moves from sample to sample. The 95%
    describes the method. Any one interval either covers the truth or does not, and you are never told which.""",
    Part(
        Playground(
            "coverage",
            playgrounds.coverage,
            """Draw samples from the invented world, where the truth is known, and count the intervals that miss. Then
            try the normal quantile in place of $t$. The other two targets belong to §mean-interval and
            §prediction-interval.""",
            "One simulated sample with its fitted line, and a row of intervals from successive samples, misses marked.",
        ),
        needs=data.LINE,
    ),
    place=6.3,
    needs=[data.SCATTER],
)
