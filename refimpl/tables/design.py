"""R's model matrix: which columns each term gets, and what they are called."""

import math
import operator
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from typing import Any

import numpy as np

from refimpl.errors import InputError
from refimpl.exact.columns import Column, ones
from refimpl.exact.number import Mask
from refimpl.model.fit import Fit
from refimpl.model.layout import INTERCEPT, Layout, check_size
from refimpl.model.sample import Sample
from refimpl.model.totals import Totals
from refimpl.tables import polynomials
from refimpl.tables.expressions import Expression, names_in
from refimpl.tables.factors import NUMBER, Census, Factor
from refimpl.tables.frames import new_rows
from refimpl.tables.model import Model, Variables, missing_in
from refimpl.tables.table import Part, as_factor, row_count, rows_of
from refimpl.tables.transforms import Variable, suffixes

CELLS_IN_A_PIECE = 1 << 23
MAX_ORDERED_LEVELS = 95  # as in R
POLYNOMIAL_NAMES = (".L", ".Q", ".C")


@dataclass(frozen=True)
class Coding:
    """How one variable enters one term."""

    variable: Expression
    levels: tuple[str, ...] = ()  # none for numbers
    contrasted: bool = False  # the model spans the mean of the levels already, so they need one column fewer
    ordered: bool = False

    @property
    def names(self) -> list[str]:
        return [f"{self.variable}{suffix}" for suffix in self._suffixes()]

    def _suffixes(self) -> Sequence[str]:
        if not self.levels:
            return suffixes(self.variable)
        if self.contrasted and self.ordered:
            return [*POLYNOMIAL_NAMES, *(f"^{degree}" for degree in range(4, len(self.levels)))][: len(self.levels) - 1]
        return self.levels[self.contrasted :]

    def columns(self, value: Variable) -> list[Column]:
        if not self.levels:
            if isinstance(value, Factor):
                raise InputError(f"{self.variable} must hold numbers, as it did in the fit")
            return value
        codes = as_factor(value if isinstance(value, Factor) else value[0], str(self.variable)).codes_among(self.levels)
        if self.contrasted and self.ordered:
            return [contrast[codes] for contrast in polynomials.contrasts(len(self.levels))]
        return [Column.of(codes == level) for level in range(self.contrasted, len(self.levels))]


class Design:
    def __init__(self, model: Model, censuses: Mapping[Expression, Census]) -> None:
        self.model = model
        self.levels = {variable: census.levels() for variable, census in censuses.items()}
        self.terms = _codings(model, self.levels, {v for v, census in censuses.items() if census.style.ordered})
        self.widths = [math.prod(len(coding.names) for coding in term) for term in self.terms]
        check_size(model.terms.intercept + sum(self.widths))

    @cached_property
    def names(self) -> list[str]:
        """Of the predictors. Within a term the first variable changes fastest."""
        return [":".join(names) for term in self.terms for names in _crossed([coding.names for coding in term])]

    def layout(self) -> Layout:
        model = self.model
        labels = [":".join(map(str, term)) for term in model.terms.terms]
        weights = "" if model.weights is None else f", weights = {model.weights}"
        return Layout(
            names=(INTERCEPT, *self.names) if model.terms.intercept else tuple(self.names),
            terms=tuple(zip(labels, self.widths, strict=True)),
            intercept=model.terms.intercept,
            response=str(model.terms.response),
            call=f"lm(formula = {model.formula}{weights})",
            encode=self.encode,
        )

    def sample(self, variables: Variables) -> Sample:
        # The sample finds missing numbers itself. Factors' columns cannot show them, and removed variables have none.
        numbers = set(self.model.used) - set(self.levels)
        unseen = missing_in(*(value for variable, value in variables.predictors.items() if variable not in numbers))
        predictors = self._columns(variables.predictors)
        return Sample.of(predictors, _blanked(variables.response, unseen), variables.weights)

    def pieces(self, part: Part) -> list[Part]:
        """A part in runs of rows whose columns take little memory."""
        step = CELLS_IN_A_PIECE // (len(self.names) + 2)
        return [rows_of(part, slice(start, start + step)) for start in range(0, max(1, row_count(part)), step)]

    @property
    def inputs(self) -> list[str]:
        """The names that new data must have."""
        return [name for name in names_in(*self.model.used) if name in self.model.columns]

    @property
    def labelled(self) -> list[str]:
        """Those of the inputs whose levels are not all numbers or truth values."""
        plain = re.compile(f"{NUMBER}|TRUE|FALSE")
        return names_in(*(v for v, levels in self.levels.items() if not all(map(plain.fullmatch, levels))))

    def encode(self, new: Any) -> list[Column]:
        """A column of ones and the predictors, for new data."""
        part = new_rows(new, self.inputs)
        evaluator = self.model.evaluator(part)
        values = {variable: evaluator.variable(variable) for variable in self.model.used}
        for variable, levels in self.levels.items():
            factor = evaluator.factor(variable)
            if len(unknown := factor.codes[(factor.codes >= 0) & (factor.codes_among(levels) < 0)]):
                raise InputError(f"{variable} has the level {factor.labels[unknown[0]]!r}, which the fit has not seen")
            values[variable] = factor
        return [_blanked(ones(row_count(part)), missing_in(*values.values())), *self._columns(values)]

    def _columns(self, values: Mapping[Expression, Variable]) -> list[Column]:
        coded = {coding: coding.columns(values[coding.variable]) for coding in set().union(*self.terms)}
        products = (reduce(operator.mul, each) for term in self.terms for each in _crossed([coded[c] for c in term]))
        return [Column.of(column, name) for column, name in zip(products, self.names, strict=True)]


class FormulaFit(Fit):
    """A fit that knows the design that it came from."""

    def __init__(self, design: Design, data: Sample | Totals) -> None:
        super().__init__(design.layout(), data)
        self.design = design


def _codings(
    model: Model, levels: Mapping[Expression, tuple[str, ...]], ordered: set[Expression]
) -> list[list[Coding]]:
    """R's rule: a factor is contrasted if its term without it is empty or lies within an earlier term.

    In a model without an intercept, the first factor to be contrasted keeps all its levels instead.
    """
    for variable in ordered:
        if len(levels[variable]) > MAX_ORDERED_LEVELS:
            raise InputError(f"{variable} has more ordered levels than the limit of {MAX_ORDERED_LEVELS}")
    has_constant, earlier, terms = model.terms.intercept, [set[Expression]()], []
    for term in model.terms.terms:
        codings = []
        for variable in term:
            if variable not in levels:
                codings.append(Coding(variable))
                continue
            spanned = any((set(term) - {variable}) <= other for other in earlier)
            codings.append(Coding(variable, levels[variable], spanned and has_constant, variable in ordered))
            has_constant = True
        earlier.append(set(term))
        terms.append(codings)
    return terms


def _crossed(choices: list[list[Any]]) -> list[tuple[Any, ...]]:
    return [combination[::-1] for combination in product(*reversed(choices))]


def _blanked(column: Column, rows: Mask | None) -> Column:
    if rows is None:
        return column
    return Column(tuple((scale, np.where(rows, np.nan, values)) for scale, values in column.parts), column.name)
