"""One fault of a subject: its smallest case, its size, its likely cause and a test that shows it."""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from refimpl.judge.verdict import Judgement, Verdict
from refimpl.runner.subjects.protocol import printable
from refimpl.suite.case import GATING_TIERS, TIERS, Case
from refimpl.suite.encoding import encode
from refimpl.suite.quantities import QUANTITIES

_LINE = 320  # characters of data, past which a case is only described
_WORDS = {Verdict.WRONG: "wrong, without a warning", Verdict.WARNED: "wrong, with a warning"}


@dataclass(frozen=True, kw_only=True)
class Finding:
    quantity: str | None  # None if the subject gave no answer
    judgement: Judgement  # on `case`
    case: Case  # shrunk; its id is that of the case it came from
    quantities: tuple[str, ...] = ()  # all that the fault breaks
    families: dict[str, int] = field(default_factory=dict)  # how many cases fail in each
    verdicts: dict[str, int] = field(default_factory=dict)  # how many cases fail in each way
    cause: str | None = None
    cause_id: str | None = None
    section: str | None = None  # of `refimpl proofs`
    declaration: dict[str, Any] | None = None  # that would make this a convention
    message: str = ""  # the subject's own error or warning
    known: str | None = None  # the baseline's reason
    reproducer: str | None = field(default=None, repr=False)
    language: str | None = None

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def got(self) -> float:
        return self.judgement.got

    @property
    def exact(self) -> float:
        return self.judgement.exact

    @property
    def digits_lost(self) -> float:
        return self.judgement.digits_lost if self.verdict.wrong_number else 0.0

    @property
    def rank(self) -> tuple[float, ...]:
        """Sorts the worst first."""
        return self.case.tier not in GATING_TIERS, -self.verdict.severity, TIERS.index(self.case.tier), -self.failures

    @property
    def failures(self) -> int:
        return sum(self.families.values())

    @property
    def headline(self) -> str:
        label = "the call" if self.quantity is None else printable(self.judgement.label(self.quantity))
        others = len(self.families) - 1
        where = self.case.family + (f" and {others} more famil{'ies' if others > 1 else 'y'}" if others > 0 else "")
        count = f"{self.failures} case{'s' if self.failures != 1 else ''}"
        return f"{label}   {_WORDS.get(self.verdict, self.verdict.value)}   ({count}: {where})"

    def __str__(self) -> str:
        others = [name for name in self.quantities if name != self.quantity]
        details = [
            describe(self.case, self.quantity),
            printable(str(self.judgement)),
            self.message and self.message != self.judgement.message and f"it said: {self.message}",
            others and f"with it: {', '.join(others)}",
            self.cause
            and f"likely cause: {self.cause}" + (f" (refimpl proofs {self.section})" if self.section else ""),
            self.declaration and f"if that is intended, declare it: {self._declaration}",
            self.known and f"known: {printable(self.known)}",
        ]
        return "\n".join([self.headline, *(f"  {line}" for text in details if text for line in str(text).splitlines())])

    @property
    def _declaration(self) -> str:
        ((name, value),) = (self.declaration or {}).items()
        if self.language == "python":
            return f"@refimpl.declare({name}={value!r}), or function.refimpl = {self.declaration}"
        return f"{name} = {json.dumps(value)}"

    def to_json(self) -> dict[str, Any]:
        judged = self.judgement
        return {
            "quantity": self.quantity,
            "index": list(judged.index),
            "verdict": self.verdict.value,
            "tier": self.case.tier,
            "family": self.case.family,
            "case": self.case.to_json(),
            **{name: encode(getattr(judged, name)) for name in ("got", "exact", "low", "high")},
            "digits": tenths(judged.digits),
            "attainable": tenths(judged.attainable),
            "digits_lost": tenths(self.digits_lost),
            "quantities": list(self.quantities),
            "failures": self.failures,
            **{name: getattr(self, name) for name in _PLAIN_FIELDS},
        }


_PLAIN_FIELDS = (
    "families",
    "verdicts",
    "cause",
    "cause_id",
    "section",
    "declaration",
    "message",
    "known",
    "reproducer",
    "language",
)


def describe(case: Case, quantity: str | None) -> str:
    """The data in a line, with only those options that differ from the usual or that the quantity uses."""
    data = {"x": case.x[:, 0] if case.k == 1 else case.x, "y": case.y, "weights": case.weights}
    parts = [f"{name} = {_numbers(values[:_LINE])}" for name, values in data.items() if values is not None]
    if len("".join(parts)) > _LINE:
        parts = [f"{case.n} rows and {case.k} predictor{'s' * (case.k != 1)}, from {case.id}"]
    axes = QUANTITIES[quantity].axes if quantity in QUANTITIES else ""
    parts += [f"new_x = {_numbers(case.new_x)}"] * ("m" in axes and case.new_x.size <= 10)
    parts += [f"level = {case.level}"] * ("2" in axes) + ["no intercept"] * (not case.intercept)
    return "   ".join(parts + [case.dtype] * (case.dtype != "float64"))


def _numbers(values: Any) -> str:
    if np.ndim(values):
        return f"[{', '.join(map(_numbers, values))}]"
    plain, scientific = str(values).removesuffix(".0"), np.format_float_scientific(values, trim="-", exp_digits=1)
    return min(plain, scientific.replace("+", ""), key=lambda text: len(text) + ("e" in text))


def tenths(digits: float | None) -> float | None:
    """Rounded down, so that no digit is overstated."""
    return None if digits is None else int(digits * 10) / 10
