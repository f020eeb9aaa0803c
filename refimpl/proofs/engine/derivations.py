"""Checking a claim or a derivation: on the table, against rivals, and on tables that Hypothesis draws."""

from contextlib import suppress

import numpy as np

from refimpl.proofs.algebra.numbers import sign, spelled
from refimpl.proofs.algebra.syntax import Formula, Relation, parse
from refimpl.proofs.algebra.values import doubles
from refimpl.proofs.engine import drawn
from refimpl.proofs.engine.blocks import Claim, Derivation
from refimpl.proofs.engine.display import cells, equation, in_a_line
from refimpl.proofs.engine.evidence import CLOSENESS, Comparison, check, rival_scopes, world_for
from refimpl.proofs.engine.setting import Setting
from refimpl.proofs.engine.shown import Line, Statement, Working
from refimpl.proofs.engine.worlds import Evidence, WorldMaker, rounding_is_harmless

MANY_RIVALS, FEW_RIVALS = range(3 * CLOSENESS), range(0, CLOSENESS, 3)
LARGE = 3000  # cells of X, past which a table meets only the few
DRAWN_TABLES = 20

DIGITS = range(7, 26)
NEGATED = {"=": "≠", "≠": "=", "<": "≥", "≤": ">", ">": "≤", "≥": "<"}


def statement(claim: Claim, setting: Setting) -> Statement:
    formulas = [equation(links) for links in claim.lines]
    broken = []
    for links, formula in zip(claim.lines, formulas, strict=True):
        bench = _Bench(links, claim.world, setting)
        if not all(check(link, bench.scopes).holds for link in links):
            broken.append(formula)
    return Statement("Claim", setting.writer().text(claim.words), formulas, broken)


def working(derivation: Derivation, setting: Setting) -> Working:
    steps = [step for step, _ in derivation.steps]
    bench = _Bench([*steps, *(miss for miss, _ in derivation.near_misses)], derivation.world, setting)
    lines = [
        bench.line(step, reason, continued=place > 0 and step.left is steps[place - 1].right)
        for place, (step, reason) in enumerate(derivation.steps)
    ]
    misses = [bench.near_miss(miss, slip) for miss, slip in derivation.near_misses]
    evidence, description, counterexample = bench.world.evidence, bench.description(), ""
    if evidence in (Evidence.IDENTITY, Evidence.ENUMERATION):
        counterexample = _counterexample(steps, bench.maker, setting)
        description += "" if counterexample else f" Every step also held on {DRAWN_TABLES} tables drawn by Hypothesis."
    if evidence is Evidence.IDENTITY and bench.rivals:
        evidence = Evidence.RIVALS
    return Working(evidence, bench.writer.text(description), lines, misses, counterexample)


class _Bench:
    """The scopes in which some relations are to hold."""

    def __init__(
        self, relations: list[Relation], world: WorldMaker | None, setting: Setting, turns: range = MANY_RIVALS
    ) -> None:
        sides: list[Formula] = [side for relation in relations for side in (relation.left, relation.right)]
        self.maker = world or world_for(sides)
        self.moved = not rounding_is_harmless(setting.scope(self.maker))
        self.setting = setting.on(setting.example) if self.moved else setting
        self.relations = relations
        self.world = self.maker(self.setting.table)
        self.writer = self.setting.writer(self.maker)
        self.rivals = self.setting.rivals_in(sides, self.maker)
        turns = FEW_RIVALS if self.setting.table.design.size > LARGE else turns
        self.scopes = rival_scopes(self.setting.scope(self.maker), self.rivals, turns)

    def description(self) -> str:
        redefined = any(definition.name == "y" for definition in self.setting.definitions)
        words = self.world.description.replace("{truth}", "the $y$ defined above," if redefined else self.world.truth)
        if self.moved:
            words = f"Your table is too ill-conditioned to simulate in floating point. {words}"
        if self.rivals:
            words += f" Of {len(self.scopes)} rivals tried, near and far, the one shown has {self._rival(0)}."
        return words

    def near_miss(self, miss: Relation, slip: str) -> Line:
        """A slip can be harmless on some data, as a dropped x̄ is where x̄ = 0. The example must then reject it."""
        if self.setting.is_example:
            return self.line(miss, slip)
        with suppress(ZeroDivisionError):
            if not (line := self.line(miss, slip)).holds:
                return line
        example = _Bench(self.relations, self.maker, self.setting.on(self.setting.example))
        return example.line(miss, f"{slip} (Your table does not expose this slip. The numbers are for {{table}}.)")

    def line(self, relation: Relation, reason: str, *, continued: bool = False) -> Line:
        found = check(relation, self.scopes)
        outcome = found.outcome
        digits = 4 if self.world.evidence is Evidence.SIMULATION else _digits_to_tell_apart(found)
        truth = relation.sign if found.holds else NEGATED[relation.sign]
        return Line(
            formula=equation([relation], continued=continued),
            continued=continued,
            reason=self.writer.text(reason),
            holds=found.holds,
            left=cells(found.left, digits, outcome),
            sign="≈" if found.strays and found.holds else truth,
            right=cells(found.right, digits, outcome),
            remark=self.writer.text(self._remark(relation, found)),
            strays=found.strays,
        )

    def _remark(self, relation: Relation, found: Comparison) -> str:
        if found.standard_error is not None:
            worst = int(np.argmax(np.abs(found.strays)))
            error = np.broadcast_to(found.standard_error.ravel(), len(found.strays))[worst]
            lead = "at worst" if len(found.strays) > 1 else "off by"
            return f"{lead} {abs(found.strays[worst]):,.1f}\u00a0×\u00a0the sampling error of\u00a0{spelled(error, 2)}"
        remark = "holds" if found.holds else ""
        if relation.sign == "=":
            gaps = np.abs(found.left - found.right)[found.outcome].ravel()
            largest = spelled(gaps[np.argmax(doubles(gaps))])
            remark = "difference 0" if found.holds else f"off by {'up to ' * (gaps.size > 1)}{largest}"
        if (outcomes := len(found.truth)) > 1:
            remark += (
                f" in all {outcomes} {self.world.outcome}s"
                if found.holds
                else f" in {self.world.outcome}\u00a0{found.outcome + 1}"
            )
        return f"{remark} at {self._rival(found.rival)}" if found.rival else remark

    def _rival(self, turn: int) -> str:
        values = {name: cells(self.scopes[turn].evaluate(parse(name)), 9) for name in self.rivals}
        return " and ".join(f"${name}$\u00a0=\u00a0{in_a_line(value)}" for name, value in values.items())


def _digits_to_tell_apart(found: Comparison) -> int:
    """Two numbers that differ must not print alike."""
    if found.left.size > 1 or found.right.size > 1 or sign((found.left - found.right).item()) == 0:
        return DIGITS[0]
    return next((count for count in DIGITS if cells(found.left, count) != cells(found.right, count)), DIGITS[-1])


def _counterexample(steps: list[Relation], world: WorldMaker, setting: Setting) -> str:
    tried = 0
    for table in drawn.pool():
        drawn_setting = setting.on(table)
        if drawn_setting.unmet_need():
            continue
        try:
            scopes = _Bench(steps, world, drawn_setting, FEW_RIVALS).scopes
            broken = next((step for step in steps if not check(step, scopes).holds), None)
        except ZeroDivisionError:
            continue
        if broken:
            return f"the step {equation([broken])} fails on x = {table.x.tolist()}, y = {table.y.tolist()}"
        if (tried := tried + 1) == DRAWN_TABLES:
            return ""
    return f"only {tried} drawn tables meet the needs of {equation(steps[:1])}"
