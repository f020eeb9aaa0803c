"""Relations and values in the form in which they are printed."""

from collections.abc import Sequence

from refimpl.proofs.algebra.numbers import spelled
from refimpl.proofs.algebra.syntax import Relation
from refimpl.proofs.algebra.typeset import led_by, terms
from refimpl.proofs.algebra.values import Value
from refimpl.proofs.engine.prose import Text
from refimpl.proofs.engine.shown import Cells

MOST_ROWS = 5
MOST_COLUMNS = 2


def equation(links: Sequence[Relation], *, continued: bool = False) -> Text:
    pieces = [] if continued else terms(links[0].left)
    for link in links:
        first, *rest = terms(link.right)
        pieces += [led_by(link.sign, first), *rest]
    return Text.math(*pieces, display=True)


def cells(value: Value, digits: int = 7, outcome: int = 0) -> Cells:
    """A small value whole, and the top left corner of a large one."""
    matrix = value[outcome if len(value) > 1 else 0]
    rows, columns = matrix.shape
    kept = rows if rows <= (MOST_ROWS if columns == 1 else MOST_COLUMNS) else 2
    more = ["…"] * (columns > MOST_COLUMNS)
    digits = digits if columns == 1 else min(digits, 5)
    corner = [[spelled(entry, digits) for entry in row[:MOST_COLUMNS]] + more for row in matrix[:kept]]
    return corner + [["⋮"]] * (kept < rows)


def in_a_line(value: Cells) -> str:
    rows = "; ".join("  ".join(row) for row in value).replace("⋮", "…")
    return rows if len(value) == len(value[0]) == 1 else f"({rows})"
