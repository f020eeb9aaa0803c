"""A file of known findings, each with its reason, so that a project can adopt the gate before it mends them."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from refimpl.errors import InputError
from refimpl.files import write_whole
from refimpl.judge.verdict import Judgement, Verdict
from refimpl.runner.finding import tenths
from refimpl.runner.grouping import Group
from refimpl.runner.stored import read_stored
from refimpl.runner.trial import Trial
from refimpl.suite import corpus

Record = tuple[Verdict, float]  # with the correct digits

FORMAT = 1
# Rounding errors differ between machines, so a known failure may lose one more digit, or spread to a case of its
# family that it fails by less than one.
_DRIFT = 1.0


@dataclass(frozen=True)
class Entry:
    finding: str
    reason: str
    cases: dict[str, dict[str, Record]]  # case id -> quantity -> how it failed


@dataclass(frozen=True)
class Baseline:
    entries: list[Entry] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> Self:
        with read_stored(path, "baseline", FORMAT) as data:
            entries = [
                Entry(
                    str(entry["finding"]),
                    entry["reason"].strip(),
                    {id: _parse(it) for id, it in entry["cases"].items()},
                )
                for entry in data["known"]
            ]
        for entry in entries:
            if not entry.reason:
                raise InputError(f"{path}: give a reason for {entry.finding!r}")
        return cls(entries)

    def write(self, path: Path) -> None:
        """With a line for each case, so that a change reads well in a diff."""
        known = [
            {
                "finding": entry.finding,
                "reason": entry.reason,
                "cases": {id: _spell(it) for id, it in entry.cases.items()},
            }
            for entry in self.entries
        ]
        data = {"format": FORMAT, "corpus": corpus.VERSION, "known": known}
        write_whole(path, json.dumps(data, indent=1, ensure_ascii=False) + "\n")

    def covering(self, trial: Trial, quantity: str) -> Entry | None:
        """The entry that knows this failure, unless it is new or worse."""
        judged, case = trial.judgements[quantity], trial.case
        for entry in self.entries:
            if recorded := entry.cases.get(case.id, {}).get(quantity):
                return entry if _no_worse(judged, *recorded) else None
        if case.family not in corpus.FAMILIES:  # a search finds a known fault again, on cases that no file can list
            return self._first(quantity, lambda _, recorded: _no_worse(judged, *recorded))
        if judged.verdict.wrong_number and judged.excess < 10**_DRIFT:
            return self._first(quantity, lambda id, _: id.startswith(f"{case.family}/"))
        return None

    def _first(self, quantity: str, fits: Callable[[str, Record], bool]) -> Entry | None:
        for entry in self.entries:
            if any(quantity in failures and fits(id, failures[quantity]) for id, failures in entry.cases.items()):
                return entry
        return None

    def stale(self, trials: Iterable[Trial]) -> list[str]:
        """A line for each entry whose cases were all run, or are gone from the corpus, and fail no more."""
        failed = {trial.case.id: trial.failed for trial in trials}
        not_run = {case.id for case in corpus.cases()} - failed.keys()
        return [
            f"{entry.finding} ({entry.reason})"
            for entry in self.entries
            if not any(id in not_run or it.keys() & failed.get(id, ()) for id, it in entry.cases.items())
        ]

    def recording(self, groups: Sequence[Group], reason: str | None) -> Self:
        """A baseline of just these groups. Those that were known keep their reasons."""
        return type(self)([self._entry(group, reason) for group in groups if group.manner is not Verdict.MALFORMED])

    def _entry(self, group: Group, reason: str | None) -> Entry:
        quantities = group.all_quantities
        cases = {
            trial.case.id: {name: _record(trial.judgements[name]) for name in trial.failed if name in quantities}
            for trial in group.all_trials
        }
        title = f"{group.quantity}: {group.cause.id if group.cause else group.manner.value} ({group.tier})"
        earlier = (
            entry.reason
            for entry in self.entries
            if any(group.quantity in entry.cases.get(trial.case.id, ()) for trial in group.trials)
            and entry.finding == title
        )
        if not (reason := next(earlier, reason)):
            raise InputError(f"a baseline says why each finding is accepted: give a reason for {title!r}")
        return Entry(title, reason, cases)


def _record(judged: Judgement) -> Record:
    return judged.verdict, tenths(judged.digits) or 0.0


def _no_worse(judged: Judgement, verdict: Verdict, digits: float) -> bool:
    if not (judged.verdict.wrong_number and verdict.wrong_number):
        return judged.verdict is verdict or judged.verdict is Verdict.REFUSED
    fell_silent = verdict is Verdict.WARNED and judged.verdict is Verdict.WRONG
    return not fell_silent and (judged.digits or 0.0) >= digits - _DRIFT


def _spell(failures: dict[str, Record]) -> str:
    return ", ".join(f"{name} {verdict} {digits}" for name, (verdict, digits) in failures.items())


def _parse(text: str) -> dict[str, Record]:
    return {name: (Verdict(verdict), float(digits)) for name, verdict, digits in map(str.split, text.split(","))}
