"""NumPy: least squares, polynomials, and correlation of plain and of masked arrays."""

import numpy as np


def lstsq(case):
    x = np.insert(case.x, 0, 1, axis=1) if case.intercept else case.x
    coef, rss, rank, _ = np.linalg.lstsq(x, case.y, rcond=None)
    answer = {"coef": coef, "rank": rank, "fitted": x @ coef}
    if rss.size:  # empty, as documented, without full rank or without a spare row
        answer["rss"] = rss[0]
    return answer


def is_polynomial(x):
    """Whether the columns are the first one's powers, to within their rounding."""
    with np.errstate(all="ignore"):
        powers = x[:, :1].astype(float) ** np.arange(1, x.shape[1] + 1)
        return np.allclose(x, powers, rtol=2e-15, atol=0)


def polyfit(case):
    if not case.intercept or not case.k or not is_polynomial(case.x):
        return None
    rows, degree = case.x.shape
    w = None if case.weights is None else np.sqrt(case.weights)  # its weights multiply unsquared residuals
    # The covariance needs a spare row, and is documented to count rows of zero weight among them.
    if rows <= degree + 1 or (w is not None and not w.all()):
        return {"coef": np.polyfit(case.x[:, 0], case.y, degree, w=w)[::-1]}
    coef, vcov = np.polyfit(case.x[:, 0], case.y, degree, w=w, cov=True)
    return {"coef": coef[::-1], "vcov": vcov[::-1, ::-1]}


def corrcoef(case):
    if case.k != 1:
        return None
    return {"cor": np.corrcoef(case.x[:, 0], case.y)[0, 1], "cov": np.cov(case.x[:, 0], case.y)[0, 1]}


def masked_corrcoef(case):
    if case.k != 1:
        return None
    table = np.ma.masked_invalid([case.x[:, 0], case.y])  # one array, as for more variables than two
    return {"cor": np.ma.corrcoef(table).filled(np.nan)[0, 1], "cov": np.ma.cov(table).filled(np.nan)[0, 1]}


DECLARED = {"version": np.__version__, "dtypes": ["float64", "float32", "int64", "int32"]}
lstsq.refimpl = DECLARED
polyfit.refimpl = {**DECLARED, "weights": True}
corrcoef.refimpl = {**DECLARED, "missing": "propagate"}
masked_corrcoef.refimpl = {**DECLARED, "missing": "drop"}
