"""The page, in a real browser."""

import pytest

from refimpl.judge.diagnosis import CAUSES
from refimpl.report import folder
from refimpl.report.board import Board
from tests.browser import DESKTOP, PHONE, chromium, opened, scrolls_sideways
from tests.report import sample

MARKUP = '"></pre></title><img src=x onerror="window.ran=1"><script>window.ran=1</script>'


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def draw(where, results=None):
    folder.write(where, Board(results or sample.results()))
    return where / "index.html"


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_cell_opens_its_finding(browser, tmp_path, viewport):
    finding = sample.subject(sample.results(), "scipy")["findings"][0]
    with opened(browser, draw(tmp_path), viewport) as page:
        assert "No error was found beyond the limits" in page.inner_text(".library:has-text('Julia')")
        assert page.locator("details[open]").count() == 0
        page.get_by_label("scipy on practical/near-perfect").click()
        details = page.locator("details[open]")
        shown = details.inner_text()
        for part in (finding["exact"], finding["case"]["y"][0], finding["cause"], "linregress(case.x[:, 0], case.y)"):
            assert str(part) in shown
        assert 0 <= details.bounding_box()["y"] < viewport["height"]
        page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
        assert not scrolls_sideways(page)


def test_every_link_lands_and_no_mark_is_colour_alone(browser, tmp_path):
    with opened(browser, draw(tmp_path)) as page:
        targets = page.eval_on_selector_all("a[href^='#']", "links => links.map(a => a.hash.slice(1))")
        assert set(targets) <= set(page.eval_on_selector_all("[id]", "all => all.map(it => it.id)"))
        cells = page.eval_on_selector_all(".matrix tbody td", "all => all.map(td => [td.classList[0], td.innerText])")
        symbols = dict(cells)
        assert len(set(symbols.values())) == len(symbols) >= 5
        assert page.locator(".matrix td:is(.wrong, .lossy, .documented):not(:has(a))").count() == 0


def test_the_plots_have_their_bound_and_follow_the_chosen_quantity(browser, tmp_path):
    def shown():
        return page.eval_on_selector_all("svg:visible:has(.bound)", "all => all.map(it => it.ariaLabel.split(':')[0])")

    with opened(browser, draw(tmp_path)) as page:
        assert {f"julia, coef against {sweep}" for sweep in ("offset", "scale", "condition")} <= set(shown())
        page.get_by_label("Standard errors").check()
        assert shown() == ["scipy, se against offset", "scipy, se against scale"]


def test_text_from_a_subject_stays_text(browser, tmp_path):
    results = sample.results()
    results["libraries"][0]["error"] = MARKUP
    for subject in results["subjects"]:
        subject |= {"name": subject["name"] + MARKUP, "version": MARKUP, "call": MARKUP}
        subject["limits"] = [limit | {"source": "javascript:window.ran=1"} for limit in subject["limits"]]
        for finding in subject["findings"] + subject["notes"]:
            finding |= dict.fromkeys(["message", "cause", "reproducer"], MARKUP)
    with opened(browser, draw(tmp_path, results)) as page:
        assert page.evaluate("window.ran") is None
        assert page.locator("img, a[href^=javascript]").count() == 0
        assert MARKUP in page.inner_text("#answers")


def test_a_cause_links_to_the_book_only_where_there_is_one(browser, tmp_path):
    section = next(cause.section for cause in CAUSES if cause.id == "rss-by-subtraction")
    assert f"refimpl proofs {section}" in draw(tmp_path / "reports").read_text(encoding="utf-8")
    (tmp_path / "book").mkdir()
    (tmp_path / "book/index.html").write_text(f"<h2 id={section}>Close fits</h2>")
    with opened(browser, draw(tmp_path / "reports")) as page:
        page.get_by_label("scipy on practical/near-perfect").click()
        page.locator("details[open]").get_by_text("The book explains it").click()
        assert page.inner_text(":target") == "Close fits"
