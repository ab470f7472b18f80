"""What a document's formulas say, before any symbol has a meaning."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from olsproof.language.derivation import Position, Prose
from olsproof.read.formulas.functions import BUILT_IN
from olsproof.read.formulas.grammar import parse
from olsproof.read.formulas.lexemes import Lexeme
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import joined
from olsproof.read.formulas.remarks import means_independent
from olsproof.read.formulas.rows import chains
from olsproof.read.formulas.scope import key
from olsproof.read.formulas.syntax import (
    EMPTY,
    Syntax,
    factors,
    is_bracket,
    scripted,
    scripts,
    spell,
    split,
    unbracketed,
    walk,
)
from olsproof.read.source import DisplayMath, Formula, InlineMath, Item
from olsproof.read.tokens import formula, untokenize

_MOMENTS = {"E": "E", "Var": "Var", "var": "Var", "V": "Var", "Cov": "Var", "cov": "Var"}
_TRANSPOSES = ("'", r"\top", "T", "t", r"\mathrm{T}")
_SIZES = r"\$(?P<size>[^$=]{1,20}\\times[^$=]{1,20})\$"
_SYMBOL = r"\$(?P<name>[^$=]{1,40})\$"
_SHAPES_IN_WORDS = (
    re.compile(
        rf"{_SIZES}(?:\s+[\w-]+){{0,3}}?\s+(?:matrix|vector)(?:\s+of(?:\s+\w+){{1,2}})?\s+{_SYMBOL}"
    ),
    re.compile(
        rf"{_SYMBOL},?\s+(?:(?:is|be|denotes?|an?|the|of|size|dimension|random|fixed)\s+)+{_SIZES}"
    ),
)


@dataclass(frozen=True, eq=False)
class Mention:
    """A relation as the document writes it. The left side is the first of its chain."""

    position: Position
    displayed: bool
    left: Syntax
    sign: str
    right: Syntax
    latex: str


class Survey:
    def __init__(self, items: Sequence[Item]) -> None:
        self.mentions: list[Mention] = []
        self.described: list[Mention] = []  # shapes that the prose gives
        self.ranges: dict[str, Syntax] = {}  # the last value of each index
        for item in items:
            if isinstance(item, DisplayMath | InlineMath):
                self.mentions += self._mentions(item.formula, isinstance(item, DisplayMath))
            elif isinstance(item, Prose):
                for found in (m for p in _SHAPES_IN_WORDS for m in p.finditer(item.text)):
                    text = rf"{found['name']} \in \mathbb{{R}}^{{{found['size']}}}"
                    place = item.position
                    self.described += self._mentions(formula(text, place.path, place.line), False)
        self.trees = [
            tree for m in self.mentions for side in (m.left, m.right) for tree in walk(side)
        ]
        for base, sub, sups in map(scripts, self.trees):
            if base.text in (r"\sum", r"\prod") and sups and split(sub, "=")[0].kind == "sym":
                self.ranges.setdefault(split(sub, "=")[0].text, sups[0])

    def _mentions(self, formula: Formula, displayed: bool) -> Iterator[Mention]:
        def written(side: list[Lexeme]) -> str:
            start, end = side[0].start, max(lexeme.end for lexeme in side)
            text = untokenize(token for token in formula.tokens if start <= token.start < end)
            if r"\begin" not in text:
                text = re.sub(r"&|\\\\(?:\[[^]]*\])?|\\(?:notag|nonumber)", "", text)
            return " ".join(text.split())

        with suppress(Unreadable):
            for chain in chains(formula):
                for sign, side in zip(chain.signs, chain.sides[1:], strict=True):
                    if not (chain.sides[0] and side):
                        continue
                    with suppress(Unreadable):
                        left, right = parse(_worded(chain.sides[0])), parse(_worded(side))
                        if chain.is_range and right.kind == "list":
                            self.ranges.setdefault(spell(left), right.parts[-1])
                            continue
                        text = "=" if sign.text == ":=" else sign.text
                        shown = r"\overset{iid}{\sim}" if means_independent(sign.note) else text
                        latex = f"{written(chain.sides[0])} {shown} {written(side)}"
                        position = formula.locate(sign.start)
                        yield Mention(position, displayed, left, text, right, latex)

    def indices(self, tree: Syntax) -> list[str]:
        """The letters of a subscript, if all of them are indices."""
        parts = [f for part in split(scripts(tree)[1], ",") for f in factors(part)]
        letters = [part.text for part in parts]
        return letters if all(x in ("i", "j", *self.ranges) for x in letters) else []

    def name(self, tree: Syntax) -> str | None:
        """Of a symbol with its marks and without its indices, or of letters such as RSS."""
        base, sub, sups = scripts(tree)
        if tree.kind == "term":
            word = joined(tree.parts)
            name = word and self.name(word)
            return name if name and re.match(r"SS|[A-Z]{3}", key(name)) else None
        if base.kind == "accent":
            base = base if self.name(base.parts[0]) else EMPTY
        if base.kind not in ("sym", "word", "accent") or any(
            sup.text not in ("*", "2") for sup in sups
        ):
            return None
        return spell(scripted(base, EMPTY if self.indices(tree) else sub, sups))

    def symbol(self, tree: Syntax) -> str | None:
        """The name in a factor, without its powers and transposes."""
        base, sub, sups = scripts(tree)
        stars = [sup for sup in sups if sup.text == "*"]
        return None if tree.kind == "term" else self.name(scripted(base, sub, stars))

    def symbols(self, tree: Syntax) -> list[str]:
        if name := self.symbol(tree) or self.name(tree):
            return [name]
        return [name for part in tree.parts for name in self.symbols(part)]

    def subject(self, mention: Mention) -> tuple[str, str] | None:
        """What a relation gives ("law", "E", "Var", "rank", "sign"), and of which lone symbol."""
        operator, argument = call(mention.left)
        if mention.sign == r"\sim":
            kind, argument = "law", split(mention.left, r"\mid")[0]
        elif mention.sign in (">", r"\geq", r"\succ", r"\succeq") and mention.right.text == "0":
            kind, argument = "sign", mention.left
        elif mention.sign == "=" and (operator in _MOMENTS or operator == "rank"):
            kind = _MOMENTS.get(operator, operator)
        else:
            return None
        name = self.symbol(argument)
        is_bare = kind == "sign" or not scripts(argument)[2]
        is_given = name not in self.symbols(mention.right)
        return (kind, name) if name and is_bare and is_given else None

    def definition(self, name: str) -> Mention | None:
        """The first equation that gives the name, or its square, by other names."""
        return self._definitions.get(key(name))

    @cached_property
    def _definitions(self) -> dict[str, Mention]:
        found: dict[str, Mention] = {}
        for mention in self.mentions:
            parts = factors(mention.left)
            name = self.name(parts[0] if len(parts) == 2 and is_bracket(parts[1]) else mention.left)
            if call(mention.left)[0] in (*_MOMENTS, *BUILT_IN):
                continue
            if name and mention.sign == "=" and unbracketed(mention.right).kind != "list":
                others = self.symbols(mention.right)
                if name not in others and not all(map(is_constant, others)):
                    found.setdefault(key(name), mention)
                    found.setdefault(key(name).removesuffix("^2"), mention)
        return found

    @cached_property
    def random(self) -> set[str | None]:
        """The symbols that are given a law, or stand alone in a moment."""
        laws = (mention.left for mention in self.mentions if mention.sign == r"\sim")
        moments = (argument for head, argument in map(call, self.trees) if head in _MOMENTS)
        return {self.symbol(part) for tree in (*laws, *moments) for part in split(tree, ",")}

    @cached_property
    def sizes(self) -> set[str]:
        """The letters in the limits of sums and under `I` and `1`."""
        sized = (sub for base, sub, _ in map(scripts, self.trees) if is_constant(base.text))
        limits = (
            x for base, _, sups in map(scripts, self.trees) if base.text == r"\sum" for x in sups
        )
        trees = (*self.ranges.values(), *sized, *(x for x in limits if not self.indices(x)))
        return {name for tree in trees for name in self.symbols(tree)} - set(self.ranges)


def _worded(side: list[Lexeme]) -> list[Lexeme]:
    """With the bare letters of an operator, as in `Var(`, made one word."""
    found: list[Lexeme] = []
    for lexeme in side:
        if lexeme.text in ("(", "["):
            before = "".join(x.text if len(x.text) == 1 else " " for x in found[-6:])
            word = next((before[k:] for k in range(len(before) - 1) if before[k:] in BUILT_IN), "")
            if word:
                found[-len(word) :] = [found[-1]._replace(kind="word", text=word)]
        found.append(lexeme)
    return found


def call(tree: Syntax) -> tuple[str, Syntax]:
    """The letters before a bracket, and its content up to a condition."""
    *head, last = factors(tree) or (EMPTY,)
    if not (head and is_bracket(last)):
        return "", EMPTY
    return letters("".join(map(spell, head))), split(last.parts[0], r"\mid")[0]


def is_constant(name: str) -> bool:
    return letters(name).split("_")[0] in ("I", "1", "0")


def letters(name: str) -> str:
    """A name without its fonts, and with ϵ as ε."""
    return key(re.sub(r"\\math(?:bf|bb|cal)|\\boldsymbol|(?<=\\)var", "", name))


def is_transposed(tree: Syntax) -> bool:
    return sum(sup.text in _TRANSPOSES for sup in scripts(tree)[2]) % 2 == 1


def terms(tree: Syntax) -> list[Syntax]:
    return [part.parts[0] for part in tree.parts] if tree.kind == "sum" else [tree]


def declared_sizes(mention: Mention) -> list[str] | None:
    r"""For `\in \mathbb{R}^{n \times p}`, the n and the p."""
    base, _, sups = scripts(mention.right)
    if mention.sign != r"\in" or letters(base.text) != "R":
        return None
    halves = spell(sups[0]).split(r"\times") if sups and sups[0].text != "+" else []
    return [half.strip("( )") for half in halves]
