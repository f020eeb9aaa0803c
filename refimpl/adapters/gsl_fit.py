"""The GNU Scientific Library, through ctypes: gsl_multifit for any design, gsl_fit and gsl_stats for one predictor."""

import ctypes
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_size_t, c_void_p
from ctypes.util import find_library

import numpy as np

blas = ctypes.CDLL(find_library("gslcblas"), ctypes.RTLD_GLOBAL)
gsl = ctypes.CDLL(find_library("gsl"))
gsl.gsl_set_error_handler_off()  # the default handler aborts the process
gsl.gsl_strerror.restype = c_char_p
gsl.gsl_multifit_linear_alloc.restype = POINTER(c_void_p)
gsl.gsl_stats_correlation.restype = gsl.gsl_stats_covariance.restype = c_double
ONE = c_size_t(1)


def view(array):
    """A gsl_vector or gsl_matrix over the array's own memory: its sizes, its stride, and data that it does not own."""
    sizes = (*array.shape, 1 if array.ndim == 1 else array.shape[1])
    fields = [("sizes", c_size_t * len(sizes)), ("data", c_void_p), ("block", c_void_p), ("owner", c_int)]
    return byref(type("View", (ctypes.Structure,), {"_fields_": fields})(sizes, array.ctypes.data))


def multifit(case):
    x = np.ascontiguousarray(np.insert(case.x, 0, 1, axis=1) if case.intercept else case.x)
    n, p = x.shape
    y, coef, vcov, rss = case.y.copy(), np.empty(p), np.empty((p, p)), c_double()
    work = gsl.gsl_multifit_linear_alloc(c_size_t(n), c_size_t(p))
    results = view(coef), view(vcov), byref(rss), work
    if case.weights is None:
        status = gsl.gsl_multifit_linear(view(x), view(y), *results)
    else:
        weights = case.weights.copy()
        status = gsl.gsl_multifit_wlinear(view(x), view(weights), view(y), *results)
    gsl.gsl_multifit_linear_free(work)
    if status:
        raise ValueError(gsl.gsl_strerror(status).decode())
    # With weights the covariance takes them for known variances, which is another quantity.
    return {"coef": coef, "rss": rss.value, **({"vcov": vcov} if case.weights is None else {})}


def line(case):
    if case.k != 1:
        return None
    x, y = ((c_double * len(values))(*values) for values in (case.x[:, 0], case.y))
    data = x, ONE, y, ONE, c_size_t(len(x))
    c0, c1, v00, v01, v11, rss = results = [c_double() for _ in range(6)]
    if case.intercept:
        gsl.gsl_fit_linear(*data, *map(byref, results))
        answer = {"coef": [c0.value, c1.value], "vcov": [[v00.value, v01.value], [v01.value, v11.value]]}
    else:
        gsl.gsl_fit_mul(*data, byref(c1), byref(v11), byref(rss))
        answer = {"coef": [c1.value], "vcov": [[v11.value]]}
    return {**answer, "rss": rss.value, "cor": gsl.gsl_stats_correlation(*data), "cov": gsl.gsl_stats_covariance(*data)}


line.refimpl = {"version": ctypes.string_at(c_char_p.in_dll(gsl, "gsl_version")).decode()}
multifit.refimpl = {**line.refimpl, "weights": True}
