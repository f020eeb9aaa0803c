"""What `refimpl fit` says of a fit, as text and as JSON."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np

import refimpl
from refimpl.model import notation, summary
from refimpl.model.fit import Fit
from refimpl.model.view import View
from refimpl.suite.encoding import encode
from refimpl.tables.factors import Factor
from refimpl.tables.frames import label_of
from refimpl.tables.table import Part, Values, row_count

FORMAT = 1
COUNTS = ("n", "dropped", "rank", "df_model", "df_resid")
OF_THE_WHOLE = ("coef", "se", "t", "p", "sigma", "sigma_ml", "rss", "ess", "tss", "r2", "adj_r2", "f", "f_p")
LIKELIHOOD = ("loglik", "aic", "bic")
OF_EACH_ROW = ("fitted", "residuals", "leverage", "rstandard", "rstudent", "cooks_distance")
ROBUST = ("se_hc0", "se_hc1", "se_hc2", "se_hc3")
FEW_ROWS = 10_000  # up to here the JSON has the values of each row unasked
R_DIGITS = 7  # with which R prints a plain table
GUARD_DIGITS = 20  # so that laying a number out does not round it twice


class Analysis:
    """The summary, and the sections that are added to it."""

    def __init__(self, fit: Fit, level: float, digits: int | None) -> None:
        self._fit, self._level, self._digits = fit, level, digits
        self._sections = [fit.summary() if digits is None else fit.summary(digits)]
        self._guarded = (digits or R_DIGITS) + GUARD_DIGITS
        self._added: dict[str, Any] = {}

    def __str__(self) -> str:
        return "\n".join(self._sections)

    def add_confint(self) -> None:
        ends = [f"{share:.10g} %" for share in (50 * (1 - self._level), 50 * (1 + self._level))]
        self._add_table(
            "Confidence intervals:", self._fit.names, ends, self._fit.confint(self._level, digits=self._guarded)
        )

    def add_robust_errors(self, kind: str) -> None:
        name = f"se_{kind.lower()}"
        cells = [self._fit.digits(quantity, self._guarded) for quantity in ("coef", "se", name)]
        self._add_table(
            "Robust standard errors:", self._fit.names, ["Estimate", "Classical", kind], np.transpose(cells)
        )
        self._added |= _values(self._fit, [name])

    def add_anova(self) -> None:
        digits = {} if self._digits is None else {"digits": self._digits}
        self._sections.append(summary.anova_table(self._fit.anova(), self._fit.layout.response, **digits) + "\n")

    def add_predictions(self, new: Part) -> None:
        def both_intervals(digits: int | None) -> Any:
            mean, single = (
                self._fit.predict(new, kind, self._level, digits=digits) for kind in ("confidence", "prediction")
            )
            return np.hstack([mean, np.asarray(single)[:, 1:]])

        weight = " of weight 1" if self._fit.weighted else ""
        title = f"Predictions, with {100 * self._level:.10g}% intervals for the mean and for a new observation{weight}:"
        rows = [
            " ".join(f"{name}={_cell(values, row)}" for name, values in new.items()) for row in range(row_count(new))
        ]
        self._add_table(
            title, rows, ["fit", "mean lwr", "mean upr", "new lwr", "new upr"], both_intervals(self._guarded)
        )
        values = both_intervals(None)
        self._added["prediction"] = encode(values[:, 0])
        self._added |= {"mean_interval": encode(values[:, 1:3]), "prediction_interval": encode(values[:, 3:])}

    def add_comparison(self) -> None:
        from refimpl.report.second_opinions import SecondOpinions

        opinions = SecondOpinions(self._fit)
        self._sections.append(f"{opinions}\n")
        self._added["compare"] = opinions.to_json()

    def to_json(self, *, per_row: bool) -> dict[str, Any]:
        fit, anova = self._fit, self._fit.anova()
        document = {
            "format": FORMAT,
            "refimpl": refimpl.__version__,
            "call": fit.layout.call,
            "names": list(fit.names),
            "aliased": fit.aliased.tolist(),
            **{name: int(getattr(fit, name)) for name in COUNTS},
            **_values(fit, [*OF_THE_WHOLE, *LIKELIHOOD, "vcov", "residual_quantiles"]),
            "level": self._level,
            "confint": encode(fit.confint(self._level)),
            "anova": {"terms": list(anova.terms), "df": anova.df.tolist(), **_values(anova, anova.quantities())},
        }
        if fit.has_rows and (per_row or fit.totals.rows <= FEW_ROWS):
            document |= {"row_numbers": fit.row_numbers.tolist(), **_values(fit, [*OF_EACH_ROW, *ROBUST])}
        if self._digits is not None:
            document["digits"] = {name: fit.digits(name, self._digits) for name in (*OF_THE_WHOLE, *LIKELIHOOD)}
        return document | self._added

    def _add_table(self, title: str, rows: Sequence[str], headings: Sequence[str], cells: Any) -> None:
        columns = np.reshape(cells, (len(rows), len(headings))).T.tolist()
        laid_out = [notation.aligned(list(map(_number, column)), self._digits or R_DIGITS) for column in columns]
        table = notation.table(rows, list(zip(headings, laid_out, strict=True)), fold=True)
        self._sections.append("\n".join([title, *table, ""]))


def _values(view: View, names: Sequence[str]) -> dict[str, Any]:
    return {name: encode(getattr(view, name)) for name in names}


def _number(text: str) -> notation.Number:
    return value if (value := Decimal(text)).is_finite() else float(value)


def _cell(values: Values, row: int) -> str:
    if isinstance(values, Factor):
        return (*values.labels, "NA")[int(values.codes[row])]
    return "NA" if values[row] is np.ma.masked else label_of(values[row]) or "NA"
