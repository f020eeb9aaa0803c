"""Evaluates a formula's variables on one part of a table, with the few functions that a formula may call."""

import math
import operator
import warnings
from collections.abc import Callable, Collection, Mapping
from functools import cache, reduce

import numpy as np
from flint import fmpq

from refimpl.errors import InputError
from refimpl.exact.columns import Column, rational
from refimpl.exact.number import Floats
from refimpl.tables import elementary
from refimpl.tables.expressions import Call, Expression, Logical, Name, Number, Operation, Text, walk
from refimpl.tables.factors import Factor, Style
from refimpl.tables.frames import factor_of_numbers, label_of
from refimpl.tables.polynomials import Moments, combination, powers
from refimpl.tables.table import Part, Values, row_count

MAX_POWER = 100
MAX_POLY_DEGREE = 25
CONSTANTS = {"pi": fmpq(*math.pi.as_integer_ratio())}  # unless a column has the name
COMPARISONS = {
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
EXACT_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
# What each function's arguments are called, and so in which order they may be given.
PARAMETERS = {
    **dict.fromkeys(("I", "abs", "sqrt", "as.numeric", "scale", *elementary.FUNCTIONS), ("x",)),
    **dict.fromkeys(("as.factor", "as.ordered", "C"), ("x",)),
    **dict.fromkeys(("mean", "sd"), ("x", "na.rm")),
    "log": ("x", "base"),
    "factor": ("x", "levels", "ordered"),
    "ordered": ("x", "levels"),
    "relevel": ("x", "ref"),
    "poly": ("x", "degree", "raw"),
}
FACTOR_FUNCTIONS = ("factor", "as.factor", "C", "ordered", "as.ordered", "relevel")

Variable = Factor | list[Column]
Numeric = Column | fmpq


def arguments(call: Call) -> dict[str, Expression]:
    """A call's operands by the names of its parameters."""
    if call.function not in PARAMETERS:
        raise InputError(f"a formula cannot call {call.function}(): it knows {', '.join(sorted(PARAMETERS))}")
    parameters = PARAMETERS[call.function]
    unnamed = (parameter for parameter in parameters if parameter not in call.keywords)
    bound = {key or next(unnamed, ""): operand for key, operand in zip(call.keywords, call.operands, strict=True)}
    if "x" not in bound or len(bound) < len(call.operands) or not set(bound) <= set(parameters):
        raise InputError(f"cannot understand {call}: {call.function}() takes {', '.join(parameters)}")
    return bound


def suffixes(variable: Expression) -> list[str]:
    """What R appends to a numeric variable's label, for each of its columns."""
    degree = _degree(variable) if isinstance(variable, Call) and variable.function == "poly" else 1
    return [str(power + 1) for power in range(degree)] if degree > 1 else [""]


def needs_moments(expression: Expression) -> bool:
    """Whether it is a call whose value in one row depends on all rows."""
    match expression:
        case Call("poly"):
            return not _flag(expression, "raw")
        case Call("mean" | "sd" | "scale"):
            return True
    return False


def _degree(call: Call) -> int:
    match arguments(call).get("degree"):
        case None:
            return 1
        case Number(value) if value == int(value) and 1 <= value <= MAX_POLY_DEGREE:
            return int(value)
    raise InputError(f"the degree of {call} must be a whole number from 1 to {MAX_POLY_DEGREE}")


def _flag(call: Call, name: str) -> bool:
    if isinstance(flag := arguments(call).get(name, Logical("FALSE")), Logical):
        return flag.value
    raise InputError(f"{name} must be TRUE or FALSE in {call}")


def _literal(expression: Expression) -> str:
    """The label of a level."""
    match expression:
        case Text(value):
            return value
        case Number(value):
            return str(label_of(value))
        case Logical() | Operation("-", (Number(),)):
            return str(expression)
    raise InputError(f'a level is a number or quoted text, as in "{expression}"')


class Evaluator:
    def __init__(
        self, part: Part, moments: Mapping[Call, Moments], factors: Collection[str], *, decimals: bool
    ) -> None:
        self._part, self._rows, self._moments, self._decimals = part, row_count(part), moments, decimals
        self._columns = cache(lambda name: _column(part[name], str(Name(name)), as_factor=name in factors))

    def variable(self, expression: Expression) -> Variable:
        if isinstance(expression, Call) and expression.function == "poly":
            return self._poly(expression)
        value = self._value(expression)
        return value if isinstance(value, Factor) else [self._as_column(value, expression)]

    def column(self, expression: Expression) -> Column:
        return self._as_column(self._number(expression), expression)

    def moments(self, call: Call) -> Moments:
        return Moments.of(self.column(arguments(call)["x"]), _degree(call))

    def _as_column(self, number: Numeric, expression: Expression) -> Column:
        column = number if isinstance(number, Column) else Column.of(np.ones(self._rows)) * number
        return Column.of(column, str(expression))

    def _number(self, expression: Expression) -> Numeric:
        value = self._value(expression)
        if not isinstance(value, Factor):
            return value
        if not value.style.logical and (value.codes >= 0).any():
            example = value.labels[value.codes.max()]
            raise InputError(f"{expression} must hold numbers, but holds labels such as {example[:40]!r}")
        return Column.of(np.where(value.codes < 0, np.nan, value.codes))

    def _value(self, expression: Expression) -> Numeric | Factor:
        match expression:
            case Name(name) if name in self._part:
                return self._columns(name)
            case Name(name) if name in CONSTANTS:
                return CONSTANTS[name]
            case Number(value):
                return rational(value if self._decimals or value == int(value) else float(value), "a number")
            case Logical():
                return fmpq(int(expression.value))
            case Operation():
                return self._operate(expression)
            case Call():
                return self._call(expression)
        raise InputError(f"{expression} cannot stand where a number is due; a column's name goes in back-quotes")

    def _operate(self, operation: Operation) -> Numeric | Factor:
        match operation.symbol, operation.operands:
            case "(" | "+", (operand,):
                return self._value(operand)
            case "-", (operand,):
                return -self._number(operand)
            case symbol, operands if symbol in EXACT_OPERATIONS:
                return reduce(EXACT_OPERATIONS[symbol], map(self._number, operands))
            case "/", (dividend, divisor):
                if isinstance(constant := self._number(divisor), fmpq) and constant:
                    return self._number(dividend) / constant
                return self._rounded(operation, np.divide, dividend, divisor)
            case "^", (base, exponent):
                return self._power(operation, base, exponent)
            case symbol, (left, right) if symbol in COMPARISONS:
                return self._compare(symbol, left, right)
            case "!" | "&" | "|" as symbol, operands:
                return _logic(symbol, [self.column(operand).floats() for operand in operands])
        raise InputError(f'"{operation.symbol}" has no meaning in the arithmetic of {operation}')

    def _power(self, operation: Operation, base: Expression, exponent: Expression) -> Numeric:
        power = self._number(exponent)
        if isinstance(power, Column) or power.q != 1 or power < 0:
            return self._rounded(operation, elementary.power, base, exponent)
        inner = (
            self._number(part.operands[1]) for part in walk(base) if isinstance(part, Operation) and part.symbol == "^"
        )
        if power * math.prod(max(1, int(abs(each).floor())) for each in inner if isinstance(each, fmpq)) > MAX_POWER:
            raise InputError(f"{operation} is past the limit of {MAX_POWER} on whole powers")
        return self._number(base) ** int(power)

    def _compare(self, symbol: str, left: Expression, right: Expression) -> Factor:
        compare = COMPARISONS[symbol]
        for side, other in ((left, right), (right, left)):
            if isinstance(other, Text) and symbol in ("==", "!="):
                factor = self.factor(side)
                return Factor.logical(compare(factor.codes_among((other.value,)), 0), factor.missing)
        a, b = self.column(left).floats(), self.column(right).floats()
        return Factor.logical(compare(a, b), np.isnan(a) | np.isnan(b))

    def _call(self, call: Call) -> Numeric | Factor:
        given = arguments(call)
        x = given["x"]
        match call.function:
            case "I":
                return self._value(x)
            case "as.numeric":
                return self._number(x)
            case "abs":
                column = self.column(x)
                return column * Column.of(np.copysign(1.0, column.floats()))
            case "sqrt":
                return self._rounded(call, np.sqrt, x)
            case "log" if "base" in given:
                return self._rounded(call, elementary.log_to_base, x, given["base"])
            case name if name in elementary.FUNCTIONS:
                return self._rounded(call, lambda values: elementary.apply(name, values), x)
            case name if name in FACTOR_FUNCTIONS:
                return self._styled_factor(call)
            case "mean" | "sd" | "scale":
                return self._standardised(call, x)
        raise InputError(f"{call} must be a term of its own, not part of an expression")

    def _rounded(self, whole: Expression, function: Callable[..., Floats], *operands: Expression) -> Numeric:
        numbers = [self._number(operand) for operand in operands]
        constant = not any(isinstance(number, Column) for number in numbers)
        doubles = [(Column.of([n]) if constant else self._as_column(n, whole)).floats() for n in numbers]
        with np.errstate(all="ignore"):
            values = function(*doubles)
        if constant:
            return rational(float(values[0]), str(whole))
        if np.isnan(values).sum() > reduce(operator.or_, map(np.isnan, doubles)).sum():
            warnings.warn(f"{whole} is undefined in some rows, which count as missing", stacklevel=2)
        return Column.of(values, str(whole))

    def _standardised(self, call: Call, x: Expression) -> Numeric:
        moments = self._moments[call]
        try:
            if call.function == "scale":
                return (self.column(x) - moments.mean()) * (1 / moments.sd())
            return moments.mean() if call.function == "mean" else moments.sd()
        except ZeroDivisionError:
            raise InputError(f"{call} is undefined, since {x} has too few distinct values") from None

    def _poly(self, call: Call) -> list[Column]:
        columns = powers(self.column(arguments(call)["x"]), _degree(call))
        if _flag(call, "raw"):
            return columns[1:]
        return [combination(polynomial, columns) for polynomial in self._moments[call].orthonormal(str(call))]

    def factor(self, expression: Expression) -> Factor:
        value = self._value(expression)
        if isinstance(value, Factor):
            return value.restyled(vouched=True, logical=False)
        return factor_of_numbers(self._as_column(value, expression))

    def _styled_factor(self, call: Call) -> Factor:
        given = arguments(call)
        factor = self.factor(given["x"])
        match given.get("levels"):
            case Call("c", operands):
                levels = tuple(dict.fromkeys(map(_literal, operands)))
                factor = Factor(factor.codes_among(levels), levels, Style(listed=True, ordered=factor.style.ordered))
            case levels if levels is not None:
                raise InputError(f'list the levels of {call} as in levels = c("low", "high")')
        if "ordered" in call.function or "ordered" in given:
            return factor.restyled(ordered="ordered" not in given or _flag(call, "ordered"))
        if call.function != "relevel":
            return factor
        if factor.style.ordered or not isinstance(reference := given.get("ref"), Text):
            raise InputError(f'{call} needs an unordered factor and a quoted level, as in relevel(g, ref = "b")')
        return factor.restyled(reference=reference.value)


def _column(values: Values, name: str, *, as_factor: bool) -> Column | Factor:
    if isinstance(values, Factor):
        return values.restyled(vouched=True) if as_factor else values
    return factor_of_numbers(Column.of(values, name)) if as_factor else Column.of(values, name)


def _logic(symbol: str, operands: list[Floats]) -> Factor:
    """R's logic of three values, in which FALSE & NA is FALSE and TRUE | NA is TRUE."""
    truths = [np.where(np.isnan(values), 0.5, values != 0) for values in operands]
    truth = 1 - truths[0] if symbol == "!" else (np.minimum if symbol == "&" else np.maximum)(*truths)
    return Factor.logical(truth == 1, truth == 0.5)
