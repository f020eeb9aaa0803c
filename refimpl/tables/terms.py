"""The algebra of a formula's right-hand side, with R's meaning and R's order of terms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

from refimpl.errors import InputError
from refimpl.model.layout import MAX_COEFFICIENTS
from refimpl.tables.expressions import Call, Expression, Logical, Name, Number, Operation, Text

DOT = Name(".")
MAX_EXPANDED_TERMS = 20 * MAX_COEFFICIENTS  # a formula may expand to more terms than it keeps

Term = frozenset[int]  # positions in the list of variables


@dataclass(frozen=True)
class Terms:
    response: Expression
    variables: tuple[Expression, ...]  # all that are mentioned, since R drops a row that misses even a removed one
    terms: tuple[tuple[Expression, ...], ...]
    intercept: bool


def sides(formula: Expression) -> tuple[Expression, Expression]:
    match formula:
        case Operation("~", (response, predictors)):
            return response, predictors
    raise InputError(f'the formula "{formula}" has no "~": it should read like y ~ a + b')


def expand(formula: Expression, other_columns: Sequence[str]) -> Terms:
    """The terms of a formula in which a dot stands for `other_columns`."""
    response, predictors = sides(formula)
    algebra = _Algebra(response, other_columns)
    terms = sorted((term for term in algebra.expand(predictors) if term != {0}), key=len)
    if len(terms) > MAX_COEFFICIENTS:
        raise _too_many_terms()
    variables = tuple(algebra.positions)
    spelled = tuple(tuple(variables[position] for position in sorted(term)) for term in terms)
    return Terms(response, variables, spelled, algebra.intercept)


class _Algebra:
    def __init__(self, response: Expression, other_columns: Sequence[str]) -> None:
        self.positions = {response: 0}
        self.other_columns = other_columns
        self.intercept = True

    def expand(self, expression: Expression, *, adding: bool = True) -> list[Term]:
        match expression:
            case Number(value) if value in (0, 1):
                self.intercept = bool(value) == adding
                return []
            case Name() if expression == DOT:
                return [self._variable(Name(name)) for name in self.other_columns]
            case Call("offset", (offset,)):
                raise InputError(f"offset() is not supported: subtract it from the response, as in I(y - {offset}) ~ x")
            case Name() | Call() | Operation("<" | ">" | "<=" | ">=" | "==" | "!=" | "!" | "&"):
                return [self._variable(expression)]
            case Number() | Logical() | Text():
                raise InputError(f"{expression} is not a term: arithmetic goes inside I(), a name inside back-quotes")
        return self._operate(expression, adding)

    def _operate(self, operation: Operation, adding: bool) -> list[Term]:
        match operation.symbol, operation.operands:
            case "-", operands:
                kept = self.expand(operands[0], adding=adding) if len(operands) > 1 else []
                taken = operands[1:] or operands
                removed = {term for operand in taken for term in self.expand(operand, adding=not adding)}
                return [term for term in kept if term not in removed]
            case "^", (base, Number(value)) if value >= 1 and value == int(value):
                return _power(self.expand(base, adding=adding), int(value))
            case "^", _:
                raise InputError(
                    f"the power in {operation} must be a whole number; for arithmetic write I({operation})"
                )
            case symbol, operands if symbol in _COMBINATIONS:
                return reduce(_COMBINATIONS[symbol], [self.expand(operand, adding=adding) for operand in operands])
        raise InputError(f'"{operation.symbol}" has no meaning among the terms of a linear model')

    def _variable(self, expression: Expression) -> Term:
        return frozenset({self.positions.setdefault(expression, len(self.positions))})


def _distinct(terms: Iterable[Term]) -> list[Term]:
    seen: dict[Term, None] = {}
    for term in terms:
        seen[term] = None
        if len(seen) > MAX_EXPANDED_TERMS:
            raise _too_many_terms()
    return list(seen)


def _too_many_terms() -> InputError:
    return InputError(f"the formula has more terms than the limit of {MAX_COEFFICIENTS:,} coefficients")


def _add(left: list[Term], right: list[Term]) -> list[Term]:
    return _distinct(left + right)


def _interact(left: list[Term], right: list[Term]) -> list[Term]:
    return _distinct(first | second for first in left for second in right)


def _cross(left: list[Term], right: list[Term]) -> list[Term]:
    return _add(left + right, _interact(left, right))


def _within(inner: list[Term], outer: list[Term]) -> list[Term]:
    return _interact(inner, [frozenset().union(*outer)])


def _nest(outer: list[Term], inner: list[Term]) -> list[Term]:
    return _add(outer, _within(inner, outer))


def _power(base: list[Term], exponent: int) -> list[Term]:
    terms = base
    for _ in range(min(exponent, len(base)) - 1):
        terms = _interact(base, terms)
    return terms


_COMBINATIONS = {"(": _add, "+": _add, ":": _interact, "*": _cross, "%in%": _within, "/": _nest}
