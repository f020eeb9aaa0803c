"""The gate: run the cases, then group, explain and shrink the failures."""

import math
import os
import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from refimpl.errors import InputError
from refimpl.runner import saved
from refimpl.runner.baseline import Baseline
from refimpl.runner.coverage import shortfall
from refimpl.runner.explain import explain
from refimpl.runner.grouping import group
from refimpl.runner.result import Result
from refimpl.runner.subjects import Subject, from_function, from_target
from refimpl.runner.trial import Trial, run_trial
from refimpl.suite import corpus
from refimpl.suite.case import Case

Checkable = Subject | Callable[[Any], Any] | str
PathLike = str | os.PathLike[str]


def check(
    subject: Checkable,
    *,
    strict: bool = False,
    baseline: PathLike | None = None,
    update_baseline: bool = False,
    reason: str | None = None,
    cases: Iterable[Case] | None = None,
    replay: PathLike | None = None,
    search: float = 0,
    seed: int | None = None,
    save: PathLike | None = None,
    shrink: bool = True,
    isolate: bool = True,
    timeout: float | None = None,
    progress: bool = False,
) -> Result:
    """Find the wrong answers of a regression routine: a function from a case to a dict, or "file.py:function".

    strict: wrong numbers fail in the degenerate and extreme tiers too.
    baseline: a file of known findings, which do not fail. `update_baseline` writes it, with `reason` for new ones.
    cases, replay: cases to run in place of the corpus, and a file or folder of saved ones to run beside it.
    search: seconds to spend on a random search from `seed`. What it finds is written to the folder `save`.
    isolate: a function runs in its own process, where a hang (`timeout` seconds) or a crash costs only one case.
    """
    if not 0 <= search < math.inf:
        raise InputError(f"the search takes a number of seconds, not {search}")
    if update_baseline and (baseline is None or cases is not None):
        raise InputError("to update a baseline, name its file and run every case")
    known = Baseline()
    if baseline is not None and (Path(baseline).exists() or not update_baseline):
        known = Baseline.read(Path(baseline))
    offered = [*(corpus.cases() if cases is None else cases), *(saved.load(Path(replay)) if replay else ())]
    with as_subject(subject, isolate=isolate, timeout=timeout) as running:
        trials = _run(running, offered, progress)
        too_few = shortfall(trials)
        if baseline is not None and update_baseline:
            groups = group(((trial, trial.failed) for trial in trials), strict)
            known = known.recording([found for found in groups if found.gates], reason)
            known.write(Path(baseline))
        searched = _search(running, search, seed, strict, progress) if search else []
        findings, notes = explain(trials + searched, strict=strict, baseline=known, shrink=shrink)
    found = [finding.case for finding in findings if any(finding.case.id == trial.case.id for trial in searched)]
    return Result(
        name=running.name,
        version=running.version,
        declarations=running.declarations,
        strict=strict,
        findings=findings or ([too_few] if too_few else []),
        notes=notes,
        stale=known.stale(trials),
        trials=trials + searched,
        saved=[saved.save(case, Path(save)) for case in found if save is not None],
    )


def as_subject(subject: Checkable, *, isolate: bool = True, timeout: float | None = None) -> Subject:
    if isinstance(subject, str):
        return from_target(subject, timeout=timeout)
    return subject if isinstance(subject, Subject) else from_function(subject, isolate=isolate, timeout=timeout)


def _run(subject: Subject, cases: Iterable[Case], progress: bool = False) -> list[Trial]:
    """The trials of those cases that the subject has declared it accepts."""
    accepted = list(filter(subject.declarations.accepts, cases))
    if not accepted:
        raise InputError(f"{subject.name} accepts none of these cases: see its declarations")
    return [run_trial(subject, case) for case in _bar(progress, subject.name, accepted)]


def _search(subject: Subject, seconds: float, seed: int | None, strict: bool, progress: bool) -> list[Trial]:
    from refimpl.runner.search import search  # Hypothesis is slow to import

    trials: list[Trial] = []
    with _bar(progress, "searching") as bar:

        def record(trial: Trial) -> None:
            trials.append(trial)
            bar.update()

        search(subject, seconds, random.SystemRandom().getrandbits(32) if seed is None else seed, strict, record)
    return trials


def _bar(shown: bool, title: str, cases: Sequence[Case] | None = None) -> Any:
    """Only on a terminal."""
    return tqdm(cases, desc=title, unit=" cases", leave=False, disable=None if shown else True)
