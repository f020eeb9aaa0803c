"""polars-ds: the report, the plain fit, and the line through one predictor."""

import numpy as np
import polars as pl
import polars_ds as pds


def select(case, expression, **options):
    """Its result on the case, as a frame."""
    predictors = {f"x{j}": column for j, column in enumerate(case.x.T)}
    frame = pl.DataFrame({**predictors, "y": case.y, "w": case.weights}, nan_to_null=True)
    weights = None if case.weights is None else "w"
    return frame.select(expression(*predictors, target="y", add_bias=case.intercept, weights=weights, **options))


def intercept_first(case, values):
    return np.roll(values, int(case.intercept), axis=0)


def report(case):
    if not case.k:
        return None
    table = select(case, pds.lin_reg_report).to_series().struct.unnest()
    columns = {"coef": "beta", "se": "std_err", "t": "t", "p": "p>|t|"}
    answer = {key: intercept_first(case, table[column].to_numpy()) for key, column in columns.items()}
    if case.level == 0.95:
        answer["confint"] = intercept_first(case, table["0.025", "0.975"].to_numpy())
    for kind in ("hc0", "hc1", "hc2", "hc3") if case.weights is None else ():  # it documents none with weights
        robust = select(case, pds.lin_reg_report, std_err=kind).to_series().struct.field(f"{kind}_se")
        answer[f"se_{kind}"] = intercept_first(case, robust.to_numpy())
    return {**answer, "r2": table["r2"][0], "adj_r2": table["adj_r2"][0]}


def coefficients(case, expression):
    coef = select(case, expression).item()
    if coef is None:
        raise ValueError("the coefficients are null")
    return {"coef": intercept_first(case, coef.to_numpy())}


def lin_reg(case):
    return coefficients(case, pds.lin_reg) if case.k else None


def simple_lin_reg(case):
    return coefficients(case, pds.simple_lin_reg) if case.k == 1 else None


DECLARED = {"version": pds.__version__, "dtypes": ["float64", "float32", "int64", "int32"], "weights": True}
report.refimpl = {**DECLARED, "r2_without_intercept": "centred", "missing": "raise"}
lin_reg.refimpl = {**DECLARED, "missing": "drop"}
simple_lin_reg.refimpl = DECLARED
