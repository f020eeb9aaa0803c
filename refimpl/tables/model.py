"""A formula bound to a table's columns, and its variables evaluated on one part of that table."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Self

from refimpl.errors import InputError
from refimpl.exact.columns import Column
from refimpl.exact.number import Mask
from refimpl.tables.expressions import Call, Expression, Name, names_in, walk
from refimpl.tables.factors import Census, Factor
from refimpl.tables.polynomials import Moments
from refimpl.tables.reading import Reading
from refimpl.tables.table import Part, find_column
from refimpl.tables.terms import DOT, Terms, expand, sides
from refimpl.tables.transforms import CONSTANTS, FACTOR_FUNCTIONS, Evaluator, Variable, arguments, needs_moments


@dataclass(frozen=True)
class Variables:
    """R's model frame, for one part."""

    predictors: Mapping[Expression, Variable]
    response: Column
    weights: Column | None

    @cached_property
    def incomplete(self) -> Mask | None:
        return missing_in(self.response, self.weights, *self.predictors.values())

    def censuses(self, used: Sequence[Expression]) -> dict[Expression, Census]:
        """Of the factors among `used`, in the complete rows."""
        factors = {variable: value for variable in used if isinstance(value := self.predictors[variable], Factor)}
        rows = slice(None) if not factors or self.incomplete is None else ~self.incomplete
        return {variable: Census.of(str(variable), factor[rows]) for variable, factor in factors.items()}


@dataclass(frozen=True)
class Model:
    formula: Expression
    terms: Terms
    weights: Expression | None
    columns: Mapping[str, str]  # from a name in the formula to the table's own spelling of it
    decimals: bool
    factors: frozenset[str]  # the columns that an option has made factors
    moments: Mapping[Call, Moments] = field(default_factory=dict)

    @classmethod
    def bind(cls, formula: Expression, weights: Expression | None, names: Sequence[str], reading: Reading) -> Self:
        given = [formula] if weights is None else [formula, weights]
        columns = {
            name: find_column(name, names)
            for name in names_in(*given)
            if name != DOT.text and (name in names or name not in CONSTANTS)
        }
        typed = {column: name for name, column in columns.items()}
        on_the_left = {columns.get(name) for name in names_in(sides(formula)[0])}
        others = [typed.get(column, column) for column in names if column not in on_the_left]
        terms = expand(formula, others)
        columns |= {name: find_column(name, names) for name in names_in(*terms.variables) if name in others}
        if not any(name in columns for name in names_in(terms.response)):
            raise InputError(f"the response {terms.response} names no column of the table")
        for call in _calls(*given):
            if call.function != "c":
                arguments(call)
        factors = frozenset(find_column(name, names) for name in reading.factor)
        return cls(formula, terms, weights, columns, reading.decimals, factors)

    @property
    def used(self) -> list[Expression]:
        """The variables that occur in some term."""
        in_terms = {variable for term in self.terms.terms for variable in term}
        return [variable for variable in self.terms.variables if variable in in_terms]

    @property
    def wanted(self) -> list[str]:
        return list(dict.fromkeys(self.columns.values()))

    @property
    def labelled(self) -> set[str]:
        """The columns that may hold anything: those that the formula makes factors, or removes again."""
        made = [arguments(call)["x"] for call in _calls(self.formula) if call.function in FACTOR_FUNCTIONS]
        removed = set(self.terms.variables) - {self.terms.response, *self.used}
        return {self.columns.get(name.text, "") for name in (*made, *removed) if isinstance(name, Name)}

    def awaited(self) -> list[Call]:
        """The calls whose moments can be taken next, by a pass over the table."""
        expressions = (*self.terms.variables, *([] if self.weights is None else [self.weights]))
        unknown = {call: None for call in _calls(*expressions) if needs_moments(call) and call not in self.moments}
        return [call for call in unknown if not any(inner in unknown for inner in _calls(*call.operands))]

    def awaited_moments(self, part: Part) -> dict[Call, Moments]:
        return {call: self._evaluator(part).moments(call) for call in self.awaited()}

    def knowing(self, moments: Mapping[Call, Moments]) -> Self:
        return replace(self, moments={**self.moments, **moments})

    def variables(self, part: Part) -> Variables:
        evaluator = self._evaluator(part)
        response = evaluator.column(self.terms.response)
        mentioned = [*self.terms.variables[1:], *(set(self.used) & {self.terms.response})]
        predictors = {variable: evaluator.variable(variable) for variable in mentioned}
        return Variables(predictors, response, None if self.weights is None else evaluator.column(self.weights))

    def _evaluator(self, part: Part) -> Evaluator:
        return self.evaluator({name: part[column] for name, column in self.columns.items()})

    def evaluator(self, named: Part) -> Evaluator:
        """For columns that go by the formula's own names."""
        factors = {name for name, column in self.columns.items() if column in self.factors}
        return Evaluator(named, self.moments, factors, decimals=self.decimals)


def missing_in(*variables: Variable | Column | None) -> Mask | None:
    """The rows in which any of these is missing, if there are such rows."""
    columns = (
        each for value in variables if value is not None for each in (value if isinstance(value, list) else [value])
    )
    masks = [mask for column in columns if (mask := column.missing) is not None]
    return reduce(operator.or_, masks) if masks else None


def _calls(*expressions: Expression) -> Iterator[Call]:
    return (part for expression in expressions for part in walk(expression) if isinstance(part, Call))
