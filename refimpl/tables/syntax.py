"""R's syntax, read by formulaic's parser.

formulaic hands whatever stands inside a call to Python's `eval`, where `x^2` is XOR. So it is given R's tokens and R's
operators for the whole text, and returns one tree.
"""

import math
import re
from collections.abc import Generator, Iterable, Iterator
from decimal import Decimal
from functools import partial
from typing import Any

from formulaic.errors import FormulaicError
from formulaic.parser.algos import tokens_to_ast
from formulaic.parser.types import ASTNode, Operator, OperatorResolver, Token

from refimpl.errors import InputError
from refimpl.tables.expressions import Call, Expression, Logical, Name, Number, Operation, Text

MAX_FORMULA_LENGTH = 100_000
MAX_DEPTH = 100
FLAGS = ("raw", "ordered", "na.rm")
TOKEN = re.compile(
    r"""\s*(?:
      (?P<value>(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?L?(?![\w.])|(?:TRUE|FALSE)(?![\w.])
        |"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')
    | (?P<call>[\w.]*\s*\()
    | (?P<name>[\w.\u0300-\u036f]+|`(?:\\.|[^`\\])+`)
    | (?P<close>\))
    | (?P<operator>(?:\^|\*\*)\s*-|\*\*|%in%|[<>=!]=|[-+*/^:~,=<>!&|])
    | (?P<other>\S))""",
    re.VERBOSE,
)
# From the loosest to the tightest, as in R's ?Syntax. "^-" is one operator, for x^-1.
PRECEDENCE = (
    ("infix", ","),
    ("infix", "="),
    ("infix", "~"),
    ("infix", "|"),
    ("infix", "&"),
    ("prefix", "!"),
    ("infix", "< > <= >= == !="),
    ("infix", "+ -"),
    ("infix", "* /"),
    ("infix", "%in%"),
    ("infix", ":"),
    ("prefix", "+ -"),
    ("infix", "^ ^-"),
)


def parse(text: str) -> Expression:
    if not isinstance(text, str):
        raise InputError(f'a formula is text, such as "y ~ x", not {type(text).__name__}')
    if len(text) > MAX_FORMULA_LENGTH:
        raise InputError(f"the formula is longer than the limit of {MAX_FORMULA_LENGTH:,} characters")
    try:
        return _expression(tokens_to_ast(_tokens(text), _ROperators()))
    except (FormulaicError, InputError) as error:
        raise InputError(f"cannot read the formula {text[:120]!r}: {str(error).splitlines()[0]}") from None


class _ROperators(OperatorResolver):
    @property
    def operators(self) -> list[Operator]:
        return [
            Operator(
                symbol,
                arity=2 if fixity == "infix" else 1,
                precedence=rank,
                associativity="right" if fixity == "prefix" or "^" in symbol else "left",
                fixity=fixity,
            )
            for rank, (fixity, symbols) in enumerate(PRECEDENCE)
            for symbol in symbols.split()
        ]

    def resolve(self, token: Token) -> Generator[tuple[Token, Iterable[Operator]], None, None]:
        """A call, or a bare bracket, is a prefix operator that binds tighter than any other."""
        if token.token.endswith("()"):
            yield token, [Operator(token.token, arity=1, precedence=len(PRECEDENCE), fixity="prefix")]
        else:
            fixity = Operator.Fixity.PREFIX if isinstance(token, _Sign) else Operator.Fixity.INFIX
            yield token, [operator for operator in self.operator_table[token.token] if operator.fixity is fixity]


class _Sign(Token):
    """An operator that stands where an operand is due."""


def _tokens(text: str) -> Iterator[Token]:
    if text.count("(") != text.count(")") and not re.search("[`'\"]", text):
        raise InputError("its brackets do not pair up")
    operand_due, previous = True, ""
    for match in TOKEN.finditer(text.rstrip()):
        kind = str(match.lastgroup)
        word = match[kind] if kind in ("value", "name") else re.sub(r"\s", "", match[kind]).replace("**", "^")
        _check_place(kind, word, previous, operand_due)
        if kind == "call":
            yield from (Token(f"{word})", kind="operator"), Token("(", kind="context"))
        elif kind == "operator":
            yield (_Sign if operand_due else Token)(word, kind=kind)
        else:
            yield Token(word, kind="context" if kind == "close" else kind)
        operand_due, previous = kind in ("call", "operator"), word
    if operand_due:
        raise InputError(f"nothing follows {previous!r}" if previous else "it is empty")


def _check_place(kind: str, word: str, previous: str, operand_due: bool) -> None:
    hint = "an unusual column name goes in back-quotes"
    if kind == "other":
        raise InputError(f"the quote {word} is not closed" if word in "`'\"" else f"unexpected {word!r} ({hint})")
    if kind in ("value", "name", "call") and not operand_due:
        raise InputError(f"no operator between {previous!r} and {word!r} ({hint})")
    if kind in ("operator", "close") and operand_due and word not in ("+", "-", "!"):
        raise InputError(f"nothing stands before {word!r}")


def _expression(node: Any, depth: int = 0) -> Expression:
    if depth > MAX_DEPTH:
        raise InputError(f"it is nested too deeply, past the limit of {MAX_DEPTH} levels")
    inner = partial(_expression, depth=depth + 1)
    if isinstance(node, Token):
        return _leaf(node)
    symbol = node.operator.symbol
    if symbol == "()":
        return Operation("(", (inner(node.args[0]),))
    if symbol.endswith("()"):
        keywords, operands = zip(*map(_argument, _chain(node.args[0], ",")), strict=True)
        return Call(symbol[:-2], tuple(map(inner, operands)), keywords)
    if symbol == "^-":
        base, exponent = map(inner, node.args)
        return Operation("^", (base, Operation("-", (exponent,))))
    if symbol in (",", "="):
        raise InputError(f"{symbol!r} belongs between a function's brackets; a formula reads like y ~ a + b")
    chained = len(node.args) == 2 and symbol in ("+", "-", "*", ":")
    return Operation(symbol, tuple(map(inner, _chain(node, symbol) if chained else node.args)))


def _chain(node: Any, symbol: str) -> list[Any]:
    """The operands of a + b + c + …, without a level of recursion for each."""
    operands = []
    while isinstance(node, ASTNode) and node.operator.symbol == symbol and node.operator.arity == 2:
        node, right = node.args
        operands.append(right)
    return [node, *reversed(operands)]


def _argument(node: Any) -> tuple[str, Any]:
    if isinstance(node, ASTNode) and node.operator.symbol == "=":
        keyword, value = node.args
        if keyword in FLAGS and value in ("T", "F"):  # anywhere else these are names
            value.kind = Token.Kind.VALUE
        return keyword.token if isinstance(keyword, Token) else "?", value
    return "", node


def _leaf(token: Token) -> Expression:
    word = token.token
    if word[0] in "`'\"":
        content = re.sub(r"\\(.)", r"\1", word[1:-1])
        return Name(content) if word[0] == "`" else Text(content)
    if token.kind is Token.Kind.NAME:
        return Name(word)
    if word.isalpha():
        return Logical(word)
    digits = word.removesuffix("L")
    nearest = float(digits)
    if math.isinf(nearest) or (nearest == 0 and re.match(r"[0.]*[1-9]", digits)):
        raise InputError(f"{word} is outside the range of a double")
    return Number(Decimal(digits if nearest else 0))
