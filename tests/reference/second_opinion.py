"""Put the same questions to both oracles. For the long run: python -m tests.reference.second_opinion 20000"""

import argparse
import random
import sys
from collections import Counter
from functools import partial

import numpy as np
from tqdm import tqdm

import refimpl
from tests.naive.regression import Regression, fractions
from tests.reference import hostile


def questions(problem, rng):
    """Triples of a label, a function of the `Fit` that answers, and the naive answer."""
    data = (problem.y, problem.intercept, problem.weights)
    naive = Regression(problem.x, *data)
    level, k = problem.level, problem.x.shape[1]

    def attributes(prefix, get, answers):
        for name, answer in answers.items():
            yield prefix + name, lambda fit, name=name: getattr(get(fit), name), answer

    parts = [naive.table, naive.scalars, naive.likelihood, naive.rows, naive.influence] + [naive.line] * (k == 1)
    for part in parts:
        yield from attributes("", lambda fit: fit, part())
    yield from attributes("anova.", lambda fit: fit.anova(), naive.anova())
    yield "confint", lambda fit: fit.confint(level), naive.confint(level)

    # The rounded coefficients make a null value that cancels all but the last bits.
    null = rng.choice([np.nan_to_num(naive.table()["coef"]), hostile.small(rng, naive.width)])
    yield from attributes("t_test.", lambda fit: fit.t_test(null), naive.t_test(null))

    smaller = problem.x[:, : rng.randint(0, max(0, k - 1))]
    if k and not naive.dropped:
        answers = naive.compare(Regression(smaller, *data))
        yield from attributes("compare.", lambda fit: fit.compare(refimpl.ols(smaller, *data)), answers)

    # Rows of the design are estimable, and values that some coefficients give them are consistent.
    matrix = np.array(rng.choices(list(naive.x[naive.w != 0]), k=rng.randint(1, 3)))
    if np.count_nonzero(matrix):
        rhs = matrix @ fractions(hostile.small(rng, naive.width) * rng.randint(0, 1))
        yield from attributes("f_test.", lambda fit: fit.f_test(matrix, rhs), naive.f_test(matrix, rhs))

    new_x = _new_rows(problem, rng)
    new_weights = abs(hostile.small(rng, len(new_x))) + 0.5
    means = naive.predict(new_x, level)
    yield "predict", lambda fit: fit.predict(new_x), means[:, 0]
    yield "confidence", lambda fit: fit.predict(new_x, "confidence", level), means
    observations = naive.predict(new_x, level, new_weights)
    yield "prediction", lambda fit: fit.predict(new_x, "prediction", level, weights=new_weights), observations


def _new_rows(problem, rng):
    """Rows of the data, which are estimable, and others, which need not be."""
    complete = problem.x[[None not in list(row) for row in fractions(problem.x)]]
    seen = complete[rng.choices(range(len(complete)), k=250 if len(complete) > 200 else 1)]
    fresh = [rng.choice([hostile.small, hostile.gaussian, hostile.scaled])(rng, seen.shape[1]) for _ in range(2)]
    return np.vstack([seen, np.array(fresh).astype(float if seen.dtype == float else object)]) if seen.size else seen


def bits(values):
    """Text that tells all doubles apart, −0.0 from 0.0 too, but not one NaN from another."""
    return np.frompyfunc(float.hex, 1, 1)(np.array(values, dtype=float, ndmin=1))


def compare(problem, seed=0):
    """How many numbers were compared, and a line for each quantity in which the oracles differ."""
    rng = random.Random(seed)
    fit = refimpl.ols(problem.x, problem.y, problem.intercept, problem.weights)
    asked = list(questions(problem, rng))
    rng.shuffle(asked)  # a lazy fit must not care what it was asked before
    count, differences = 0, []
    for label, ask, answer in asked:
        count += np.size(answer)
        if difference := _difference(partial(ask, fit), bits(answer)):
            differences.append(f"{label}: {difference}")
    return count, sorted(differences)


def _difference(ask, naive):
    try:
        ours = bits(ask())
    except Exception as error:
        return repr(error)
    if ours.shape != naive.shape:
        return f"shape {ours.shape}, naive {naive.shape}"
    for index in map(tuple, np.argwhere(ours != naive).tolist()):
        return f"at {index} {float.fromhex(ours[index])!r}, naive {float.fromhex(naive[index])!r}"
    return None


def main():
    parser = argparse.ArgumentParser(description="Compare the two oracles, bit for bit, on hostile problems.")
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    args = parser.parse_args()
    kinds, numbers, failures = Counter(), 0, 0
    for seed in tqdm(range(args.first, args.first + args.count), disable=None):
        problem = hostile.problem(seed)
        count, differences = compare(problem, seed)
        kinds[problem.kind] += 1
        numbers += count
        failures += bool(differences)
        for difference in differences:
            print(f"seed {seed} ({problem.kind}, {problem.x.shape}): {difference}", flush=True)
    print(f"{args.count} problems, {numbers} numbers, {failures} problems with a difference: {dict(kinds)}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
