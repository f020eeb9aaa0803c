"""scikit-learn's LinearRegression."""

import sklearn
from sklearn.linear_model import LinearRegression


def fit(case):
    if not case.k:
        return None
    model = LinearRegression(fit_intercept=case.intercept).fit(case.x, case.y, sample_weight=case.weights)
    return {
        "coef": [model.intercept_, *model.coef_] if case.intercept else model.coef_,
        "fitted": model.predict(case.x),
        "prediction": model.predict(case.new_x),
        "r2": model.score(case.x, case.y, sample_weight=case.weights),
    }


fit.refimpl = {
    "version": sklearn.__version__,
    "r2_without_intercept": "centred",
    "r2_of_constant_y": "zero-or-one",
    "dtypes": ["float64", "float32", "int64", "int32"],
    "weights": True,
    "missing": "raise",
}
