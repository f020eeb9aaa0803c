"""A formula as MathML and as plain Unicode, made in one pass so that the two cannot differ."""

import ast
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from html import escape
from string import digits

from refimpl.errors import InputError
from refimpl.proofs.algebra.numbers import SUPERSCRIPTS
from refimpl.proofs.algebra.syntax import SIGNS, Formula, symbol

RELATION, SUM, PRODUCT, POWER, ATOM = range(5)  # how tightly a piece binds

LETTERS = {"eps": "ε", "lam": "λ", "ell": "ℓ", "ones": "𝟏", "pval": "p-value"}  # beside the Greek ones, by name
ACCENTS = {"hat": ("\u02c6", "\u0302"), "bar": ("\u00af", "\u0304"), "tilde": ("\u02dc", "\u0303")}
NAME = re.compile(r"([A-Za-z]+?)(hat|bar|tilde)?(2)?(?:_(\w+))?")  # sigmahat2_j
SUBSCRIPTS = str.maketrans("0123456789ij", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ")
FENCES = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}
SHORT_BRACKET = re.compile(r'(<mo stretchy="false"[^>]*>[)\]]</mo>)</mrow>$')
OPERATORS = {"E", "P"}  # upright, as words are


@dataclass(frozen=True)
class Piece:
    mathml: str
    text: str
    binding: int = ATOM
    tall: bool = False  # holds a fraction or a sum, so that brackets round it must grow
    slashed: bool = False  # its text ends in a division, which a following factor would seem to join


def typeset(formula: Formula, *, inline: bool = False) -> Piece:
    return _Setter(inline).piece(formula)


def terms(formula: Formula) -> list[Piece]:
    """The formula cut before each of its outermost signs: the places where a long line may break."""
    match formula:
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as op, right=right):
            return [*terms(left), led_by(_sum_sign(op), _Setter(inline=False).operand(right, PRODUCT))]
    return [typeset(formula)]


def led_by(sign: str, piece: Piece) -> Piece:
    return _row(Piece(f'<mo form="infix">{escape(sign)}</mo>', f" {sign} "), piece)


@dataclass(frozen=True)
class _Setter:
    inline: bool

    def piece(self, formula: Formula) -> Piece:
        match formula:
            case ast.Constant(value=number):
                numeral = f"{Decimal(repr(number)):f}"
                return Piece(f"<mn>{numeral}</mn>", numeral)
            case ast.Name(id=name):
                return _name(name)
            case ast.List(elts=[inner]):
                return _fenced(self.piece(inner))
            case ast.Tuple(elts=entries):
                return self._array(entries)
            case ast.Attribute(value=matrix, attr="T"):
                return _raised(self.operand(matrix, ATOM), Piece('<mi mathvariant="normal">T</mi>', "T"))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                minus = Piece('<mo form="prefix">−</mo>', "−")
                negated = self.operand(operand, PRODUCT)
                return replace(_row(minus, negated, binding=PRODUCT), slashed=negated.slashed)
            case ast.BinOp(left=left, op=op, right=right):
                return self._binary(left, op, right)
            case ast.Compare(left=first, ops=ops, comparators=rest):
                links = [led_by(SIGNS[type(op)], self.piece(side)) for op, side in zip(ops, rest, strict=True)]
                return _row(self.piece(first), *links, binding=RELATION)
            case ast.BoolOp(values=events):
                return _joined([self.piece(e) for e in events], Piece("<mtext>&#160;and&#160;</mtext>", " and "))
            case ast.Call(func=function, args=arguments):
                return self._call(symbol(function), arguments)
        raise InputError(f"a formula cannot hold {ast.unparse(formula)}")

    def operand(self, formula: Formula, binding: int) -> Piece:
        piece = self.piece(formula)
        if piece.binding >= binding:
            return piece
        return _fenced(piece, "[]" if piece.binding == SUM and piece.text.startswith("(") else "()")

    def _binary(self, left: Formula, op: ast.operator, right: Formula) -> Piece:
        match op:
            case ast.Add() | ast.Sub():
                return _row(self.piece(left), led_by(_sum_sign(op), self.operand(right, PRODUCT)), binding=SUM)
            case ast.Pow():
                return _raised(self.operand(left, ATOM), _Setter(inline=True).piece(right))
            case ast.Div():
                return self._quotient(left, right)
        return self._times(left, right)

    def _times(self, left: Formula, right: Formula) -> Piece:
        first, second = self.operand(left, PRODUCT), self.operand(right, PRODUCT)
        if second.text.startswith("−"):
            second = _fenced(second)
        if first.slashed:
            first = _fenced(first) if self.inline else replace(first, text=f"({first.text})")
        if "Σ" in first.text and not _closed(first.text):
            first = _fenced(first)  # or the second factor would seem to be inside the sum
        return replace(_row(first, _gap(first, second), second, binding=PRODUCT), slashed=second.slashed)

    def _quotient(self, top: Formula, bottom: Formula) -> Piece:
        if isinstance(top, ast.UnaryOp):
            return self.piece(ast.UnaryOp(top.op, ast.BinOp(top.operand, ast.Div(), bottom)))
        slash = Piece('<mo lspace="0.05em" rspace="0.05em" stretchy="false">/</mo>', "/")
        flat = replace(_row(self.operand(top, PRODUCT), slash, self.operand(bottom, POWER)), slashed=True)
        if self.inline:
            return replace(flat, binding=PRODUCT)
        above, below = (_Setter(inline=True).piece(part).mathml for part in (top, bottom))
        built = f"<mfrac><mrow>{above}</mrow><mrow>{below}</mrow></mfrac>"
        return replace(flat, mathml=built, binding=PRODUCT, tall=True)

    def _array(self, entries: list[Formula]) -> Piece:
        by_row = [row.elts if isinstance(row, ast.Tuple) else [row] for row in entries]
        rows = [[_Setter(inline=True).piece(cell) for cell in row] for row in by_row]
        if self.inline or all(isinstance(entry, ast.Constant | ast.UnaryOp) for entry in entries):
            return _fenced(_listed([self.piece(entry) for entry in entries]))
        cells = "".join(f"<mtr>{''.join(f'<mtd>{cell.mathml}</mtd>' for cell in row)}</mtr>" for row in rows)
        text = "; ".join(", ".join(cell.text for cell in row) for row in rows)
        return _fenced(Piece(f"<mtable>{cells}</mtable>", text, tall=True))

    def _call(self, function: str, arguments: list[Formula]) -> Piece:
        pieces = [self.piece(argument) for argument in arguments]
        small = [_Setter(inline=True).piece(argument) for argument in arguments]
        match function:
            case "sum":
                sigma = Piece('<mo form="prefix" lspace="0" rspace="0.1em">∑</mo>', "Σ", tall=not self.inline)
                return _row(sigma, self.operand(arguments[0], PRODUCT), binding=PRODUCT)
            case "sqrt":
                text = self.operand(arguments[0], ATOM).text
                return Piece(f"<msqrt>{pieces[0].mathml}</msqrt>", f"√{text}", POWER, pieces[0].tall)
            case "inv":
                return _raised(self.operand(arguments[0], ATOM), Piece("<mn>−1</mn>", "-1"))
            case "abs" | "floor" | "ceil":
                return _fenced(pieces[0], FENCES[function])
            case "grad":
                return _row(Piece('<mi mathvariant="normal">∇</mi>', "∇"), pieces[0], _fenced(pieces[1]))
            case "beside":
                return _fenced(_joined(pieces, Piece('<mspace width="0.6em"></mspace>', " ")), "[]")
            case "without":
                return _lowered(pieces[0], _row(Piece('<mo form="prefix">−</mo>', "−"), small[1]))
            case "ranked":
                return _lowered(pieces[0], _fenced(small[1]))
            case "identity":
                return _lowered(_name("I"), small[0])
            case "qt" | "qz":
                return _lowered(_name(function[1]), _listed(small))
        return _row(_name(function, upright=function in OPERATORS), _fenced(_listed(pieces)))


def _sum_sign(op: ast.operator) -> str:
    return "+" if isinstance(op, ast.Add) else "−"


def _gap(first: Piece, second: Piece) -> Piece:
    """A dot before a numeral or between fractions, a thin space beside a word, and else next to nothing."""
    numeral = second.text[0] in digits and (first.text[-1] in digits or not (second.tall and second.slashed))
    if numeral or (first.slashed and second.slashed):
        return Piece('<mo form="infix">·</mo>', " · ")
    wordy = re.search("[A-Za-z]{2}$", first.text) or re.match("[A-Za-z]{2}|Σ", second.text)
    return Piece(f'<mspace width="{0.2 if wordy else 0.06}em"></mspace>', " ")


def _closed(text: str) -> bool:
    """Whether every Σ in the text stands inside brackets."""
    before = (text[: found.start()] for found in re.finditer("Σ", text))
    return all(start.count("(") > start.count(")") for start in before)


def _name(name: str, *, upright: bool = False) -> Piece:
    parts = NAME.fullmatch(name)
    if not parts:
        raise InputError(f"cannot typeset the name {name}")
    stem, accent, square, subscript = parts.groups()
    piece = _letters(stem, upright=upright)
    if accent:
        over, combining = ACCENTS[accent]
        mark = f'<mo stretchy="false">{over}</mo>'
        piece = Piece(f'<mover accent="true">{piece.mathml}{mark}</mover>', piece.text + combining)
    if subscript:
        piece = _lowered(piece, _index(subscript))
    return _raised(piece, Piece("<mn>2</mn>", "2")) if square else piece


def _letters(stem: str, *, upright: bool = False) -> Piece:
    try:
        letters = unicodedata.lookup(f"GREEK SMALL LETTER {stem}") if stem.islower() else stem
    except KeyError:
        letters = LETTERS.get(stem, stem)
    variant = ' mathvariant="normal"' if upright else ""
    return Piece(f"<mi{variant}>{letters}</mi>", letters)


def _index(subscript: str) -> Piece:
    if subscript.isdigit():
        return Piece(f"<mn>{subscript}</mn>", subscript)
    return _row(*map(_letters, subscript)) if set(subscript) <= set("ijxy") else _letters(subscript)


def _lowered(base: Piece, index: Piece) -> Piece:
    if re.fullmatch("[0-9ij]+", index.text):
        text = index.text.translate(SUBSCRIPTS)
    else:
        text = f"_{index.text}" if index.text.isalpha() else f"[{index.text}]"
    level = f'<mpadded depth="0">{base.mathml}</mpadded>'  # or the i of yᵢ would hang lower than that of xᵢ
    return Piece(f"<msub>{level}<mrow>{index.mathml}</mrow></msub>", base.text + text)


def _raised(base: Piece, power: Piece) -> Piece:
    plain = power.text.replace("−", "-")
    raised = "ᵀ" if plain == "T" else plain.translate(SUPERSCRIPTS) if re.fullmatch(r"-?\d+", plain) else f"^({plain})"
    if base.mathml.startswith("<msub>"):
        mathml = f"<msubsup>{base.mathml[6:-7]}<mrow>{power.mathml}</mrow></msubsup>"
    elif closing := SHORT_BRACKET.search(base.mathml):  # on the bracket alone, as TeX does, or it would ride too high
        mathml = f"{base.mathml[: closing.start()]}<msup>{closing[1]}<mrow>{power.mathml}</mrow></msup></mrow>"
    else:
        mathml = f"<msup>{base.mathml}<mrow>{power.mathml}</mrow></msup>"
    return Piece(mathml, base.text + raised, POWER, base.tall)


def _row(*pieces: Piece, binding: int = ATOM) -> Piece:
    mathml = "".join(piece.mathml for piece in pieces)
    return Piece(f"<mrow>{mathml}</mrow>", "".join(p.text for p in pieces), binding, any(p.tall for p in pieces))


def _joined(pieces: Sequence[Piece], between: Piece) -> Piece:
    return _row(*[part for piece in pieces for part in (between, piece)][1:], binding=RELATION)


def _listed(pieces: Sequence[Piece]) -> Piece:
    return _joined(pieces, Piece('<mo separator="true">,</mo>', ", "))


def _fenced(inner: Piece, brackets: str = "()") -> Piece:
    grow = "true" if inner.tall else "false"
    opening, closing = (Piece(f'<mo stretchy="{grow}" lspace="0" rspace="0">{b}</mo>', b) for b in brackets)
    return _row(opening, inner, closing)
