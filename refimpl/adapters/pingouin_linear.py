"""pingouin's linear_regression."""

import numpy as np
import pingouin


def fit(case):
    options = {"add_intercept": case.intercept, "weights": case.weights, "alpha": 1 - case.level}
    result = pingouin.linear_regression(case.x, case.y, as_dataframe=False, **options)  # a frame may be rounded
    answer = {key: result[key] for key in ("coef", "se", "r2", "adj_r2", "df_resid")}
    answer.update(t=result["T"], p=result["pval"])
    answer["confint"] = np.column_stack([bound for key, bound in result.items() if key.startswith("CI")])
    if case.weights is None:  # with weights, these two belong to the weighted X and y
        answer.update(fitted=result["pred"], residuals=result["residuals"])
    if not case.intercept and (np.ptp(case.x, axis=0) == 0).any():  # it takes a constant column for an intercept
        del answer["r2"], answer["adj_r2"]
    return answer


fit.refimpl = {
    "version": pingouin.__version__,
    "dtypes": ["float64", "float32", "int64", "int32"],
    "weights": True,
    "missing": "raise",
}
