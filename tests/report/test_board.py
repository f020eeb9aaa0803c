"""The scoreboard is fair, and says what the results say."""

import pytest

from refimpl.report import digits, plots
from refimpl.report.board import Board
from refimpl.report.marks import Mark, Tally
from tests.report import sample


def standing(results, title):
    return next(library for library in Board(results).checked if library.title == title)


def test_a_silent_wrong_answer_is_called_one():
    scipy = standing(sample.results(), "SciPy")
    assert [tally.mark for tally in scipy.columns.values()] == [Mark.RIGHT, Mark.WRONG, Mark.RIGHT, Mark.WRONG]
    assert scipy.answer == "Some answers on practical data are wrong, with no warning."
    assert [issue.finding["cause_id"] for issue in scipy.headlines] == ["rss-by-subtraction"]


def test_a_documented_limit_is_not_a_fault_and_the_same_finding_without_it_is():
    results = sample.results()
    assert standing(results, "Julia").total().mark is Mark.DOCUMENTED
    assert Board(results).headline.startswith("1 of 2 libraries gives")
    sample.subject(results, "julia")["limits"] = []
    assert standing(results, "Julia").total().mark is Mark.WRONG
    assert Board(results).headline.startswith("2 of 2 libraries give")


def test_a_documented_limit_hides_no_other_fault_in_the_same_family():
    results = sample.results()
    findings = sample.subject(results, "julia")["findings"]
    findings.append(findings[0] | {"cause_id": None, "cause": None, "families": {"practical/offset": 1}})
    [julia] = standing(results, "Julia").routines
    assert julia.tally("practical/offset").mark is Mark.WRONG
    assert julia.issue_behind("practical/offset").limit is None
    assert julia.tally("practical/scale").mark is Mark.DOCUMENTED


@pytest.mark.parametrize("verdict", ["refused", "wrong-with-warning"])
def test_what_a_user_can_see_is_not_counted_as_silent(verdict):
    results = sample.results()
    for family in sample.subject(results, "scipy")["families"].values():
        family["verdicts"] = {verdict: 1, "ok": 4}
    assert Board(results).headline.startswith("0 of 2")
    assert standing(results, "SciPy").answer.startswith("No ")


def test_libraries_stand_in_alphabetical_order_whatever_their_marks():
    board = Board(sample.results())
    assert [library.title for library in board.checked] == ["Julia", "SciPy"]
    assert [(library.title, library.install) for library in board.missing] == [("jStat", "npm install jstat")]


def test_a_share_leaves_out_cases_without_a_verdict():
    assert str(Tally([(Mark.RIGHT, 7), (Mark.LOSSY, 2), (Mark.MOOT, 5), (Mark.ABSENT, 9)])) == "≈ loses digits, 2 of 9"
    assert str(Tally([(Mark.RIGHT, 7), (Mark.WRONG, 0)])) == "✓ right, all 7"
    assert str(Tally([(Mark.ABSENT, 3)])) == "not offered"


def test_no_two_marks_share_a_symbol():
    assert len({mark.symbol for mark in Mark}) == len(Mark)


def test_anscombes_column_shows_the_worst_of_the_four():
    results = sample.results()
    sample.subject(results, "scipy")["named"]["anscombe3"]["coef"] = [4.0, 12.0]
    row = dict(zip(digits.DATA_SETS, digits.table(standing(results, "SciPy").routines[0])["coef"], strict=True))
    assert str(row["anscombe"]) == "4.0*"
    assert row["longley"] is None


def test_a_plot_tells_kept_digits_from_lost_ones_and_from_refusals():
    results = sample.results()
    del results["subjects"][1:]
    scores = [(1, [17, 12]), (100, [15, 9]), (100, [0, 8.5]), (1e4, [None, 5])]
    sweep = [{"value": value, "digits": {"coef": pair}} for value, pair in scores]
    results["subjects"][0]["sweeps"] = {"offset": [*sweep, {"value": 1e3, "digits": {}}]}
    board = Board(results)
    plot = plots.plot(board, board.routines[0], "offset", "coef")
    middle = (plots.LEFT + plots.RIGHT) / 2
    assert plot.kept == [(plots.LEFT, plots.TOP)]
    assert plot.short == [(middle, plots.BOTTOM)]
    assert plot.bound[1] == (middle, (plots.TOP + plots.BOTTOM) / 2)
    assert sorted(plot.refused) == [((middle + plots.RIGHT) / 2, plots.BOTTOM), (plots.RIGHT, plots.BOTTOM)]
