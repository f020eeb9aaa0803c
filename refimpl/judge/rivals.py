"""Wrong formulas, each of which predicts the very numbers that a subject with that fault returns."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from statistics import NormalDist
from typing import Any

import numpy as np

import refimpl
from refimpl.errors import InputError
from refimpl.judge.evidence import Cause, Evidence, Test
from refimpl.judge.tolerance import Reference
from refimpl.judge.verdict import accepted
from refimpl.suite.case import Case
from refimpl.suite.draw import Floats, cast
from refimpl.suite.quantities import QUANTITIES

Rival = Floats | float | None

_INTERVALS = ("confint", "mean_interval", "prediction_interval")
_POWERS_OF_SIGMA = {"sigma": 1, "se": 1, "vcov": 2, "t": -1, "rstandard": -1, "cooks_distance": -2} | dict.fromkeys(
    ("f", "anova_f", "nested_f", "contrast_f"), -2
)
_BLOCKS = (2, 4, 8, 16, 32, 64, 100, 128, 256, 500, 512, 1000, 1024, 2048, 4096, 5000, 8192, 10000)
_MIX_UPS = (
    ("r2", "adj_r2"),
    ("sigma", "sigma_ml"),
    ("aic", "bic"),
    ("mean_interval", "prediction_interval"),
    ("rstandard", "rstudent"),
    ("se", "se_hc0", "se_hc1", "se_hc2", "se_hc3"),
)


def _inference(
    e: Evidence, *, divisor: float | None = None, df: float | None = None, level: float | None = None
) -> Rival:
    """The quantity with RSS over `divisor`, and with t's distribution on `df` degrees of freedom, at this level."""
    fit, exact = e.reference.fit, e.expected.exact
    divisor, df = (fit.df_resid if value is None else value for value in (divisor, df))
    level = e.case.level if level is None else level
    if min(divisor, df, fit.df_resid, level) <= 0:
        return None
    stretch = math.sqrt(fit.df_resid / divisor)
    if e.quantity in _POWERS_OF_SIGMA:
        return exact * stretch ** _POWERS_OF_SIGMA[e.quantity]
    if e.quantity == "p":
        return np.array([2 * _tail(abs(t) / stretch, df) for t in e.reference.expect("t").exact])
    if e.quantity in _INTERVALS:
        return _stretched(exact, stretch * _quantile(level, df) / _quantile(e.case.level, fit.df_resid))
    if e.quantity == "f_p" and math.isfinite(df) and math.isfinite(fit.f):
        return refimpl.f_tail(fit.f / stretch**2, fit.df_model, df)
    return {"df_resid": df, "adj_r2": 1 - (1 - exact) * stretch**2}.get(e.quantity)


def _tail(t: float, df: float) -> float:
    if not math.isfinite(t):
        return math.nan
    return refimpl.t_tail(t, df) if math.isfinite(df) else math.erfc(t / math.sqrt(2)) / 2


def _quantile(level: float, df: float) -> float:
    return refimpl.t_quantile((1 + level) / 2, df) if math.isfinite(df) else NormalDist().inv_cdf((1 + level) / 2)


def _stretched(intervals: Floats, factor: float | Floats) -> Floats:
    centre = intervals.mean(axis=1, keepdims=True)
    return np.asarray(centre + (intervals - centre) * factor)


def _formula(rival: Callable[[Evidence], Rival], *quantities: str) -> Test:
    return lambda e: (not quantities or e.quantity in quantities) and e.matches(rival(e))


def _counting(count: Callable[[Evidence], float]) -> Test:
    """A wrong count of degrees of freedom: in the variance, in the distribution, or in both."""

    def test(e: Evidence) -> bool | None:
        wrong = count(e)
        if wrong == e.reference.fit.df_resid:
            return False
        uses = [(wrong, None), (wrong, int(wrong)), (None, int(wrong))][: 3 if wrong == int(wrong) else 1]
        return _any(e.matches(_inference(e, divisor=divisor, df=df)) for divisor, df in uses)

    return test


def _any(outcomes: Iterable[bool | None]) -> bool | None:
    seen = set(outcomes)
    return True if True in seen else None if None in seen else False


def _another_problem(change: Callable[[Case], Case | None]) -> Test:
    """The right answer to a different question."""
    return lambda e: e.matches(_answer_to(change(e.case), e))


def _answer_to(other: Case | None, e: Evidence) -> Floats | None:
    try:
        return None if other is None else Reference(other, e.reference.declarations).expect(e.quantity).exact
    except InputError:  # such as no row left, or an overflow in float32
        return None


def _convention(id: str, sentence: str, section: str | None, **declaration: Any) -> Cause:
    def test(e: Evidence) -> bool:
        declared = Reference(e.case, replace(e.reference.declarations, **declaration)).expect(e.quantity)
        if math.isnan(e.judgement.exact) and not ("r2_of_constant_y" in declaration and e.judgement.got in (0, 1)):
            return False
        bounded = np.isfinite((declared.high - declared.low)[e.judgement.index])
        return bool(bounded and accepted(e.got, declared.low, declared.high).all())

    return Cause(id, sentence, test, section, declaration)


def _reweighted(power: float) -> Test:
    def test(e: Evidence) -> bool | None:
        weights = e.case.weights
        if weights is None or np.ptp(weights) == 0:  # equal weights are changed alike by many faults
            return False if weights is None else None
        return e.matches(_answer_to(replace(e.case, weights=weights**power), e))

    return test


def _rows(kept: Callable[[int], range]) -> Test:
    def change(case: Case) -> Case | None:
        rows = kept(case.n)
        return case.take(np.array(rows)) if 0 < len(rows) < case.n else None

    return _another_problem(change)


def _zero_filled(case: Case) -> Case | None:
    return None if case.complete.all() else replace(case, x=np.nan_to_num(case.x), y=np.nan_to_num(case.y))


def _distinct_rows(case: Case) -> Case | None:
    rows = np.unique(np.column_stack([case.x, case.y]), axis=0, return_index=True)[1]
    return case.take(rows) if len(rows) < case.n else None


def _stored_in_float32(e: Evidence) -> bool | None:
    short = cast(cast(e.case, "float32"), "float64")
    changes = (short, replace(short, y=e.case.y), replace(e.case, y=short.y))
    return _any(e.matches(_answer_to(changed, e)) for changed in changes)


def _with_intercept(e: Evidence) -> Rival:
    if e.case.intercept:
        return None
    exact = Reference(replace(e.case, intercept=True), e.reference.declarations).expect(e.quantity).exact
    return exact[1:] if e.quantity == "coef" else exact


def _r2_about(e: Evidence, centre: float) -> Rival:
    fit, used = e.reference.fit, e.case.complete
    weights = 1 if e.case.weights is None else e.case.weights[used]
    return float(1 - fit.rss / np.sum(weights * (e.case.y[used] - centre) ** 2))


def _unweighted_r2(e: Evidence) -> bool | None:
    if e.quantity != "r2" or e.case.weights is None:
        return False
    fit, y = e.reference.fit, e.case.y[e.case.complete]
    centre = y.mean() * e.case.intercept
    total = np.sum((y - centre) ** 2)
    rivals = (_r2_about(e, centre), 1 - fit.rss / total, 1 - np.sum(fit.residuals**2) / total)
    return _any(e.matches(rival) for rival in rivals)


def _unit_variance(e: Evidence) -> Rival:
    """t·√(1 + se²) in place of t·√(σ² + se²)."""
    quantile = _quantile(e.case.level, max(e.reference.fit.df_resid, 1))
    mean_se = np.diff(e.reference.expect("mean_interval").exact) / (2 * quantile)
    return _stretched(e.expected.exact, np.hypot(1, mean_se) / np.hypot(e.reference.fit.sigma, mean_se))


def _swapped_f(e: Evidence) -> Rival:
    fit = e.reference.fit
    return refimpl.f_tail(fit.f, fit.df_resid, fit.df_model) if math.isfinite(fit.f) else None


def _mix_ups() -> Iterator[Cause]:
    def confusing(asked: str, given: str) -> Cause:
        test = _formula(lambda e: e.reference.expect(given).exact, asked)
        section = "prediction-interval" if "interval" in asked else None
        return Cause("another-quantity", f"it returns {given} in place of {asked}", test, section)

    for alike in _MIX_UPS:
        yield from (confusing(asked, given) for asked in alike for given in alike if given != asked in QUANTITIES)


def _wrong_counts() -> Iterator[Cause]:
    def wrong_df(formula: str, count: Callable[[int, int], int]) -> Cause:
        counts = _counting(lambda e: count(e.reference.fit.n, e.reference.fit.rank))

        def test(e: Evidence) -> bool | None:  # unused rows, or a column lost on hard data, would shift the count too
            fit = e.reference.fit
            return counts(e) if (fit.n, fit.rank) == (e.case.n, e.case.p) and e.reference.condition < 1e3 else None

        return Cause("wrong-df", f"it uses {formula} degrees of freedom in place of n − p", test, "sigma")

    yield wrong_df("n", lambda n, p: n)
    yield wrong_df("n − 1", lambda n, p: n - 1)
    yield wrong_df("n − 2", lambda n, p: n - 2)
    yield wrong_df("n − p − 1", lambda n, p: n - p - 1)
    yield wrong_df("n − p + 1", lambda n, p: n - p + 1)
    rows = _counting(lambda e: e.case.n - e.reference.fit.rank)
    yield Cause("unused-rows-counted", "rows with zero weight or a missing value count as observations", rows, "sigma")
    total = _counting(lambda e: (e.case.n if e.case.weights is None else e.case.weights.sum()) - e.case.p)
    yield Cause("weights-as-counts", "weights count as numbers of observations", total, "sigma")


def _lost_rows() -> Iterator[Cause]:
    def blocks(size: int) -> Iterator[Cause]:
        yield Cause("rows-ignored", f"rows past the first {size} are ignored", _rows(lambda n: range(min(n, size))))
        whole = _rows(lambda n: range(n - n % size))
        yield Cause("rows-ignored", f"rows past the last whole block of {size} are ignored", whole)

    yield Cause("rows-ignored", "the last row is ignored", _rows(lambda n: range(n - 1)))
    yield Cause("rows-ignored", "the first row is ignored", _rows(lambda n: range(1, n)))
    yield Cause("rows-ignored", "repeated rows count once", _another_problem(_distinct_rows))
    for size in _BLOCKS:
        yield from blocks(size)


CONVENTIONS = (
    _convention("divides-by-n", "the error variance divides RSS by n, not by n − p", "sigma", error_variance="n"),
    _convention(
        "centred-r2", "R² is centred although the model has no intercept", "r2", r2_without_intercept="centred"
    ),
    _convention("sigma-not-counted", "σ is not counted as a parameter", None, aic_counts_sigma=False),
    _convention("constant-y-r2", "R² is set to 0 or 1 for a constant y", "r2", r2_of_constant_y="zero-or-one"),
)

ALIASED_COLUMNS = Cause(
    "aliased-columns-counted",
    "redundant columns count as parameters",
    _counting(lambda e: e.reference.fit.n - e.case.p),
    "sigma",
)

FORMULAS = (
    *_mix_ups(),
    *_wrong_counts(),
    Cause(
        "normal-for-t",
        "it uses the normal distribution in place of Student's t",
        _formula(lambda e: _inference(e, df=math.inf), "p", *_INTERVALS),
        "t-test",
    ),
    Cause("one-sided", "the p-value is one-sided", _formula(lambda e: e.expected.exact / 2, "p"), "t-test"),
    Cause(
        "one-sided",
        "the quantile of t is taken at the level, not at (1 + level) / 2",
        lambda e: None if e.case.level <= 0.5 else e.matches(_inference(e, level=2 * e.case.level - 1)),
        "confint",
    ),
    Cause("level-ignored", "the level is always 0.95", _formula(lambda e: _inference(e, level=0.95)), "confint"),
    Cause(
        "unit-variance",
        "the prediction interval adds 1 in place of σ²",
        _formula(_unit_variance, "prediction_interval"),
        "prediction-interval",
    ),
    Cause("swapped-df", "F's two degrees of freedom are swapped", _formula(_swapped_f, "f_p"), "f-test"),
    Cause("uncentred-r2", "R² is not centred, despite the intercept", _formula(lambda e: _r2_about(e, 0), "r2"), "r2"),
    Cause("unweighted-r2", "the weights are left out of R², or out of a part of it", _unweighted_r2, "r2"),
    Cause(
        "divides-by-n",
        "the covariance divides by n, not by n − 1",
        _formula(lambda e: e.expected.exact * (1 - 1 / e.reference.fit.n), "cov"),
        "slope",
    ),
    Cause(
        "minor-axis",
        "it takes the eigenvector of the smaller eigenvalue",
        _formula(lambda e: -1 / e.expected.exact, "pca_slope"),
        "pca-line",
    ),
    Cause("sign-lost", "it returns the absolute value", _formula(lambda e: np.abs(e.expected.exact))),
    Cause("sign-flipped", "the sign is reversed", _formula(lambda e: -e.expected.exact)),
    Cause("root-missing", "it returns the square: a square root is missing", _formula(lambda e: e.expected.exact**2)),
    Cause("root-taken", "it returns the square root", _formula(lambda e: np.sqrt(e.expected.exact))),
    Cause(
        "intercept-last",
        "the intercept comes last, and should come first",
        _formula(lambda e: np.roll(e.expected.exact, -1, axis=0), "coef", "se", "t", "p", "confint"),
    ),
    Cause(
        "intercept-forced",
        "an intercept is fitted although case.intercept is false (answer None to skip such cases)",
        _formula(_with_intercept),
        "implicit-intercept",
    ),
    Cause("weights-ignored", "the weights are ignored", _reweighted(0)),
    Cause("weights-squared", "rows are multiplied by their weights, not by the weights' square roots", _reweighted(2)),
    Cause("weights-rooted", "it weights by the square roots of the weights", _reweighted(0.5)),
    Cause("missing-as-zero", "missing values are read as 0", _another_problem(_zero_filled)),
    Cause(
        "float32",
        "the input is rounded to float32",
        _stored_in_float32,
        "rounding",
        {"precision": "float32"},
    ),
    *_lost_rows(),
)
