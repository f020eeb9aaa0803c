"""Formulas are Python expressions with `^` for powers and `=` for equality. They are parsed, never executed."""

import ast
import re
from dataclasses import dataclass
from functools import cache

from refimpl.errors import InputError

Formula = ast.expr

SIGNS = {ast.Eq: "=", ast.NotEq: "≠", ast.Lt: "<", ast.LtE: "≤", ast.Gt: ">", ast.GtE: "≥"}


@dataclass(frozen=True)
class Relation:
    left: Formula
    sign: str
    right: Formula


@dataclass(frozen=True)
class Definition:
    """`name = body`, or `name(parameters) = body`."""

    head: Formula
    body: Formula
    meaning: str = ""

    @property
    def name(self) -> str:
        return function_name(self.head) if isinstance(self.head, ast.Call) else symbol(self.head).removesuffix("_i")

    @property
    def parameters(self) -> list[str]:
        return [symbol(argument) for argument in self.head.args] if isinstance(self.head, ast.Call) else []


@cache
def parse(source: str) -> Formula:
    python = re.sub(r"(?<![<>!=])=(?!=)", "==", " ".join(source.split())).replace("^", "**")
    try:
        return ast.parse(python, mode="eval").body
    except SyntaxError as error:
        raise InputError(f"cannot read the formula {source!r}: {error.msg}") from None


def continues(source: str) -> bool:
    """Whether a step such as `= a + b` takes its left side from an earlier one."""
    return source.lstrip()[:1] in "=<>!"


def relations(source: str, left: Formula | None = None) -> list[Relation]:
    """The links of `a = b <= c`. A source that starts with a sign has `left` before it."""
    carried = left if continues(source) else None
    chain = parse(f"_ {source}" if carried else source)
    if not isinstance(chain, ast.Compare):
        raise InputError(f"{source!r} states nothing: it needs one of = != < <= > >=")
    sides = [carried or chain.left, *chain.comparators]
    return [Relation(a, SIGNS[type(op)], b) for a, op, b in zip(sides, chain.ops, sides[1:], strict=False)]


def definition(source: str, meaning: str = "") -> Definition:
    (relation,) = relations(source)
    return Definition(relation.left, relation.right, meaning)


def symbol(formula: Formula) -> str:
    if not isinstance(formula, ast.Name):
        raise InputError(f"expected a name, not {ast.unparse(formula)}")
    return formula.id


def function_name(call: ast.Call) -> str:
    """With its parentheses, so that the number RSS and the function RSS(b) can both exist."""
    return f"{symbol(call.func)}()"


@cache
def names(formula: Formula) -> frozenset[str]:
    """The variables and functions that a formula mentions."""
    match formula:
        case ast.Name(id=name):
            return frozenset({name})
        case ast.Call(func=ast.Name(id="grad"), args=[ast.Name(id=function), point]):
            return names(point) | {f"{function}()"}
        case ast.Call(args=arguments):
            return frozenset({function_name(formula)}).union(*map(names, arguments))
    children = [child for child in ast.iter_child_nodes(formula) if isinstance(child, ast.expr)]
    return frozenset().union(*map(names, children))


@cache
def fingerprint(formula: Formula) -> str:
    return ast.dump(formula)
