"""What a section comes to on one table: words and numbers, ready for the page or the terminal."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from refimpl.proofs.drawing.plot import Plot
from refimpl.proofs.engine.prose import Text
from refimpl.proofs.engine.worlds import Evidence

Cells = Sequence[Sequence[str]]  # a number, a column or the corner of a matrix


class Shown:
    @property
    def kind(self) -> str:
        return type(self).__name__

    def failures(self) -> list[str]:
        return []


@dataclass(frozen=True)
class Paragraph(Shown):
    text: Text


@dataclass(frozen=True)
class Note(Shown):
    """That what follows is not worked on the reader's table, and why."""

    text: Text


@dataclass(frozen=True)
class Statement(Shown):
    label: str
    text: Text
    formulas: Sequence[Text] = ()
    broken: Sequence[Text] = ()

    def failures(self) -> list[str]:
        return [f"the claim {formula} does not hold" for formula in self.broken]


@dataclass(frozen=True)
class Entry:
    formula: Text
    meaning: Text
    value: Cells


@dataclass(frozen=True)
class Definitions(Shown):
    entries: Sequence[Entry]


@dataclass(frozen=True)
class Line:
    formula: Text
    continued: bool
    reason: Text
    holds: bool
    left: Cells
    sign: str
    right: Cells
    remark: Text
    strays: Sequence[float]


@dataclass(frozen=True)
class Working(Shown):
    evidence: Evidence
    description: Text
    steps: Sequence[Line]
    near_misses: Sequence[Line]
    counterexample: str = ""

    def failures(self) -> list[str]:
        return [
            *(f"the step {step.formula} does not hold" for step in self.steps if not step.holds),
            *(f"the near miss {miss.formula} is not rejected" for miss in self.near_misses if miss.holds),
            *([self.counterexample] if self.counterexample else []),
        ]


@dataclass(frozen=True)
class Answer:
    formula: Text
    value: Cells
    holds: bool
    closeness: str


@dataclass(frozen=True)
class Agreement(Shown):
    answers: Sequence[Answer]

    def failures(self) -> list[str]:
        return [f"the reference disagrees on {answer.formula}" for answer in self.answers if not answer.holds]


@dataclass(frozen=True)
class Picture(Shown):
    plots: Sequence[Plot]
    caption: Text
    alt: Text
    playground: str = ""
    data: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Grid(Shown):
    caption: Text
    headings: Sequence[Text]
    rows: Cells


@dataclass(frozen=True)
class Verdict(Shown):
    """What the conformance suite made of a faulty routine and of its remedy."""

    faulty: str
    finding: Sequence[tuple[str, str]]
    section: str | None  # to which the suite sends a reader of this finding
    sound: str
    acquittal: str
    problems: Sequence[str]

    def failures(self) -> list[str]:
        return list(self.problems)


@dataclass(frozen=True)
class Worked:
    id: str
    title: Text
    blocks: Sequence[Shown]

    def failures(self) -> list[str]:
        return [failure for block in self.blocks for failure in block.failures()]

    @property
    def failed(self) -> bool:
        return bool(self.failures())

    def workings(self) -> list[Working]:
        return [block for block in self.blocks if isinstance(block, Working)]


@dataclass(frozen=True)
class Tally:
    steps: int
    steps_held: int
    near_misses: int
    near_misses_rejected: int

    @staticmethod
    def of(sections: Sequence[Worked]) -> "Tally":
        workings = [working for section in sections for working in section.workings()]
        steps = [step.holds for working in workings for step in working.steps]
        misses = [not miss.holds for working in workings for miss in working.near_misses]
        return Tally(len(steps), sum(steps), len(misses), sum(misses))

    def __str__(self) -> str:
        held, rejected = f"{self.steps_held} of {self.steps}", f"{self.near_misses_rejected} of {self.near_misses}"
        return f"{held} steps hold, {rejected} near misses rejected"
