"""Every quantity that statsmodels or SciPy has too."""

from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import refimpl
from tests.reference.strategies import levels, lines, problems

close = partial(np.testing.assert_allclose, rtol=1e-8, atol=1e-10)
close_in_the_tail = partial(np.testing.assert_allclose, rtol=1e-7)

IN_STATSMODELS = {
    "coef": "params",
    "se": "bse",
    "t": "tvalues",
    "fitted": "fittedvalues",
    "residuals": "resid",
    "weighted_residuals": "wresid",
    "rss": "ssr",
    "ess": "ess",
    "r2": "rsquared",
    "adj_r2": "rsquared_adj",
    "f": "fvalue",
    "loglik": "llf",
    "n": "nobs",
    "df_resid": "df_resid",
    "df_model": "df_model",
    **{f"se_hc{kind}": f"HC{kind}_se" for kind in range(4)},
}


def theirs(data, x=None):
    return sm.WLS(data.y, data.design(x), 1.0 if data.weights is None else data.weights).fit()


@given(problems(), levels)
def test_the_summary(data, level):
    fit, result = data.fit(), theirs(data)
    for name, their_name in IN_STATSMODELS.items():
        close(getattr(fit, name), getattr(result, their_name), err_msg=name)
    close_in_the_tail([*fit.p, fit.f_p], [*result.pvalues, result.f_pvalue])
    close(fit.vcov, result.cov_params())
    close(fit.confint(level), result.conf_int(1 - level))
    close([fit.sigma**2, fit.sigma_ml**2], [result.scale, result.ssr / result.nobs])
    close(fit.tss, result.centered_tss if data.intercept else result.uncentered_tss)
    close([fit.aic, fit.bic], [result.info_criteria(name, dk_params=1) for name in ("aic", "bic")])  # R counts σ
    close(fit.residual_quantiles, np.quantile(result.wresid, [0, 0.25, 0.5, 0.75, 1]))


@given(problems(), levels)
def test_predictions(data, level):
    new_x, weights = data.rng.normal(0, 4, (7, data.x.shape[1])), data.rng.uniform(0.5, 2, 7)
    fit, result = data.fit(), theirs(data).get_prediction(data.design(new_x), weights=weights)
    close(fit.predict(new_x), result.predicted_mean)
    close(fit.predict(new_x, "confidence", level)[:, 1:], result.conf_int(alpha=1 - level))
    close(fit.predict(new_x, "prediction", level, weights=weights)[:, 1:], result.conf_int(obs=True, alpha=1 - level))


@given(problems())
def test_diagnostics(data):
    fit, model = data.fit(), theirs(data).model
    influence = sm.OLS(model.wendog, model.wexog).fit().get_influence()
    close(fit.leverage, influence.hat_matrix_diag)
    close(fit.rstandard, influence.resid_studentized_internal)
    close(fit.rstudent, influence.resid_studentized_external)
    close(fit.cooks_distance, influence.cooks_distance[0])


@given(problems(predictors=[2, 3, 4]))
def test_hypotheses(data):
    fit, result = data.fit(), theirs(data)
    null = data.rng.normal(size=fit.rank)
    ours, other = fit.t_test(null), result.t_test((np.eye(fit.rank), null))
    close(ours.t, other.tvalue)
    close_in_the_tail(ours.p, other.pvalue)

    matrix, rhs = data.rng.normal(size=(2, fit.rank)), data.rng.normal(size=2)
    ours, other = fit.f_test(matrix, rhs), result.f_test((matrix, rhs))
    close_in_the_tail(
        [ours.f, ours.p, ours.df, ours.df_resid], [other.fvalue, other.pvalue, other.df_num, other.df_denom]
    )

    ours = fit.compare(data.fit(x=data.x[:, :1]))
    close([ours.f, ours.p, ours.df], result.compare_f_test(theirs(data, data.x[:, :1])))


@given(problems(predictors=[2], weighted=[False]))
def test_anova(data):
    groups = np.resize(["a", "b", "c"], len(data.y))
    table = pd.DataFrame({"y": data.y, "g": groups, "u": data.x[:, 0], "v": data.x[:, 1]})
    formula = "y ~ g + u + v" + ("" if data.intercept else " + 0")
    ours, other = refimpl.lm(formula, table).anova(), sm.stats.anova_lm(sm.OLS.from_formula(formula, table).fit())
    close(np.column_stack([ours.df, ours.ss, ours.ms, ours.f, ours.p]), other.to_numpy())


@given(problems())
def test_estimable_predictions_survive_an_aliased_column(data):
    def with_a_copy(x):
        return np.column_stack([2 * x[:, 0], x])

    fit, new_x = data.fit(x=with_a_copy(data.x)), data.rng.normal(size=(3, data.x.shape[1]))
    result = theirs(data).get_prediction(data.design(new_x))
    close(fit.predict(with_a_copy(new_x), "confidence"), np.column_stack([result.predicted_mean, result.conf_int()]))
    assert np.isnan(fit.predict(with_a_copy(new_x) + np.eye(1, new_x.shape[1] + 1))).all()


@given(lines)
def test_a_line(data):
    fit, x, y = data.fit(), data.x[:, 0], data.y
    line, reverse = stats.linregress(x, y), stats.linregress(y, x)
    close([*fit.coef, *fit.se, fit.cor], [line.intercept, line.slope, line.intercept_stderr, line.stderr, line.rvalue])
    close_in_the_tail(fit.p[1], line.pvalue)
    close([fit.reverse_slope, fit.reverse_intercept], [1 / reverse.slope, -reverse.intercept / reverse.slope])
    close([fit.mean_x, fit.mean_y, fit.sd_x, fit.sd_y], [x.mean(), y.mean(), stats.tstd(x), stats.tstd(y)])
    close([[fit.var_x, fit.cov], [fit.cov, fit.var_y]], np.cov(x, y))
    run, rise = sm.PCA(np.column_stack([x, y]), standardize=False).loadings[:, 0]
    close([fit.pca_slope, fit.pca_intercept], [rise / run, y.mean() - rise / run * x.mean()])


@given(st.floats(-30, 30), st.floats(1e-6, 1 - 1e-6), st.integers(1, 50), st.integers(1, 5000))
def test_distributions(statistic, probability, d1, d2):
    close_in_the_tail(refimpl.t_tail(statistic, d2), stats.t.sf(statistic, d2))
    close_in_the_tail(refimpl.f_tail(abs(statistic), d1, d2), stats.f.sf(abs(statistic), d1, d2))
    close(refimpl.t_quantile(probability, d2), stats.t.ppf(probability, d2))
    close(refimpl.f_quantile(probability, d1, d2), stats.f.ppf(probability, d1, d2))
