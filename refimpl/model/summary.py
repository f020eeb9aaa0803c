"""A fit in the layout of R's `summary(lm(...))`, and its analysis of variance in that of `anova(...)`."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from html import escape
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from refimpl.errors import InputError
from refimpl.model.notation import (
    Column,
    Number,
    aligned,
    general,
    is_finite,
    magnitude,
    named_row,
    p_values,
    printable,
    rounded,
    significant,
    table,
    zapped,
)

if TYPE_CHECKING:
    from refimpl.model.fit import Fit
    from refimpl.model.significance import Anova
    from refimpl.model.view import View

MAX_DIGITS = 1000
# Past 7 digits R adds none to t, p and σ, and a double soon has none to add. Here they all go on, and stay true.
_R_DIGITS = 7
# An entry shows more than `digits` digits when a smaller neighbour sets the decimals.
_GUARD_DIGITS = 20
_CALL_WIDTH = 60
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
_LEGEND = "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"


class Text(str):
    """A string that shows as itself at the prompt and in a notebook."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


def summary(fit: Fit, digits: int = 4) -> Text:
    """What R prints for the same model."""
    _check(digits)
    blocks = [
        ["", "Call:", *_folded(fit.layout.call)],
        _residuals(fit, digits),
        _coefficients(fit, digits),
        _goodness(fit, digits),
    ]
    return Text("\n".join(line for block in blocks if block for line in [*block, ""]))


def html(fit: Fit, digits: int = 4) -> str:
    """The coefficient table and the lines below it, for a notebook. It needs no pass over the rows."""
    columns = _coefficient_columns(fit, digits)
    headings = "".join(f'<th scope="col">{escape(heading)}</th>' for heading, _ in columns)
    rows = "".join(
        f'<tr><th scope="row" style="text-align:left">{escape(printable(name))}</th>'
        + "".join(f"<td>{escape(cells[i].strip())}</td>" for _, cells in columns)
        + "</tr>"
        for i, name in enumerate(fit.names)
    )
    notes = [*_singularities(fit), *_goodness(fit, digits), *_legend(columns)[1:]]
    # The two classes keep MathJax from reading the dollar signs in names as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><code>{escape(printable(fit.layout.call))}</code></p>'
        f"<table><thead><tr><td></td>{headings}</tr></thead><tbody>{rows}</tbody></table>"
        f"<p>{'<br>'.join(escape(' '.join(note.split())) for note in notes)}</p></div>"
    )


def anova_table(anova: Anova, response: str | None = None, digits: int = 5) -> Text:
    """What R prints for `anova(lm(...))`."""
    _check(digits)
    ss, ms, f, p = (_values(anova, name, digits) for name in ("ss", "ms", "f", "p"))
    columns: list[Column] = [("Df", [str(df) for df in anova.df])]
    columns += [(name, aligned(zapped(sums, digits), digits)) for name, sums in (("Sum Sq", ss), ("Mean Sq", ms))]
    tests = _test_columns("F value", f, "Pr(>F)", p, digits)
    columns += [(heading, [*cells[:-1], ""]) for heading, cells in tests]
    heading = ["Analysis of Variance Table", "", *([f"Response: {printable(response)}"] if response else [])]
    return Text("\n".join([*heading, *_starred_table(anova.terms, columns, digits)]))


def _check(digits: int) -> None:
    if not isinstance(digits, Integral) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MAX_DIGITS}, not {digits!r}")


def _values(view: View, name: str, digits: int) -> list[Number]:
    if digits <= _R_DIGITS:
        return list(np.ravel(getattr(view, name)).tolist())
    decimals = map(Decimal, np.ravel(view.digits(name, digits + _GUARD_DIGITS)).tolist())
    return [value if value.is_finite() else float(value) for value in decimals]


def _folded(call: str) -> list[str]:
    """The call, broken after the first comma or operator past the limit, but never inside a quoted name."""
    lines = [""]
    for piece in re.findall(r"(?:`[^`]*`|.)+?(?:, | [-+*~] |$)", printable(call)):
        if len(lines[-1]) > _CALL_WIDTH:
            lines.append("    ")
        lines[-1] += piece
    return lines


def _residuals(fit: Fit, digits: int) -> list[str]:
    heading = "Weighted Residuals:" if fit.weighted else "Residuals:"
    if fit.df_resid == 0:
        return [heading, f"ALL {fit.rank} residuals are 0: no residual degrees of freedom!"]
    if fit.has_rows and fit.df_resid <= 5:
        each = aligned(_values(fit, "weighted_residuals", digits), digits)
        return [heading, *named_row([str(row) for row in fit.row_numbers], each)]
    if not fit.can_rank_residuals:
        return []
    quantiles = _values(fit, "residual_quantiles", digits)
    return [heading, *named_row(["Min", "1Q", "Median", "3Q", "Max"], aligned(zapped(quantiles, digits + 1), digits))]


def _coefficients(fit: Fit, digits: int) -> list[str]:
    if not fit.names:
        return ["No Coefficients"]
    columns = _coefficient_columns(fit, digits)
    return [" ".join(["Coefficients:", *_singularities(fit)]), *_starred_table(fit.names, columns, digits)]


def _singularities(fit: Fit) -> list[str]:
    count = len(fit.names) - fit.rank
    return [f"({count} not defined because of singularities)"] if count else []


def _coefficient_columns(fit: Fit, digits: int) -> list[Column]:
    coef, se, t, p = (_values(fit, name, digits) for name in ("coef", "se", "t", "p"))
    smallest = min((magnitude(value) for value in coef + se if is_finite(value) and value), default=0)
    decimals = max(1, digits - 1 - math.floor(smallest))
    both = aligned([rounded(value, decimals) for value in coef + se], digits)
    columns = [("Estimate", both[: len(coef)]), ("Std. Error", both[len(coef) :])]
    return [
        (heading, ["NA" if aliased and heading else cell for cell, aliased in zip(cells, fit.aliased, strict=True)])
        for heading, cells in [*columns, *_test_columns("t value", t, "Pr(>|t|)", p, digits)]
    ]


def _test_columns(name: str, statistics: list[Number], p_name: str, p: list[Number], digits: int) -> list[Column]:
    """A statistic, its p-value and, if any earns one, a column of stars with no heading."""
    fewer = max(1, min(5, digits - 1)) if digits <= _R_DIGITS else digits
    columns: list[Column] = [
        (name, aligned([rounded(value, fewer) for value in statistics], digits)),
        (p_name, _p_values(p, fewer)),
    ]
    if any(value < 0.1 for value in p):
        stars = [next((mark for limit, mark in _STARS if float(value) <= limit), "") for value in p]
        width = max(map(len, stars))
        columns.append(("", [mark.ljust(width) for mark in stars]))
    return columns


def _p_values(p: list[Number], digits: int) -> list[str]:
    return p_values(p, digits) if digits <= _R_DIGITS else p_values(p, digits, floor=0)


def _starred_table(names: Sequence[str], columns: list[Column], digits: int) -> list[str]:
    return [*table(names, columns, fold=digits <= _R_DIGITS), *_legend(columns)]


def _legend(columns: list[Column]) -> list[str]:
    return [] if columns[-1][0] else ["---", _LEGEND]


def _goodness(fit: Fit, digits: int) -> list[str]:
    sigma = significant(_values(fit, "sigma", digits)[0], digits)
    lines = [f"Residual standard error: {sigma} on {fit.df_resid} degrees of freedom"]
    if fit.dropped:
        lines.append(f"  ({fit.dropped} observation{'s' * (fit.dropped > 1)} deleted due to missingness)")
    if fit.df_model:
        r2, adj_r2, f = (general(_values(fit, name, digits)[0], digits) for name in ("r2", "adj_r2", "f"))
        p = _p_values(_values(fit, "f_p", digits), digits)[0].replace("NaN", "NA")
        lines.append(f"Multiple R-squared:  {r2},\tAdjusted R-squared:  {adj_r2} ")
        lines.append(f"F-statistic: {f} on {fit.df_model} and {fit.df_resid} DF,  p-value: {p}")
    return lines
