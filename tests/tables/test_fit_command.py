import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import refimpl
from refimpl import adapters
from tests.tables.support import refusal, run_fit

DATA = Path(refimpl.__file__).parent / "datasets/data"
DIAMOND = DATA / "diamond.csv", "price ~ carat"
FORMAT_1 = Path(__file__).parent / "fit-format-1.json"


def as_json(capsys, *words):
    status, printed, _ = run_fit(capsys, *words, "--json", "-")
    assert status == 0
    return json.loads(printed, parse_constant=pytest.fail)


def test_the_summary_and_its_sections(capsys):
    status, printed, notes = run_fit(capsys, *DIAMOND, "--confint", "--anova", "--robust", "--predict", "carat=0.2")
    assert (status, notes) == (0, "")
    assert "Residual standard error: 31.84 on 46 degrees of freedom" in printed
    assert "(Intercept) -294.487 -224.7649" in printed  # R's confint
    theirs = smf.ols("price ~ carat", pd.read_csv(DIAMOND[0])).fit()
    assert f"{theirs.HC3_se['carat']:.7g}" in printed
    assert f"{theirs.ess:.0f}" in printed
    predicted = theirs.get_prediction(pd.DataFrame({"carat": [0.2]})).summary_frame().drop(columns="mean_se").iloc[0]
    assert printed.split()[-6:] == ["carat=0.2", *(f"{value:.7g}" for value in predicted)]


def test_more_digits_are_true_digits(tmp_path, capsys):
    (path := tmp_path / "thirds.csv").write_text("x,y\n0,0\n0.3,0.1\n0.6,0.2\n")
    printed = run_fit(capsys, path, "y ~ x", "--digits", 40, "--decimals", "--predict", "x=2")[1]
    assert "0." + "3" * 40 in printed
    assert "0." + "6" * 39 + "7" in printed


def test_json_has_the_fits_attributes(tmp_path, capsys):
    (new := tmp_path / "new.csv").write_text("CARAT\n0.2\nNA\n")
    status, printed, _ = run_fit(capsys, *DIAMOND, "--json", tmp_path / "fit.json", "--level", 0.9, "--predict", new)
    document, fit = json.loads((tmp_path / "fit.json").read_text()), refimpl.lm(DIAMOND[1], DIAMOND[0])
    assert status == 0
    assert printed.startswith(fit.summary())
    for name in ("coef", "se", "t", "p", "sigma", "r2", "f_p", "df_resid", "rank", "aic", "residuals", "se_hc3"):
        assert document[name] == np.asarray(getattr(fit, name)).tolist()
    assert document["confint"] == fit.confint(0.9).tolist()
    assert document["prediction_interval"] == [fit.predict([0.2], "prediction", 0.9)[0, 1:].tolist(), ["NaN", "NaN"]]


def test_json_keeps_all_of_its_first_format(tmp_path, capsys):
    (path := tmp_path / "line.csv").write_text("x,y\n1,1\n2,3\n3,2\n4,5\n")
    document, first = as_json(capsys, path, "y ~ x + I(2 * x)"), json.loads(FORMAT_1.read_text())
    assert document["coef"] == [0, 1.1, "NaN"]
    assert {name: document[name] for name in first} == first | {"refimpl": refimpl.__version__}


def test_predictions_keep_labels_that_look_like_numbers(tmp_path, capsys):
    (path := tmp_path / "times.csv").write_text("t,k,y\n007,1,1\n007,2,2\npre,1,5\npre,2,6\n")
    assert as_json(capsys, path, "y ~ t + factor(k)", "--predict", "t=007", "k=1,2.0")["prediction"] == [1, 2]
    assert "refimpl: note: t is taken as a factor" in run_fit(capsys, path, "y ~ t")[2]


@pytest.mark.parametrize(
    ("formula", "name", "start"), [("y ~ x * g", "a.PNG", b"\x89PNG"), ("y ~ .", "b.svg", b"<?xml")]
)
def test_plots(formula, name, start, tmp_path, capsys):
    (path := tmp_path / "t.csv").write_text(
        "x,g,$\\oops$,y\n1,a,2,1\n2,b,1,3\n3,a,4,2\n4,b,3,5\n5,a,9,7\n6,b,5,NA\n7,b,1,9\n"
    )
    assert run_fit(capsys, path, formula, "--plot", tmp_path / name)[0] == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_compare_says_who_is_right_and_how_sensitive_the_problem_is(capsys, monkeypatch):
    monkeypatch.setattr(adapters, "LIBRARIES", [library for library in adapters.LIBRARIES if library.title == "NumPy"])
    status, printed, _ = run_fit(capsys, DATA / "filip.csv", "y ~ poly(x, 10, raw = TRUE)", "--compare")
    assert status == 0
    assert "Right: numpy-polyfit.\nNot right: numpy (wrong)." in printed
    assert "That rounding alone leaves 7 digits" in " ".join(printed.split())
    easy = as_json(capsys, *DIAMOND, "--compare")["compare"]
    assert easy["attainable_digits"] >= 11
    assert [(each["verdict"], each["digits"]["coef"] > 13) for each in easy["libraries"]] == [("ok", True)] * 2


@pytest.mark.parametrize("path", ["-", "/dev/stdin"][: 1 + (os.name == "posix")])
def test_a_pipe_can_be_streamed_under_an_ascii_locale(path):
    command = [sys.executable, "-m", "refimpl", "fit", path, DIAMOND[1], "--stream"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, input=DIAMOND[0].read_bytes(), capture_output=True, env=environment)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"-85.159 -21.448  -0.869  18.972  79.370" in done.stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--level", "95"], "between 0 and 1"),
        (["--digits", "0"], "digits must be"),
        (["--plot", "fit.doc"], ".png"),
        (["--stream", "--robust"], "need the rows in memory"),
        (["--weights", "wieght"], "no column 'wieght'"),
        (["--weights=-carat"], "must not be negative"),
        (["--predict", "size=1"], "no column 'carat'"),
        (["--predict", "carat=big"], "must hold numbers"),
        (["--predict", "absent.csv"], "there is no file absent.csv"),
        (["--encoding", "morse"], "no text encoding"),
        (["--delimiter", "::"], "one ASCII character"),
        (["--factor", "colour"], "no column 'colour'"),
    ],
)
def test_a_bad_option_gets_one_line_with_the_cause(words, cause, capsys):
    assert cause in refusal(capsys, *DIAMOND, *words)


def test_the_table_is_never_overwritten(tmp_path, capsys):
    (path := tmp_path / "t.csv").write_text("x,y\n1,2\n")
    assert "would be overwritten" in refusal(capsys, path, "y ~ x", "--json", path)
    assert path.read_text() == "x,y\n1,2\n"
