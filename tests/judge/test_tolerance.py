"""The tolerance lets sound routines through, and is still tight."""

import numpy as np
import pytest

from benchmarks.sound import SOUND
from refimpl.judge.primitives import Primitives
from refimpl.judge.tolerance import Reference
from refimpl.judge.verdict import judge
from refimpl.suite import corpus
from refimpl.suite.case import GATING_TIERS, Case
from refimpl.suite.declarations import Declarations
from refimpl.suite.quantities import QUANTITIES

X = np.array([[1.0], [2], [4], [5], [7], [10]])
Y = np.array([2.0, 5, 4, 9, 8, 13])
NEW = np.array([[3.0], [20]])


def reference(x=X, y=Y, new_x=NEW, declarations=None, **fields):
    return Reference(Case(x=x, y=y, new_x=new_x, **fields), declarations)


def alarms(problem, routine):
    answers = {name: np.asarray(value, float) for name, value in (routine(problem.case) or {}).items()}
    return [name for name, it in judge(problem, answers).items() if it.verdict.wrong_number]


def test_no_sound_routine_raises_an_alarm():
    """Each gating case goes to two of the routines, in turn. benchmarks/calibration.py gives every case to all."""
    routines = list(SOUND.values())
    for number, case in enumerate(case for case in corpus.cases() if case.tier in GATING_TIERS):
        problem = Reference(case)
        for routine in routines[number % 5], routines[5 + number % 2]:
            if Declarations.of(routine).accepts(case):
                assert alarms(problem, routine) == [], (routine.__name__, case.id)


@pytest.mark.parametrize("level", [1e-4, 1 - 1e-9])
def test_quantiles_near_either_end_raise_no_alarm(level):
    assert alarms(reference(level=level), SOUND["householder"]) == []


@pytest.mark.parametrize("name", QUANTITIES)
def test_an_easy_problem_demands_eight_digits_of_everything_and_holds_the_exact_value(name):
    problem = reference()
    expected = problem.expect(name)
    assert expected.exact.shape == QUANTITIES[name].shape(problem.case)
    assert np.all((expected.low <= expected.exact) & (expected.exact <= expected.high))
    assert np.all(expected.high - expected.low <= 2e-8 * abs(expected.exact))


def test_the_tolerance_follows_the_conditioning():
    def width(offset):
        expected = reference(X + offset).expect("coef")
        return expected.high[1] - expected.low[1]

    assert width(0) < 2e-12
    assert width(1e8) / width(1e4) == pytest.approx(1e4, rel=0.01)
    assert width(2.0**50) == np.inf


@pytest.mark.parametrize(("x_power", "y_power"), [(900, 950), (-900, -950), (-400, 400), (30, 0)])
@pytest.mark.parametrize("name", ["t", "p", "r2", "f_p", "cor", "leverage", "rstudent", "anova_f"])
def test_the_tolerance_does_not_depend_on_units(name, x_power, y_power):
    plain = reference().expect(name)
    scaled = reference(np.ldexp(X, x_power), np.ldexp(Y, y_power), np.ldexp(NEW, x_power)).expect(name)
    np.testing.assert_allclose(scaled.high - scaled.low, plain.high - plain.low, rtol=0.01)


def test_what_any_routine_can_see_to_be_undefined_must_be():
    assert np.isnan(reference(y=np.full(6, 0.1)).expect("r2").low)
    assert np.isnan(reference(np.full((6, 1), 0.1)).expect("cor").low)
    assert np.isnan(reference(X[:2], Y[:2]).expect("p").low).all()


def test_what_is_undefined_by_an_exact_cancellation_may_be_anything():
    t = reference(y=2 * X[:, 0]).expect("t")
    assert (t.low[0], t.high[0]) == (-np.inf, np.inf)
    assert t.low[1] > 1e11


def test_r2_as_a_squared_correlation_raises_no_alarm_near_a_perfect_fit():
    y = np.array([-10000000.851339964, -9999999.485895647, -10000000.851345798, -9999999.485894963])
    assert alarms(reference(np.array([[2.0], [1], [2], [1]]), y), SOUND["welford_line"]) == []


def test_a_row_without_which_the_fit_is_perfect_may_have_any_studentised_residual():
    studentised = reference(y=X[:, 0] + (X[:, 0] == 4)).expect("rstudent")
    assert (np.isinf(studentised.low) & np.isinf(studentised.high)).tolist() == (X[:, 0] == 4).tolist()


def test_a_vertical_pca_line_may_have_any_intercept():
    intercept = reference(X[:3] // 2, np.array([1.0, 9, 1])).expect("pca_intercept")
    assert np.isnan(intercept.exact)
    assert (intercept.low, intercept.high) == (-np.inf, np.inf)


def test_r2_of_a_model_whose_only_column_is_aliased_may_be_rounding_noise():
    r2 = reference(np.full((6, 1), 1 / 3)).expect("r2")
    assert -1e-11 < r2.low < -1e-15 < 1e-15 < r2.high < 1e-11


def test_declared_conventions_move_the_exact_value():
    slope = X[:, 0] @ Y / (X[:, 0] @ X[:, 0])
    rss = np.sum((Y - slope * X[:, 0]) ** 2)
    declared = Declarations(r2_without_intercept="centred", error_variance="n", aic_counts_sigma=False)
    problem = reference(intercept=False, declarations=declared)
    assert problem.expect("r2").exact == pytest.approx(1 - rss / np.sum((Y - Y.mean()) ** 2))
    assert problem.expect("se").exact == pytest.approx(np.sqrt(rss / 6 / np.sum(X**2)))
    assert problem.expect("aic").exact == pytest.approx(6 * (np.log(2 * np.pi * rss / 6) + 1) + 2)


def test_every_primitive_is_used():
    used = {primitive for quantity in QUANTITIES.values() for primitive in quantity.rests_on}
    assert used == {name for name in vars(Primitives) if not name.startswith("_")}


@pytest.mark.parametrize("name", sorted({name for quantity in QUANTITIES.values() for name in quantity.rests_on}))
def test_a_primitive_covers_the_very_expressions_that_formulas_use(name):
    """A range is tied to an expression's identity, so one that is built anew on each read would silently have none."""
    primitive = getattr(reference()._primitives, name)
    first, second = ({expression for expression, _ in primitive()} for _ in range(2))
    assert first == second != set()
