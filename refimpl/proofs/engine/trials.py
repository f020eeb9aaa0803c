"""Textbook routines in floating point, judged by the conformance suite as the book is built."""

import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np

from refimpl.proofs.engine.blocks import Routine, Trial
from refimpl.proofs.engine.shown import Verdict
from refimpl.runner.check import check
from refimpl.runner.finding import Finding, describe
from refimpl.runner.result import Result
from refimpl.suite import corpus
from refimpl.suite.case import Case

MOST_ROWS = 100


def verdict(trial: Trial) -> Verdict:
    offered = [case for family in trial.families for case in corpus.FAMILIES[family].cases()]
    cases = [case for case in offered if case.intercept and case.n <= MOST_ROWS and (case.k == 1 or not trial.line)]
    faulty, sound = (_judged(routine, cases, line=trial.line) for routine in (trial.faulty, trial.sound))
    problems = [f"the suite finds no fault in {trial.faulty.__name__}"] * faulty.passed
    problems += [f"the suite finds a fault in {trial.sound.__name__}"] * (not sound.passed)
    worst = faulty.findings[0] if faulty.findings else None
    return Verdict(
        faulty=_source(trial.faulty),
        finding=_in_words(worst, len(cases)) if worst else [],
        section=worst.section if worst else None,
        sound=_source(trial.sound),
        acquittal=f"✓ The suite passes this routine on the same {len(cases)} cases." if sound.passed else str(sound),
        problems=problems,
    )


def _judged(routine: Routine, cases: Sequence[Case], *, line: bool) -> Result:
    def subject(case: Case) -> dict[str, Any]:
        with np.errstate(all="ignore"):
            return routine(case.x[:, 0] if line else np.column_stack([np.ones(case.n), case.x]), case.y)

    return check(subject, cases=cases, strict=True, isolate=False)


def _in_words(finding: Finding, cases: int) -> list[tuple[str, str]]:
    rows = {
        "Finding": f"{finding.judgement.label(finding.quantity or '')} is {finding.verdict.value}, "
        f"in {finding.failures} of {cases} cases",
        "A small case": describe(finding.case, finding.quantity).replace("   ", ";  "),
        "Result": str(finding.judgement),
        "Likely cause": finding.cause,
    }
    return [(label, words) for label, words in rows.items() if words]


def _source(routine: Routine) -> str:
    """Without its annotations, which would only distract a student."""
    _, *body = inspect.getsource(routine).splitlines()
    return "\n".join([f"def {routine.__name__}({', '.join(inspect.signature(routine).parameters)}):", *body])
