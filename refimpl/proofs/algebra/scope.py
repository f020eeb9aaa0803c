"""Evaluation: a scope holds data and definitions, and works out what a formula is worth."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from refimpl.errors import InputError
from refimpl.proofs.algebra import values
from refimpl.proofs.algebra.syntax import SIGNS, Definition, Formula, fingerprint, function_name, names, parse
from refimpl.proofs.algebra.values import Value, alike, exact

ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
# What a subscript picks out. i runs over all rows at once; j is the last coefficient.
SUBSCRIPTS: dict[str, Callable[[Value], Value]] = {
    "i": lambda column: column,
    "ii": values.diagonal,
    "j": lambda column: column[:, -1:],
    "jj": lambda matrix: matrix[:, -1:, -1:],
    "0": lambda column: column[:, :1],
    "1": lambda column: column[:, 1:2],
}


IMPLICIT = frozenset({"n", "chance"})  # what sums and means use without naming it


class Scope:
    """Values are worked out on demand and kept. A child reuses whatever its own names leave untouched."""

    def __init__(
        self, given: Mapping[str, Value], definitions: Iterable[Definition] = (), parent: Scope | None = None
    ) -> None:
        own = {definition.name: definition for definition in definitions if definition.name not in given}
        inherited = parent.definitions if parent else {}
        self.definitions: dict[str, Definition] = {n: d for n, d in inherited.items() if n not in given} | own
        self._changed = {*given, *own}
        self._given: set[str] = {*(parent._given if parent else ()), *given} - set(own)
        self._known = dict(given)
        self._reach: dict[str, frozenset[str]] = {}
        self._parent = parent

    def given(self, **given: Value) -> Scope:
        return Scope(given, parent=self)

    def defining(self, definitions: Iterable[Definition]) -> Scope:
        return Scope({}, definitions, parent=self)

    def floats(self, source: str) -> Value:
        """For drawing: the nearest doubles, as a flat array."""
        return values.doubles(self.evaluate(parse(source))).ravel()

    def number(self, source: str) -> float:
        return float(self.floats(source).item())

    def reach(self, *formulas: Formula) -> frozenset[str]:
        """Every name that these formulas rest on, through any depth of definitions."""
        return frozenset().union(*(self._reach_of(name) for formula in formulas for name in names(formula)))

    def knows(self, formula: Formula) -> bool:
        """Whether all that the formula needs is here: the true β, for one, exists only in an invented world."""
        needed = (name for name in self.reach(formula) if not name.endswith("()"))
        return all(name in self._given or name in self.definitions or self._stem(name) for name in needed)

    def evaluate(self, formula: Formula) -> Value:
        match formula:
            case ast.Constant(value=number):
                return exact(Decimal(repr(number)))
            case ast.Name(id=name):
                return self._lookup(name)
            case ast.List(elts=[inner]):
                return self.evaluate(inner)
            case ast.Tuple(elts=[ast.Tuple(), *_] as rows):
                return values.stacked([self.evaluate(row).swapaxes(1, 2) for row in rows], axis=1)
            case ast.Tuple(elts=entries):
                return values.stacked([self.evaluate(entry) for entry in entries], axis=1)
            case ast.Attribute(value=matrix, attr="T"):
                return self.evaluate(matrix).swapaxes(1, 2)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -self.evaluate(operand)
            case ast.BinOp(left=base, op=ast.Pow(), right=power):
                return self.evaluate(base) ** values.integer(self.evaluate(power))
            case ast.BinOp(op=ast.MatMult()):
                return self._product(_factors(formula))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in ARITHMETIC:
                return np.asarray(ARITHMETIC[type(op)](*alike(self.evaluate(left), self.evaluate(right))))
            case ast.Compare(left=first, ops=ops, comparators=rest):
                links = zip(pairwise(map(self.evaluate, [first, *rest])), ops, strict=True)
                return reduce(operator.and_, (values.compare(a, SIGNS[type(op)], b) for (a, b), op in links))
            case ast.BoolOp(op=ast.And(), values=events):
                return reduce(operator.and_, map(self.evaluate, events))
            case ast.Call():
                return self._remembered(formula)
        raise InputError(f"a formula cannot hold {ast.unparse(formula)}")

    def _product(self, factors: list[Formula]) -> Value:
        return values.product([self.evaluate(factor) for factor in factors])

    def _remembered(self, call: ast.Call) -> Value:
        """Sums are the costly part, and the same one turns up in many steps and for every rival."""
        key = fingerprint(call)
        if key not in self._known:
            if self._parent and self._changed.isdisjoint(self._parent.reach(call) | IMPLICIT):
                return self._parent._remembered(call)
            self._known[key] = self._call(function_name(call), call.args)
        return self._known[key]

    def _call(self, function: str, arguments: list[Formula]) -> Value:
        match function, arguments:
            case "sum()", [term]:
                value = self.evaluate(term)
                rows = (len(value), values.integer(self._lookup("n")), 1)
                return np.asarray(np.broadcast_to(value, rows).sum(axis=1, keepdims=True))
            case "E()", [variable]:
                return self._mean(self.evaluate(variable))
            case "Var()", [variable]:
                return self._covariance(variable, variable)
            case "Cov()", [first, second]:
                return self._covariance(first, second)
            case "P()", [event]:
                happened = self.evaluate(event)
                return exact(happened.sum(axis=0, keepdims=True)) / len(happened)
            case "grad()", [ast.Name(id=name), point]:
                return self._gradient(f"{name}()", self.evaluate(point))
        return self._apply(function, [self.evaluate(argument) for argument in arguments])

    def _apply(self, function: str, arguments: list[Value]) -> Value:
        if definition := self.definitions.get(function):
            return self.given(**dict(zip(definition.parameters, arguments, strict=True))).evaluate(definition.body)
        if function not in values.FUNCTIONS:
            raise InputError(f"the function {function} is not defined")
        return values.FUNCTIONS[function](*arguments)

    def _mean(self, variable: Value) -> Value:
        return np.asarray((variable * self._lookup("chance")).sum(axis=0, keepdims=True))

    def _covariance(self, first: Formula, second: Formula) -> Value:
        """Row by row for Var(yᵢ); the whole matrix for Var(y)."""
        a, b = (value - self._mean(value) for value in map(self.evaluate, (first, second)))
        by_row = any(name.endswith("_i") for name in names(first))
        return self._mean(a * b if by_row else a * b.swapaxes(1, 2))

    def _gradient(self, function: str, point: Value) -> Value:
        """By central differences, which are exact for a quadratic."""
        steps = exact(np.eye(point.shape[1], dtype=int)[:, :, None])
        rises = [self._apply(function, [point + step]) - self._apply(function, [point - step]) for step in steps]
        return values.stacked(rises, axis=1) / 2

    def _lookup(self, name: str) -> Value:
        if name not in self._known:
            self._known[name] = self._work_out(name)
        return self._known[name]

    def _work_out(self, name: str) -> Value:
        if self._parent and self._changed.isdisjoint(self._parent._reach_of(name)):
            return self._parent._lookup(name)
        if name in self.definitions:
            return self.evaluate(self.definitions[name].body)
        if stem := self._stem(name):
            return SUBSCRIPTS[name.rpartition("_")[2]](self._lookup(stem))
        hint = ": only a table with a predictor has it, so list that among the needs" if name == "x" else ""
        raise InputError(f"{name} is not defined{hint}")

    def _stem(self, name: str) -> str:
        stem, _, subscript = name.rpartition("_")
        return stem if subscript in SUBSCRIPTS and name not in self._given else ""

    def _reach_of(self, name: str) -> frozenset[str]:
        if name not in self._reach:
            if definition := self.definitions.get(name):
                direct = {n for n in names(definition.body) if n.removesuffix("_i") not in definition.parameters}
            else:
                direct = {self._stem(name)} - {""}
            self._reach[name] = frozenset({name}).union(*map(self._reach_of, direct))
        return self._reach[name]


def _factors(formula: Formula) -> list[Formula]:
    if isinstance(formula, ast.BinOp) and isinstance(formula.op, ast.MatMult):
        return [*_factors(formula.left), formula.right]
    return [formula]
