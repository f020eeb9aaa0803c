"""R and refimpl print the same made-up numbers, so that any difference is one of layout."""

import math
import os
import random
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import settings

from refimpl.model.summary import anova_table, summary
from tests.engines import need

NAMES = ["(Intercept)", "x", "carat", "größe", "身長", "poly(x, 3)2", "factor(cyl)6:wt", "a" * 35, "b" * 52]
TERMS = ["x", "wt", "log(hp)", "a:b", "a * b", "I(x^2 + 1)", "poly(x, 3)", "`a + b, c`", "Sepal.Length"]
COUNT = 5 * settings.default.max_examples


def numbers(rng, count, signed=True):
    centre, spread = rng.choice([0, 0, 0, 3, -3, 5, -6, 12, -12, 99]), rng.choice([0.5, 1, 3, 6])
    values = [10 ** rng.gauss(centre, spread) * (rng.choice([-1, 1]) if signed else 1) for _ in range(count)]
    short = rng.choice([17, 17, 17, 1, 2])  # short numbers test the trailing zeros
    special = [0.0, 0.0, math.inf, math.nan]
    return np.array([rng.choice(special) if rng.random() < 0.03 else shortened(v, short) for v in values])


def shortened(value, digits):
    """Without a last digit of 5: which way R sends a near tie depends on the processor's long double."""
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return float(f"{mantissa.replace('5', '4')}e{exponent}")


def probabilities(rng, count):
    def one():
        return rng.choice([0.0, 1.0, 0.1, 0.05, 0.001, 1e-4, math.nan, *10 ** -np.array(exponents())])

    def exponents():
        return [rng.uniform(0, limit) for limit in (1, 1, 1, 2, 2, 2, 4, 4, 6, 6, 16, 16, 20, 300)]

    return np.array([one() for _ in range(count)])


def in_r(values):
    words = {"nan": "NaN", "inf": "Inf", "-inf": "-Inf"}
    return f"c({', '.join(words.get(str(v), float(v).hex()) for v in values)})" if len(values) else "numeric()"


def strings(names):
    return "c(" + ", ".join(f'"{name}"' for name in names) + ")"


def made_up_summary(rng):
    names = rng.sample(NAMES, rng.randint(0, 5))
    aliased = np.array([rng.random() < 0.1 for _ in names], dtype=bool)
    rank, df_resid = int((~aliased).sum()), rng.choice([0, 2, 5, 6, 46])
    digits = rng.choice([1, 2, 3, 4, 4, 4, 5, 6, 7])
    rows = 5 if df_resid > 5 else rng.randint(1, 25)
    residuals = np.sort(np.nan_to_num(numbers(rng, rows), posinf=0))
    columns = [numbers(rng, len(names)), numbers(rng, len(names), False), numbers(rng, len(names))]
    coef, se, t, p = (np.where(aliased, math.nan, v) for v in [*columns, probabilities(rng, len(names))])
    call = f"lm(formula = y ~ {' + '.join(rng.choices(TERMS[:6:2] + TERMS[7:], k=rng.randint(1, 9)))}, data = d)"
    fit = SimpleNamespace(
        layout=SimpleNamespace(call=call), names=names, aliased=aliased, rank=rank, df_resid=df_resid,
        df_model=max(0, rank - 1), dropped=rng.choice([0, 0, 1, 37]), weighted=rng.random() < 0.3, has_rows=True,
        row_numbers=range(1, rows + 1), weighted_residuals=residuals, residual_quantiles=residuals,
        can_rank_residuals=True,
        coef=coef, se=se, t=t, p=p, sigma=numbers(rng, 1, False)[0], r2=rng.random() ** rng.choice([1, 20]),
        adj_r2=rng.uniform(-1, 1), f=numbers(rng, 1, False)[0], f_p=probabilities(rng, 1)[0],
    )  # fmt: skip
    script = f"""
        pf <- function(...) {in_r([fit.f_p])}
        show(structure(class = "summary.lm", list(
          call = quote({call}), weights = {"1:2" if fit.weighted else "NULL"},
          residuals = setNames({in_r(residuals)}, 1:{rows}), df = c({rank}L, {df_resid}L, {len(names)}L),
          coefficients = matrix({in_r(np.concatenate([v[~aliased] for v in (coef, se, t, p)]))}, ncol = 4,
            dimnames = list({strings(np.array(names)[~aliased])}, c("Estimate", "Std. Error", "t value", "Pr(>|t|)"))),
          aliased = setNames(as.logical({in_r(aliased)}), {strings(names)}), sigma = {in_r([fit.sigma])},
          na.action = {f'structure(1:{fit.dropped}, class = "omit")' if fit.dropped else "NULL"},
          r.squared = {in_r([fit.r2])}, adj.r.squared = {in_r([fit.adj_r2])},
          fstatistic = {in_r([fit.f, fit.df_model, df_resid]) if fit.df_model else "NULL"})), digits = {digits})"""
    return summary(fit, digits), script


def made_up_anova(rng):
    terms = [*rng.sample(NAMES[1:], rng.randint(0, 4)), "Residuals"]
    count, digits = len(terms), rng.choice([1, 2, 3, 5, 5, 7])
    df = np.array([rng.choice([1, 2, 30, 573]) for _ in terms])
    ss, ms = (np.nan_to_num(numbers(rng, count, False), posinf=0) for _ in range(2))
    f, p = numbers(rng, count - 1, False), probabilities(rng, count - 1)
    anova = SimpleNamespace(terms=terms, df=df, ss=ss, ms=ms, f=np.append(f, math.nan), p=np.append(p, math.nan))
    script = f"""
        print(structure(class = c("anova", "data.frame"), heading = c("Analysis of Variance Table\\n", "Response: y"),
          data.frame(Df = {in_r(df)}, `Sum Sq` = {in_r(ss)}, `Mean Sq` = {in_r(ms)}, `F value` = c({in_r(f)}, NA),
            `Pr(>F)` = c({in_r(p)}, NA), row.names = {strings(terms)}, check.names = FALSE)), digits = {digits})"""
    return anova_table(anova, "y", digits), script


@pytest.mark.parametrize("make", [made_up_summary, made_up_anova])
def test_the_layout_is_rs_to_the_character(make, tmp_path):
    ours, scripts = zip(*(make(random.Random(seed)) for seed in range(COUNT)), strict=True)
    # R computes the last p-value as it prints. Its method is run where `pf` returns the made-up one.
    preamble = 'show <- getS3method("print", "summary.lm")\nenvironment(show) <- globalenv()\n'
    (tmp_path / "print.R").write_text(preamble + '\ncat("\\f")\n'.join(scripts) + "\n", encoding="utf-8")
    command, env = [need("Rscript"), "--vanilla", tmp_path / "print.R"], os.environ | {"LC_ALL": "C.UTF-8"}
    theirs = subprocess.run(command, env=env, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout.split("\f")
    assert [text + "\n" for text in ours] == theirs
