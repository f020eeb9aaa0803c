"""The fit that users see."""

from __future__ import annotations

from functools import cached_property
from typing import Any, Literal

from refimpl.errors import InputError
from refimpl.exact.columns import as_array
from refimpl.exact.number import Floats, Indices, Mask
from refimpl.exact.sources import constant, rationals
from refimpl.model import hypotheses, summary
from refimpl.model.arguments import confidence_level, exact_array, single_column
from refimpl.model.estimates import Estimates
from refimpl.model.layout import Layout, check_size
from refimpl.model.observed import Observed
from refimpl.model.prediction import Prediction
from refimpl.model.sample import Sample
from refimpl.model.significance import Anova, FTest, TTest
from refimpl.model.totals import Totals
from refimpl.model.view import Rounded, Value, View, in_digits, rounded

Interval = Literal["confidence", "prediction"]


class Fit(View):
    """A least-squares fit. Each quantity is the true value rounded once, and is computed when it is first read."""

    coef = Rounded[Floats]("estimates.")
    se = Rounded[Floats]("estimates.")
    t = Rounded[Floats]("estimates.")
    p = Rounded[Floats]("estimates.")
    vcov = Rounded[Floats]("estimates.")
    sigma = Rounded[float]("estimates.")
    sigma_ml = Rounded[float]("estimates.")
    rss = Rounded[float]("estimates.")
    ess = Rounded[float]("estimates.")
    tss = Rounded[float]("estimates.")
    r2 = Rounded[float]("estimates.")
    adj_r2 = Rounded[float]("estimates.")
    f = Rounded[float]("estimates.overall.")
    f_p = Rounded[float]("estimates.overall.p")

    fitted = Rounded[Floats]("observed.")
    residuals = Rounded[Floats]("observed.")
    weighted_residuals = Rounded[Floats]("observed.")
    residual_quantiles = Rounded[Floats]("observed.")
    leverage = Rounded[Floats]("observed.")
    rstandard = Rounded[Floats]("observed.")
    rstudent = Rounded[Floats]("observed.")
    cooks_distance = Rounded[Floats]("observed.")
    se_hc0 = Rounded[Floats]("observed.")
    se_hc1 = Rounded[Floats]("observed.")
    se_hc2 = Rounded[Floats]("observed.")
    se_hc3 = Rounded[Floats]("observed.")
    loglik = Rounded[float]("observed.")
    aic = Rounded[float]("observed.")
    bic = Rounded[float]("observed.")

    mean_x = Rounded[float]("estimates.bivariate.")
    mean_y = Rounded[float]("estimates.bivariate.")
    var_x = Rounded[float]("estimates.bivariate.")
    var_y = Rounded[float]("estimates.bivariate.")
    sd_x = Rounded[float]("estimates.bivariate.")
    sd_y = Rounded[float]("estimates.bivariate.")
    cov = Rounded[float]("estimates.bivariate.")
    cor = Rounded[float]("estimates.bivariate.")
    reverse_slope = Rounded[float]("estimates.bivariate.")
    reverse_intercept = Rounded[float]("estimates.bivariate.")
    pca_slope = Rounded[float]("estimates.bivariate.")
    pca_intercept = Rounded[float]("estimates.bivariate.")

    def __init__(self, layout: Layout, data: Sample | Totals) -> None:
        check_size(len(layout.names))
        self.layout = layout
        self.sample = data if isinstance(data, Sample) else None
        self.totals = Totals.of(data) if isinstance(data, Sample) else data
        self.estimates = Estimates(layout, self.totals)
        self.names = layout.names
        self.n = self.totals.n
        self.dropped = self.totals.dropped
        self.rank = self.estimates.rank
        self.df_resid = self.estimates.df_resid
        self.df_model = self.estimates.df_model

    @cached_property
    def observed(self) -> Observed:
        return Observed(self.estimates, self.sample)

    @property
    def aliased(self) -> Mask:
        return self.estimates.aliased.copy()

    @property
    def weighted(self) -> bool:
        """Whether the rows differ in weight."""
        return self.totals.weights_differ

    @property
    def has_rows(self) -> bool:
        return self.sample is not None

    @property
    def can_rank_residuals(self) -> bool:
        return self.has_rows

    @property
    def row_numbers(self) -> Indices:
        """Where each row of the fit stood in the input, counting from 1."""
        return self.observed.sample.row_numbers()

    def confint(self, level: float = 0.95, *, digits: int | None = None) -> Any:
        """The lower and upper end of each coefficient's interval, (p, 2); as strings if `digits` is given."""
        return _shown(self.estimates.confint(confidence_level(level)), digits)

    def predict(
        self,
        new_x: Any,
        interval: Interval | None = None,
        level: float = 0.95,
        *,
        weights: Any = None,
        digits: int | None = None,
    ) -> Any:
        """The prediction at each new row, (m,); with an interval, (m, 3): prediction, lower end, upper end.

        A new observation has weight 1 unless `weights` says otherwise. What is not estimable is NaN.
        """
        if interval not in (None, "none", "confidence", "prediction"):
            raise InputError(f'interval must be "confidence", "prediction" or None, not {interval!r}')
        exact_level = confidence_level(level)
        new = Prediction(self.estimates, self.layout.encode(new_x))
        if interval == "confidence":
            return _shown((new.mean, *new.mean_interval(exact_level)), digits)
        if interval == "prediction":
            new_weights = None if weights is None else single_column(weights, "weights")
            return _shown((new.mean, *new.prediction_interval(exact_level, new_weights)), digits)
        return _shown(new.mean, digits)

    def t_test(self, null: Any = 0) -> TTest:
        """For each coefficient, the test that it is `null`: one number for all, or one each."""
        values = rationals(exact_array(null, (len(self.names),), "null"))
        return TTest(self.estimates.t_against(values), self.df_resid)

    def f_test(self, matrix: Any, rhs: Any = None) -> FTest:
        """The test that matrix · β = rhs, or 0. The matrix has a column for each coefficient."""
        array = as_array(matrix, "the hypothesis matrix")
        if array.ndim not in (1, 2) or array.shape[-1] != len(self.names) or not array.size:
            raise InputError(f"the hypothesis matrix must have shape (q, {len(self.names)}), not {array.shape}")
        rows = exact_array(array, (array.size // len(self.names), len(self.names)), "the hypothesis matrix")
        right = exact_array(0 if rhs is None else rhs, (len(rows),), "rhs")
        return FTest(hypotheses.linear_hypothesis(self.estimates, rows, right), self.df_resid)

    def compare(self, smaller: Fit) -> FTest:
        """The test of this model against a smaller one that is nested in it."""
        if not isinstance(smaller, Fit):
            raise InputError(f"a fit can be compared with another fit, not with a {type(smaller).__name__}")
        test = hypotheses.nested(self.estimates, smaller.estimates)
        if self.has_rows and smaller.has_rows:
            hypotheses.check_nesting(self.observed, smaller.observed)
        return FTest(test, self.df_resid)

    def anova(self) -> Anova:
        """The sequential analysis of variance."""
        return Anova(self.estimates)

    def exact(self, name: str) -> Value:
        if name in ("n", "rank", "df_model", "df_resid"):
            return constant(getattr(self, name))
        return self.estimates.confint(confidence_level(0.95)) if name == "confint" else super().exact(name)

    def summary(self, digits: int = 4) -> str:
        """The summary in R's layout."""
        return summary.summary(self, digits=digits)

    def _repr_html_(self) -> str:
        return summary.html(self)

    def __repr__(self) -> str:
        return f"<Fit of {self.n} rows: {dict(zip(self.names, self.coef.tolist(), strict=True))}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Fit, (self.layout, self.sample or self.totals)


def _shown(value: Value, digits: int | None) -> Any:
    return rounded(value) if digits is None else in_digits(value, digits)
