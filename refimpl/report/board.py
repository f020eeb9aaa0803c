"""What the results say of each library, routine and family of cases. Every view draws on this."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from textwrap import shorten

from refimpl.report.marks import OF_VERDICT, Mark, Tally
from refimpl.report.results import Json
from refimpl.suite.case import GATING_TIERS, TIERS

COLUMNS: dict[str, tuple[Sequence[str], str | None]] = {
    "Textbook data": (["textbook"], None),
    "Practical data": (["practical"], None),
    "Coefficients alone": (GATING_TIERS, "coef"),  # all offer them, so this does not favour one that offers little
    "Edge cases": ([tier for tier in TIERS if tier not in GATING_TIERS], None),
}
ANSWERS = {
    Mark.WRONG: "Some answers on {data} data are wrong, with no warning.",
    Mark.LOSSY: "Some answers on {data} data lose digits with no warning, though none is grossly wrong.",
    Mark.BROKE: "No silent error was found, but it crashed or hung on some {data} data.",
    Mark.WARNED: "No silent error was found. Where it is off, it warns.",
    Mark.DOCUMENTED: "No error was found beyond the limits that it documents.",
    Mark.REFUSED: "No error was found. Where it cannot answer, it says so.",
    Mark.RIGHT: "No error was found.",
}


@dataclass(frozen=True)
class Issue:
    """A finding of one routine, and the documented limit that accounts for it, if one does."""

    routine: str
    anchor: str
    finding: Json
    limit: Json | None

    @property
    def mark(self) -> Mark:
        mark = OF_VERDICT[self.finding["verdict"]]
        return Mark.DOCUMENTED if mark.is_silent and (self.limit or self.finding["declaration"]) else mark

    @property
    def is_ordinary(self) -> bool:
        return self.finding["tier"] in GATING_TIERS

    @property
    def title(self) -> str:
        """What it touches, and its likely cause; or else what was seen."""
        finding = self.finding
        if self.mark in (Mark.REFUSED, Mark.BROKE):
            said = shorten(finding["message"].partition("\n")[0], 100, placeholder="…")
            what = "no value is given" if finding["quantity"] and self.mark is Mark.REFUSED else said
        else:
            what = finding["cause"] or _symptom(finding)
        return f"{finding['quantity']}: {what}" if finding["quantity"] else what


class Routine:
    """One entry point of a library."""

    def __init__(self, result: Json) -> None:
        self.result = result
        self.name: str = result["name"]
        self.call: str = result["call"]
        limits = {limit["cause"]: limit for limit in result["limits"]}
        issues = [
            Issue(self.name, f"{self.name}-{number}", finding, limits.get(finding["cause_id"]))
            for number, finding in enumerate(result["findings"] + result["notes"], 1)
        ]
        self.issues = sorted(issues, key=_gravity)

    def tally(self, family: str, quantity: str | None = None) -> Tally:
        """What happened in a family, to any quantity or to this one."""
        record = self.result["families"].get(family, {})
        if quantity:
            record = record.get("quantities", {}).get(quantity, {})
        marks = {issue.mark for issue in self._issues_in(family, quantity)}
        is_excused = Mark.DOCUMENTED in marks and not any(mark.is_silent for mark in marks)
        counts = ((OF_VERDICT[verdict], count) for verdict, count in record.get("verdicts", {}).items())
        return Tally((Mark.DOCUMENTED if is_excused and mark.is_silent else mark, count) for mark, count in counts)

    def total(self, tiers: Sequence[str] = GATING_TIERS, quantity: str | None = None) -> Tally:
        families = self.result["families"]
        return Tally.total(self.tally(name, quantity) for name in families if families[name]["tier"] in tiers)

    def issue_behind(self, family: str) -> Issue | None:
        """The finding that best accounts for a family's mark."""
        order = self.tally(family).mark.order
        return min(self._issues_in(family), key=lambda issue: abs(issue.mark.order - order), default=None)

    def _issues_in(self, family: str, quantity: str | None = None) -> list[Issue]:
        return [
            issue
            for issue in self.issues
            if family in issue.finding["families"] and quantity in (None, *issue.finding["quantities"])
        ]


@dataclass(frozen=True)
class Standing:
    """A library, with those of its routines that ran."""

    title: str
    install: str
    error: str | None
    routines: list[Routine]

    @property
    def version(self) -> str:
        return str(self.routines[0].result["version"])

    @property
    def quantities(self) -> int:
        return len({name for routine in self.routines for name in routine.result["coverage"]["quantities"]})

    def total(self, tiers: Sequence[str] = GATING_TIERS, quantity: str | None = None) -> Tally:
        return Tally.total(routine.total(tiers, quantity) for routine in self.routines)

    @cached_property
    def columns(self) -> dict[str, Tally]:
        return {heading: self.total(*selection) for heading, selection in COLUMNS.items()}

    @property
    def answer(self) -> str:
        """One plain sentence on textbook and practical data."""
        mark = self.total().mark
        data = "textbook" if self.total(["textbook"]).mark is mark else "practical"
        return ANSWERS.get(mark, "Nothing could be checked.").format(data=data)

    @property
    def headlines(self) -> list[Issue]:
        """The wrong numbers on ordinary data, once for each cause."""
        distinct: dict[str, Issue] = {}
        for issue in sorted((issue for routine in self.routines for issue in routine.issues), key=_gravity):
            if issue.is_ordinary and issue.mark is not Mark.REFUSED:
                distinct.setdefault(issue.finding["cause_id"] or issue.title, issue)
        return list(distinct.values())


class Board:
    """Libraries stand in alphabetical order: they offer different things, and are not ranked."""

    headings = tuple(COLUMNS)

    def __init__(self, results: Json) -> None:
        self.results = results
        self.families: Json = results["families"]
        standings = sorted(self._standings(), key=lambda standing: standing.title.lower())
        self.checked = [standing for standing in standings if standing.routines]
        self.missing = [standing for standing in standings if standing.error or not standing.routines]
        self.routines = [routine for standing in self.checked for routine in standing.routines]

    def _standings(self) -> Iterator[Standing]:
        for library in self.results["libraries"]:
            own = [Routine(result) for result in self.results["subjects"] if result["library"] == library["title"]]
            yield Standing(library["title"], library["install"], library["error"], own)

    @property
    def headline(self) -> str:
        wrong, checked = sum(standing.total().mark is Mark.WRONG for standing in self.checked), len(self.checked)
        libraries, gives = "library" if checked == 1 else "libraries", "gives" if 1 in (wrong, checked) else "give"
        return f"{wrong} of {checked} {libraries} {gives} a wrong answer without a warning on some ordinary data."

    @property
    def stamp(self) -> str:
        return (
            "refimpl {refimpl}, corpus {corpus}, {date}. {machine[system]}, Python {machine[python]}, "
            "NumPy {machine[numpy]} on the BLAS {machine[blas]}.".format_map(self.results)
        )


def _symptom(finding: Json) -> str:
    if finding["verdict"] == "inaccurate":
        return f"{finding['digits']} correct digits, where a stable method keeps {finding['attainable']}"
    got, exact = float(finding["got"]), float(finding["exact"])
    return f"it gives {got:.4g} where the exact value is {'undefined' if math.isnan(exact) else f'{exact:.4g}'}"


def _gravity(issue: Issue) -> tuple[bool, int]:
    return not issue.is_ordinary, issue.mark.order
