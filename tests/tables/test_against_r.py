"""Formulas drawn at random get the names, the order and the model matrix that real R gives them."""

import random
import subprocess

import numpy as np
import pandas as pd
import pytest

import refimpl
from tests.engines import need

SCRIPT = r"""
invisible(Sys.setlocale("LC_COLLATE", "C.UTF-8")); icuSetCollate(locale = "en")
d <- read.csv("table.csv", check.names = FALSE, na.strings = "", encoding = "UTF-8")
d$flag <- as.logical(d$flag)
d$o <- ordered(d$o, c("low", "mid", "high", "top", "unused"))
for (text in readLines("formulas.txt", encoding = "UTF-8")) {
  fit <- suppressWarnings(lm(as.formula(text), d))
  x <- model.matrix(fit)
  cat(attr(terms(fit), "term.labels")[unique(attr(x, "assign"))], sep = "\t"); cat("\n")
  cat(colnames(x), sep = "\t"); cat("\n")
  cat(nrow(x), sprintf("%.17g", crossprod(x, cos(seq_len(nrow(x))))), "\n")
}
"""
VARIABLES = [
    *["a", "b", "g", "h", "o", "flag", "k", "my.dot", "`odd name`"] * 3,
    *("factor(k)", "ordered(k)", "as.factor(flag)", "factor(k/4)", "factor(k*1e-5)", 'relevel(factor(h), ref="v")'),
    *(
        'factor(h,levels=c("w","u"))',
        "log(b)",
        "log(b,2)",
        "log10(b)",
        "sqrt(b)",
        "exp(-a/10)",
        "abs(a)",
        "sin(pi*a/7)",
    ),
    *("I(a^2)", "I(a**3)", "I(-a^2)", "I(b^-1)", "I(b^.5)", "I(1/b)", "I((a-1)*(b+2.50))", "I(a-b-k)", "I(2^k)"),
    *("I(a>0.1)", "I(k==2|a<0)", "I(!flag&a>0)", 'I(h!="u")', "(a>0)", "as.numeric(flag)", "I(a*1e-4+100000)"),
    *(
        "poly(a,2)",
        "poly(b,1)",
        "poly(log(b),degree=3)",
        "poly(a,2,raw=TRUE)",
        "poly(b,2,raw=T)",
        "scale(b)",
        "I((a-mean(a))/sd(a))",
    ),
]
CHOSEN = [
    *("y ~ .", "y ~ . - a - g", "log(b) ~ .", "y ~ .^2 - g:o", "y ~ y + a", "y ~ a + a:y", "y ~ 1", "y ~ -1 + g + h"),
    *("y ~ a:g + h - 1", "y ~ g:h", "y ~ g:h - 1", "y ~ g:h + g:o", "y ~ b:a + a", "y ~ 0 + a + 1", "y ~ a - 0"),
    *("y ~ (a + 0) + flag", "y ~ (a + b + k + h)^3", "y ~ g/a", "y ~ (g + h)/a", "y ~ g + a %in% g", "y ~ a - my.dot"),
]


def table():
    rng = np.random.default_rng(4)
    rows = 60
    columns = {name: rng.normal(size=rows).round(2) for name in ("y", "a", "my.dot", "odd name")}
    columns |= {"b": rng.uniform(0.5, 9, rows).round(3), "k": rng.choice([1, 2, 10], rows)}
    columns |= {"g": rng.choice(["b", "A", "a b", "É"], rows), "h": rng.choice(["u", "v", "w"], rows)}
    frame = pd.DataFrame(columns | {"flag": rng.random(rows) < 0.5})
    levels = ["low", "mid", "high", "top", "unused"]
    frame["o"] = pd.Categorical(rng.choice(levels[:4], rows), levels, ordered=True)
    frame.loc[3, "my.dot"] = frame.loc[7, "h"] = None
    frame.loc[3, "g"] = "only in an incomplete row"
    return frame


def right_side(draw, depth):
    if not depth or draw.random() < 0.15:
        return draw.choice(VARIABLES)
    left, right = right_side(draw, depth - 1), right_side(draw, depth - 1)
    forms = ["{} + {}"] * 4 + ["{}:{}", "{} * {}", "({}):({})", "({})/({})", "{} - {}", "({} + {})^2", "{} %in% {}"]
    return draw.choice(forms).format(left, right)


def formulas(count, seed):
    draw = random.Random(seed)
    return [f"y ~ {right_side(draw, 2)}{draw.choice(['', '', ' - 1', ' + 0'])}" for _ in range(count)]


def differences(texts, folder):
    frame = table()
    frame.to_csv(folder / "table.csv", index=False)
    (folder / "formulas.txt").write_text("\n".join(texts) + "\n", encoding="utf-8")
    (folder / "script.R").write_text(SCRIPT)
    answer = subprocess.run([need("Rscript"), "script.R"], cwd=folder, capture_output=True, encoding="utf-8")
    assert answer.returncode == 0, answer.stderr
    lines = answer.stdout.splitlines()
    for text, labels, names, numbers in zip(texts, lines[::3], lines[1::3], lines[2::3], strict=True):
        fit = refimpl.lm(text, frame)
        rows, *digest = map(float, numbers.split())
        columns = [fit.sample.table.column(index).floats() for index in fit.estimates.columns]
        ours = "\t".join(label for label, _ in fit.layout.terms), "\t".join(fit.names), fit.n
        if ours != (labels, names, rows):
            yield text, ours, (labels, names, rows)
        elif not np.allclose([column @ np.cos(np.arange(1, rows + 1)) for column in columns], digest, rtol=1e-9):
            yield text, "values"


@pytest.mark.parametrize("texts", [CHOSEN, formulas(80, seed=0)], ids=["chosen", "drawn"])
def test_terms_names_and_columns_are_rs(texts, tmp_path):
    assert list(differences(texts, tmp_path)) == []
