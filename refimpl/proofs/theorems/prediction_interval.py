from refimpl.proofs.authoring import Agrees, Claim, Derivation, Figure, Let, NearMiss, Part, Section, data, worlds
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def bands(table: Table, scope: Scope) -> list[Plot]:
    x, fit, mean, new = panels.along_x(scope, "muhat_0", "q*se_0", "q*se_new")
    upright = panels.axes(table, "Round the fitted line")
    flat = Plot(panels.x_label(table), panels.y_label(table, "distance from the fit"), "With the line laid flat")
    for plot, centre, points in ((upright, fit, "y"), (flat, 0 * fit, "e")):
        plot.band(x, centre - new, centre + new, "second outlined", "95% prediction interval" if plot is flat else "")
        plot.band(x, centre - mean, centre + mean, "fit strong", "" if plot is flat else "95% interval for the mean")
        plot.curve(x, centre, "fit thin").dots(scope.floats("x"), scope.floats(points))
    return [upright, flat]


SECTION = Section(
    "prediction-interval",
    "An interval for a new observation",
    Claim(
        """A new observation misses the fit for two reasons: the fit is off, and the observation has an error of its
        own. An interval that allows for both holds it with probability $1 - alpha$.""",
        "P(abs(y_new - muhat_0) <= q*sigmahat*sqrt(1 + h_0)) = 1 - alpha",
    ),
    """The interval of §mean-interval is for an average. To foretell {response} in *one* new case is harder, and no
    amount of data makes it easy: with the true coefficients in hand we would still miss by that case’s own error.""",
    Let("y_new", ("se_new = sigmahat*sqrt(1 + h_0)", "the standard error of a prediction")),
    Derivation(
        ("E(y_new - muhat_0) = 0", "Both have the mean $X_0@beta$."),
        (
            "Var(y_new - muhat_0) = Var(eps_new) + Var(muhat_0)",
            "The new error played no part in the fit, so the two are uncorrelated.",
        ),
        ("= sigma^2*(1 + h_0)", "By §mean-interval. More data shrinks $h_0$, but never the 1."),
        NearMiss("Var(y_new - muhat_0) = sigma^2", "That treats the fit as though it were the truth."),
        world=worlds.enumerated_with_future,
    ),
    Derivation(
        (
            "P(abs(y_new - muhat_0) <= q*se_new) = 1 - alpha",
            "The miss is normal and independent of $sigmahat$, so over $se_new$ it follows Student’s $t$ once more.",
        ),
        NearMiss("P(abs(y_new - muhat_0) <= q*se_0) = 1 - alpha", "The interval for the mean, used for a single case."),
    ),
    Agrees(
        {"(muhat_0 - q*se_new, muhat_0 + q*se_new)": lambda table: table.fit.predict(table.new_x, "prediction")[0, 1:]}
    ),
    Part(
        Claim(
            "For a line, put in the $h_0$ of §mean-interval.", "se_new = sigmahat*sqrt(1 + 1/n + (x_0 - xbar)^2/S_xx)"
        ),
        Figure(
            bands,
            """Both intervals, at every value of {predictor}. The inner band is about the line, and most points may well
            lie outside it. The outer band is about the points. Both are narrowest at the mean of $x$.""",
            """Scatter plot of {response} against {predictor} with a narrow confidence band inside a wide prediction
            band, and the same with the fitted line subtracted.""",
        ),
        needs=data.LINE,
    ),
    place=6.5,
    needs=[data.SCATTER],
)
