"""A formula's expressions as trees, and the labels that R gives them. They are data: nothing here is ever executed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

RESERVED = {"TRUE", "FALSE", "NULL", "NA", "NaN", "Inf", "if", "else", "for", "in", "while", "repeat", "function"}
SYNTACTIC_NAME = re.compile(r"(?!\.\d)(?:[^\W\d_]|\.)[\w.]*")
UNSPACED_OPERATORS = {"/", "^", ":"}


@dataclass(frozen=True)
class Name:
    text: str

    def __str__(self) -> str:
        plain = SYNTACTIC_NAME.fullmatch(self.text) and self.text not in RESERVED
        return self.text if plain else "`{}`".format(self.text.replace("\\", "\\\\").replace("`", "\\`"))


@dataclass(frozen=True)
class Number:
    value: Decimal

    def __str__(self) -> str:
        return number_label(float(self.value))


@dataclass(frozen=True)
class Logical:
    word: str

    @property
    def value(self) -> bool:
        return self.word.startswith("T")

    def __str__(self) -> str:
        return self.word


@dataclass(frozen=True)
class Text:
    value: str

    def __str__(self) -> str:
        return '"{}"'.format(self.value.replace("\\", "\\\\").replace('"', '\\"'))


@dataclass(frozen=True)
class Operation:
    """A prefix operator, brackets (the symbol is "("), or operands joined from the left by one infix operator."""

    symbol: str
    operands: tuple["Expression", ...]

    def __str__(self) -> str:
        if self.symbol == "(":
            return f"({self.operands[0]})"
        if len(self.operands) == 1:
            return f"{self.symbol}{self.operands[0]}"
        joint = self.symbol if self.symbol in UNSPACED_OPERATORS else f" {self.symbol} "
        return joint.join(map(str, self.operands))


@dataclass(frozen=True)
class Call:
    function: str
    operands: tuple["Expression", ...]
    keywords: tuple[str, ...]  # one for each operand, empty where it is positional

    def __str__(self) -> str:
        pairs = zip(self.keywords, self.operands, strict=True)
        return f"{self.function}({', '.join(f'{key} = {value}' if key else str(value) for key, value in pairs)})"


Expression = Name | Number | Logical | Text | Operation | Call


def walk(expression: Expression) -> Iterator[Expression]:
    """The expression and all its parts, from left to right."""
    yield expression
    if isinstance(expression, Operation | Call):
        for operand in expression.operands:
            yield from walk(operand)


def names_in(*expressions: Expression) -> list[str]:
    """The distinct names that are used, in order of appearance."""
    return list(dict.fromkeys(part.text for whole in expressions for part in walk(whole) if isinstance(part, Name)))


def number_label(value: float | int) -> str:
    """As R's `as.character`: up to 15 digits, in fixed notation unless scientific is shorter."""
    if isinstance(value, int):
        return str(value)
    rounded = Decimal(f"{value + 0.0:.14e}").normalize()
    mantissa, exponent = f"{rounded:e}".split("e")
    return min(f"{rounded:f}", f"{mantissa}e{int(exponent):+03d}", key=len)
