"""Split a display into chains of relations, and tell them from ranges, conditions and remarks."""

import re
from dataclasses import dataclass, field

from olsproof.read.formulas.brackets import closing, paired
from olsproof.read.formulas.lexemes import Lexeme, lexemes
from olsproof.read.formulas.vocabulary import (
    CONDITIONAL,
    CONNECTIVES,
    EXPLAINING,
    JOINING,
    QUANTIFIERS,
)
from olsproof.read.source import Formula

_BREAKS = ("row", "quad", "text", "arrow", "stop", "tab")
_VALUES = ("sign", "sym", "num", "word", "op", "accent", "frac", "script", "rel")
_PRODUCT_SIGNS = (r"\cdot", r"\times", "/")
_PLAIN_WORD = re.compile("[a-z]+|[A-Z][a-z]{4,}")
_INDEPENDENT = re.compile(r"\W*(i\W*i\W*d|ind(ep(endent(ly)?)?)?)\W*", re.IGNORECASE)


@dataclass(eq=False)
class Chain:
    """`sides[0] signs[0] sides[1] ...`, or a lone expression."""

    row: int  # a chain that goes on over several rows makes them one
    lead: list[Lexeme]  # what parts it from the chain before
    sides: list[list[Lexeme]] = field(default_factory=lambda: [[]])
    signs: list[Lexeme] = field(default_factory=list)
    remarks: dict[int, list[str]] = field(default_factory=dict)  # by the number of the sign
    obstacle: str = ""  # why its claims cannot be judged

    @property
    def words(self) -> list[str]:
        return [word for x in self.lead if x.kind == "text" for word in _words(x.text)]

    @property
    def arrow(self) -> Lexeme | None:
        return next((lexeme for lexeme in self.lead if lexeme.kind == "arrow"), None)

    @property
    def is_conditional(self) -> bool:
        """Whether "if" or "for all" leads to it, and not a remark that has such a word."""
        rows = [k for k, lexeme in enumerate(self.lead) if lexeme.kind == "row"]
        texts = (_words(x.text) for x in self.lead[max(rows, default=0) :] if x.kind == "text")
        return any(
            not CONDITIONAL.isdisjoint(words[:2]) and (len(words) <= 2 or words[1] in QUANTIFIERS)
            for words in texts
        )

    @property
    def is_range(self) -> bool:
        """Whether it starts like `i = 1, ...`."""
        return (
            [sign.text for sign in self.signs] == ["="]
            and all(x.kind in ("sym", "sep", "prime") for x in self.sides[0])
            and [x.kind for x in self.sides[1][:2]] in (["num"], ["num", "sep"])
        )

    def add(self, piece: list[Lexeme]) -> None:
        depth = 0
        for lexeme in piece:
            depth += (lexeme.kind == "open") - (lexeme.kind == "close")
            if lexeme.kind == "rel" and not depth:
                self.signs.append(lexeme)
                self.sides.append([])
            elif lexeme.kind == "note":
                self.remark(lexeme.text)
            else:
                self.sides[-1].append(lexeme)

    def remark(self, text: str) -> None:
        if text:
            self.remarks.setdefault(max(len(self.signs) - 1, 0), []).append(text)


def means_independent(note: str) -> bool:
    return bool(_INDEPENDENT.fullmatch(re.sub(r"\\[a-z]+", "", note)))


def chains(formula: Formula) -> list[Chain]:
    reader = _Rows(formula)
    for row in _rows(paired(lexemes(formula.tokens))):
        reader.read(row)
    return reader.chains


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+(?:\.[a-z]\.)?", text.lower())


def _outermost(found: list[Lexeme]) -> list[list[Lexeme]]:
    """Single lexemes, and whole brackets."""
    items, k = [], 0
    while k < len(found):
        end = closing(found, k) if found[k].kind == "open" else k
        items.append(found[k : end + 1])
        k = end + 1
    return items


def _has_relation(piece: list[Lexeme]) -> bool:
    return any(item[0].kind == "rel" for item in _outermost(piece))


def _rows(found: list[Lexeme]) -> list[list[list[Lexeme]]]:
    rows: list[list[list[Lexeme]]] = [[]]
    for item in _outermost(found):
        row = rows[-1]
        if item[0].kind == "row":
            rows.append([item])
        elif item[0].text in ("(", "[") and _is_aside(item[1:-1], row):
            row += [[item[0]._replace(kind="quad")], *_outermost(item[1:-1])]
        else:
            row.append(item)
    return rows


def _is_aside(content: list[Lexeme], row: list[list[Lexeme]]) -> bool:
    """Whether brackets hold a remark or a condition, and no factor."""
    kinds = {item[0].kind for item in _outermost(content)}
    apart = bool(row) and row[-1][0].kind in ("quad", "tab")
    if "text" in kinds or kinds == {"note"}:
        return True
    apart |= content[0].text in ("i", "j") if content else False
    return apart and "rel" in kinds and all(x.text != r"\mid" for x in content)


def _is_label(piece: list[Lexeme]) -> bool:
    """Whether something set apart is a word or a number in brackets, as in `(3)`."""
    if piece[0].text != "(" or closing(piece, 0) != len(piece) - 1:
        return all(x.kind == "word" and _PLAIN_WORD.fullmatch(x.text) for x in piece)
    inner = piece[1:-1]
    letters = "".join(lexeme.text for lexeme in inner)
    is_word = re.fullmatch(r"[A-Za-z][a-z]{4,}|[0-9.]+[a-z]?|\*+", letters)
    return bool(is_word) or all(lexeme.kind == "word" for lexeme in inner)


def _is_operand(text: Lexeme) -> bool:
    """Whether words between two pieces of a formula neither join them nor start a remark."""
    words = _words(text.text)
    is_remark = not text.text[0].isalpha() or means_independent(text.text)
    return not is_remark and CONNECTIVES.isdisjoint(words[:1]) and words[:1] != ["subject"]


def _is_number(piece: list[Lexeme]) -> bool:
    """The number of an equation, written before it."""
    return [x.kind for x in piece] == ["open", "num", "close"] and piece[0].text == "("


def _with_long_name(items: list[list[Lexeme]]) -> list[list[Lexeme]]:
    """Words that are a whole left side, as in `\\text{total error} = ...`, are a name."""
    at = [k for k, item in enumerate(items) if item[0].kind not in ("row", "tab", "quad")][:2]
    if [items[k][0].kind for k in at] != ["text", "rel"]:
        return items
    text = items[at[0]][0]
    words = _words(text.text)
    if text.text.startswith("(") or not words or words[0] in CONNECTIVES:
        return items
    name = text._replace(kind="word", text=re.sub("[^A-Za-z0-9]", "", text.text))
    return [*items[: at[0]], [name], *items[at[0] + 1 :]]


class _Rows:
    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.chains: list[Chain] = []
        self.lead: list[Lexeme] = []
        self.main: Chain | None = None  # the chain that a row starting with a sign continues
        self.row = 0
        self.waiting: list[str] = []  # remarks that stand before their step

    def source(self, piece: list[Lexeme]) -> str:
        return self.formula.text[piece[0].start : max(lexeme.end for lexeme in piece)]

    def read(self, items: list[list[Lexeme]]) -> None:
        self.row += 1
        items = _with_long_name(items)
        piece: list[Lexeme] = []
        related = False
        for k, item in enumerate(items):
            first = item[0]
            if first.kind not in _BREAKS and first.text not in (",", ";"):
                piece += item
                related |= first.kind == "rel"
                continue
            following = items[k + 1][0].kind if k + 1 < len(items) else ""
            if first.kind == "text" and piece and following in _VALUES and _is_operand(first):
                message = f"The words `{first.text}` stand inside a formula, and cannot be read."
                piece.append(first._replace(kind="bad", text=message))
                continue
            if first.kind == "quad" and piece and not related and _is_number(piece):
                piece = []
            if first.kind == "tab" and piece and (not related or piece[-1].kind == "rel"):
                if following == "rel" and self.main and len(piece) > 6 and _is_label(piece):
                    self.waiting.append("".join(lexeme.text for lexeme in piece[1:-1]))
                    piece = []
                continue
            self.take(piece)
            piece = []
            if first.kind == "text" and self.text(first, items[k + 1 :], related):
                return
            self.lead.append(first)
        self.take(piece)

    def text(self, text: Lexeme, rest: list[list[Lexeme]], related: bool) -> bool:
        """Deal with words between formulas. True if the rest of the row belongs to them."""
        words = _words(text.text)
        first = words[0] if words else ""
        claims = self.main if related or not rest else None
        if claims is None:
            if not CONNECTIVES.issuperset(words):
                self.waiting.append(text.text)
            return False
        remainder = [lexeme for item in rest for lexeme in item]
        mentions = any(x.kind not in _BREAKS and x.text != "," for x in remainder)
        if words[:2] == ["for", "the"] and not mentions:
            claims.remark(text.text)
            return True
        if means_independent(text.text):
            self.mark_independent()
        elif first in ("or", "s.t.", "subject", "such", "iff", "unless") or "some" in words:
            claims.obstacle = f"The words `{text.text}` change the claim, and cannot be read."
            return True
        elif first in CONDITIONAL and QUANTIFIERS.isdisjoint(words):
            if not (_has_relation(remainder) and len(words) <= 2):
                claims.obstacle = (
                    f"The condition `{self.source([text, *remainder])}` cannot be read. "
                    "State it with `assume`, between `begin` and `end`."
                )
                return True
        elif first in EXPLAINING or not mentions or (JOINING | CONDITIONAL).isdisjoint(words):
            arrow = next((k for k, item in enumerate(rest) if item[0].kind == "arrow"), None)
            if arrow is None or first in EXPLAINING:
                claims.remark(self.prose([[text], *rest]) if not JOINING.issuperset(words) else "")
                return True
            claims.remark(text.text)
        return False

    def mark_independent(self) -> None:
        for chain in self.chains[-2:]:
            chain.signs = [
                sign._replace(note="iid") if sign.text == r"\sim" and not sign.note else sign
                for sign in chain.signs
            ]

    def prose(self, items: list[list[Lexeme]]) -> str:
        pieces: list[str] = []
        maths: list[Lexeme] = []
        for item in [*items, [Lexeme("text", "", 0, 0)]]:
            if item[0].kind in ("text", "note"):
                pieces += [f"${self.source(maths)}$" if maths else "", item[0].text]
                maths = []
            elif item[0].kind not in ("quad", "tab", "stop"):
                maths += item
        text = " ".join(filter(None, pieces)).replace(" )", ")")
        return text[1:-1] if text[:1] + text[-1:] in ("()", "[]") else text

    def take(self, piece: list[Lexeme]) -> None:
        if not piece:
            return
        lead, self.lead = self.lead, []
        last = self.chains[-1] if self.chains else None
        is_remark = all(lexeme.kind == "note" for lexeme in piece)
        if last and last.signs and last.sides[-1] and (is_remark or _is_label(piece)):
            text = " ".join(x.text for x in piece if x.kind not in ("open", "close"))
            if means_independent(text):
                self.mark_independent()
            last.remark(text if is_remark or piece[-2:][0].kind == "word" else "")
            return
        if is_remark:
            self.lead = lead
            return
        chain = self.continued(piece, lead, last) if last else None
        if chain is None:
            chain = Chain(self.row, lead)
            if (
                self.main is None
                or self.main.row != self.row
                or chain.arrow
                or (last and not chain.is_conditional and not self.main.signs)
            ):
                self.main = chain
            self.chains.append(chain)
        self.row = chain.row if any(x.kind == "row" for x in lead) else self.row
        chain.add(piece)
        for remark in self.waiting:
            chain.remark(remark)
        self.waiting = []

    def continued(self, piece: list[Lexeme], lead: list[Lexeme], last: Chain) -> Chain | None:
        """The chain that a piece belongs to, unless it starts one."""
        kinds = {lexeme.kind for lexeme in lead}
        first, side = piece[0], last.sides[-1]
        if first.kind == "rel":
            return self.main if "row" in kinds else last
        if "arrow" in kinds:
            return None
        if (last.signs and not side) or side[-1].kind == "sign" or side[-1].text in _PRODUCT_SIGNS:
            if side and side[-1].text == first.text and first.text in ("+", *_PRODUCT_SIGNS):
                side.pop()  # a sign repeated after the break
            elif side and side[-1].text == first.text == "-":
                last.obstacle = "A minus sign stands on both sides of a row break. Keep one."
            return last
        related = _has_relation(piece)
        if "sep" in kinds and not kinds & {"row", "text"}:
            range_is_open = last.is_range and all(x.text != r"\dots" for x in side[:-1])
            if not last.signs or (range_is_open and not related):
                side.append(next(lexeme for lexeme in lead if lexeme.kind == "sep"))
                return last
        if kinds & {"sep", "stop"} or ("text" in kinds and "row" not in kinds):
            return None
        if first.kind == "sign" or first.text in _PRODUCT_SIGNS:
            indented = "row" in kinds and lead[-1].kind != "row"
            if not related or not last.signs or first.text != "-" or indented:
                return self.main if "row" in kinds else last
        elif not related and "row" not in kinds:
            return last
        elif not related and last.signs and lead[-1].kind in ("tab", "quad"):
            last.obstacle = r"A row seems to go on in the next. Start that one with `+` or `\cdot`."
        return None
