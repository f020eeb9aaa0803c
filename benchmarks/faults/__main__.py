"""Print the table of docs/cases.md: which seeded faults the gate, NIST's sets alone and `allclose` each catch."""

import statistics
import sys

import numpy as np
from tqdm import tqdm

import refimpl
from benchmarks.faults.fault import NO_FAULT
from benchmarks.faults.seeded import FAULTS
from refimpl.datasets import nist
from refimpl.suite.draw import Draw, table

CERTIFIED = ("coef", "se", "sigma", "rss", "r2", "f")
NIST_DIGITS = 7  # about what a stable method keeps on Filip, the hardest set


def nist_digits(subject):
    """Whether each certified quantity of each set has the digits."""
    passes = []
    for name in nist.NAMES:
        exact, rounded = nist.problem(name, decimals=True), nist.problem(name)
        truth = refimpl.ols(exact.x, exact.y, exact.intercept)
        answer = _ask(subject, table(rounded.x, rounded.y, intercept=rounded.intercept))
        for quantity in CERTIFIED:
            expected, tolerance = getattr(truth, quantity), 10.0**-NIST_DIGITS
            absolute = tolerance * (not np.any(expected))  # NIST's rule for a certified 0
            passes.append(np.allclose(answer.get(quantity, np.nan), expected, rtol=tolerance, atol=absolute))
    return np.array(passes)


def differs_from_sound(subject):
    """`np.allclose` on every quantity against a sound routine, on random data of the kind that tests usually use."""
    draw = Draw("allclose")
    for k, intercept, weights in ((1, True, None), (3, True, None), (3, False, None), (3, True, 1 + draw.uniform(100))):
        case = refimpl.Case(**vars(draw.problem(100, k, intercept=intercept)) | {"weights": weights, "level": 0.95})
        got, expected = _ask(subject, case), _ask(NO_FAULT.subject(), case)
        if not all(np.allclose(got.get(name, np.nan), value) for name, value in expected.items()):
            return True
    return False


def _ask(subject, case):
    try:
        return subject(case)
    except ValueError:
        return {}


def main():
    control = refimpl.check(NO_FAULT.subject(), isolate=False, shrink=False)
    attainable = nist_digits(NO_FAULT.subject())
    rows, tallies, shrunk, named, untrue = [], [], [], 0, []
    for fault in tqdm(FAULTS, leave=False, disable=None):
        subject = fault.subject()
        findings = refimpl.check(subject, isolate=False).findings
        caught = bool(findings), bool((attainable & ~nist_digits(subject)).any()), differs_from_sound(subject)
        causes = [finding.cause_id for finding in findings if finding.cause_id]
        tallies.append((*caught, caught[1] or caught[2], len(findings) == 1))
        shrunk += [finding.case.n for finding in findings]
        named += bool(causes)
        untrue += [f"{fault.title}: {cause}" for cause in causes if cause not in fault.causes]
        found = [findings[0].quantity or "the call", str(findings[0].case.n)] if findings else ["**missed**", ""]
        rows.append([fault.title, *found, ", ".join(causes), *("yes" if it else "" for it in caught[1:])])
    print("| fault | found in | rows | cause named | NIST | `allclose` |\n|---|---|---|---|---|---|")
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))
    gate, by_nist, by_allclose, by_either, single = map(sum, zip(*tallies, strict=True))
    print(f"\nOf {len(FAULTS)} faults the gate catches {gate}, {single} of them as a single finding.")
    print(f"NIST alone catches {by_nist}, allclose {by_allclose}, and the two together {by_either}.")
    print(f"Causes named: {named}; untrue: {untrue or 'none'}. Median shrunk case: {statistics.median(shrunk)} rows.")
    print(f"Without a fault the routine {'passes' if control.passed else 'FAILS'}.")
    return 0 if control.passed and gate == len(FAULTS) and not untrue else 1


if __name__ == "__main__":
    sys.exit(main())
