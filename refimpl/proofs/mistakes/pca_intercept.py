import numpy as np

from refimpl.proofs.authoring import Derivation, Figure, Myth, NearMiss, Section, data
from refimpl.proofs.illustrating import Plot, Scope, Table, panels


def wide_of_the_cloud(table: Table, scope: Scope) -> Plot:
    slope, x = scope.number("mhat"), scope.floats("x")
    plot = panels.with_data(panels.axes(table), scope).line(scope.number("chat"), slope, "third", "the principal axis")
    plot.line(scope.number("xbar - ybar"), slope, "miss", "with the mistaken intercept")
    return plot.including(y=scope.number("xbar - ybar") + slope * np.median(x))


SECTION = Section(
    "pca-intercept",
    "The intercept of the principal axis",
    Myth("The principal axis has the intercept $xbar - ybar$."),
    """By §pca-line the axis passes through the point of means, so its intercept is $ybar - mhat*xbar$. The mistaken
    formula has no slope in it, and the means the wrong way round. On some data the two happen to be close, and a plot
    looks fine. For {table} they are {chat:4} and {xbar - ybar:4}.""",
    Derivation(
        ("chat + mhat*xbar = ybar", "At the mean of $x$, the axis must have the mean of $y$ as its height."),
        NearMiss("[xbar - ybar] + mhat*xbar = ybar", "This is the mistake. This line misses the centre of the cloud."),
    ),
    Figure(
        wide_of_the_cloud,
        "The same slope with each intercept. The mistaken line is {abs(xbar - ybar - chat):2} mm off, all along.",
        "The couples’ heights with the principal axis through the middle, and a parallel line that misses the middle.",
    ),
    place=8.02,
    only=data.HEIGHTS,
    needs=[*data.LINE, data.CORRELATED],
)
