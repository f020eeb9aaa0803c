"""What changed between two reports, as after a new release."""

from collections.abc import Iterator
from pathlib import Path

from refimpl.report import results
from refimpl.report.board import Board, Routine
from refimpl.report.marks import Mark, Tally
from refimpl.report.terminal import columns
from refimpl.runner.subjects.protocol import printable


class Record:
    """What is compared of a routine. A cause's wording and the shrunk case may change while the fault stays."""

    def __init__(self, routine: Routine) -> None:
        self.version = str(routine.result["version"])
        self.faults = {
            (issue.finding["cause_id"] or issue.finding["quantity"], issue.mark, issue.is_ordinary): issue.title
            for issue in routine.issues
        }
        self.tallies = {family: routine.tally(family) for family in routine.result["families"]}


class Snapshot:
    def __init__(self, path: Path) -> None:
        with results.read(path) as found:
            board = Board(found)
            self.stamp, self.corpus = board.stamp, found["corpus"]
            self.records = {routine.name: Record(routine) for routine in board.routines}


def render(old: Snapshot, new: Snapshot) -> str:
    lines = [f"Before: {old.stamp}", f"After:  {new.stamp}"]
    if old.corpus != new.corpus:
        lines.append("The corpus differs, so a change may come from the cases and not from the library.")
    unchanged = []
    for name in filter(old.records.__contains__, new.records):
        before, after = old.records[name], new.records[name]
        title = f"{name} {' → '.join(dict.fromkeys([before.version, after.version]))}"
        if changes := [*_faults(before, after), *columns(list(_families(before, after)), gap=2)]:
            lines += [f"\n{title}", *changes]
        else:
            unchanged.append(title)
    others = {
        "Unchanged": unchanged,
        "Only before": [name for name in old.records if name not in new.records],
        "Only after": [name for name in new.records if name not in old.records],
    }
    lines += [f"\n{label}: {', '.join(names)}" for label, names in others.items() if names]
    return "\n".join(map(printable, lines))


def _faults(before: Record, after: Record) -> Iterator[str]:
    for label, these, those in (("new ", after, before), ("gone", before, after)):
        for fault, title in these.faults.items():
            if fault not in those.faults:
                _, mark, is_ordinary = fault
                yield f"  {label}    {mark}{'' if is_ordinary else ', in edge cases'}: {title}"


def _families(before: Record, after: Record) -> Iterator[list[str]]:
    for family in before.tallies | after.tallies:
        old, new = (record.tallies.get(family, Tally()) for record in (before, after))
        if _merit(old) != _merit(new):
            is_comparable = old.share and new.share
            trend = "other" if not is_comparable else "better" if _merit(new) > _merit(old) else "worse"
            yield [f"  {trend:6}", family, str(old), f"→ {new}"]


def _merit(tally: Tally) -> tuple[int, int]:
    return tally.mark.order, -tally.counts[tally.mark] if tally.mark.order < Mark.RIGHT.order else 0
