"""Parse one side of a relation. The grammar knows no names: `f(x)` is two factors."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedToken
from lark.lexer import Lexer

from olsproof.read.formulas.lexemes import Lexeme
from olsproof.read.formulas.limits import MAX_FACTORS, MAX_SCRIPTS, Unreadable
from olsproof.read.formulas.syntax import (
    EMPTY,
    PRIME,
    Syntax,
    factors,
    listed,
    scripted,
    scripts,
    term,
)

_GRAMMAR = """
items: sum (SEP sum)*
sum: term (SIGN term)*
term: factor*
factor: atom (SCRIPT group | PRIME)*
atom: LEAF | group | ACCENT group | FRAC group group
group: OPEN items CLOSE
%declare SEP SIGN SCRIPT PRIME LEAF ACCENT FRAC OPEN CLOSE
"""
_TERMINALS = {"rel": "SEP", **dict.fromkeys(("sym", "num", "word", "op"), "LEAF")}
_Key = tuple[tuple[str, str], ...]


def parse(lexemes: Sequence[Lexeme]) -> Syntax:
    for lexeme in lexemes:
        if lexeme.kind == "bad":
            raise Unreadable(lexeme.text)
    return _parse(tuple((lexeme.kind, lexeme.text) for lexeme in lexemes if lexeme.kind != "note"))


@lru_cache(maxsize=4096)
def _parse(key: _Key) -> Syntax:
    try:
        tree: Any = _parser().parse(key)
    except UnexpectedToken as error:
        raise Unreadable(f"`{error.token}` cannot be read at this place in a formula.") from None
    assert isinstance(tree, Syntax)
    return tree


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="items", parser="lalr", lexer=_Feed, transformer=_Build())


class _Feed(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, key: _Key) -> Iterator[Token]:  # type: ignore[override]
        previous = ""
        for kind, text in key:
            if kind == "prime" and previous in ("open", "mark"):
                kind, previous = "op", "mark"  # as in b^{'}, where it has no base
            else:
                previous = kind
            token = Token(_TERMINALS.get(kind) or kind.upper(), text)
            token.value = Syntax("sep" if kind == "rel" else kind, text)
            yield token


class _Build(Transformer[Token, Syntax]):
    def items(self, parts: list[Any]) -> Syntax:
        return listed([part.value if k % 2 else part for k, part in enumerate(parts)])

    def sum(self, parts: list[Any]) -> Syntax:
        if len(parts) == 1:
            return term(parts)
        terms: list[Syntax] = []
        for sign, body in zip(["", *map(str, parts[1::2])], parts[::2], strict=True):
            signed = Syntax("signed", sign, (body,))
            before = factors(terms[-1].parts[0]) if terms else ()
            if terms and (not before or before[-1].text in (r"\cdot", r"\times")):
                # The sign belongs to a factor, as in `a - -b` and `a \cdot -b`.
                factor = Syntax("group", "(", (Syntax("sum", "", (signed,)),))
                terms[-1] = terms[-1]._replace(parts=(term([*before, factor]),))
            elif sign or body != EMPTY:
                terms.append(signed)
        return Syntax("sum", "", tuple(terms))

    def term(self, parts: list[Syntax]) -> Syntax:
        if len(parts) > MAX_FACTORS:
            raise Unreadable(f"A product may have at most {MAX_FACTORS} factors. Define its parts.")
        return term(parts)

    def factor(self, parts: list[Any]) -> Syntax:
        if len(parts) == 1:
            return term(parts)
        if sum(isinstance(part, Token) for part in parts) > MAX_SCRIPTS:
            raise Unreadable(f"A symbol may carry at most {MAX_SCRIPTS} scripts.")
        base, sub, inner = scripts(parts[0])
        sups = list(inner)
        marks = iter(parts[1:])
        for mark in marks:
            content = PRIME if mark == "'" else next(marks).parts[0]
            if mark != "_":
                sups += _superscripts(content)
            elif sub == EMPTY:
                sub = content
            else:
                base, sub, sups = scripted(base, sub, sups), content, []
        return scripted(base, sub, sups)

    def atom(self, parts: list[Any]) -> Syntax:
        head, *groups = parts
        if isinstance(head, Syntax):
            transparent = head.text in ("{", r"\underbrace")
            content = head.parts[0]
            return content if transparent and content.kind not in ("sum", "term", "list") else head
        contents = tuple(group.parts[0] for group in groups)
        if head.type == "ACCENT":
            base, sub, sups = scripts(contents[0])
            if head == r"\bar" and sups:  # the mean of squares is no square of a mean
                return Syntax("accent", str(head), contents)
            return scripted(Syntax("accent", str(head), (base,)), sub, sups)
        if head.type == "FRAC":
            return Syntax("frac" if head == r"\frac" else "root", "", contents)
        leaf: Syntax = head.value
        return leaf

    def group(self, parts: list[Any]) -> Syntax:
        opener, content, closer = parts
        half_open = opener + closer in ("(]", "[)")
        return Syntax("group", opener + closer if half_open else str(opener), (content,))


def _superscripts(content: Syntax) -> list[Syntax]:
    """Tell apart the marks in `^{*T}`, `^{*2}` and `^{*\\prime}`."""
    base, sub, sups = scripts(content)
    if base.text == "*" and sub == EMPTY:
        return [base, *sups]
    marks = factors(content)
    if len(marks) == 2 and marks[0].text in ("*", "'") and marks[1].text != "*":
        return list(marks)
    if len(marks) == 2 and marks[0].text == "(" and marks[1].text in (r"\top", r"\mathrm{T}", "T"):
        return list(marks)
    return [content] if marks else []
