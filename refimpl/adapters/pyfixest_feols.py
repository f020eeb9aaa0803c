"""pyfixest's feols, without fixed effects."""

import pandas as pd
import pyfixest


def fit(case):
    names = [f"x{j}" for j in range(case.k)]
    frame = pd.DataFrame(case.x, columns=names).assign(y=case.y, w=1 if case.weights is None else case.weights)
    formula = f"y ~ {' + '.join(names) or 1}{'' if case.intercept else ' - 1'}"
    model = pyfixest.feols(formula, frame, weights=None if case.weights is None else "w")
    terms = ["Intercept"] * case.intercept + names  # a column that it drops becomes NaN
    table = model.tidy(alpha=1 - case.level).reindex(terms).to_numpy()
    answer = {"coef": table[:, 0], "se": table[:, 1], "t": table[:, 2], "p": table[:, 3], "confint": table[:, 4:]}
    answer.update(fitted=model.predict(), residuals=model.resid(), r2=model._r2, adj_r2=model._adj_r2)
    new = pd.DataFrame(case.new_x, columns=names)
    answer["prediction"] = model.predict(new)
    if case.weights is None:  # it offers no interval with weights
        interval = model.predict(new, interval="prediction", alpha=1 - case.level)
        answer["prediction_interval"] = interval[["ci_low", "ci_high"]].to_numpy()
    # Its HC2 and HC3 carry a further small-sample factor by default, as documented, so they are other quantities.
    answer["se_hc1"] = model.vcov("HC1").se().reindex(terms).to_numpy()
    return answer


fit.refimpl = {"version": pyfixest.__version__, "r2_without_intercept": "centred", "weights": True, "missing": "drop"}
