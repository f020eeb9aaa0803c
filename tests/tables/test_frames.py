import datetime
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import refimpl
from refimpl import InputError
from tests.tables.support import bits

BIG = [2**62 + 1, 2**62 + 2, None, 2**62 + 4, 2**62 + 7]  # as doubles they are all the same
Y = [1.0, 2.0, 0.0, 4.0, 7.0]
MIXED = {
    "y": [1.5, 4, 2, 8, 5, 7, None, 11, 3, 6],
    "n": [3, 1, 4, None, 5, 9, 2, 6, 5, 3],
    "g": ["b", "a", "C", "a", None, "b", "C", "C", "a", "b"],
    "flag": [True, False, True, True, False, False, True, False, None, True],
}


@pytest.mark.parametrize(
    "x",
    [
        BIG,
        np.ma.masked_equal([value or 0 for value in BIG], 0),
        pd.array(BIG, "Int64"),
        pd.Series(BIG, dtype="UInt64"),
        pd.Series(BIG, dtype="int64[pyarrow]"),
        pd.Series(BIG, dtype=object),
        pl.Series(BIG),
        pl.Series(BIG, dtype=pl.Int128),
        pl.Series(BIG).cast(pl.Decimal(30, 2)),
        pa.array(BIG),
        pa.chunked_array([BIG[:2], BIG[2:]], pa.uint64()),
        pa.array(BIG, pa.decimal128(30, 2)),
    ],
    ids=lambda x: type(x).__name__,
)
def test_large_integers_keep_every_digit(x):
    fit = refimpl.lm("y ~ x", {"x": x, "y": Y})
    assert (fit.coef[1], fit.rss, fit.dropped) == (1, 0, 1)
    assert refimpl.lm("y ~ factor(x)", {"x": x, "y": Y}).names[1] == f"factor(x){2**62 + 2}"


def test_a_list_may_mix_all_kinds_of_number():
    x = [2**62 + 1, 0.5, Fraction(1, 3), Decimal("0.1"), np.int8(2)]
    assert bits(refimpl.lm("y ~ x", {"x": x, "y": Y}))[1:] == bits(refimpl.ols(x, Y))[1:]


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        lambda data: pd.DataFrame(data).convert_dtypes(),
        lambda data: pd.DataFrame(data).convert_dtypes(dtype_backend="pyarrow"),
        lambda data: pd.DataFrame(data, dtype=object, index=range(10, 0, -1)),
        lambda data: pd.DataFrame(data).to_records(index=False),
        lambda data: pl.DataFrame(data, strict=False),
        lambda data: pl.DataFrame(data, strict=False).cast({"g": pl.Categorical}),
        lambda data: pl.DataFrame(data, strict=False).to_arrow(compat_level=pl.CompatLevel.newest()),
        pa.table,
        pa.record_batch,
    ],
)
def test_every_library_gives_the_same_fit(make):
    fit = refimpl.lm("y ~ .", make(MIXED))
    assert (fit.names, fit.dropped) == (("(Intercept)", "n", "gb", "gC", "flagTRUE"), 4)
    assert bits(fit) == bits(refimpl.lm("y ~ .", MIXED))


@pytest.mark.parametrize(
    "g",
    [
        pd.Categorical(list("zmzam"), list("zqma")),
        pl.Series(list("zmzam"), dtype=pl.Enum(list("zqma"))),
        pa.DictionaryArray.from_arrays([0, 2, 0, 3, 2], list("zqma")),
    ],
)
def test_declared_levels_keep_their_order_and_lose_the_unused(g):
    assert refimpl.lm("y ~ g", {"g": g, "y": Y}).names == ("(Intercept)", "gm", "ga")


def test_dates_count_days_and_times_count_seconds():
    days = [datetime.date(1970, 1, 1 + int(y)) for y in Y]
    for x in (days, np.array(days, "M8[D]"), pa.array(days), pl.Series(days)):
        assert refimpl.lm("y ~ x", {"x": x, "y": Y}).coef.tolist() == [0, 1]
    instants = pd.to_datetime([1_700_000_000 * 10**9 + int(y) for y in Y])
    for x in (instants, instants.tz_localize("UTC").tz_convert("Asia/Tokyo"), pa.array(instants), list(instants)):
        assert refimpl.lm("y ~ x", {"x": x, "y": Y}).coef.tolist() == [-1.7e18, 1e9]


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (["1.5", "2", "oops", "4", "5"], "but 'oops' is not one"),
        ([1.5, 2, "oops", 4, 5], "but 'oops' is not one"),
        (["1,234", "2,500", "3,000", "4,100", "5,000"], "but '1,234' is not one"),
        (["1", "2", "3", "4", "5"], "but as text"),
        ([1, 2, 3], "lengths differ"),
        ([[1, 2]] * 5, "one column"),
        ([1j, 2, 3, 4, 5], "not a real number"),
        ([{}, {}, {}, {}, {}], "neither numbers nor labels"),
        ([1, 2, np.inf, 4, 5], "infinite"),
        ([None] * 5, "'x' is empty"),
    ],
)
def test_a_column_that_cannot_be_used_is_named(x, cause):
    with pytest.raises(InputError, match=cause):
        refimpl.lm("y ~ x", {"x": x, "y": Y})


def test_numbers_become_levels_when_the_user_says_so():
    data = {"x": [10, 2, 2, 10, 1], "y": Y}
    assert refimpl.lm("y ~ x", data, factor="x").names == ("(Intercept)", "x2", "x10")
    assert refimpl.lm("y ~ factor(x)", {**data, "x": list(map(str, data["x"]))}).names[1:] == (
        "factor(x)10",
        "factor(x)2",
    )


def test_what_is_no_table_is_refused():
    with pytest.raises(InputError, match="not ndarray"):
        refimpl.lm("y ~ x", np.ones((3, 2)))
    with pytest.raises(InputError, match="2 columns answer to the name 'x'"):
        refimpl.lm("y ~ x", pd.DataFrame(np.eye(3), columns=["y", "x", "x"]))
