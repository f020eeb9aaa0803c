from refimpl.proofs.authoring import Agrees, Claim, Derivation, Let, NearMiss, Playground, Rivals, Section, data
from refimpl.proofs.illustrating import playgrounds

SECTION = Section(
    "slope",
    "The slope, in three forms",
    Claim(
        """The least-squares slope is the covariance over the variance of $x$. It is also the correlation, turned from
        units of $x$ into units of $y$.""",
        "betahat_1 = S_xy/S_xx = s_xy/s2_x = r*(s_y/s_x)",
    ),
    """After §intercept, what remains is to fit $y_i - ybar$ by a multiple of $x_i - xbar$. Measured from the point of
    means, that is a line through the origin, and §slope-origin gives its slope. Three sums keep the writing short.""",
    Let("S_xx", "S_yy", "S_xy"),
    Rivals(b_0="betahat_0", b_1="betahat_1"),
    Derivation(
        (
            "sum((y_i - b_0 - b_1*x_i)^2) >= sum(([y_i - ybar] - b_1*(x_i - xbar))^2)",
            "Give the rival line its best intercept, by §intercept.",
        ),
        (
            ">= sum(([y_i - ybar] - S_xy/S_xx*(x_i - xbar))^2)",
            "Give it its best slope: §slope-origin, for the centred data.",
        ),
        ("= sum((y_i - betahat_0 - betahat_1*x_i)^2)", "Call that slope $betahat_1$, and undo the centring."),
        NearMiss(
            ">= sum(([y_i - ybar] - s_y/s_x*(x_i - xbar))^2)",
            "The line that rises one standard deviation for each one across. The eye likes it, but a rival beats it.",
        ),
    ),
    "The other two forms only rename these sums.",
    Let("s2_x", "s_x", "s_y", "s_xy", "r"),
    Derivation(
        ("betahat_1 = (S_xy/(n - 1))/(S_xx/(n - 1))", "Divide above and below by $n - 1$."),
        ("= s_xy/s2_x", "These are the sample covariance and variance."),
        (
            "= s_xy/(s_x*s_y)*(s_y/s_x)",
            "Multiply above and below by $s_y$. A standard deviation is the root of a variance.",
        ),
        ("= r*(s_y/s_x)", "The first factor is the correlation."),
        NearMiss(
            "= (S_xy/n)/s2_x",
            "A covariance over $n$ with a variance over $n - 1$. Either divisor will do, but not one of each.",
        ),
        NearMiss("= r*(s_x/s_y)", "Upside down. A slope is in units of $y$ for each unit of $x$."),
    ),
    Agrees(
        {
            "betahat_1": lambda table: table.fit.coef[1],
            "s_xy": lambda table: table.fit.cov,
            "r": lambda table: table.fit.cor,
        }
    ),
    """Read the last form in words: a row that lies one standard deviation above the mean in $x$ is expected to lie
    only $r$ standard deviations above it in $y$. This falling back toward the mean gave *regression* its name.""",
    Playground(
        "squares",
        playgrounds.squares,
        """Each square stands on one point’s vertical distance from your line. Drag either end of the line, or use
        the sliders, and try to make their total area as small as least squares does.""",
        "Scatter plot of {response} against {predictor} with a movable line, and a square on each residual.",
    ),
    place=1.4,
    needs=[*data.LINE, data.VARYING],
)
