"""Expected values are worked out by hand: on x = 1…5, y = (1, 3, 2, 5, 4) the line is 0.6 + 0.8x, with RSS = 3.6."""

import math

import numpy as np
import pytest

from refimpl import Declarations, InputError, assert_close
from refimpl.judge.tolerance import Reference
from refimpl.judge.verdict import judge
from refimpl.suite.draw import table

X, Y = np.arange(1.0, 6), np.array([1.0, 3, 2, 5, 4])
SE = [math.sqrt(1.32), math.sqrt(0.12)]
NAN = math.nan
TWICE = np.column_stack([X, 2 * X])


def judged(x=X, y=Y, declared=None, warned=False, **answer):
    values = {name: np.array(value, dtype=float) for name, value in answer.items()}
    return judge(Reference(table(x, y), declared), values, warned)


def verdicts(*args, **kwargs):
    return [judgement.verdict for judgement in judged(*args, **kwargs).values()]


@pytest.mark.parametrize(
    ("slope", "verdict", "digits"),
    [
        (0.8, "ok", 16),
        (0.8 + 8e-15, "ok", 14),
        (0.8 + 8e-9, "inaccurate", 8),
        (0.808, "wrong", 2),
        (np.inf, "wrong", 0),
    ],
)
def test_verdicts_and_correct_digits(slope, verdict, digits):
    judgement = judged(coef=[0.6, slope])["coef"]
    assert (judgement.verdict, round(judgement.digits)) == (verdict, digits)
    assert judgement.index == (1,) or digits == 16


def test_a_warning_tells_only_wrong_answers_apart():
    assert verdicts(warned=True, coef=[0.6, 0.9], rss=3.6) == ["wrong-with-warning", "ok"]


def test_nan_is_a_refusal_but_hides_no_wrong_number():
    assert verdicts(se=[NAN, SE[1]], rss=NAN, t=NAN) == ["refused"] * 3
    assert verdicts(se=[NAN, 1.0]) == ["wrong"]


def test_numbers_beside_a_dropped_column_are_refusals():
    assert verdicts(x=X + 1e8, coef=[3.0, NAN], rss=10.0, r2=0.0) == ["refused"] * 3


def test_an_undefined_value_may_be_nan_or_infinite_but_no_number():
    assert [verdicts([1, 4], [2, 9], sigma=value) for value in (NAN, np.inf, 0.0)] == [["ok"], ["ok"], ["wrong"]]


def test_nan_may_stand_for_an_infinite_statistic():
    assert verdicts(X, 2 * X, f=NAN) == ["uninformative"]


def test_hopeless_conditioning_is_uninformative():
    assert verdicts(x=X + 1e15, coef=[0.0, 0.0]) == ["uninformative"]


def test_keys_and_shapes_are_checked():
    assert "did you mean sigma" in judged(Sigma=1.0)["Sigma"].message
    assert "should have (2,)" in judged(coef=[0.8])["coef"].message
    assert verdicts(coef=[[0.6], [0.8]], rss=[3.6]) == ["malformed", "ok"]


@pytest.mark.parametrize(
    ("coef", "verdict"),
    [
        ([0.6, 0.8, NAN], "ok"),
        ([0.6, NAN, 0.4], "ok"),
        ([0.6, 0.8, 0.0], "ok"),
        ([0.6, 0.16, 0.32], "ok"),  # the minimum norm
        ([0.6, NAN, 0.8], "wrong"),
        ([0.6, 0.8, 0.4], "wrong"),
        ([0.6, 2e17, -1e17], "wrong"),
        ([3.0, NAN, NAN], "refused"),
    ],
)
def test_every_school_of_collinear_columns_is_accepted_and_nothing_else(coef, verdict):
    assert verdicts(TWICE, coef=coef) == [verdict]


def test_errors_must_stay_with_their_columns_after_one_is_dropped():
    assert verdicts(TWICE, coef=[0.6, NAN, 0.4], se=[SE[0], NAN, SE[1] / 2]) == ["ok", "ok"]
    assert verdicts(TWICE, coef=[0.6, NAN, 0.4], se=[SE[0], NAN, SE[1]]) == ["ok", "wrong"]


def test_missing_values_follow_the_declaration():
    x, y, fitted = np.append(X, NAN), np.append(Y, 7), 0.6 + 0.8 * X
    drop, propagate = Declarations(missing="drop"), Declarations(missing="propagate")
    assert verdicts(x, y, drop, coef=[0.6, 0.8], fitted=fitted) == ["ok", "ok"]
    assert verdicts(x, y, drop, fitted=[*fitted, NAN]) == ["ok"]
    assert verdicts(x, y, propagate, coef=[NAN, NAN]) == ["ok"]
    assert verdicts(x, y, propagate, coef=[0.6, 0.8]) == ["wrong"]


def test_assert_close_passes_a_right_answer_and_gives_its_digits():
    answer = {"coef": [0.6, 0.8], "se": SE, "prediction": [8.6]}
    assert assert_close(answer, X.tolist(), Y, new_x=[10])["coef"].digits == 16


def test_assert_close_is_stricter_on_easy_data_than_on_hard():
    with pytest.raises(AssertionError, match=r"coef\[1\]: got 0.80000001, exact 0.8: 7 correct digits"):
        assert_close({"coef": [0.6, 0.80000001]}, X, Y)
    assert_close({"coef": [0.6 - 0.8e8, 0.80000001]}, X + 1e8, Y)
    assert_close({"coef": [0.6, 0.80000001]}, X.astype(np.float32), Y)


def test_assert_close_names_the_convention():
    with pytest.raises(AssertionError, match="pass error_variance='n'"):
        assert_close({"sigma": math.sqrt(3.6 / 5)}, X, Y)
    assert_close({"sigma": math.sqrt(3.6 / 5)}, X, Y, error_variance="n")


def test_assert_close_fails_nan_and_warns_if_nothing_can_be_checked():
    with pytest.raises(AssertionError, match="got nan"):
        assert_close({"rss": NAN}, X, Y)
    with pytest.warns(UserWarning, match="no digit of coef"):
        assert_close({"coef": [0, 0]}, X + 1e15, Y)


@pytest.mark.parametrize(
    ("answer", "y", "options", "message"),
    [
        ({}, Y, {}, "at least one quantity"),
        ({"rss": "much"}, Y, {}, "rss is not numeric"),
        ({"rss": 1}, Y[:4], {}, "shape"),
        ({"rss": 1}, Y, {"weights": [1, 2]}, "weights has shape"),
        ({"rss": 1}, Y, {"new_x": [[1, 2]]}, "new_x has shape"),
        ({"rss": 1}, Y, {"intercep": False}, "unknown declaration"),
    ],
)
def test_assert_close_names_bad_input(answer, y, options, message):
    with pytest.raises(InputError, match=message):
        assert_close(answer, X, y, **options)
