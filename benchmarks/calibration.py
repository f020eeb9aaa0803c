"""How much room the tolerance leaves sound routines: python -m benchmarks.calibration [--searched 20000]

Every routine answers the gating tiers of the corpus, and then cases from the search, which each of them steers in turn.
A routine's margin is the largest power of two, up to 16, by which the constant c could be divided without an alarm.
"""

import argparse
import itertools
import shutil
import statistics
from collections import Counter
from contextlib import ExitStack
from unittest import mock

from benchmarks.sound import SOUND
from refimpl import adapters
from refimpl.judge import sensitivity
from refimpl.judge.tiers import for_precision
from refimpl.judge.tolerance import Reference
from refimpl.judge.verdict import Verdict, judge
from refimpl.runner.search import search
from refimpl.runner.subjects import from_function
from refimpl.suite import corpus
from refimpl.suite.case import GATING_TIERS

MARGINS = (16, 8, 4, 2, 1)


class Tally:
    def __init__(self, subjects):
        self.subjects = subjects
        self.cases, self.alarms = Counter(), Counter()
        self.margins = {subject.name: (MARGINS[0], "") for subject in subjects}

    def record(self, case):
        references = {}
        for subject in self.subjects:
            reply = subject.ask(case) if subject.declarations.accepts(case) else None
            if reply and reply.status == "answered":
                self.cases[subject.name] += 1
                self._judge(subject.name, case, reply.values, references)

    def _judge(self, name, case, values, references):
        slack = sensitivity.slack
        for margin in MARGINS[MARGINS.index(self.margins[name][0]) :]:
            with mock.patch.object(sensitivity, "slack", lambda rows, margin=margin: slack(rows) / margin):
                reference = references.get(margin) or references.setdefault(margin, Reference(case))
                wrong = [quantity for quantity, it in judge(reference, values).items() if it.verdict.wrong_number]
            if not wrong:
                return
            self.margins[name] = (max(margin // 2, 1), f"{wrong[0]} on {case.id}")
        self.alarms[name] += 1
        print(
            f"alarm: {name}, {wrong} on {case.id}: {case.to_json() if case.x.size < 100 else case.x.shape}", flush=True
        )

    def print(self):
        print("| routine | cases answered | alarms | margin | set by |\n|---|--:|--:|--:|---|")
        for name, (margin, cause) in self.margins.items():
            print(f"| {name} | {self.cases[name]:,} | {self.alarms[name]} | {margin}× | {cause} |")


def demanded_digits(cases):
    """For each case, the digits that the least well determined coefficient must have."""
    references = (Reference(case) for case in cases if case.dtype == "float64")
    judged = (judge(reference, {"coef": reference.fit.coef})["coef"] for reference in references)
    return [it.attainable for it in judged if it.verdict is Verdict.OK and it.attainable]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--searched", type=int, default=2000, help="how many searched cases to add to the corpus")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    subjects = [from_function(routine, isolate=False, name=name) for name, routine in SOUND.items()]
    subjects += [adapters.subject("r")] if shutil.which("Rscript") else []
    gating = [case for case in corpus.cases() if for_precision(Reference(case)).tier in GATING_TIERS]
    with ExitStack() as stack:
        tally = Tally([stack.enter_context(subject) for subject in subjects])
        for case in gating:
            tally.record(case)
        seen = set()

        def record(trial):
            if trial.case.id not in seen and len(seen) < args.searched:
                seen.add(trial.case.id)
                tally.record(trial.case)

        turns = zip(itertools.count(args.seed), itertools.cycle(subjects))
        while len(seen) < args.searched:
            seed, steering = next(turns)
            search(steering, 15, seed, False, record)
    tally.print()
    digits = statistics.median(demanded_digits(gating))
    print(f"\n{len(gating)} corpus cases, {len(seen):,} searched. The median case demands {digits:.1f} digits of coef.")


if __name__ == "__main__":
    main()
