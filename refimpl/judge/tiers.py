"""The tier that a case's own numbers put it in. Shrunk and searched cases are held to it, and the corpus too."""

from dataclasses import dataclass, replace

import numpy as np

from refimpl.judge.comparable import design
from refimpl.judge.tolerance import Reference
from refimpl.suite.case import GATING_TIERS, Case, Tier


@dataclass(frozen=True)
class _Limits:
    magnitude: float  # of any column, and its inverse
    condition: float  # of the column-scaled design
    noise: float  # the least ratio of the residuals' norm to y's


_TEXTBOOK = _Limits(magnitude=1e22, condition=1e3, noise=1e-4)
_TEXTBOOK_UNITS = 1e8  # the largest ratio between two columns of the design, or between two weights
_TEXTBOOK_T = 1e-5  # below this, rounding may turn F negative and its p-value NaN
# Fourth powers stay in range, a cut-off of rows × ε on scaled columns stays clear, and RSS is more than rounding.
_PRACTICAL = _Limits(magnitude=1e30, condition=1e10, noise=1e-14)
_PRACTICAL_FLOAT32 = _Limits(magnitude=1e8, condition=1e3, noise=1e-5)
_PRACTICAL_WEIGHTS = 1e12


def tier_of(reference: Reference) -> Tier:
    case = reference.case
    weights = np.ones(case.n) if case.weights is None else case.weights
    used = case.take(case.complete & (weights > 0))
    if _is_degenerate(reference, used):
        return "degenerate"
    columns, weights = np.abs(design(used)).max(axis=0), weights[weights > 0]
    sizes = np.concatenate([columns, [np.abs(used.y).max(), weights.max()]])
    magnitude, spread = max(sizes.max(), 1 / sizes.min()), weights.max() / weights.min()
    practical = _PRACTICAL_FLOAT32 if _in_float32(reference) else _PRACTICAL
    if magnitude > practical.magnitude or reference.condition > practical.condition or spread > _PRACTICAL_WEIGHTS:
        return "extreme"
    noise = np.sqrt(
        reference.fit.rss / np.sum(used.y.astype(float) ** 2 * (1 if used.weights is None else used.weights))
    )
    if noise < practical.noise:
        return "degenerate"
    mild = magnitude <= _TEXTBOOK.magnitude and reference.condition <= _TEXTBOOK.condition and noise >= _TEXTBOOK.noise
    mild &= case.weights is None or bool(case.weights.all())  # some libraries refuse a weight of 0
    mild &= np.abs(reference.fit.t[int(case.intercept) :]).min() > _TEXTBOOK_T
    return "textbook" if mild and max(columns.max() / columns.min(), spread) <= _TEXTBOOK_UNITS else "practical"


def for_precision(reference: Reference) -> Case:
    """The case, moved out of the gating tiers if the subject works in float32 and it is too hard for that."""
    case = reference.case
    if case.tier in GATING_TIERS and _in_float32(reference) and (tier := tier_of(reference)) not in GATING_TIERS:
        return replace(case, tier=tier)
    return case


def must_answer(reference: Reference) -> bool:
    """Whether every diagnostic is defined, so that no routine has a reason to raise an error."""
    return reference.fit.df_resid > 1 and reference.fit.leverage.max() < 1


def _in_float32(reference: Reference) -> bool:
    return reference.declarations.epsilon(reference.case) > float(np.finfo(float).eps)


def _is_degenerate(reference: Reference, used: Case) -> bool:
    fit = reference.fit
    if used.k == 0 or fit.rank < used.p or fit.df_resid < 1 or fit.n < 3:
        return True
    if (used.x == used.x[0]).all(axis=0).any() or (used.y == used.y[0]).all():
        return True
    # Some libraries take columns that add up to a constant for an intercept.
    return not used.intercept and Reference(replace(used, intercept=True), reference.declarations).fit.rank == used.p
