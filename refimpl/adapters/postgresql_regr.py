"""PostgreSQL's regression aggregates, on a throw-away cluster unless REFIMPL_POSTGRESQL names a server."""

import math
from pathlib import Path

from refimpl.adapters.postgresql_server import connect

QUERY = Path(__file__).with_name("regr.sql").read_text()
ask = connect()


def array(values):
    return f"'{{{','.join('NULL' if math.isnan(value) else repr(value) for value in values.tolist())}}}'::float8[]"


def fit(case):
    if case.k != 1 or not case.intercept:
        return None
    row = ask(f"WITH data(x, y) AS (SELECT * FROM unnest({array(case.x[:, 0])}, {array(case.y)})) {QUERY}")
    intercept, slope, r2, cor, cov = (float(cell) if cell else None for cell in row)
    return {"coef": [intercept, slope], "r2": r2, "cor": cor, "cov": cov}


fit.refimpl = {
    "version": ask("SHOW server_version")[0].split()[0],
    "r2_of_constant_y": "zero-or-one",
    "missing": "drop",
}
