"""Print a node as LaTeX that needs only amsmath and amssymb."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import chain, count

from olsproof.language import algebra as al
from olsproof.language import probability as pr
from olsproof.language.calculus import At, Derivative, Extremum, Optimum
from olsproof.language.indexed import Delta, Entry, Iterated, Mean, Sum, Table
from olsproof.language.nodes import (
    Constant,
    Identity,
    Index,
    Node,
    Number,
    Ones,
    Pi,
    Variable,
    Whole,
)
from olsproof.language.relations import Relation, Sign


class Level(IntEnum):
    """How tightly a piece of text holds together."""

    SUM = 0  # also anything with a leading minus
    OPERATOR = 1  # takes in the factors that follow it, as a summation sign does
    PRODUCT = 2
    FACTOR = 3  # stands in a product, but takes no script
    SUBSCRIPTED = 4  # takes a superscript
    ATOM = 5


Printed = tuple[str, Level]

_FUNCTIONS: dict[type[Node], tuple[str, Level]] = {
    al.Trace: (r"\operatorname{tr}", Level.SUBSCRIPTED),
    al.Determinant: (r"\det", Level.SUBSCRIPTED),
    al.Rank: (r"\operatorname{rank}", Level.SUBSCRIPTED),
    al.Diagonal: (r"\operatorname{diag}", Level.SUBSCRIPTED),
    al.Exp: (r"\exp", Level.FACTOR),
    al.Log: (r"\log", Level.FACTOR),
    pr.Variance: (r"\operatorname{Var}", Level.SUBSCRIPTED),
    pr.Covariance: (r"\operatorname{Cov}", Level.SUBSCRIPTED),
    pr.Correlation: (r"\operatorname{Corr}", Level.SUBSCRIPTED),
    pr.Normal: ("N", Level.FACTOR),
    pr.TwoMoments: ("", Level.FACTOR),
}
_LAWS: dict[type[Node], str] = {pr.ChiSquared: r"\chi^2", pr.StudentT: "t", pr.FisherF: "F"}
_OPTIMA = {
    Extremum.MIN: r"\min",
    Extremum.MAX: r"\max",
    Extremum.ARGMIN: r"\operatorname*{arg\,min}",
    Extremum.ARGMAX: r"\operatorname*{arg\,max}",
}
_TALL = re.compile(r"\\(?:frac|sum|prod|begin|left)(?![A-Za-z])")
_ONE_SYMBOL = re.compile(r"\\[A-Za-z]+|[A-Za-z0-9]")
_INDEXED_LETTER = re.compile(r"(?:\\[A-Za-z]+|[A-Za-z])(?:\{\\?[A-Za-z]+\})?_(?:\w|\{\w+\})")
_WORD = re.compile(r"\\(?:mathrm|text|operatorname)\{|(?<![\\A-Za-z])[A-Za-z]{2}")
_INNERMOST = re.compile(r"\{[^{}]*\}|\([^(){}]*\)|\[[^][{}]*\]")
_SHORT_BODY = 24  # characters of LaTeX that still look right above a derivative's bar


def latex(node: Node, bracketed: bool = False) -> str:
    """With `bracketed`, every compound operand gets brackets, to show how a formula was read."""
    return _Printer(node, bracketed, {}).binding(node.indices).text(node)


def halves(relation: Relation) -> tuple[str, str]:
    """The left side, and the rest from the sign on, for rows that are aligned at the sign."""
    return _Printer(relation, False, {}).binding(relation.indices).halves(relation)


def _enclosed(text: str, opening: str = "(", closing: str = ")") -> str:
    if _TALL.search(text):
        return rf"\left{opening} {text} \right{closing}"
    return f"{opening}{' ' * opening[-1].isalpha()}{text}{' ' * closing[-1].isalpha()}{closing}"


def _script(mark: str, text: str) -> str:
    return mark + (text if _ONE_SYMBOL.fullmatch(text) else f"{{{text}}}")


def _outline(text: str) -> str:
    """The text without what stands in brackets or braces."""
    while (shorter := _INNERMOST.sub("", text)) != text:
        text = shorter
    return text


def _name(text: str) -> Printed:
    outline = _outline(text)
    if "^" in outline or "'" in outline:
        return text, Level.FACTOR
    return text, Level.SUBSCRIPTED if "_" in outline else Level.ATOM


@dataclass(frozen=True)
class _Printer:
    root: Node
    bracketed: bool
    letters: dict[Index, str]  # of the indices in scope

    def binding(self, indices: Iterable[Index]) -> _Printer:
        """A printer in whose scope these indices have letters that nothing else has."""
        letters = dict(self.letters)
        for index in indices:
            taken = {*letters.values(), *(variable.name for variable in self.root.variables)}
            if index.name in taken:
                taken.update(part.name for part in self.root.walk() if isinstance(part, Index))
            spare = chain([index.name], "ijklmrst", (f"i_{{{number}}}" for number in count(1)))
            letters[index] = next(letter for letter in spare if letter not in taken)
        return replace(self, letters=letters)

    def text(self, node: Node) -> str:
        return self.printed(node)[0]

    def operand(self, node: Node, least: Level) -> str:
        """The node, in brackets unless it holds together at least this tightly."""
        text, level = self.printed(node)
        if level < least or (self.bracketed and level < Level.FACTOR):
            return _enclosed(text)
        return text

    def listed(self, nodes: Iterable[Node]) -> str:
        return ", ".join(map(self.text, nodes))

    def subscript(self, positions: Iterable[Node]) -> str:
        texts = [self.text(position) for position in positions]
        if not all(map(_ONE_SYMBOL.fullmatch, texts)):
            return _script("_", ", ".join(texts))
        return _script("_", (" " if "\\" in "".join(texts) else "").join(texts))

    def printed(self, node: Node) -> Printed:
        match node:
            case Variable():
                return _name(node.name)
            case Index():
                return _name(self.letters.get(node, node.name))
            case Number():
                return self.number(node)
            case Pi():
                return r"\pi", Level.ATOM
            case Whole():
                return r"\cdot", Level.ATOM
            case Constant():
                return self.constant(node)
            case al.Named():
                return self.named(node)
            case al.Plus():
                return self.plus(node), Level.SUM
            case al.Negative():
                return "-" + self.operand(node.operand, Level.OPERATOR), Level.SUM
            case al.Times():
                return self.times(node)
            case al.Quotient():
                top, bottom = map(self.storey, node.args)
                return rf"\frac{{{top}}}{{{bottom}}}", Level.FACTOR
            case al.Power():
                base = self.operand(node.base, Level.SUBSCRIPTED)
                return base + _script("^", self.exponent(node.exponent)), Level.FACTOR
            case al.Transpose():
                return self.operand(node.operand, Level.SUBSCRIPTED) + r"^\top", Level.FACTOR
            case al.Abs():
                return _enclosed(self.text(node.operand), r"\lvert", r"\rvert"), Level.SUBSCRIPTED
            case al.Norm():
                return _enclosed(self.text(node.operand), r"\lVert", r"\rVert"), Level.SUBSCRIPTED
            case al.Root():
                return rf"\sqrt{{{self.text(node.operand)}}}", Level.FACTOR
            case al.Blocks():
                rows = r" \\ ".join(" & ".join(map(self.text, row)) for row in node.rows)
                return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}", Level.ATOM
            case Mean():
                text = self.text(node.operand)
                bar = r"\bar" if _ONE_SYMBOL.fullmatch(text) else r"\overline"
                return f"{bar}{{{text}}}", Level.ATOM
            case Entry():
                base = self.operand(node.base, Level.ATOM)
                return base + self.subscript(node.args[1:]), Level.SUBSCRIPTED
            case Delta():
                return r"\delta" + self.subscript(node.args), Level.SUBSCRIPTED
            case Table():
                inner = self.binding(node.bound)
                entries = _enclosed(inner.text(node.body), "[", "]")
                return entries + inner.subscript(node.bound), Level.SUBSCRIPTED
            case Iterated():
                return self.binding(node.bound).iterated(node), Level.OPERATOR
            case Derivative():
                return self.derivative(node)
            case At():
                body, variable, value = map(self.text, node.args)
                return rf"\left. {body} \right|_{{{variable} = {value}}}", Level.PRODUCT
            case Optimum():
                limits = self.listed(node.over)
                if node.constraints:
                    limits += " : " + self.listed(node.constraints)
                body = self.operand(node.body, Level.OPERATOR)
                return f"{_OPTIMA[node.kind]}_{{{limits}}} {body}", Level.OPERATOR
            case pr.Conditional():
                return rf"{self.text(node.operand)} \mid {self.listed(node.given)}", Level.SUM
            case pr.Sampling():
                return f"{_LAWS[type(node)]}_{{{self.listed(node.args)}}}", Level.FACTOR
            case Relation():
                return " ".join(self.halves(node)), Level.SUM
        return self.call(node)

    def halves(self, node: Relation) -> tuple[str, str]:
        guards = (r", \quad " + self.listed(node.guards)) * bool(node.guards)
        return self.text(node.lhs), f"{node.sign.value} {self.text(node.rhs)}{guards}"

    def storey(self, node: Node) -> str:
        """Above or below a fraction's bar, where a slash is easier to read than a second bar."""
        if not isinstance(node, al.Quotient) or self.bracketed:
            return self.text(node)
        top, bottom = node.args
        return f"{self.operand(top, Level.PRODUCT)} / {self.operand(bottom, Level.SUBSCRIPTED)}"

    def call(self, node: Node) -> Printed:
        arguments = self.listed(node.operands if isinstance(node, pr.Moment) else node.args)
        if isinstance(node, pr.Moment) and node.given:
            arguments += r" \mid " + self.listed(node.given)
        if isinstance(node, pr.Expectation):
            return "E" + _enclosed(arguments, "[", "]"), Level.SUBSCRIPTED
        name, level = _FUNCTIONS[type(node)]
        return name + _enclosed(arguments), level

    def number(self, node: Number) -> Printed:
        value = node.value
        if node.label or value.denominator == 1:
            text, level = node.label or str(value), Level.SUBSCRIPTED
        else:
            text = "-" * (value < 0) + rf"\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
            level = Level.FACTOR
        return text, Level.SUM if value < 0 else level

    def constant(self, node: Constant) -> Printed:
        if node.label and not self.bracketed:
            return _name(node.label)
        letter = (
            "I" if isinstance(node, Identity) else r"\mathbf{1}" if isinstance(node, Ones) else "0"
        )
        if node.shape.is_scalar or (letter == "0" and not self.bracketed):
            return "0" if letter == "0" else "1", Level.SUBSCRIPTED
        size = node.shape.rows if letter == "I" or node.shape.is_column else node.shape
        return letter + _script("_", str(size)), Level.SUBSCRIPTED

    def named(self, node: al.Named) -> Printed:
        if isinstance(node, al.Written):
            if self.bracketed or any(self.letters.get(i, i.name) != i.name for i in node.indices):
                return self.printed(node.body)
            if _INDEXED_LETTER.fullmatch(node.name):
                return _name(node.name)
            return node.name, Level.SUM if re.search("[-+]", _outline(node.name)) else Level.PRODUCT
        if node.arguments:
            return node.name + _enclosed(self.listed(node.arguments)), Level.SUBSCRIPTED
        return _name(node.name)

    def plus(self, node: al.Plus) -> str:
        parts: list[str] = []
        for term in node.args:
            if isinstance(term, al.Negative):
                parts += [" - " if parts else "-", self.operand(term.operand, Level.OPERATOR)]
            else:
                parts += [" + " if parts else "", self.operand(term, Level.OPERATOR)]
        return "".join(parts)

    def times(self, node: al.Times) -> Printed:
        text, before, level = "", "", Level.PRODUCT
        for place, factor in enumerate(node.args, 1):
            piece, level = self.printed(factor)
            last_sum = level is Level.OPERATOR and place == len(node.args) and not self.bracketed
            if level < Level.FACTOR and not last_sum:
                piece, level = _enclosed(piece), Level.ATOM
            if not before:
                gap = ""
            elif (
                self.bracketed or piece[0].isdigit() or (before.isdigit() and piece[1:5] == "frac")
            ):
                gap = r" \cdot "
            else:
                gap = r" \, " if _WORD.match(before) or _WORD.match(piece) else " "
            text, before = text + gap + piece, piece
        return text, min(level, Level.PRODUCT)

    def exponent(self, node: Node) -> str:
        match node:
            case Number() if not node.label:
                return str(node.value)
            case al.Negative() if isinstance(node.operand, Number | al.Quotient):
                if al.as_rational(node.operand) is not None and "-" not in self.text(node.operand):
                    return "-" + self.exponent(node.operand)
            case al.Quotient():
                return "/".join(self.operand(part, Level.SUBSCRIPTED) for part in node.args)
        return self.text(node)

    def iterated(self, node: Iterated) -> str:
        lower, upper, guards = None, None, []
        for guard in node.guards:
            plain = guard.lhs is node.index and node.index not in guard.rhs.indices
            if plain and guard.sign is Sign.GE and lower is None:
                lower = self.text(guard.rhs)
            elif plain and guard.sign is Sign.LE and upper is None:
                upper = self.text(guard.rhs)
            else:
                guards.append(self.text(guard))
        start = f"{self.text(node.index)}={lower or 1}"
        if guards:
            start = r"\substack{" + r" \\ ".join([start, *guards]) + "}"
        sign = r"\sum" if isinstance(node, Sum) else r"\prod"
        end = _script("^", upper or str(node.index.size))
        return f"{sign}_{{{start}}}{end} {self.operand(node.body, Level.OPERATOR)}"

    def derivative(self, node: Derivative) -> Printed:
        body: Node = node
        below: list[str] = []
        while isinstance(body, Derivative):
            below.insert(0, r"\partial " + self.text(body.respect))
            body = body.body
        top = r"\partial" + (_script("^", str(len(below))) if len(below) > 1 else "")
        bottom = r" \, ".join(below)
        text = self.operand(body, Level.FACTOR)
        if len(text) <= _SHORT_BODY and not _TALL.search(text):
            return rf"\frac{{{top} {text}}}{{{bottom}}}", Level.FACTOR
        return rf"\frac{{{top}}}{{{bottom}}} {text}", Level.OPERATOR
