"""Small tables drawn by Hypothesis, on which every exact step must hold as well."""

from functools import cache
from itertools import chain, zip_longest

from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

from refimpl.proofs.engine.table import Table, independent_columns

# (predictors, intercept): how many. Lines come first and most often, because most claims are about them.
SHAPES = {(1, True): 50, (2, True): 30, (1, False): 4, (3, True): 16, (2, False): 4, (0, True): 2}
ENTRIES = st.integers(-20, 20) | st.fractions(-100, 100, max_denominator=12) | st.floats(-1e6, 1e6, width=32)


@st.composite
def tables(draw: st.DrawFn, predictors: int, intercept: bool) -> Table:
    """Full column rank and at least one spare row. Ties, zeros and perfect fits are welcome."""
    rows = predictors + intercept + draw(st.integers(1, 3))
    names = ["y", *(f"x{column + 1}" for column in range(predictors))]
    columns = {name: draw(st.lists(ENTRIES, min_size=rows, max_size=rows)) for name in names}
    table = Table.of("a drawn table", "y", columns, intercept=intercept)
    assume(len(independent_columns(table.design)) == table.p)
    return table


@cache
def pool() -> list[Table]:
    by_shape = [_draw(tables(*shape), count) for shape, count in SHAPES.items()]
    return [table for table in chain(*zip_longest(*by_shape)) if table]


def _draw(strategy: st.SearchStrategy[Table], count: int) -> list[Table]:
    drawn: list[Table] = []

    @settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def keep(table: Table) -> None:
        drawn.append(table)

    keep()
    return drawn
