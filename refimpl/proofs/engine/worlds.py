"""Where formulas are evaluated: on the table as it is, or in an invented world whose truth is known."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from itertools import product
from math import isqrt, prod
from typing import Any

import numpy as np
from flint import fmpq

from refimpl.proofs.algebra.numbers import rational, rounded, spelled
from refimpl.proofs.algebra.scope import Scope
from refimpl.proofs.algebra.syntax import definition, parse
from refimpl.proofs.algebra.values import Value, doubles, exact, is_exact
from refimpl.proofs.engine.notation import NOTATION
from refimpl.proofs.engine.table import Table

SAMPLES = 40_000
SEED = 1885
SPARE_ROWS = 4  # few degrees of freedom, so that t and the normal, or n − 1 and n − 2, lie far apart
MOST_ROWS_FOR_EVERY_COMBINATION = 7
SKEWED = {fmpq(-1, 2): fmpq(4, 5), fmpq(2): fmpq(1, 5)}  # value: chance. Mean 0, variance 1, and far from normal.
INVENTED = "Take $n$ = {n} rows of {table}, and let the truth be {truth} with $sigma$ = {sigma}."
MODEL = definition("y = X@beta + eps")

_kept = lru_cache(maxsize=256)  # a world keeps what it has worked out, for the sections that follow


class Evidence(Enum):
    IDENTITY = "Exact identity"
    RIVALS = "Rival candidates"
    ENUMERATION = "Exact enumeration"
    SIMULATION = "Seeded simulation"
    OBSERVATION = "A fact of these data"


@dataclass(frozen=True)
class World:
    evidence: Evidence
    scope: Scope
    description: str  # prose, with {truth} for the next
    truth: str = ""
    outcome: str = "outcome"


WorldMaker = Callable[[Table], World]


@_kept
def as_given(table: Table) -> World:
    scope = Scope({**_design(table, table), "y": exact(table.y)}, NOTATION.values())
    return World(Evidence.IDENTITY, scope, "Worked in exact arithmetic on {table}.")


def observed(table: Table) -> World:
    """For what is true of these data, and is not claimed of others."""
    return replace(as_given(table), evidence=Evidence.OBSERVATION)


@_kept
def enumerated(table: Table) -> World:
    return _enumeration(table, future=False)


@_kept
def enumerated_with_future(table: Table) -> World:
    return _enumeration(table, future=True)


@_kept
def enumerated_dependent(table: Table) -> World:
    return _enumeration(table, future=False, independent=False)


@_kept
def simulated(table: Table) -> World:
    return _simulation(table, _small(table))


@lru_cache(maxsize=1)
def simulated_in_full(table: Table) -> World:
    """On every row, and with `eps_other`, the errors of a second sample."""
    world = _simulation(table, table)
    other = np.random.RandomState(SEED + 1).standard_normal((SAMPLES, table.n, 1)) * world.scope.number("sigma")
    return replace(world, scope=world.scope.given(eps_other=other))


def _enumeration(table: Table, *, future: bool, independent: bool = True) -> World:
    rows = _small(table)
    beta, sigma = truth(table)
    count = rows.n + future
    errors = _every_combination if independent and count <= MOST_ROWS_FOR_EVERY_COMBINATION else _one_row_errs
    outcomes, chances, story = errors(count, sigma)
    eps = exact(np.array(outcomes, dtype=object)[:, :, None]) * sigma
    given = {"eps": eps[:, : rows.n], "chance": exact(np.array(chances)[:, None, None])}
    scope = _invented(table, rows, given | ({"eps_new": eps[:, rows.n :]} if future else {}))
    description = f"{INVENTED} {story} All {len(outcomes)} outcomes are added up exactly."
    return World(Evidence.ENUMERATION, scope, description, _in_words(beta))


def _every_combination(count: int, sigma: fmpq) -> tuple[list[Any], list[fmpq], str]:
    outcomes = list(product(SKEWED, repeat=count))
    low, high = (spelled(value * sigma) for value in SKEWED)
    story = f"Each error is, independently, {low} four times in five and {high} otherwise."
    return outcomes, [fmpq(prod(SKEWED[value] for value in outcome)) for outcome in outcomes], story


def _one_row_errs(count: int, sigma: fmpq) -> tuple[list[Any], list[fmpq], str]:
    """Uncorrelated errors of variance 1 in 2n + 1 outcomes. They are not independent."""
    size = isqrt(count) + 1
    chance = fmpq(1, 2 * size**2)
    outcomes = [[way * size * (row == erring) for row in range(count)] for erring in range(count) for way in (1, -1)]
    story = f"At most one row errs: each is off by ±{spelled(size * sigma)} once in {size**2} times."
    return [*outcomes, [0] * count], [chance] * len(outcomes) + [1 - chance * len(outcomes)], story


def _simulation(table: Table, rows: Table) -> World:
    beta, sigma = truth(table)
    # RandomState, unlike Generator, promises the same stream in every release of NumPy.
    eps = np.random.RandomState(SEED).standard_normal((SAMPLES, rows.n + 1, 1)) * float(sigma)
    scope = _invented(table, rows, {"eps": eps[:, :-1], "eps_new": eps[:, -1:]})
    description = f"{INVENTED} Normal errors are drawn afresh for each of {SAMPLES:,} samples."
    return World(Evidence.SIMULATION, scope, description, _in_words(beta), "sample")


def rounding_is_harmless(scope: Scope) -> bool:
    """Samples are fitted in doubles, which must not move a fitted value by a noticeable part of σ."""
    samples = scope.evaluate(parse("y"))
    if is_exact(samples):
        return True
    x, weights = (abs(doubles(scope.evaluate(parse(source)))) for source in ("X", "C@X.T"))
    return bool((x @ weights @ abs(samples[0])).max() * 2.0**-53 < 1e-4 * scope.number("sigma"))


@_kept
def truth(table: Table) -> tuple[Value, fmpq]:
    """Round numbers near the table's own fit, to serve as the true β and σ."""
    scope = as_given(table).scope
    size = max(abs(table.y)) or fmpq(1)
    sigma = rational(rounded(scope.evaluate(parse("sqrt(RSS/n)" if table.n == table.p else "sigmahat")).item(), 2))
    if sigma < size / 10**6:
        sigma = rational(rounded(size / 10, 1))
    steps = [rational(Decimal(1).scaleb(rounded(sigma / max(abs(column)), 3).adjusted())) for column in table.design.T]
    fitted = scope.evaluate(parse("betahat")).ravel()
    return exact([(value / step).round() * step for value, step in zip(fitted, steps, strict=True)]), sigma


@_kept
def _small(table: Table) -> Table:
    return table.few_rows(table.p + SPARE_ROWS)


def _invented(table: Table, rows: Table, errors: dict[str, Value]) -> Scope:
    beta, sigma = truth(table)
    return Scope({**_design(table, rows), "beta": beta, "sigma": exact(sigma), **errors}, [*NOTATION.values(), MODEL])


def _design(table: Table, rows: Table) -> dict[str, Value]:
    given = {"n": exact(rows.n), "p": exact(rows.p), "X": rows.design[None], "ones": exact([1] * rows.n)}
    given["X_0"] = table.design[[table.new_row]][None]
    if table.predictors:
        given |= {"x": rows.x[None, :, :1], "x_0": exact(table.x[table.new_row, 0])}
    return given


def _in_words(beta: Value) -> str:
    return f"$beta$ = ({'; '.join(map(spelled, beta.ravel()[:3]))}{'; …' * (beta.size > 3)})"
