"""Reproducers in SQL, around an adapter's query over the table data(x, y). DuckDB and PostgreSQL both run them."""

import math
import re
import textwrap
from pathlib import Path

from refimpl.runner.reproducer.claim import Claim
from refimpl.runner.subjects import Source
from refimpl.suite.case import Case


def write(source: Source, case: Case, claim: Claim) -> str:
    query = re.sub(r"^--.*\n", "", (source.path or Path()).read_text(encoding="utf-8"), flags=re.MULTILINE).strip()
    rows = ",\n".join(f"  ({_double(x)}, {_double(y)})" for x, y in zip(case.x[:, 0], case.y, strict=True))
    tables = f"WITH data(x, y) AS (VALUES\n{rows}\n), answer AS (\n{textwrap.indent(query, '  ')}\n)"
    return f"{tables}\nSELECT {_columns(claim)}\nFROM answer;\n"


def _columns(claim: Claim) -> str:
    if claim.quantity is None:
        return "*, TRUE AS passed"
    got = ("intercept", "slope")[claim.index[0]] if claim.quantity == "coef" else claim.quantity
    if claim.is_undefined:
        holds = f"{got} IS NULL OR abs({got}) >= {_double(math.inf)}"  # both engines sort NaN above infinity
    else:
        holds = f"({got} BETWEEN {_double(claim.low)} AND {_double(claim.high)}) IS TRUE"
    return f"{got} AS got, {_double(claim.exact)} AS exact,\n  {holds} AS passed"


def _double(value: float) -> str:
    """Cast from text: a bare literal such as 0.1 is a decimal."""
    return "NULL::float8" if math.isnan(value) else f"'{float(value)!r}'::float8"
