"""A reader's own model, taken from its fit and made ready for the book."""

import numpy as np

from refimpl.errors import InputError
from refimpl.model.fit import Fit
from refimpl.proofs.algebra.values import exact
from refimpl.proofs.engine.table import Table
from refimpl.runner.subjects.protocol import printable

MOST_COEFFICIENTS = 30
MOST_ROWS = 100_000
MOST_WORK = 1_000_000  # rows × coefficients², since exact fractions lengthen with each coefficient
LARGEST, SMALLEST = 1e50, 1e-50  # figures and simulations square such numbers twice, in doubles


def table_of(fit: Fit) -> Table:
    """Aliased columns are left out, as the fit leaves them out."""
    sample, layout = fit.sample, fit.layout
    if sample is None or sample.weights is not None:
        raise InputError("the book needs an unweighted fit that still has its rows")
    _check_size(fit)
    names = [printable(name) for name in (*layout.names[layout.intercept :], layout.response)]
    kept = [*np.flatnonzero(~fit.aliased[layout.intercept :]), len(names) - 1]
    columns = [sample.table.column(1 + int(place)) for place in kept]
    for place, column in zip(kept, columns, strict=True):
        largest = np.abs(column.floats()).max()
        if column.signs().any() and not SMALLEST <= largest <= LARGEST:
            raise InputError(
                f"{names[place]} is outside the book's range, {SMALLEST:g} to {LARGEST:g}: change its unit"
            )
    matrix = exact([column.rationals() for column in columns])[0].T
    predictors = tuple(names[place] for place in kept[:-1])
    return Table("your table", names[-1], predictors, matrix[:, :-1], matrix[:, -1], layout.intercept)


def left_out(fit: Fit) -> list[str]:
    aliased = [printable(name) for name, gone in zip(fit.names, fit.aliased, strict=True) if gone]
    return [
        *([f"Rows left out for a missing value: {fit.dropped:,}."] if fit.dropped else []),
        *([f"Columns left out as combinations of earlier ones: {', '.join(aliased)}."] if aliased else []),
    ]


def _check_size(fit: Fit) -> None:
    coefficients = len(fit.names)
    if coefficients > MOST_COEFFICIENTS:
        raise InputError(f"the model has {coefficients:,} coefficients, past the book's limit of {MOST_COEFFICIENTS}")
    if fit.n > (most := min(MOST_ROWS, MOST_WORK // max(coefficients, 1) ** 2)):
        raise InputError(
            f"the table has {fit.n:,} rows, past the book's limit of {most:,} for this model: use a sample"
        )
    if fit.n < 2 or not fit.rank:
        raise InputError("the book needs at least two rows, and a coefficient that can be estimated")
