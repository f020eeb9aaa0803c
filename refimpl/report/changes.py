"""What changed between two reports, as after a new release."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from refimpl.report import results
from refimpl.report.board import Board, Routine
from refimpl.report.marks import Mark
from refimpl.report.terminal import columns
from refimpl.runner.subjects.protocol import printable


@dataclass(frozen=True)
class Score:
    """Of one routine on one family."""

    mark: Mark = Mark.ABSENT
    misleading: int = 0  # cases

    def __str__(self) -> str:
        return f"{self.mark} ({self.misleading} off)" if self.misleading else str(self.mark)

    def trend_to(self, later: "Score") -> str:
        if {self.mark, later.mark} & {Mark.MOOT, Mark.ABSENT}:
            return "other"
        return "better" if (later.mark.order, -later.misleading) > (self.mark.order, -self.misleading) else "worse"


class Record:
    """What is compared of a routine. A cause's wording and the shrunk case may change while the fault stays."""

    def __init__(self, routine: Routine) -> None:
        self.version = str(routine.result["version"])
        self.faults = {
            (issue.finding["cause_id"] or issue.finding["quantity"], issue.mark, issue.is_ordinary): issue.title
            for issue in routine.issues
        }
        self.scores = {
            name: Score(routine.cell(name).mark, sum(family["verdicts"].get(v, 0) for v in ("wrong", "inaccurate")))
            for name, family in routine.result["families"].items()
        }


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
        if changes := [*_faults(before, after), *columns(list(_scores(before, after)), gap=2)]:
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


def _scores(before: Record, after: Record) -> Iterator[list[str]]:
    for family in before.scores | after.scores:
        old, new = (record.scores.get(family, Score()) for record in (before, after))
        if old != new:
            yield [f"  {old.trend_to(new):6}", family, str(old), f"→ {new}"]
