from typing import Any

from refimpl.proofs.authoring import Derivation, Listing, Myth, NearMiss, Section, data
from refimpl.proofs.illustrating import Scope, Table


def statistics(table: Table, scope: Scope) -> list[tuple[str, Any]]:
    rows = zip(table.predictors, scope.floats("t^2")[1:], scope.floats("2*Q_t(abs(t), n - p)")[1:], strict=True)
    together = [scope.number("F"), scope.number("Q_F(F, p - 1, n - p)")]
    return [*((f"{name} alone", numbers) for name, *numbers in rows), ("all six together", together)]


SECTION = Section(
    "f-is-t",
    "$F$ is not the statistic of the coefficient tests",
    Myth("The $F$ at the foot of a summary is the same statistic that tests the coefficients."),
    """With one predictor $F = t^2$, as §f-test showed. With more, each $t$ asks whether one column can go and $F$ asks
    whether all of them can. When the predictors resemble each other, as those of {table} do, each can be spared far
    more easily than all.""",
    Listing("Seven tests on one fit.", ["dropped", "$t^2$ or $F$", "p-value"], statistics, digits=3),
    Derivation(
        (
            "F = ((RSS_on(ones) - RSS)/(p - 1))/sigmahat2",
            "$F$ measures the loss from dropping every predictor at once.",
        ),
        NearMiss(
            "= t_j^2", "This is the mistake, for the last coefficient. The table shows that no other fares better."
        ),
    ),
    place=8.09,
    only=data.LONGLEY,
    needs=[data.INTERCEPT, data.PREDICTOR, data.SCATTER],
)
