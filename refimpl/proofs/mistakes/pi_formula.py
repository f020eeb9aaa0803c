from refimpl.proofs.authoring import Derivation, Figure, Myth, NearMiss, Section, data, worlds
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def two_bands(table: Table, scope: Scope) -> Plot:
    x, right, wrong = panels.along_x(scope, "q*sqrt(sigmahat2 + se_0^2)", "q*sqrt(1 + se_0^2)")
    plot = Plot(panels.x_label(table), panels.y_label(table, "distance from the fit"))
    plot.band(x, -right, right, "fit outlined", "the prediction band").band(
        x, -wrong, wrong, "miss strong", "the mistaken band"
    )
    return plot.dots(scope.floats("x"), scope.floats("e"))


SECTION = Section(
    "pi-formula",
    "The 1 under the root",
    Myth("A prediction interval reaches $q*sqrt(1 + se_0^2)$ to each side of the fitted value."),
    """Check the units. Here $se_0^2$ is in squared dollars, and a bare 1 cannot be added to that: the interval would
    change its meaning if prices were given in cents. In §prediction-interval the 1 stands *inside* the factor
    $sigmahat$. Multiplied out, it is $sigmahat2$. We predict a ring of {x_0} carat.""",
    Derivation(
        ("sigmahat*sqrt(1 + h_0) = sqrt(sigmahat2 + se_0^2)", "Take $sigmahat$ under the root."),
        NearMiss("= sqrt(1 + se_0^2)", "This is the mistake. It is right only if $sigmahat$ happens to be 1."),
    ),
    Derivation(
        ("P(abs(y_new - muhat_0) <= q*sqrt(sigmahat2 + se_0^2)) = 0.95", "The right interval keeps its promise."),
        NearMiss(
            "P(abs(y_new - muhat_0) <= q*sqrt(1 + se_0^2)) = 0.95", "The mistaken one holds under a third of new rings."
        ),
        world=worlds.simulated_in_full,
    ),
    Figure(
        two_bands,
        """Both bands, with the fitted line laid flat. Most of the rings that were fitted already lie outside the
        mistaken one.""",
        "Residuals against carat, nearly all within a wide band, and mostly outside a narrow band.",
    ),
    place=8.10,
    only=data.DIAMONDS,
    needs=[data.SCATTER],
)
