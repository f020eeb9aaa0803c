"""What an author writes. A plain string is prose: see `prose.py` for its marks."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from refimpl.errors import InputError
from refimpl.proofs.algebra.scope import Scope
from refimpl.proofs.algebra.syntax import Relation, definition, relations
from refimpl.proofs.drawing.plot import Plot
from refimpl.proofs.engine.notation import NOTATION
from refimpl.proofs.engine.table import DIAMONDS, Need, Table
from refimpl.proofs.engine.worlds import WorldMaker, as_given

Routine = Callable[[Any, Any], dict[str, Any]]


class Claim:
    """A statement in words, and in formulas that are checked as any step is."""

    def __init__(self, words: str, *formulas: str, world: WorldMaker | None = None) -> None:
        self.words, self.world = words, world
        self.lines = [relations(formula) for formula in formulas]


@dataclass(frozen=True)
class Myth:
    """A wrong statement, as it is commonly made."""

    words: str


class Let:
    """Definitions that hold throughout the enclosing part: a `(formula, meaning)` pair, or a name in the notation."""

    def __init__(self, *entries: str | tuple[str, str]) -> None:
        self.shown = [NOTATION[entry] if isinstance(entry, str) else definition(*entry) for entry in entries]
        self.new = [entry for entry in self.shown if entry is not NOTATION.get(entry.name)]


class Rivals:
    """Names that stand for any value. Each is tried at many values round the formula given for it."""

    def __init__(self, **centres: str) -> None:
        self.centres = centres


@dataclass(frozen=True)
class NearMiss:
    """A plausible slip, which the check of its derivation must reject."""

    formula: str
    slip: str


class Derivation:
    """Steps as `(formula, reason)` pairs, then near misses.

    A step that starts with a sign continues from the step before, and such a near miss from the start of the first.
    The world is an enumeration if a formula holds E, Var or Cov, a simulation if it holds P, and else the table.
    """

    def __init__(self, *lines: tuple[str, str] | NearMiss, world: WorldMaker | None = None) -> None:
        self.world = world
        self.steps: list[tuple[Relation, str]] = []
        for formula, reason in (line for line in lines if not isinstance(line, NearMiss)):
            (step,) = relations(formula, self.steps[-1][0].right if self.steps else None)
            self.steps.append((step, reason))
        misses = [line for line in lines if isinstance(line, NearMiss)]
        if not self.steps or not misses:
            raise InputError("a derivation needs a step, and a near miss to show that its check can fail")
        self.near_misses = [(relations(miss.formula, self.steps[0][0].left)[0], miss.slip) for miss in misses]


class Agrees:
    """Formulas, each with the way to ask refimpl's reference for the same number."""

    def __init__(self, answers: Mapping[str, Callable[[Table], Any]]) -> None:
        self.answers = answers


@dataclass(frozen=True)
class Figure:
    draw: Callable[[Table, Scope], Plot | Sequence[Plot]]
    caption: str
    alt: str
    world: WorldMaker = as_given


@dataclass(frozen=True)
class Playground:
    """An interactive figure. `name` picks its controls and its script; `setup` gives its panels and its data."""

    name: str
    setup: Callable[[Table], tuple[Sequence[Plot], dict[str, Any]]]
    caption: str
    alt: str


@dataclass(frozen=True)
class Listing:
    """A table of numbers, each row headed by plain text."""

    caption: str
    headings: Sequence[str]
    rows: Callable[[Table, Scope], Sequence[tuple[str, Sequence[Any]]]]
    digits: int = 7


@dataclass(frozen=True)
class Trial:
    """Two routines put through some families of the conformance suite. The first must fail and the second pass.

    Each takes (x, y) if `line`, and else (X, y) with a column of ones in X.
    """

    faulty: Routine
    sound: Routine
    families: Sequence[str]
    line: bool = True


class Part:
    """Blocks that share definitions, and that apply to a table only if it meets their needs.

    `view` changes the model, as `through_origin` does. `only` ties the part to a table of its own.
    """

    def __init__(
        self,
        *blocks: Block,
        needs: Sequence[Need] = (),
        view: Callable[[Table], Table] | None = None,
        only: Table | None = None,
    ) -> None:
        self.blocks, self.needs, self.view, self.only = blocks, tuple(needs), view, only


class Section(Part):
    """A claim with its proof. `place` is the chapter and, after the point, the order within it.

    `example` is the table to use when the reader brings none, or brings one to which a part does not apply.
    """

    def __init__(
        self, id: str, title: str, *blocks: Block, place: float, example: Table = DIAMONDS, **options: Any
    ) -> None:
        super().__init__(*blocks, **options)
        self.id, self.title, self.place, self.example = id, title, place, self.only or example


Block = str | Claim | Myth | Let | Rivals | Derivation | Agrees | Figure | Playground | Listing | Trial | Part
