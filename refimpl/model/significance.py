"""The results of t tests, F tests and the analysis of variance."""

import numpy as np

from refimpl.exact.number import Exact, Floats
from refimpl.exact.sources import NAN
from refimpl.formulas import distributions, variation
from refimpl.model import summary
from refimpl.model.estimates import Estimates, ExactFTest
from refimpl.model.view import Rounded, View


class TTest(View):
    t = Rounded[Floats]("_t")
    p = Rounded[Floats]("_p")

    def __init__(self, t: Exact, df_resid: int) -> None:
        self._t = t
        self._p = distributions.t_two_tails(t, df_resid)
        self.df_resid = df_resid

    def __repr__(self) -> str:
        return f"TTest(t={self.t.tolist()}, p={self.p.tolist()}, df_resid={self.df_resid})"


class FTest(View):
    ss = Rounded[float]("_test.")
    f = Rounded[float]("_test.")
    p = Rounded[float]("_test.")

    def __init__(self, test: ExactFTest, df_resid: int) -> None:
        self._test = test
        self.df = test.df
        self.df_resid = df_resid

    def __repr__(self) -> str:
        return f"FTest(f={self.f}, p={self.p}, df={self.df}, df_resid={self.df_resid})"


class Anova(View):
    """The sequential table: a row for each term that is not wholly aliased, and a last one for the residuals."""

    ss = Rounded[Floats]("_ss")
    ms = Rounded[Floats]("_ms")
    f = Rounded[Floats]("_f")
    p = Rounded[Floats]("_p")

    def __init__(self, fit: Estimates) -> None:
        rows = [(label, test) for (label, _), test in zip(fit.layout.terms, fit.sequential, strict=True) if test.df]
        rows.append(("Residuals", ExactFTest(fit.rss, fit.df_resid, NAN, NAN)))
        self.response = fit.layout.response
        self.terms = tuple(label for label, _ in rows)
        self.df = np.array([test.df for _, test in rows])
        self._ss = [test.ss for _, test in rows]
        self._ms = [variation.mean_square(test.ss, test.df) for _, test in rows]
        self._f = [test.f for _, test in rows]
        self._p = [test.p for _, test in rows]

    def __repr__(self) -> str:
        return str(summary.anova_table(self, self.response))
