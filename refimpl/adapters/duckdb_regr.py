"""DuckDB's regression aggregates."""

from pathlib import Path

import duckdb

QUERY = Path(__file__).with_name("regr.sql").read_text()


def fit(case):
    if case.k != 1 or not case.intercept:
        return None
    duckdb.register("data", {"x": case.x[:, 0].copy(), "y": case.y})  # arrays: a literal such as 0.1 is a DECIMAL
    [(intercept, slope, r2, cor, cov)] = duckdb.execute(QUERY).fetchall()
    return {"coef": [intercept, slope], "r2": r2, "cor": cor, "cov": cov}


fit.refimpl = {"version": duckdb.__version__, "r2_of_constant_y": "zero-or-one", "missing": "drop"}
