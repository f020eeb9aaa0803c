"""Exact F tests of linear hypotheses and of nested models."""

import numpy as np

from refimpl.errors import InputError
from refimpl.exact.balls import entries
from refimpl.exact.closed import ZERO
from refimpl.exact.columns import Column, ones
from refimpl.exact.number import Objects
from refimpl.exact.sources import NAN, product, rationals
from refimpl.exact.system import pivots
from refimpl.formulas import inference, variation
from refimpl.model.estimates import Estimates, ExactFTest
from refimpl.model.observed import Observed

_OTHER_ROWS = "the two models must be fitted to the same rows, response and weights"


def linear_hypothesis(fit: Estimates, matrix: Objects, rhs: Objects) -> ExactFTest:
    """The test of Lβ = r. Redundant rows count once, and the result is NaN if Lβ is not estimable."""
    independent = pivots(matrix.T)
    if len(pivots(np.column_stack([matrix, rhs]).T)) > len(independent):
        raise InputError("the rows of the hypothesis contradict each other")
    constraints = np.full((len(independent), fit.system.size), ZERO, object)
    constraints[:, fit.columns] = matrix[independent]
    if not independent or (constraints.dot(fit.system.null_space) != 0).any():
        return fit.f_test(NAN, len(independent))
    departures = product(constraints, fit.beta) - rationals(rhs[independent])
    return fit.f_test(inference.hypothesis_sum_of_squares(fit.system, constraints, departures), len(independent))


def nested(larger: Estimates, smaller: Estimates) -> ExactFTest:
    """The test of what the larger model adds."""
    corners = np.ix_([0, -1], [0, -1])
    if larger.n != smaller.n or (larger.totals.gram[corners] != smaller.totals.gram[corners]).any():
        raise InputError(_OTHER_ROWS)
    if smaller.rank > larger.rank:
        raise InputError("the model to compare with must be the smaller one")
    return larger.f_test(variation.explained_sum_of_squares(smaller.rss, larger.rss), larger.rank - smaller.rank)


def check_nesting(larger: Observed, smaller: Observed) -> None:
    """Refuse unless the rows agree, and the larger model can fit each column of the smaller one perfectly."""
    big, small = larger.sample.table, smaller.sample.table
    if len(big) != len(small) or any(
        (ours - theirs).signs().any() for ours, theirs in zip(_shared(larger), _shared(smaller), strict=True)
    ):
        raise InputError(_OTHER_ROWS)
    if (weightless := larger.sample.weightless) is not None:
        big, small = big[np.flatnonzero(~weightless)], small[np.flatnonzero(~weightless)]
    own, other = larger.estimates.system.kept, smaller.estimates.system.kept
    mixed = entries(big.cross(small))[np.ix_(own, other)]
    inner, outer = entries(big.cross(big))[np.ix_(own, own)], entries(small.cross(small))[np.ix_(other, other)]
    if other and len(pivots(np.block([[inner, mixed], [mixed.T, outer]]))) > len(own):
        raise InputError("the models are not nested: the smaller has a column that the larger cannot express")


def _shared(fit: Observed) -> tuple[Column, Column]:
    sample = fit.sample
    return sample.response, ones(len(sample.table)) if sample.weights is None else sample.weights
