"""The likely cause of a group of failures: a hypothesis that the numbers bear out, or none."""

from collections.abc import Collection, Mapping, Sequence

from refimpl.judge.evidence import Cause, Evidence
from refimpl.judge.rivals import ALIASED_COLUMNS, CONVENTIONS, FORMULAS
from refimpl.judge.symptoms import (
    BY_SIZE,
    DEGENERACIES,
    DROPPED_COLUMN,
    EXPERIMENTS,
    OVERFLOW,
    PATTERNS,
    UNITS,
    near_overflow,
)
from refimpl.judge.tolerance import Reference
from refimpl.judge.verdict import Judgement
from refimpl.suite.case import GATING_TIERS
from refimpl.suite.draw import Floats

_OF_NUMBERS = (*CONVENTIONS, *FORMULAS, *PATTERNS, *BY_SIZE, *EXPERIMENTS)  # the most specific first
_OF_REFUSALS = (DROPPED_COLUMN, *EXPERIMENTS)
# Few digits and many coincidences leave degenerate and extreme cases too weak to name another cause on their own.
_OF_EDGES = (*CONVENTIONS, ALIASED_COLUMNS, *DEGENERACIES)
CAUSES = tuple(dict.fromkeys((*_OF_NUMBERS, *_OF_REFUSALS, *_OF_EDGES, OVERFLOW)))

# Two wrong formulas often agree on some cases, as n − 2 and n − p − 1 do through the origin. So one that predicts the
# very number must hold on nearly all, while the size of a rounding error is partly luck.
_SHARE = {True: 0.9, False: 0.7}
_SIZES = 3  # failures are needed to know a fault by the size of its errors; one or two may have it by chance


def diagnose(sample: Sequence[Evidence], suspects: Collection[Cause] = ()) -> Cause | None:
    """`suspects` are causes already found in this subject: one more failure that bears them out is enough."""
    possible: Sequence[Cause]
    if not sample[0].judgement.verdict.wrong_number:
        first, possible = [], _OF_REFUSALS
    elif any(map(near_overflow, sample)):  # where the rivals, which are worked out in floats, would overflow too
        first, possible = [suspect for suspect in suspects if suspect in CONVENTIONS], (OVERFLOW, UNITS)
    elif sample[0].case.tier in GATING_TIERS:
        first, possible = [suspect for suspect in suspects if suspect.sharp], _OF_NUMBERS
    else:
        first, possible = [suspect for suspect in suspects if suspect in _OF_NUMBERS], _OF_EDGES
    if len(sample) < _SIZES:
        possible = [cause for cause in possible if cause not in BY_SIZE]
    least_support = dict.fromkeys(first, 1) | {cause: min(2, len(sample)) for cause in possible if cause not in first}
    return next((cause for cause, least in least_support.items() if _holds(cause, sample, least)), None)


def _holds(cause: Cause, sample: Sequence[Evidence], least_support: int) -> bool:
    doubt, support, misses = 1 - _SHARE[cause.sharp], 0, 0
    for evidence in sample:
        outcome = cause.explains(evidence)
        support, misses = support + (outcome is True), misses + (outcome is False)
        if misses > doubt * len(sample):
            return False
    return support >= least_support and misses <= doubt * (support + misses)


def convention_for(reference: Reference, values: Mapping[str, Floats], quantity: str, judgement: Judgement) -> str:
    """A hint to end a message with, if a declaration would make this one wrong number right."""
    if judgement.verdict.wrong_number:
        evidence = Evidence(reference, values, quantity, judgement, passes_on=lambda _: False)
        for cause in CONVENTIONS:
            if cause.declaration and cause.explains(evidence):
                keywords = ", ".join(f"{name}={value!r}" for name, value in cause.declaration.items())
                return f"; {cause.sentence}: if that is intended, pass {keywords}"
    return ""
