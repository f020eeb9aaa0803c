"""A fit by passes over the parts of a table. Exact totals add, so it has the bits of the fit in memory."""

import operator
from functools import cache, cached_property, partial, reduce
from typing import Any

import numpy as np
from flint import arb, ctx

from refimpl.exact.balls import Balls
from refimpl.exact.closed import IRRATIONAL
from refimpl.exact.number import Exact, Objects, Operand, Source
from refimpl.exact.precision import others_may_work, working_precision
from refimpl.exact.rowwise import log_of_product
from refimpl.exact.sources import NAN
from refimpl.formulas import moments
from refimpl.model.fit import Fit
from refimpl.model.observed import Observed
from refimpl.model.totals import Totals
from refimpl.tables.design import Design, FormulaFit
from refimpl.tables.model import Model
from refimpl.tables.passes import Passes
from refimpl.tables.selection import ranked_residuals
from refimpl.tables.table import Part, joined

TOTALS = "totals"
FEW_ROWS = 10_000
LISTED_RESIDUALS = 5  # with no more degrees of freedom than this, R's summary lists every residual


def fit_by_passes(model: Model, passes: Passes) -> FormulaFit:
    while model.awaited():
        model = model.knowing(passes.total(model.awaited_moments, "moments"))
    survey = passes.total(partial(_survey, model), "reading")
    totals = survey.pop(TOTALS, None)
    design = Design(model, survey)
    if survey:
        totals = passes.total(partial(_totals, design), "fitting")
    fit = StreamedFit(design, totals, passes)
    if passes.repeatable and fit.df_resid <= LISTED_RESIDUALS and totals.rows + totals.dropped <= FEW_ROWS:
        return FormulaFit(design, design.sample(model.variables(joined(passes.total(_listed, "residuals")))))
    return fit


class StreamedFit(FormulaFit):
    """It keeps no rows. The residuals' quartiles and a weighted likelihood take further passes when they are read."""

    def __init__(self, design: Design, totals: Totals, passes: Passes) -> None:
        super().__init__(design, totals)
        self._passes = passes

    @cached_property
    def observed(self) -> Observed:
        return _ObservedByPasses(Fit(self.layout, self.totals), self.design, self._passes)

    @property
    def can_rank_residuals(self) -> bool:
        return self._passes.repeatable


class _ObservedByPasses(Observed):
    def __init__(self, whole: Fit, design: Design, passes: Passes) -> None:
        super().__init__(whole.estimates, None)
        self._whole, self._design, self._passes = whole, design, passes

    def ranked_residual(self, rank: int) -> Exact:
        return self._ranked[rank]

    @cached_property
    def _ranked(self) -> dict[int, Exact]:
        """All the ranks that the five numbers ask for, sought in the same passes."""
        ranks = []

        def note(rank: int) -> Exact:
            ranks.append(rank)
            return NAN

        moments.five_numbers(note, self.estimates.totals.rows)
        return ranked_residuals(self._whole, self._design, self._passes, ranks)

    def sum_log_weights(self) -> Operand:
        if self._design.model.weights is None:
            return 0

        @cache
        def ball(precision: int) -> arb:
            with others_may_work():
                low, high = self._passes.total(partial(_log_weights, self._design, precision), "weights")
            return arb(low).union(arb(high))

        return Source(None, lambda _: ball(ctx.prec), lambda _: IRRATIONAL)


def _survey(model: Model, part: Part) -> dict[Any, Any]:
    """The levels that a part uses. If it has no factors there is nothing to agree on, and its totals come at once."""
    variables = model.variables(part)
    if censuses := variables.censuses(model.used):
        return censuses
    design = Design(model, {})
    return {TOTALS: Totals.of(design.sample(variables)) if len(design.pieces(part)) == 1 else _totals(design, part)}


def _totals(design: Design, part: Part) -> Totals:
    samples = (design.sample(design.model.variables(piece)) for piece in design.pieces(part))
    return reduce(operator.add, map(Totals.of, samples))


def _listed(part: Part) -> list[Part]:
    return [part]


def _log_weights(design: Design, precision: int, part: Part) -> Objects:
    """Bounds on Σ log w over a part's rows, as fractions, which can travel between workers."""
    variables = design.model.variables(part)
    assert variables.weights is not None
    weights = variables.weights if variables.incomplete is None else variables.weights[~variables.incomplete]
    with working_precision(precision):
        ball = Balls()(log_of_product(weights.exact(), np.flatnonzero(weights.signs())))
        return np.array([ball.lower().fmpq(), ball.upper().fmpq()], object)
