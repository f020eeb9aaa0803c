import gc
import os
import pickle
import weakref

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from threadpoolctl import threadpool_limits

import refimpl
from refimpl import InputError
from refimpl.exact.table import Table
from tests.tables.support import OF_THE_WHOLE, bits, run_fit

COMPARED = (*OF_THE_WHOLE, "residual_quantiles", "loglik")
MODELS = [("y ~ x + count", None), ("y ~ poly(scale(x), 2) + g * flag + log(price) + factor(count > 3)", "w")]


@pytest.fixture(scope="module")
def frame():
    rng, rows = np.random.default_rng(1), 1200
    table = pd.DataFrame(
        {
            "x": 1.7e9 + rng.normal(size=rows),
            "count": pd.array(rng.poisson(3, rows), "Int64"),
            "price": rng.lognormal(size=rows).round(2) + 0.01,
            "g": np.sort(rng.choice(["d", "B", "c", "a"], rows))[::-1],  # no part has every level
            "flag": rng.random(rows) < 0.3,
            "w": rng.integers(0, 4, rows) / 3,
            "y": rng.standard_t(2, rows),
        }
    )
    table.loc[:149, "g"] = table.loc[700:849, "y"] = table.loc[::97, "count"] = None
    return table


def chunks(frame, rows=150):
    return [frame[start : start + rows] for start in range(0, len(frame), rows)]


@pytest.fixture
def little_room(monkeypatch):
    """So that a small table takes the paths of a huge one."""
    monkeypatch.setattr("refimpl.tables.selection.CELLS_KEPT", 200)
    monkeypatch.setattr("refimpl.tables.design.CELLS_IN_A_PIECE", 3000)
    monkeypatch.setattr("refimpl.tables.delimited.BLOCK_BYTES", 20_000)
    monkeypatch.setattr("refimpl.tables.files.CELLS_IN_A_PART", 2000)


@pytest.mark.parametrize(("formula", "weights"), MODELS)
def test_streamed_and_shuffled_fits_have_the_same_bits(formula, weights, frame, little_room):
    whole = refimpl.lm(formula, frame, weights)
    shuffled = frame.sample(frac=1, random_state=0)
    untyped = [{name: part[name].tolist() for name in part} for part in [frame[:0], *chunks(frame)]]
    for source in (untyped, lambda: map(pa.table, chunks(shuffled, 500))):
        streamed = refimpl.lm_stream(formula, source, weights)
        assert bits(streamed, COMPARED) == bits(whole, COMPARED)
        assert streamed.summary() == whole.summary()
    assert streamed.predict(frame[200:203]).tolist() == whole.predict(frame[200:203]).tolist()
    assert bits(pickle.loads(pickle.dumps(streamed))) == bits(whole)
    with pytest.raises(InputError, match="keeps none"):
        streamed.residuals  # noqa: B018


@pytest.mark.parametrize(("kind", "spooled"), [("csv", 10**6), ("csv", 100), ("parquet", 100)])
def test_the_command_prints_the_same_streamed_or_not(kind, spooled, frame, tmp_path, capsys, little_room, monkeypatch):
    monkeypatch.setattr("refimpl.tables.lm.CELLS_SPOOLED", spooled)
    getattr(frame, f"to_{kind}")(path := tmp_path / "table")
    words = path, MODELS[1][0], "--weights", "w", "--anova", "--confint"
    status, printed, _ = run_fit(capsys, *words, "--stream")
    assert printed.startswith(refimpl.lm(MODELS[1][0], frame, "w").summary())
    assert (status, printed) == run_fit(capsys, *words, "--no-stream")[:2]


@pytest.mark.parametrize(
    "y",
    [
        [0, 1, 1, 3] * 150,  # few residuals, each in many rows
        [2**70 * (row % 2) + row % 37 for row in range(600)],  # many that round to the same double
        [5] * 600,
        [1, 2, 4],
    ],
)
def test_tied_residuals_are_ranked_exactly(y, little_room):
    table = pd.DataFrame({"y": pd.Series(y, dtype=object)})
    streamed, whole = refimpl.lm_stream("y ~ 1", chunks(table)), refimpl.lm("y ~ 1", table)
    assert streamed.digits("residual_quantiles", 40) == whole.digits("residual_quantiles", 40)
    assert streamed.summary(30) == whole.summary(30)


def test_an_iterator_serves_one_pass_and_says_when_it_needs_more(frame):
    once = refimpl.lm_stream("y ~ x + log(price)", iter(chunks(frame)))
    assert bits(once) == bits(refimpl.lm("y ~ x + log(price)", frame))
    assert "Residuals:" not in once.summary()
    for formula in ("y ~ g", "y ~ poly(x, 2)"):
        with pytest.raises(InputError, match="more than once"):
            refimpl.lm_stream(formula, iter(chunks(frame)))


def test_row_groups_with_dictionaries_of_their_own_agree_on_the_levels(tmp_path, monkeypatch):
    monkeypatch.setattr("refimpl.tables.files.CELLS_IN_A_PART", 16)
    groups = [pa.table({"g": pa.array(list(g) * 4).dictionary_encode(), "y": range(8)}) for g in ("cb", "ac")]
    with pq.ParquetWriter(path := tmp_path / "table", groups[0].schema) as file:
        for group in groups:
            file.write_table(group)
    assert refimpl.lm("y ~ g", path).names == refimpl.lm_stream("y ~ g", path).names == ("(Intercept)", "gb", "gc")


def test_parts_that_disagree_are_refused(frame):
    def ordered(levels):
        return {"y": [1, 2], "g": pd.Categorical(levels, levels, ordered=True)}

    spent = iter(chunks(frame))
    for source, cause in [
        ([{"y": [1, 2], "g": ["a", "b"]}, {"y": [1, 2], "g": [1, 2]}], "numbers in some parts"),
        ([ordered(["a", "b"]), ordered(["b", "a"])], "disagree on the order"),
        (lambda: spent, "changed between passes"),
        ([], "no chunks"),
    ]:
        with pytest.raises(InputError, match=cause):
            refimpl.lm_stream("y ~ g", source)


def test_a_chunk_that_changes_after_the_fit_is_noticed(frame):
    parts = [part.copy() for part in chunks(frame)]
    fit = refimpl.lm_stream("y ~ x", parts)
    parts[0]["y"] += 1
    with pytest.raises(InputError, match="changed between passes"):
        fit.summary()


def test_a_part_s_rows_are_freed_without_waiting_for_the_collector(frame, monkeypatch):
    tables, of = [], Table.of

    def noting(columns):
        tables.append(weakref.ref(table := of(columns)))
        return table

    monkeypatch.setattr(Table, "of", noting)
    gc.disable()
    try:
        for fit in (refimpl.lm, lambda formula, frame: refimpl.lm_stream(formula, chunks(frame, 400))):
            fit("y ~ x", frame).residual_quantiles  # noqa: B018
        assert sum(table() is not None for table in tables) == 0 < len(tables)
    finally:
        gc.enable()


def test_one_thread_and_two_give_the_same_bits(frame):
    long, results = frame.sample(400_000, replace=True, random_state=0), []
    for threads in (1, 2):
        with threadpool_limits(threads):
            results.append(bits(refimpl.lm("y ~ x + g + price", long), (*COMPARED, "residuals", "se_hc1")))
    assert results[0] == results[1]


def test_dask_threads_give_the_same_bits(frame):
    dd = pytest.importorskip("dask.dataframe")
    formula, weights = MODELS[1]
    fit = refimpl.lm(formula, dd.from_pandas(frame, npartitions=10), weights)
    assert bits(fit, COMPARED) == bits(refimpl.lm(formula, frame, weights), COMPARED)


def test_a_cluster_gives_the_same_bits_though_it_loses_a_worker(frame, tmp_path):
    distributed, dd = pytest.importorskip("distributed"), pytest.importorskip("dask.dataframe")
    formula, lost = "y ~ x * g + count", tmp_path / "lost"

    def end_this_worker_once(partition, partition_info=None):
        if partition_info["number"] == 7 and not lost.exists():
            lost.touch()
            os._exit(1)
        return partition

    whole, parts = bits(refimpl.lm(formula, frame), COMPARED), dd.from_pandas(frame, npartitions=10)
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, local_directory=tmp_path, **settings) as cluster,
        distributed.Client(cluster) as client,
    ):
        assert bits(refimpl.lm(formula, parts), COMPARED) == whole
        assert any(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
        assert bits(refimpl.lm(formula, parts.map_partitions(end_this_worker_once, meta=parts)), COMPARED) == whole
    assert lost.exists()
