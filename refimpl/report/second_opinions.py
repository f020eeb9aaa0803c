"""Each installed library's answer on a user's own table, beside the exact one."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from textwrap import fill
from typing import Any

import numpy as np
from tqdm import tqdm

from refimpl import adapters
from refimpl.errors import InputError, RefimplError
from refimpl.exact.number import Floats
from refimpl.judge.tolerance import Reference
from refimpl.judge.verdict import ALL_DIGITS, Judgement, Verdict, judge
from refimpl.model import notation
from refimpl.model.fit import Fit
from refimpl.runner.subjects import Reply
from refimpl.suite.case import Case
from refimpl.suite.declarations import Declarations
from refimpl.suite.encoding import encode

COMPARED = ("coef", "se", "p", "sigma", "r2")
MAX_CELLS = 2_000_000
SECONDS_ALLOWED = 120
COEFFICIENTS_SHOWN = 2
SAID = {Verdict.OK: "right", Verdict.WARNED: "wrong, warned", Verdict.UNINFORMATIVE: "cannot tell"}


@dataclass(frozen=True)
class Opinion:
    name: str
    version: str
    values: dict[str, Floats] = field(default_factory=dict)
    judgements: dict[str, Judgement] = field(default_factory=dict)
    failure: str = ""  # why it gave no answer

    @property
    def verdict(self) -> Verdict:
        return max((judged.verdict for judged in self.judgements.values()), key=lambda verdict: verdict.severity)


class SecondOpinions:
    def __init__(self, fit: Fit) -> None:
        self._fit, self._case = fit, _case_of(fit)
        self._references = {Declarations(): Reference(self._case)}
        self._reference = self._references[Declarations()]
        installed = [library for library in adapters.LIBRARIES if library.installed()]
        names = [entry.name for library in installed for entry in library.entries]
        with ThreadPoolExecutor(os.cpu_count()) as pool:  # each library runs in a process of its own
            asked = list(tqdm(pool.map(self._ask, names), total=len(names), unit="routine", leave=False, disable=None))
        opinions = [self._judged(name, *answer) for name, answer in zip(names, asked, strict=True)]
        self._answers = [opinion for opinion in opinions if "coef" in opinion.judgements]
        self._failures = [opinion for opinion in opinions if opinion.failure]
        self._absent = [library.title for library in adapters.LIBRARIES if library not in installed]

    def _ask(self, name: str) -> tuple[str, Declarations, Reply]:
        try:
            with adapters.subject(name, timeout=SECONDS_ALLOWED) as subject:
                willing = subject.declarations.accepts(self._case)
                return (
                    subject.version,
                    subject.declarations,
                    subject.ask(self._case) if willing else Reply("unsupported"),
                )
        except RefimplError as error:
            return "", Declarations(), Reply("crashed", message=str(error))

    def _judged(self, name: str, version: str, declarations: Declarations, reply: Reply) -> Opinion:
        if reply.status not in ("answered", "unsupported"):
            return Opinion(name, version, failure=f"{reply.status}: {reply.message.strip().partition(chr(10))[0]}")
        if "coef" not in reply.values:
            return Opinion(name, version)
        if declarations not in self._references:
            self._references[declarations] = Reference(self._case, declarations)
        values = {quantity: reply.values[quantity] for quantity in COMPARED if quantity in reply.values}
        return Opinion(name, version, values, judge(self._references[declarations], values, bool(reply.warnings)))

    def __str__(self) -> str:
        rows = [f"{opinion.name} {opinion.version}"[:32] for opinion in self._answers]
        digits = [(name, [_digits(o.judgements.get(name)) for o in self._answers]) for name in COMPARED]
        verdicts = [SAID.get(opinion.verdict, opinion.verdict.value) for opinion in self._answers]
        return "\n".join(
            [
                "Correct digits of each library, in the worst entry of each quantity:",
                *notation.table(rows, [*digits, ("verdict", verdicts)], fold=False),
                "",
                "Their coefficients" + (", where they differ most:" if self._case.p > COEFFICIENTS_SHOWN else ":"),
                *notation.table(
                    ["exact", *rows], [self._coefficient(index) for index in self._most_disputed()], fold=False
                ),
                *(f"{opinion.name} {notation.printable(opinion.failure)}"[:160] for opinion in self._failures),
                "",
                *(fill(sentence, notation.LINE_WIDTH) for sentence in self._conclusions()),
            ]
        )

    def to_json(self) -> dict[str, Any]:
        answers = [
            {
                "name": opinion.name,
                "version": opinion.version,
                "verdict": opinion.verdict.value,
                "digits": {name: judged.digits for name, judged in opinion.judgements.items()},
                **{name: encode(values) for name, values in opinion.values.items()},
            }
            for opinion in self._answers
        ]
        return {
            "condition": encode(self._reference.condition),
            "attainable_digits": self._attainable(),
            "exact": {name: encode(self._reference.expect(name).exact) for name in COMPARED},
            "libraries": answers,
            "failures": {opinion.name: opinion.failure for opinion in self._failures},
        }

    def _coefficient(self, index: int) -> notation.Column:
        values = [self._reference.fit.coef[index], *(self._coef(opinion)[index] for opinion in self._answers)]
        return notation.printable(self._fit.names[index]), ["NA" if math.isnan(v) else repr(float(v)) for v in values]

    def _coef(self, opinion: Opinion) -> Floats:
        coef = opinion.values["coef"].ravel()
        return coef if len(coef) == self._case.p else np.full(self._case.p, np.nan)

    def _most_disputed(self) -> list[int]:
        exact = self._reference.fit.coef
        with np.errstate(all="ignore"):
            errors = [np.log(np.clip(abs(self._coef(o) / exact - 1), 10**-ALL_DIGITS, 1)) for o in self._answers]
        dispute = np.nan_to_num(np.reshape(errors, (-1, len(exact)))).sum(axis=0)
        return sorted(np.argsort(-dispute, kind="stable")[:COEFFICIENTS_SHOWN].tolist())

    def _attainable(self) -> int:
        expected = self._reference.expect("coef")
        with np.errstate(all="ignore"):
            shares = np.maximum(expected.high - expected.exact, expected.exact - expected.low) / abs(expected.exact)
        return _whole_digits(shares[np.nan_to_num(expected.exact) != 0])

    def _conclusions(self) -> list[str]:
        right = [opinion.name for opinion in self._answers if opinion.verdict is Verdict.OK]
        failed = [f"{o.name} ({SAID.get(o.verdict, o.verdict.value)})" for o in self._answers if o.verdict.failed]
        sentences = [
            f"Sensitivity: with its columns scaled alike, the design has a condition number of about"
            f" {self._reference.condition:.2g}. A stable method in doubles keeps {self._attainable()} digits or more"
            " of each coefficient. A library is right if its error is no more than such a method's could be."
        ]
        if self._fit.rank < self._case.p:
            sentences.append("Some columns depend on others, so libraries may rightly differ on their coefficients.")
        if not np.array_equal(self._reference.fit.coef, self._fit.coef, equal_nan=True):
            with np.errstate(all="ignore"):
                shared = _whole_digits(abs(self._reference.fit.coef / self._fit.coef - 1))
            sentences.append(
                "The libraries take the model's columns rounded to doubles, and are judged on those. That rounding"
                f" alone leaves {shared} digits of the coefficients in the summary."
            )
        sentences += [
            f"{label}: {', '.join(names)}."
            for label, names in (("Right", right), ("Not right", failed), ("Not installed", self._absent))
            if names
        ]
        return sentences


def _case_of(fit: Fit) -> Case:
    sample = fit.observed.sample
    if len(sample.table) * sample.table.width > MAX_CELLS:
        raise InputError(f"--compare takes up to {MAX_CELLS:,} numbers, and this model has more: use part of the table")
    if not fit.names:
        raise InputError("--compare needs a model with a coefficient")
    columns = np.column_stack([sample.table.column(index).floats() for index in range(sample.table.width)])
    x, y = np.ascontiguousarray(columns[:, 1:-1]), columns[:, -1].copy()
    weights = None if sample.weights is None else sample.weights.floats()
    return Case(x=x, y=y, new_x=x[:1].copy(), intercept=fit.layout.intercept, weights=weights)


def _digits(judgement: Judgement | None) -> str:
    return "" if judgement is None else "-" if judgement.digits is None else f"{judgement.digits:.1f}"


def _whole_digits(relative_errors: Floats) -> int:
    worst = np.fmax.reduce(relative_errors, initial=10**-ALL_DIGITS)
    return int(-math.log10(min(worst, 1)))
