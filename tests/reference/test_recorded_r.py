"""`lm` against R's recorded answers (fixtures/README.md). No R is needed."""

import subprocess
from functools import cache
from pathlib import Path
from shutil import copytree

import numpy as np
import pandas as pd
import pytest

import refimpl
from refimpl.model.summary import anova_table
from tests.engines import need

ROOT = Path(__file__).parents[2]
RECORDS = ROOT / "fixtures/r"
MODELS = sorted(path.stem for path in (RECORDS / "models").iterdir())


class Record:
    def __init__(self, name):
        model, numbers, self.printed = (RECORDS / f"models/{name}.txt").read_text().split("\n\n", 2)
        self.model = {key: cells for key, *cells in (line.split("\t") for line in model.splitlines())}
        self.numbers = {
            key: np.array([float(cell.replace("NA", "nan")) for cell in cells])
            for key, *cells in (line.split("\t") for line in numbers.splitlines())
        }
        self.table = self.read_table(*self.model["table"])
        # Where R's cut-off dropped a column, its numbers are those of the model without it.
        self.fit = self.lm("kept" if "kept" in self.model else "formula")

    def read_table(self, name):
        path = RECORDS / f"tables/{name}.csv"
        table = pd.read_csv(path) if path.exists() else pd.DataFrame(refimpl.dataset(name))
        for key, levels in self.model.items():
            kind, _, column = key.partition(" ")
            if column:
                table[column] = pd.Categorical(table[column].astype(str), levels, ordered=kind == "ordered")
        return table

    def lm(self, key):
        return refimpl.lm(*self.model[key], self.table, weights=self.model.get("weights", [None])[0])

    def ours(self, name):
        fit = self.fit
        if name in ("confidence", "prediction"):
            new = self.table.iloc[self.numbers["new_rows"].astype(int)]
            return fit.predict(new, name, level=0.95 if name == "confidence" else 0.99)
        if name in ("fitted", "residuals", "leverage", "rstandard", "rstudent", "cooks_distance"):
            return getattr(fit, name)[self.numbers["rows"].astype(int)]
        if name.startswith("anova_"):
            return getattr(fit.anova(), name.removeprefix("anova_"))
        if name.startswith("nested_"):
            return getattr(fit.compare(self.lm("smaller")), name.removeprefix("nested_"))
        return fit.confint(0.9) if name == "confint" else getattr(fit, name)


record = cache(Record)


@pytest.mark.parametrize("model", MODELS)
def test_values_differ_from_rs_by_its_rounding_alone(model):
    r = record(model)
    (bound,) = r.numbers["bound"]
    for name in r.numbers.keys() - {"bound", "rows", "new_rows"}:
        ours, theirs = np.ravel(r.ours(name)).astype(float), r.numbers[name]
        if "kept" in r.model:
            ours, theirs = ours[~np.isnan(ours)], theirs[~np.isnan(theirs)]
        sizes = abs(theirs[np.isfinite(theirs)])
        typical = sizes.mean() if sizes.size else 0
        if name in ("se", "p") or name.endswith("_p"):
            ours, theirs, typical = np.log(ours + 5e-324), np.log(theirs + 5e-324), 1
        np.testing.assert_allclose(ours, theirs, rtol=bound, atol=bound * typical, err_msg=name, strict=True)


@pytest.mark.parametrize("model", MODELS)
def test_names_are_rs(model):
    r = record(model)
    assert list(r.lm("formula").names) == r.model["names"]
    assert list(r.fit.anova().terms) == r.model["terms"]


@pytest.mark.parametrize("model", [model for model in MODELS if not model.endswith("cut_off")])
def test_the_print_is_rs(model):
    r = record(model)
    ours = f"{r.fit.summary()}\n{anova_table(r.fit.anova(), r.fit.layout.response)}\n"
    ours = ours.translate(str.maketrans("‘’", "''"))  # recorded in ASCII
    (our_call, ours), (their_call, theirs) = ours.split("\n\n", 1), r.printed.split("\n\n", 1)
    assert our_call.split(",")[0].rstrip(")") == their_call.split(",")[0].rstrip(")")  # R knows the table's name
    assert ours == theirs


def test_r_drops_a_column_that_is_only_nearly_aliased():
    r = record("economy_cut_off")
    assert np.isnan(r.numbers["coef"][-1])
    assert not r.lm("formula").aliased.any()
    remainder, whole = (refimpl.lm(f"I(Year^3) ~ {terms}", r.table).rss for terms in ("Year + I(Year^2)", "0"))
    assert 0 < np.sqrt(remainder / whole) < 1e-7


@pytest.mark.parametrize(
    ("old", "new", "passes"),
    [
        ("sigma\t31.840522265031", "sigma\t31.840522265032", True),
        ("sigma\t31.840522265031", "sigma\t31.840522266031", False),
        ("e-40\n", "e-41\n", False),
        ("error: 31.84", "error: 31.86", False),
        ("Median", "Middle", False),
    ],
)
def test_the_check_of_the_records_forgives_only_last_digits(tmp_path, old, new, passes):
    for folder in ("fixtures", "refimpl/datasets/data"):
        copytree(ROOT / folder, tmp_path / folder)
    for path in (tmp_path / "fixtures/r").glob("*/*"):
        path.unlink()
    with (tmp_path / "fixtures/models.R").open("a") as models:
        models.write('models <- models["diamond"]\n')
    text = (RECORDS / "models/diamond.txt").read_text()
    assert old in text
    (tmp_path / "fixtures/r/models/diamond.txt").write_text(text.replace(old, new))
    run = subprocess.run([need("Rscript"), "fixtures/regenerate.R", "--check"], cwd=tmp_path, capture_output=True)
    assert (run.returncode == 0, b"diamond.txt: line" in run.stdout) == (passes, not passes)
