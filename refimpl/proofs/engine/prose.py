"""Prose, set as HTML and as plain text at once.

The marks are $formula$, *emphasis*, `code`, §section-id, and {formula} for a value, or {formula:3} for one to three
digits. {table}, {response}, {predictor} and {coefficient} are the table's own words, which are never read for marks.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from markupsafe import Markup, escape

from refimpl.proofs.algebra.numbers import spelled
from refimpl.proofs.algebra.scope import Scope
from refimpl.proofs.algebra.syntax import parse
from refimpl.proofs.algebra.typeset import Piece, typeset
from refimpl.proofs.engine.table import Table

MARKS = re.compile(r"(\$[^$]+\$[,.;:?]?|\{[^}]+\}|`[^`]+`|\*[^*]+\*|§[a-z0-9]+(?:-[a-z0-9]+)*)")


@dataclass(frozen=True)
class Text:
    html: Markup
    plain: str

    @staticmethod
    def of(words: str, tag: str = "") -> "Text":
        return Text(Markup(f"<{tag}>{{}}</{tag}>").format(words) if tag else escape(words), words)

    @staticmethod
    def math(*pieces: Piece, display: bool = False) -> "Text":
        """Each piece is an element of its own, because browsers break no line inside one."""
        style = ' displaystyle="true"' if display else ""
        html = "".join(f"<math{style}>{piece.mathml}</math>" for piece in pieces)
        return Text(Markup(html), "".join(piece.text for piece in pieces).strip())

    def __html__(self) -> str:
        return self.html

    def __str__(self) -> str:
        return self.plain

    def __bool__(self) -> bool:
        return bool(self.plain)


@dataclass(frozen=True)
class Writer:
    table: Table
    scope: Scope
    numbers: Mapping[str, str] = field(default_factory=dict)  # of the sections on the same page, by id

    def text(self, source: str) -> Text:
        parts = MARKS.split(re.sub(r"[ \n]+", " ", source.strip()))
        spans = [self._marked(part) if place % 2 else Text.of(part) for place, part in enumerate(parts)]
        return Text(Markup().join(span.html for span in spans), "".join(span.plain for span in spans))

    def paragraphs(self, source: str) -> list[Text]:
        return [self.text(paragraph) for paragraph in re.split(r"\n\s*\n", source.strip())]

    def _marked(self, part: str) -> Text:
        inner = part[1:-1]
        match part[0]:
            case "$":
                _, source, stop = part.split("$")
                math = Text.math(typeset(parse(source), inline=True))
                return Text(Markup('<span class="whole">{}{}</span>').format(math, stop), math.plain + stop)
            case "`":
                return Text.of(inner, "code")
            case "*":
                return Text.of(inner, "em")
            case "§" if part[1:] in self.numbers:
                return Text(Markup('<a href="#{}">§{}</a>').format(part[1:], self.numbers[part[1:]]), part)
            case "§":
                return Text.of(part)
        return self._value(inner)

    def _value(self, source: str) -> Text:
        match source:
            case "table":
                return Text.of(self.table.title)
            case "response":
                return Text.of(self.table.response, "var")
            case "predictor":
                return Text.of(self.table.predictors[0], "var")
            case "coefficient":
                return Text.of(self.table.coefficients[-1], "var")
        formula, _, digits = source.partition(":")
        return Text.of(spelled(self.scope.evaluate(parse(formula)).item(), int(digits or 7)))
