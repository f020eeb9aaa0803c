"""Small routines for the tests of the gate. This file imports no refimpl, as a user's need not."""

import numpy as np


def design(case):
    return np.column_stack([np.ones((len(case.y), int(case.intercept))), case.x])


def sound(case):
    q, r = np.linalg.qr(design(case))
    coef = np.linalg.solve(r, q.T @ case.y)
    residuals = case.y - design(case) @ coef
    return {"coef": coef, "sigma": np.sqrt(residuals @ residuals / (len(case.y) - len(coef)))}


def over_n(case):
    answer = sound(case)
    return answer | {"sigma": answer["sigma"] * np.sqrt(1 - len(answer["coef"]) / len(case.y))}


def cut_off(case):
    return {"coef": np.linalg.lstsq(design(case), case.y)[0]}
