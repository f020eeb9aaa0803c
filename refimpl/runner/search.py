"""A Hypothesis search for cases on which a subject's error is largest."""

import math
import random
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings, target

from refimpl.judge.tiers import tier_of
from refimpl.judge.tolerance import Reference
from refimpl.runner.saved import named
from refimpl.runner.subjects import Subject
from refimpl.runner.trial import Trial, run_trial
from refimpl.suite import strategies
from refimpl.suite.case import GATING_TIERS, Case

TOPIC = "searched"
# Hypothesis spends the second half of a run climbing its target, so many short runs explore more than one long one.
_SETTINGS = settings(
    settings.get_profile("default"),
    max_examples=200,
    phases=[Phase.generate, Phase.target],
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)


class _TimeIsUp(BaseException):
    """Not an Exception, which Hypothesis would take for a failure to replay."""


def search(subject: Subject, seconds: float, first_seed: int, strict: bool, record: Callable[[Trial], None]) -> None:
    """Pass each new case's trial to `record` until the time is up. Only a strict search leaves the gating tiers."""
    deadline, seeds = time.monotonic() + seconds, random.Random(first_seed)
    scores: dict[str, float] = {}

    def attempt(case: Case) -> None:
        if time.monotonic() >= deadline:
            raise _TimeIsUp
        tier = tier_of(Reference(case, subject.declarations))
        if strict or tier in GATING_TIERS:
            case = named(replace(case, tier=tier, family=f"{tier}/{TOPIC}"))
            if case.id not in scores:
                trial = run_trial(subject, case)
                scores[case.id] = _score(trial)
                record(trial)
            target(scores[case.id])

    with suppress(_TimeIsUp):
        while True:
            seed(seeds.getrandbits(64))(_SETTINGS(given(strategies.cases(subject.declarations))(attempt)))()


def _score(trial: Trial) -> float:
    """The largest error in units of its tolerance, on a log scale."""
    excess = max((judged.excess for judged in trial.judgements.values()), default=0.0)
    return math.log10(min(max(excess, 1e-6), 1e16))
