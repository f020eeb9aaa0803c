"""What the results say of each library, routine and family of cases. Every view draws on this."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from refimpl.report.marks import OF_VERDICT, Mark, worst
from refimpl.report.results import Json
from refimpl.suite.case import GATING_TIERS, TIERS

EDGE_TIERS = tuple(tier for tier in TIERS if tier not in GATING_TIERS)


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
        """Its likely cause, or else what it touches."""
        cause, quantity = self.finding["cause"], self.finding["quantity"]
        return str(cause or f"{quantity or 'the call'} on {self.finding['family']}, cause not established")


@dataclass(frozen=True)
class Cell:
    mark: Mark
    issue: Issue | None = None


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

    def cell(self, family: str, quantity: str | None = None) -> Cell:
        """The worst that happened in a family, to any quantity or to this one."""
        tally = self.result["families"].get(family, {})
        issues = [issue for issue in self.issues if family in issue.finding["families"]]
        if quantity:
            tally = tally.get("quantities", {}).get(quantity, {})
            issues = [issue for issue in issues if quantity in issue.finding["quantities"]]
        marks = [OF_VERDICT[verdict] for verdict, count in tally.get("verdicts", {}).items() if count]
        if any(issue.mark is Mark.DOCUMENTED for issue in issues) and not any(i.mark.is_silent for i in issues):
            marks = [Mark.DOCUMENTED if mark.is_silent else mark for mark in marks]
        mark = worst(marks)
        return Cell(mark, next((issue for issue in issues if issue.mark is mark), issues[0] if issues else None))

    def mark(self, tiers: Iterable[str], quantity: str | None = None) -> Mark:
        families = [name for name, family in self.result["families"].items() if family["tier"] in tiers]
        return worst(self.cell(family, quantity).mark for family in families)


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

    @property
    def values(self) -> int:
        return sum(routine.result["coverage"]["values"] for routine in self.routines)

    def mark(self, tiers: Iterable[str] = GATING_TIERS, quantity: str | None = None) -> Mark:
        return worst(routine.mark(tiers, quantity) for routine in self.routines)

    @cached_property
    def columns(self) -> dict[str, Mark]:
        """The scoreboard's row. All offer coefficients, so that column does not favour a library that offers little."""
        return {
            "Textbook data": self.mark(["textbook"]),
            "Practical data": self.mark(["practical"]),
            "Coefficients alone": self.mark(quantity="coef"),
            "Edge cases": self.mark(EDGE_TIERS),
        }

    @property
    def answer(self) -> str:
        """One plain sentence on textbook and practical data."""
        mark = self.mark()
        data = "textbook" if self.mark(["textbook"]) is mark else "practical"
        return ANSWERS.get(mark, "Nothing could be checked.").format(data=data)

    @property
    def headlines(self) -> list[Issue]:
        """What could mislead a user on ordinary data, once for each cause."""
        issues = sorted((issue for routine in self.routines for issue in routine.issues), key=_gravity)
        distinct: dict[str, Issue] = {}
        for issue in issues:
            if issue.is_ordinary and (issue.mark.is_silent or issue.mark is Mark.DOCUMENTED):
                distinct.setdefault(issue.title, issue)
        return list(distinct.values())


ANSWERS = {
    Mark.WRONG: "Some answers on {data} data are wrong, with no warning.",
    Mark.LOSSY: "No answer is grossly wrong, but some on {data} data lose digits that a stable method keeps.",
    Mark.BROKE: "No silent error was found, but it crashed or hung on some {data} data.",
    Mark.WARNED: "No silent error was found. Where it is off, it warns.",
    Mark.DOCUMENTED: "No error was found beyond the limits that it documents.",
    Mark.REFUSED: "No error was found. Where it cannot answer, it says so.",
    Mark.RIGHT: "No error was found.",
}


class Board:
    """Libraries stand in alphabetical order: they offer different things, and are not ranked."""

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
        wrong, checked = sum(standing.mark() is Mark.WRONG for standing in self.checked), len(self.checked)
        libraries, gives = "library" if checked == 1 else "libraries", "gives" if wrong == 1 else "give"
        return f"{wrong} of {checked} {libraries} {gives} a wrong answer without a warning on some ordinary data."

    @property
    def stamp(self) -> str:
        return (
            "refimpl {refimpl}, corpus {corpus}, {date}. {machine[system]}, Python {machine[python]}, "
            "NumPy {machine[numpy]} on the BLAS {machine[blas]}.".format_map(self.results)
        )


def _gravity(issue: Issue) -> tuple[bool, int]:
    return not issue.is_ordinary, issue.mark.order
