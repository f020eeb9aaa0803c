"""The bundled libraries. A library's first entry point is the one that its plain name checks."""

from refimpl.adapters.library import Entry, Library, Limit, node_package, program, python_module, shared_library
from refimpl.adapters.postgresql_server import available as server_available

# A limit is listed only where the library's documents say what becomes of the answer, and not for a bare parameter.
LSTSQ_CUT_OFF = Limit(
    "unscaled-cut-off",
    "Singular values under rcond times the largest count as zero, and the rank that results is returned.",
    "https://numpy.org/doc/stable/reference/generated/numpy.linalg.lstsq.html",
)
JULIA_RANK = Limit(
    "unscaled-cut-off",
    "For a rectangular matrix it returns the minimum-norm solution, at a rank that it estimates from a pivoted QR.",
    "https://docs.julialang.org/en/v1/stdlib/LinearAlgebra/",
)
POLARS_DS_DEPENDENCE = Limit(
    "missed-collinearity",
    "It warns of numerical trouble where the columns are not linearly independent.",
    "https://polars-ds-extension.readthedocs.io/en/latest/expr_linear.html",
)


def _python(title: str, module: str, file: str, *entries: Entry) -> Library:
    return Library(title, "python", file, f"pip install {title.lower()}", python_module(module), entries)


def _node(title: str, file: str, *entries: Entry) -> Library:
    return Library(title, "javascript", file, f"npm install {title.lower()}", node_package(title.lower()), entries)


LIBRARIES = (
    _python(
        "statsmodels",
        "statsmodels",
        "statsmodels_ols.py",
        Entry("statsmodels", "OLS(y, X).fit()", "pinv"),
        Entry("statsmodels-qr", 'OLS(y, X).fit(method="qr")', "qr"),
        Entry("statsmodels-wls", "WLS(y, X, weights).fit()", "wls"),
        Entry("statsmodels-influence", "get_influence()", "influence"),
        Entry("statsmodels-anova", "anova_lm", "anova"),
    ),
    _python("SciPy", "scipy", "scipy_linregress.py", Entry("scipy", "scipy.stats.linregress")),
    _python(
        "NumPy",
        "numpy",
        "numpy_routines.py",
        Entry("numpy", "numpy.linalg.lstsq", "lstsq", (LSTSQ_CUT_OFF,)),
        Entry("numpy-polyfit", "numpy.polyfit", "polyfit"),
        Entry("numpy-corrcoef", "numpy.corrcoef, numpy.cov", "corrcoef"),
        Entry("numpy-ma", "numpy.ma.corrcoef, numpy.ma.cov", "masked_corrcoef"),
    ),
    _python("scikit-learn", "sklearn", "sklearn_linear.py", Entry("scikit-learn", "LinearRegression")),
    Library(
        "statistics",
        "python",
        "python_statistics.py",
        "part of Python",
        python_module("statistics"),
        (
            Entry("statistics", "linear_regression", "linear_regression"),
            Entry("statistics-correlation", "correlation, covariance", "correlation"),
        ),
    ),
    _python(
        "polars-ds",
        "polars_ds",
        "polars_ds_linear.py",
        Entry("polars-ds", "lin_reg_report", "report", (POLARS_DS_DEPENDENCE,)),
        Entry("polars-ds-lin-reg", "lin_reg", "lin_reg"),
        Entry("polars-ds-simple", "simple_lin_reg", "simple_lin_reg"),
    ),
    _python("pingouin", "pingouin", "pingouin_linear.py", Entry("pingouin", "linear_regression")),
    _python("pyfixest", "pyfixest", "pyfixest_feols.py", Entry("pyfixest", "feols")),
    Library(
        "DuckDB",
        "sql",
        "duckdb_regr.py",
        "pip install duckdb",
        python_module("duckdb"),
        (Entry("duckdb", "regr_*, corr, covar_samp"),),
    ),
    Library(
        "PostgreSQL",
        "sql",
        "postgresql_regr.py",
        "apt install postgresql",
        server_available,
        (Entry("postgresql", "regr_*, corr, covar_samp"),),
    ),
    Library(
        "R",
        "r",
        "r_lm.R",
        "apt install r-base-core",
        program("Rscript"),
        (Entry("r", "lm"), Entry("r-cor", "cor, cov, prcomp", "moments")),
    ),
    Library(
        "Julia",
        "julia",
        "julia_backslash.jl",
        "micromamba install -c conda-forge julia",
        program("julia"),
        (Entry("julia", "X \\ y", limits=(JULIA_RANK,)),),
    ),
    _node(
        "simple-statistics",
        "simple_statistics.cjs",
        Entry("simple-statistics", "linearRegression, rSquared"),
        Entry("simple-statistics-cor", "sampleCorrelation, sampleCovariance", "moments"),
    ),
    _node(
        "jStat", "jstat_ols.cjs", Entry("jstat", "models.ols"), Entry("jstat-cor", "corrcoeff, covariance", "moments")
    ),
    Library(
        "GSL",
        "python",
        "gsl_fit.py",
        "apt install libgsl27",
        shared_library("gsl"),
        (Entry("gsl", "gsl_multifit_linear", "multifit"), Entry("gsl-line", "gsl_fit_linear, gsl_fit_mul", "line")),
    ),
)
BUNDLED = {entry.name: (library, entry) for library in LIBRARIES for entry in library.entries}
