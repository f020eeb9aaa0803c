"""Every quantity that a subject may answer, declared once. The protocol, the judge and the reports follow from here."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter

from refimpl.exact.sources import constant
from refimpl.model.view import Value
from refimpl.suite.case import Case
from refimpl.suite.problem import Problem


@dataclass(frozen=True)
class Quantity:
    name: str
    axes: str
    """Its shape, a letter an axis: n rows, k predictors, p coefficients, m new rows, or the 2 ends of an interval."""
    definition: str
    exact: Callable[[Problem], Value]
    rests_on: tuple[str, ...]
    """The primitives in `judge.primitives` whose ranges, pushed through its formula, give its tolerance."""
    applies: Callable[[Case], bool]

    def shape(self, case: Case) -> tuple[int, ...]:
        """Rows with a missing value do not count."""
        lengths = {"k": case.k, "p": case.p, "m": len(case.new_x), "2": 2}
        return tuple(int(case.complete.sum()) if axis == "n" else lengths[axis] for axis in self.axes)


QUANTITIES: dict[str, Quantity] = {}


def _declare(
    name: str,
    axes: str,
    definition: str,
    exact: str | Callable[[Problem], Value],
    rests_on: str = "",
    applies: Callable[[Case], bool] = lambda case: True,
) -> None:
    """`exact` may be the path of an attribute of `Problem`."""
    getter = attrgetter(exact) if isinstance(exact, str) else exact
    QUANTITIES[name] = Quantity(name, axes, definition, getter, tuple(rests_on.split()), applies)


def _one_predictor(case: Case) -> bool:
    return case.k == 1


def _any_predictor(case: Case) -> bool:
    return case.k >= 1


# fmt: off
_declare("coef", "p", "the coefficients, intercept first", "estimates.coef", "coef")
_declare("se", "p", "their standard errors", "estimates.se", "rss variances")
_declare("t", "p", "coef / se", "estimates.t", "coef rss variances")
_declare("p", "p", "the two-sided p-values of t", "estimates.p", "coef rss variances")
_declare("vcov", "pp", "the coefficients' covariance matrix", "estimates.vcov", "rss covariances")
_declare("sigma", "", "√(RSS / (n − p))", "estimates.sigma", "rss")
_declare("sigma_ml", "", "√(RSS / n)", "estimates.sigma_ml", "rss")
_declare("rss", "", "the residual sum of squares, weighted", "estimates.rss", "rss")
_declare("r2", "", "1 − RSS / TSS, uncentred without an intercept", "r2", "rss tss ess")
_declare("adj_r2", "", "R², charged for each coefficient", "adj_r2", "rss tss ess")
_declare("f", "", "F against the model with no predictors", "estimates.overall.f", "rss tss ess", _any_predictor)
_declare("f_p", "", "the p-value of f", "estimates.overall.p", "rss tss ess", _any_predictor)
_declare("df_resid", "", "the rows of non-zero weight, less the rank", lambda p: constant(p.fit.df_resid))
_declare("rank", "", "the number of independent columns, with the intercept's", lambda p: constant(p.fit.rank))
_declare("fitted", "n", "Xβ̂", "observed.fitted", "fitted")
_declare("residuals", "n", "y − Xβ̂, not weighted", "observed.residuals", "residuals")

_declare("confint", "p2", "the coefficients' confidence intervals at `level`",
         lambda p: p.estimates.confint(p.level), "coef rss variances critical_value")
_declare("prediction", "m", "the fitted mean at each row of `new_x`", "prediction.mean", "predictions")
_declare("mean_interval", "m2", "the confidence intervals of those means",
         lambda p: p.prediction.mean_interval(p.level), "predictions rss new_variances critical_value")
_declare("prediction_interval", "m2", "the intervals for new observations of weight 1",
         lambda p: p.prediction.prediction_interval(p.level), "predictions rss new_variances critical_value")

_declare("cor", "", "the correlation of x and y", "estimates.bivariate.cor", "moments", _one_predictor)
_declare("cov", "", "their covariance, over n − 1", "estimates.bivariate.cov", "moments", _one_predictor)
_declare("pca_slope", "", "the slope of the line with the least perpendicular distances",
         "estimates.bivariate.pca_slope", "moments direction", _one_predictor)
_declare("pca_intercept", "", "its intercept", "estimates.bivariate.pca_intercept", "moments direction", _one_predictor)

_declare("loglik", "", "the normal log-likelihood at its maximum", "observed.loglik", "rss")
_declare("aic", "", "2k − 2 · loglik, where k counts σ too", "aic", "rss")
_declare("bic", "", "k · log n − 2 · loglik", "bic", "rss")

_declare("leverage", "n", "the diagonal of the hat matrix", "observed.leverage", "leverage")
_declare("rstandard", "n", "the standardised residuals", "observed.rstandard", "residuals leverage rss")
_declare("rstudent", "n", "the residuals, each standardised by the other rows' σ̂",
         "observed.rstudent", "residuals leverage rss deletion")
_declare("cooks_distance", "n", "Cook's distances", "observed.cooks_distance", "residuals leverage rss")
_declare("se_hc0", "p", "White's robust standard errors", "observed.se_hc0", "hc0")
_declare("se_hc1", "p", "the same, with e² · n / (n − p) for e²", "observed.se_hc1", "hc1")
_declare("se_hc2", "p", "the same, with e² / (1 − h)", "observed.se_hc2", "hc2")
_declare("se_hc3", "p", "the same, with e² / (1 − h)²", "observed.se_hc3", "hc3")

_declare("anova_ss", "k", "what each predictor explains beyond those before it",
         lambda p: [test.ss for test in p.anova], "gains", _any_predictor)
_declare("anova_f", "k", "F for each of those", lambda p: [test.f for test in p.anova], "gains rss", _any_predictor)
_declare("anova_p", "k", "their p-values", lambda p: [test.p for test in p.anova], "gains rss", _any_predictor)
_declare("nested_f", "", "F against the model with only the first `kept` predictors",
         "nested.f", "nested_gain rss", _any_predictor)
_declare("nested_p", "", "its p-value", "nested.p", "nested_gain rss", _any_predictor)
_declare("contrast_f", "", "F for the hypothesis `contrast` · β = `contrast_rhs`", "contrast.f", "contrast_gain rss")
_declare("contrast_p", "", "its p-value", "contrast.p", "contrast_gain rss")
# fmt: on
