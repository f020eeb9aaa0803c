"""SciPy's line through one predictor."""

import scipy
from scipy.stats import linregress


def fit(case):
    if case.k != 1 or not case.intercept:
        return None
    line = linregress(case.x[:, 0], case.y)
    return {
        "coef": [line.intercept, line.slope],
        "se": [line.intercept_stderr, line.stderr],
        "cor": line.rvalue,
        "r2": line.rvalue**2,
        "f_p": line.pvalue,  # it tests the slope alone, which for one predictor is the F test
    }


fit.refimpl = {
    "version": scipy.__version__,
    "dtypes": ["float64", "float32", "int64", "int32"],
    "missing": "propagate",
}
