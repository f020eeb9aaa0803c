"""The one check that every step, claim and near miss goes through."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from flint import fmpq

from refimpl.errors import InputError
from refimpl.proofs.algebra.numbers import rational, rounded, sign
from refimpl.proofs.algebra.scope import Scope
from refimpl.proofs.algebra.syntax import Formula, Relation, names, parse
from refimpl.proofs.algebra.values import Value, compare, doubles, exact, is_exact
from refimpl.proofs.engine.worlds import SAMPLES, WorldMaker, as_given, enumerated, simulated

STANDARD_ERRORS = 5  # a true claim strays this far once in 1.7 million checks
RARE_EVENTS = 2 / SAMPLES  # the normal approximation is too strict where next to no sample is expected
CLOSENESS = 7  # rivals come within 1, 0.1, … 10⁻⁶ of the best value, in turn


@dataclass(frozen=True)
class Comparison:
    truth: Value  # whether it holds, in each outcome
    left: Value
    right: Value
    standard_error: Value | None = None  # of a simulated share
    rival: int = 0

    @property
    def holds(self) -> bool:
        return bool(self.truth.all())

    @property
    def outcome(self) -> int:
        """The one to show: the first that fails, or else one whose errors are not all the same."""
        return len(self.truth) // 3 if self.holds else int(self.truth.argmin())

    @property
    def strays(self) -> list[float]:
        """How many standard errors each simulated share lies from its target."""
        if self.standard_error is None:
            return []
        return [float(z) for z in (doubles(self.left - self.right) / np.maximum(self.standard_error, 1e-300)).ravel()]


def world_for(formulas: Sequence[Formula]) -> WorldMaker:
    used = frozenset().union(*map(names, formulas))
    return simulated if "P()" in used else enumerated if used & {"E()", "Var()", "Cov()"} else as_given


def rival_scopes(scope: Scope, centres: Mapping[str, str], turns: range) -> list[Scope]:
    if not centres:
        return [scope]
    chance = random.Random(0)
    best = {name: scope.evaluate(parse(centre)).ravel() for name, centre in centres.items()}
    return [
        scope.given(**{name: exact([_near(entry, turn, chance) for entry in value]) for name, value in best.items()})
        for turn in turns
    ]


def _near(best: fmpq, turn: int, chance: random.Random) -> fmpq:
    """A short number of the same sign as the best one, and never quite equal to it."""
    closeness = turn % CLOSENESS
    way = 1 if chance.random() < 0.5 else -1
    shift = fmpq(way * (100 + int(chance.random() * 500)), 1000 * 10**closeness)
    return rational(rounded(best * (1 + shift) if sign(best) else shift, closeness + 2))


def check(relation: Relation, scopes: Sequence[Scope]) -> Comparison:
    """The comparison at the first rival that breaks the relation, or else at the first rival."""
    first = _compare(relation, scopes[0], 0)
    later = (_compare(relation, scope, turn) for turn, scope in enumerate(scopes) if turn)
    return next((comparison for comparison in later if not comparison.holds), first) if first.holds else first


def _compare(relation: Relation, scope: Scope, rival: int) -> Comparison:
    left, right = scope.evaluate(relation.left), scope.evaluate(relation.right)
    if not (is_exact(left) and is_exact(right)):
        raise InputError("a simulation can only be asked for probabilities: write P(...)")
    if len({value.shape[1:] for value in (left, right)} - {(1, 1)}) > 1:
        raise InputError(f"the two sides have different shapes, {left.shape[1:]} and {right.shape[1:]}")
    simulated_left, simulated_right = ("P()" in names(side) for side in (relation.left, relation.right))
    if relation.sign != "=" or simulated_left == simulated_right:
        return Comparison(_by_outcome(compare(left, relation.sign, right)), left, right, rival=rival)
    target = doubles(right if simulated_left else left)
    error = np.sqrt(np.abs(target * (1 - target)) / SAMPLES)
    near = np.abs(doubles(left - right)) <= STANDARD_ERRORS * error + RARE_EVENTS
    return Comparison(_by_outcome(near), left, right, error, rival)


def _by_outcome(entries: Value) -> Value:
    return np.asarray(entries.all(axis=(1, 2)))
