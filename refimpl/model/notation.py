"""Numbers and tables as R's console shows them. The tests hold this against R itself."""

import math
import sys
import unicodedata
from collections.abc import Sequence
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal

Number = float | Decimal  # a Decimal carries digits that a double cannot; NaN and infinity are always floats
Column = tuple[str, Sequence[str]]  # a heading and its cells

LINE_WIDTH = 80
_UNLIMITED = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)
_UNLIMITED_RANGE = Context(Emax=MAX_EMAX, Emin=MIN_EMIN)


def is_finite(value: Number) -> bool:
    return isinstance(value, Decimal) or math.isfinite(value)


def rounded(value: Number, decimals: int) -> Number:
    """Round and stay in the same type: R rounds a second time when it prints, and a double's last bit decides that."""
    if isinstance(value, Decimal):
        return value.quantize(Decimal((0, (1,), -decimals)), context=_UNLIMITED)
    return round(value, decimals)


def magnitude(value: Number) -> float:
    """log₁₀ |value|, also beyond the range of doubles."""
    return float(value.copy_abs().log10(_UNLIMITED_RANGE)) if isinstance(value, Decimal) else math.log10(abs(value))


def zapped(values: Sequence[Number], digits: int) -> list[Number]:
    """Rounded so that the largest keeps about `digits` digits: what is tiny beside it shows as 0."""
    largest = max((magnitude(value) for value in values if is_finite(value) and value), default=0)
    return [rounded(value, max(0, math.floor(digits - largest + 0.5))) for value in values]


def aligned(values: Sequence[Number], digits: int) -> list[str]:
    """One notation and one width for all, with the fewest decimals that show each to `digits` significant digits."""
    shapes = [_shape(value, digits) for value in values if is_finite(value)]
    mantissa_digits = max((count for count, _ in shapes), default=1)
    decimals = max((max(0, count - 1 - exponent) for count, exponent in shapes), default=0)
    cells = [_scientific(value, mantissa_digits) for value in values]
    has_sign = any(is_finite(value) and value < 0 for value in values)
    width = max(_widest(cells), has_sign + _widest([cell.lstrip("-") for cell in cells]))
    if decimals < width and _widest(fixed := [_fixed(value, decimals) for value in values]) <= width:
        cells, width = fixed, _widest(fixed)
    return [cell.rjust(width) for cell in cells]


def significant(value: Number, digits: int) -> str:
    """Rounded to `digits` significant digits, even those before the point."""
    return aligned([Decimal(f"{value:.{digits - 1}e}") if is_finite(value) else value], digits)[0]


def general(value: Number, digits: int) -> str:
    """C's `%g`, in a field one wider than `digits`."""
    count, exponent = _shape(value, digits) if is_finite(value) else (1, 0)
    text = _fixed(value, max(0, count - 1 - exponent)) if -4 <= exponent < digits else _scientific(value, count)
    return text.rjust(digits + 1)


def p_values(values: Sequence[Number], digits: int, floor: float = sys.float_info.epsilon) -> list[str]:
    """The small and the moderate are aligned apart, and those under `floor` show as a bound."""
    smallest_moderate = 1e-4 if digits > 1 else 1e-3
    cells: dict[int, str] = {}
    for low, high in ((floor, smallest_moderate), (smallest_moderate, math.inf)):
        group = {i: p for i, p in enumerate(values) if low <= p < high}
        cells.update(zip(group, aligned(list(group.values()), digits), strict=True))
    bound = _bound(floor, digits, room=_widest(list(cells.values())))
    return [cells.get(i, bound if is_finite(p) else "NaN") for i, p in enumerate(values)]


def named_row(names: Sequence[str], cells: Sequence[str]) -> list[str]:
    """Cells under their names, folded at the console's width."""
    width = _widest([*names, *cells])
    count = max(1, LINE_WIDTH // (width + 1))
    return [
        "".join(f"{text:>{width}} " for text in texts[start : start + count])
        for start in range(0, len(cells), count)
        for texts in (names, cells)
    ]


def table(row_names: Sequence[str], columns: Sequence[Column], fold: bool) -> list[str]:
    """Right-aligned columns beside the row names. With `fold`, those that overrun the console go below."""
    names = ["", *map(printable, row_names)]
    width = _widest(names)
    margin = [name + " " * (width - _width(name)) for name in names]
    blocks: list[list[str]] = []
    for heading, cells in columns:
        step = 1 + _widest([heading, *cells])
        if not blocks or (fold and len(blocks[-1][0]) + step >= LINE_WIDTH):
            blocks.append(margin)
        blocks[-1] = [line + text.rjust(step) for line, text in zip(blocks[-1], [heading, *cells], strict=True)]
    return [line for block in blocks for line in block]


def printable(text: str) -> str:
    """A name with its line breaks and terminal controls spelt out."""
    return "".join(repr(char)[1:-1] if unicodedata.category(char) == "Cc" else char for char in text)


def _bound(floor: float, digits: int, room: int) -> str:
    """`< 2.2e-16`, shortened to suit neighbours that are `room` wide (0 if there are none)."""
    digits = max(1, digits - 2)
    if 0 < room < digits + 6:
        digits = max(1, room - 7)
    return ("<" if digits == 1 and room <= 6 else "< ") + aligned([floor], digits)[0]


def _shape(value: Number, digits: int) -> tuple[int, int]:
    """How many of `digits` significant digits precede the trailing zeros, and the exponent."""
    if not value:
        return 1, 0
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return len(mantissa.replace(".", "").strip("-0")), int(exponent)


def _fixed(value: Number, decimals: int) -> str:
    return f"{value:z.{decimals}f}" if is_finite(value) else _word(value)


def _scientific(value: Number, digits: int) -> str:
    if not is_finite(value):
        return _word(value)
    mantissa, exponent = f"{value or 0.0:.{digits - 1}e}".split("e")
    return f"{mantissa}e{int(exponent):+03d}"


def _word(value: Number) -> str:
    return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"


def _widest(texts: Sequence[str]) -> int:
    return max(map(_width, texts), default=0)


def _width(text: str) -> int:
    """Columns on a terminal."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text if not unicodedata.combining(char))
