"""A finding as a test that needs no refimpl, and that fails until the fault is mended."""

from refimpl.runner.reproducer import python, scripts, sql
from refimpl.runner.reproducer.claim import Claim
from refimpl.runner.subjects import Source
from refimpl.suite.case import Case

WRITERS = {
    "python": python.write,
    "r": scripts.write_r,
    "javascript": scripts.write_javascript,
    "julia": scripts.write_julia,
    "sql": sql.write,
}


def reproducer(
    source: Source, case: Case, quantity: str | None, index: tuple[int, ...], exact: float, low: float, high: float
) -> str | None:
    """A script in `source.language` that exits with an error unless `quantity[index]` lies in [low, high].

    Where `exact` is NaN the value must not be finite, and without a quantity the routine need only return.
    SQL has no exit status: its one row has a column `passed`. A routine in an unknown language has no reproducer.
    """
    claim = Claim(quantity, tuple(map(int, index)), float(exact), float(low), float(high))
    return WRITERS[source.language](source, case, claim) if source.language in WRITERS else None
