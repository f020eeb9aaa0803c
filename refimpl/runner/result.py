"""The outcome of a check, as text, as JSON and as JUnit."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from refimpl import __version__
from refimpl.runner import coverage
from refimpl.runner.finding import Finding
from refimpl.runner.subjects.protocol import printable
from refimpl.runner.trial import Trial
from refimpl.suite import corpus
from refimpl.suite.case import GATING_TIERS
from refimpl.suite.declarations import Declarations

FORMAT = 1


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    name: str
    version: str
    declarations: Declarations
    strict: bool
    findings: list[Finding]  # what fails the check, worst first
    notes: list[Finding]  # what is only reported: visible refusals, tiers that do not gate, and known findings
    stale: list[str]  # the baseline's entries that no longer fail
    trials: list[Trial]
    saved: list[Path] = field(default_factory=list)  # what a search found

    @property
    def passed(self) -> bool:
        return not self.findings

    def __bool__(self) -> bool:
        """So that `assert refimpl.check(f)` cannot pass by mistake."""
        return self.passed

    @cached_property
    def coverage(self) -> dict[str, Any]:
        return coverage.coverage(self.trials)

    @property
    def title(self) -> str:
        return printable(f"{self.name} {self.version}").strip()

    @property
    def extent(self) -> str:
        """How much was really checked, in a line."""
        gating = [trial for trial in self.trials if self.strict or trial.case.tier in GATING_TIERS] or self.trials
        counts, others = coverage.coverage(gating), len(self.trials) - len(gating)
        verdicts = ", ".join(f"{count} {verdict}" for verdict, count in reversed(counts["verdicts"].items()))
        quantities = ", ".join(counts["quantities"]) or "nothing"
        rest = f"; {others} degenerate and extreme cases gate only a strict check" if others else ""
        return f"checked {quantities} on {counts['checked']} of {counts['cases']} cases ({verdicts}){rest}"

    def __str__(self) -> str:
        blocks = [str(finding) for finding in self.findings]
        if self.notes:
            blocks.append("\n".join(["Reported only:", *(f"  {_brief(note)}" for note in self.notes)]))
        if self.stale:
            blocks.append("\n".join(["Stale in the baseline:", *(f"  {printable(entry)}" for entry in self.stale)]))
        if self.saved:
            blocks.append("\n".join(["Saved, to replay:", *(f"  {path}" for path in self.saved)]))
        known = sum(note.known is not None for note in self.notes)
        count, kind = (len(self.findings), "finding") if self.findings else (known, "known finding")
        outcome = ("passed" if self.passed else "failed") + f" with {count} {kind}{'s' * (count > 1)}" * (count > 0)
        return "\n\n".join([*blocks, f"{self.title} {outcome}: {self.extent}"])

    __repr__ = __str__  # a failed assertion and a notebook show the findings

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "refimpl": __version__,
            "corpus": corpus.VERSION,
            "name": self.name,
            "version": self.version,
            "declarations": self.declarations.to_json(),
            "strict": self.strict,
            "passed": self.passed,
            "coverage": self.coverage,
            "findings": [finding.to_json() for finding in self.findings],
            "notes": [note.to_json() for note in self.notes],
            "stale": self.stale,
            **coverage.tables(self.trials),
        }

    def to_junit(self) -> str:
        """A test for each family. It fails with every finding that has a case in it."""
        suite = ElementTree.Element("testsuite", name=f"refimpl: {self.title}")
        checked = {trial.case.family for trial in self.trials if coverage.was_checked(trial)}
        for family in dict.fromkeys(trial.case.family for trial in self.trials):
            test = ElementTree.SubElement(suite, "testcase", classname=printable(self.name), name=printable(family))
            if findings := [finding for finding in self.findings if family in finding.families]:
                failure = ElementTree.SubElement(test, "failure", message=findings[0].headline)
                failure.text = "\n\n".join(map(str, findings))
            elif family not in checked:
                ElementTree.SubElement(test, "skipped", message="no case could be checked")
        counts = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
        suite.attrib |= {name: str(len(suite.findall(path))) for name, path in counts.items()}
        root = ElementTree.Element("testsuites")
        root.append(suite)
        ElementTree.indent(root)
        return ElementTree.tostring(root, encoding="unicode") + "\n"


def _brief(note: Finding) -> str:
    remark = f"known: {printable(note.known)}" if note.known else note.cause or note.message.partition("\n")[0][:100]
    return f"{note.headline}   {remark}".rstrip()
