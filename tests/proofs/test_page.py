"""The page in Chromium. The interactive figures' numbers are held to the reference."""

import json

import numpy as np
import pytest

import refimpl
from refimpl.proofs import contents
from tests.browser import DESKTOP, PHONE, chromium, opened, scrolls_sideways

NAME = '</script><img src=x onerror="throw 1"> $x$ *a* {n} & §mean'
CLIPPED = """[...document.querySelectorAll(".formula, .numbers, .grid, pre")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.textContent)"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def page(browser, book):
    with opened(browser, book.path) as page:
        yield page


@pytest.fixture(scope="module")
def cells(browser, tmp_path_factory):
    """The three interactive sections as a notebook shows them: one cell after another, each with its own script."""
    path = tmp_path_factory.mktemp("notebook") / "cells.html"
    shown = [refimpl.proof(id)._repr_html_() for id in ("slope", "pca-line", "confint")]
    path.write_text('<!doctype html><meta charset="utf-8"><h3>Mine</h3>' + "".join(shown), encoding="utf-8")
    with opened(browser, path) as page:
        yield page


class Toy:
    def __init__(self, page, name):
        self.page, self.figure = page, page.locator(f'[data-playground="{name}"]')
        self["reset"].click()

    def __getitem__(self, control):
        return self.figure.locator(f'[name="{control}"]')

    @property
    def state(self):
        state = json.loads(self.figure.get_attribute("data-state"))
        shown = self.figure.evaluate("f => [...f.querySelectorAll('output')].map((o) => [o.name, o.value])")
        for name, text in shown:
            digits = 2 if name in ("share", "error", "cor") else 4
            assert float(text.replace("−", "-").replace(",", "")) == pytest.approx(state[name], rel=5 * 10**-digits)
        return state

    def drag(self, grip, across, down):
        handle = self.figure.locator(".grip").nth(grip)
        handle.hover()
        box = handle.bounding_box()
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + box["width"] / 2 + across, box["y"] + box["height"] / 2 + down)
        self.page.mouse.up()
        moved = handle.bounding_box()
        return moved["x"] - box["x"], moved["y"] - box["y"]


def close(expected):
    return pytest.approx(expected, rel=1e-10)


def test_the_book_is_typeset_in_its_own_fonts_and_its_figures_are_live(page):
    assert page.evaluate("document.fonts.ready.then((fonts) => [...fonts].map((f) => f.status))") == ["loaded"] * 4
    above, below = (page.locator("#slope mfrac").first.locator("> *").nth(k).bounding_box() for k in (0, 1))
    assert above["y"] + above["height"] <= below["y"]
    assert page.locator(".playground[data-state]").count() == 3
    assert page.locator(".failed").count() == 0
    assert page.locator(".panels[aria-label]").count() == page.locator("figcaption").count() > 25
    assert page.evaluate("[...document.querySelectorAll('path, circle')].every((m) => !/nan|inf/i.test(m.outerHTML))")


def test_nothing_is_cut_off_on_a_screen_a_phone_or_paper(page):
    for viewport, media in ((PHONE, "screen"), ({"width": 658, "height": 900}, "print"), (DESKTOP, "screen")):
        page.set_viewport_size(viewport)
        page.emulate_media(media=media)
        assert not scrolls_sideways(page)
        assert page.evaluate(CLIPPED) == []
        assert page.locator(".controls").first.is_visible() == (media == "screen")


def test_a_cell_leaves_the_notebook_s_own_styles_alone(cells):
    assert cells.evaluate("[...document.querySelectorAll('h3')].map((h) => getComputedStyle(h).display)") == [
        "block",
        *["flex"] * 3,
    ]


def test_moving_a_line_changes_its_squares(cells):
    toy = Toy(cells, "squares")
    rings = refimpl.dataset("diamond")
    fit = refimpl.ols(rings["carat"], rings["price"])
    sums = set()
    for move in (lambda: toy.drag(1, 0, -40), lambda: toy["height"].fill("-0.2"), lambda: toy["tilt"].fill("-0.1")):
        move()
        state = toy.state
        sums.add(state["sum"])
        assert state["sum"] == close(
            ((rings["price"] - state["intercept"] - state["slope"] * rings["carat"]) ** 2).sum()
        )
        assert state["sum"] > state["least"] == close(fit.rss)
    assert len(sums) == 3
    sides = toy.figure.evaluate(
        "f => [...f.querySelectorAll('.area path')].map((p) => [p.getBBox().width, p.getBBox().height])"
    )
    misses = np.abs(np.array(state["y"]) - state["intercept"] - state["slope"] * np.array(state["x"]))
    assert sides / np.max(sides) == pytest.approx(np.column_stack([misses, misses]) / misses.max(), abs=1e-4)
    toy["best"].click()
    assert [toy.state[name] for name in ("intercept", "slope", "sum")] == close([*fit.coef, fit.rss])


def test_dragging_a_point_moves_all_three_lines(cells):
    toy = Toy(cells, "three-lines")
    states = [toy.state]
    assert toy.drag(9, 90, 150) == pytest.approx((90, 150), abs=1)
    states.append(toy.state)
    toy.figure.locator(".grip").first.press("ArrowUp")
    states.append(toy.state)
    assert states[2]["y"][0] > states[1]["y"][0]
    for state in states:
        fit = refimpl.ols(state["x"], state["y"])
        expected = [fit.coef[1], fit.reverse_slope, fit.pca_slope, fit.cor]
        assert [state[name] for name in ("slope", "reverse", "pca", "cor")] == close(expected)
    assert Toy(cells, "three-lines").state == states[0]


@pytest.mark.parametrize(("target", "level"), [("slope", 0.95), ("mean", 0.8), ("new", 0.99)])
def test_drawn_intervals_are_the_reference_s_and_cover(cells, target, level):
    toy = Toy(cells, "coverage")
    toy["target"].select_option(target)
    toy["level"].select_option(str(level))
    toy["quantile"].select_option("t")
    toy["one"].click()
    toy["many"].evaluate("button => { for (let k = 0; k < 20; k++) button.click(); }")
    state = toy.state
    fit = refimpl.ols(state["x"], state["y"])
    kind = {"mean": "confidence", "new": "prediction"}.get(target)
    expected = fit.predict([state["x0"]], kind, level)[0, 1:] if kind else fit.confint(level)[1]
    assert [state["low"], state["high"]] == close(list(expected))
    assert state["drawn"] == 20_041
    assert abs(state["share"] - 100 * level) < 4 * state["error"] < 1.2
    toy["quantile"].select_option("z")
    assert toy.state["share"] < 100 * level - 4


@pytest.mark.usefixtures("few_drawn_tables")
def test_a_column_s_name_stays_text(browser, tmp_path, monkeypatch):
    shown = [contents.find(id) for id in ("slope", "confint")]
    monkeypatch.setattr(contents, "PACKAGES", ())
    fit = refimpl.lm(f"`y{NAME}` ~ `{NAME}`", {f"y{NAME}": [1, 3, 2, 5, 4], NAME: [1, 2, 3, 4, 5]})
    book = refimpl.write_book(tmp_path, fit, extra=shown)
    assert book.holds
    with opened(browser, book.path) as page:
        assert page.locator("img").count() == 0
        assert NAME in page.locator("#confint .grid").inner_text()
        assert NAME in page.locator("#slope .panels").get_attribute("aria-label")
        assert NAME in page.locator("#how-to-read .note").inner_text()
        assert page.locator(".playground[data-state]").count() == 2
