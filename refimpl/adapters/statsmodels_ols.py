"""statsmodels: OLS by both methods, WLS, influence measures and the ANOVA table."""

import numpy as np
import pandas as pd
import statsmodels
import statsmodels.api as sm


def design(x, intercept):
    return sm.add_constant(x, has_constant="add") if intercept else x


def model(case, y, x):
    # Without hasconst, a full set of dummies would pass for an intercept, which is another model.
    options = {"hasconst": case.intercept, "missing": "drop"}
    return sm.OLS(y, x, **options) if case.weights is None else sm.WLS(y, x, case.weights, **options)


def summary(case, method):
    fit = model(case, case.y, design(case.x, case.intercept)).fit(method=method)
    predicted = fit.get_prediction(design(case.new_x, case.intercept))
    answer = {
        "coef": fit.params,
        "se": fit.bse,
        "t": fit.tvalues,
        "p": fit.pvalues,
        "vcov": fit.cov_params(),
        "confint": fit.conf_int(1 - case.level),
        "sigma": np.sqrt(fit.scale),
        "rss": fit.ssr,
        "r2": fit.rsquared,
        "adj_r2": fit.rsquared_adj,
        "f": fit.fvalue,
        "f_p": fit.f_pvalue,
        "df_resid": fit.df_resid,
        "rank": fit.model.rank,
        "loglik": fit.llf,
        "aic": fit.aic,
        "bic": fit.bic,
        "fitted": fit.fittedvalues,
        "residuals": fit.resid,
        "prediction": predicted.predicted_mean,
        "mean_interval": predicted.conf_int(alpha=1 - case.level),
        "prediction_interval": predicted.conf_int(obs=True, alpha=1 - case.level),
    }
    answer.update({f"se_hc{kind}": getattr(fit, f"HC{kind}_se") for kind in range(4)})
    if np.isfinite(fit.bse).all():  # f_test raises otherwise, which would cost every other quantity
        contrast = fit.f_test((case.contrast, case.contrast_rhs))
        answer.update(contrast_f=contrast.fvalue, contrast_p=contrast.pvalue)
    if columns := case.intercept + case.kept:  # a model needs one
        smaller = model(case, fit.model.endog, fit.model.exog[:, :columns]).fit(method=method)  # on the same rows
        answer["nested_f"], answer["nested_p"], _ = fit.compare_f_test(smaller)
    return answer


def pinv(case):
    return summary(case, "pinv")


def qr(case):
    return summary(case, "qr")


def wls(case):
    return None if case.weights is None else summary(case, "pinv")


def influence(case):
    measures = model(case, case.y, design(case.x, case.intercept)).fit().get_influence()
    answer = {
        "leverage": measures.hat_matrix_diag,
        "rstandard": measures.resid_studentized_internal,
        "cooks_distance": measures.cooks_distance[0],
    }
    if len(case.y) <= 20:  # it refits once for each row, and its documents advise against that on large data
        answer["rstudent"] = measures.resid_studentized_external
    return answer


def anova(case):
    if not case.k:
        return None
    names = [f"x{j}" for j in range(case.k)]
    formula = f"y ~ {int(case.intercept)} + {' + '.join(names)}"
    frame = pd.DataFrame(case.x, columns=names).assign(y=case.y)
    table = sm.stats.anova_lm(sm.OLS.from_formula(formula, frame, hasconst=case.intercept).fit()).loc[names]
    return {"anova_ss": table["sum_sq"], "anova_f": table["F"], "anova_p": table["PR(>F)"]}


DECLARED = {"version": statsmodels.__version__, "aic_counts_sigma": False}
pinv.refimpl = qr.refimpl = {**DECLARED, "dtypes": ["float64", "float32", "int64", "int32"], "missing": "drop"}
wls.refimpl = {**DECLARED, "weights": True}
influence.refimpl = anova.refimpl = DECLARED
