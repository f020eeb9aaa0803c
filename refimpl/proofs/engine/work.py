"""Working a section through on a table, block by block."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from refimpl.errors import InputError
from refimpl.proofs.algebra.numbers import spelled
from refimpl.proofs.algebra.syntax import Definition, Relation, names, parse
from refimpl.proofs.algebra.typeset import typeset
from refimpl.proofs.algebra.values import ROUNDED_FUNCTIONS, doubles
from refimpl.proofs.drawing.plot import Plot
from refimpl.proofs.engine import blocks, derivations, shown
from refimpl.proofs.engine.display import cells, equation
from refimpl.proofs.engine.prose import Text
from refimpl.proofs.engine.setting import Setting
from refimpl.proofs.engine.table import Table
from refimpl.proofs.engine.trials import verdict
from refimpl.proofs.engine.worlds import rounding_is_harmless

SCIPY_DIGITS = 9  # the book takes tails and quantiles from SciPy, which does not round them correctly


def work(section: blocks.Section, table: Table | None = None, numbers: Mapping[str, str] | None = None) -> shown.Worked:
    """Check a section on the reader's table, or on its own example."""
    setting = Setting(table or section.example, section.example, numbers or {})
    try:
        return shown.Worked(section.id, setting.writer().text(section.title), _part(section, setting))
    except (ValueError, TypeError, ArithmeticError, NotImplementedError) as error:  # from a formula that makes no sense
        raise InputError(f"{section.id} cannot be worked: {error}") from error


def _part(part: blocks.Part, outer: Setting) -> list[shown.Shown]:
    setting = outer.within(part)
    if setting.is_example:
        kept = [] if outer.is_example else [_note("This is about {table}, and does not use your table.", setting)]
        return [*kept, *_blocks(part, setting)]
    if need := setting.unmet_need():
        reason = f"it needs {need.what}"
    else:
        try:
            return _blocks(part, setting)
        except ZeroDivisionError:
            reason = "a formula in it would divide by zero"
    setting = setting.on(setting.example)
    extent = "This claim" if isinstance(part, blocks.Section) else "The next part"
    words = f"{extent} does not apply to your model: {reason}. It is worked on {{table}} instead."
    return [_note(words, setting), *_blocks(part, setting)]


def _note(words: str, setting: Setting) -> shown.Note:
    return shown.Note(setting.writer().text(words))


def _blocks(part: blocks.Part, setting: Setting) -> list[shown.Shown]:
    items: list[shown.Shown] = []
    was_away = False
    for block in part.blocks:
        new = list(_block(block, setting))
        away = bool(new) and isinstance(new[0], shown.Note)
        if was_away and not away:
            items.append(_note("Back to {table}.", setting))
        items += new
        was_away = away
    return items


def _block(block: blocks.Block, setting: Setting) -> Iterator[shown.Shown]:
    writer = setting.writer()
    match block:
        case str():
            yield from map(shown.Paragraph, writer.paragraphs(block))
        case blocks.Part():
            yield from _part(block, setting)
        case blocks.Claim():
            yield derivations.statement(block, setting)
        case blocks.Myth():
            yield shown.Statement("The mistake", writer.text(block.words))
        case blocks.Let():
            yield shown.Definitions([entry(definition, setting) for definition in block.shown])
        case blocks.Derivation():
            yield derivations.working(block, setting)
        case blocks.Agrees():
            yield shown.Agreement([_answer(source, ask, setting) for source, ask in block.answers.items()])
        case blocks.Figure():
            yield _picture(block, setting)
        case blocks.Playground():
            plots, data = block.setup(setting.table)
            yield shown.Picture(plots, writer.text(block.caption), writer.text(block.alt), block.name, data)
        case blocks.Listing():
            yield _grid(block, setting)
        case blocks.Trial():
            yield verdict(block)


def entry(definition: Definition, setting: Setting, *, valued: bool = True) -> shown.Entry:
    """With its value, if it has one on the table that the formula does not already show."""
    scope = setting.scope()
    plain = definition.parameters or not names(definition.body) or definition.name == "H"  # H has n² entries
    valued = valued and not plain and scope.knows(definition.body)
    formula = equation([Relation(definition.head, "=", definition.body)])
    value = cells(scope.evaluate(definition.head)) if valued else []
    return shown.Entry(formula, setting.writer().text(definition.meaning), value)


def _picture(figure: blocks.Figure, setting: Setting) -> shown.Picture:
    if not rounding_is_harmless(setting.scope(figure.world)):
        setting = setting.on(setting.example)
    plots, writer = figure.draw(setting.table, setting.scope(figure.world)), setting.writer(figure.world)
    panels = [plots] if isinstance(plots, Plot) else plots
    return shown.Picture(panels, writer.text(figure.caption), writer.text(figure.alt))


def _grid(listing: blocks.Listing, setting: Setting) -> shown.Grid:
    writer = setting.writer()
    rows = [
        [name, *(value if isinstance(value, str) else spelled(value, listing.digits) for value in values)]
        for name, values in listing.rows(setting.table, setting.scope())
    ]
    return shown.Grid(writer.text(listing.caption), [writer.text(heading) for heading in listing.headings], rows)


def _answer(source: str, ask: Callable[[Table], Any], setting: Setting) -> shown.Answer:
    formula, scope = parse(source), setting.scope()
    value = scope.evaluate(formula)
    ours, theirs = doubles(value).ravel(), np.ravel(ask(setting.table))
    if scope.reach(formula).isdisjoint(ROUNDED_FUNCTIONS):
        holds, closeness = np.array_equal(ours, theirs), "to the last bit"
    else:
        # The end of an interval can lie near zero by cancellation, so it is measured against the other end.
        scale = np.abs(ours).max() if "qt()" in scope.reach(formula) else np.abs(ours)
        holds = ours.shape == theirs.shape and bool((np.abs(ours - theirs) <= scale / 10**SCIPY_DIGITS + 1e-300).all())
        closeness = f"to {SCIPY_DIGITS} digits"
    return shown.Answer(Text.math(typeset(formula), display=True), cells(value), holds, closeness)
