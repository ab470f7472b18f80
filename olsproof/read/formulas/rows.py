"""Split a display into chains of relations, and tell them from ranges, conditions and remarks."""

from itertools import pairwise

from olsproof.read.formulas import remarks
from olsproof.read.formulas.brackets import has_relation, outermost, paired
from olsproof.read.formulas.chains import Chain
from olsproof.read.formulas.lexemes import Lexeme, lexemes
from olsproof.read.formulas.vocabulary import (
    CONDITIONAL,
    CONNECTIVES,
    CONSTRAINING,
    EXPLAINING,
    JOINING,
    QUANTIFIERS,
)
from olsproof.read.source import Formula

_BREAKS = ("row", "quad", "text", "arrow", "stop", "tab")
_VALUES = ("sign", "sym", "num", "word", "op", "accent", "frac", "script", "rel")
_PRODUCT_SIGNS = (r"\cdot", r"\times", "/")


def chains(formula: Formula) -> list[Chain]:
    reader = _Rows(formula)
    for row in _rows(paired(lexemes(formula.tokens))):
        reader.read(row)
    for first, second in pairwise(reader.chains):
        if all(x.kind in ("row", "tab", "quad") for x in second.lead):
            if not (first.signs or first.is_conditional):
                second.doubt = "What stands before this may be part of its left side."
                second.obstacle = second.doubt if first.row == second.row else second.obstacle
            elif not second.signs:
                first.doubt = "What stands after this may be part of its right side."
    return reader.chains


def _rows(found: list[Lexeme]) -> list[list[list[Lexeme]]]:
    rows: list[list[list[Lexeme]]] = [[]]
    for item in outermost(found):
        row = rows[-1]
        if item[0].kind == "row":
            rows.append([item])
        elif item[0].text in ("(", "[") and remarks.is_aside(item[1:-1], row):
            row += [[item[0]._replace(kind="quad")], *outermost(item[1:-1])]
        else:
            row.append(item)
    return rows


def _optimises(chain: Chain) -> bool:
    return any(x.text.endswith(("min", "max")) for side in chain.sides for x in side)


class _Rows:
    def __init__(self, formula: Formula) -> None:
        self.source = formula.text
        self.chains: list[Chain] = []
        self.lead: list[Lexeme] = []
        self.main: Chain | None = None  # the chain that a row starting with a sign continues
        self.row = 0
        self.waiting: list[str] = []  # remarks that stand before their step
        self.doubt = ""  # about the next chain
        self.tabs = 0  # in this row, so far
        self.columns: dict[int, Chain] = {}  # by the number of tabs before their signs

    def read(self, items: list[list[Lexeme]]) -> None:
        self.row, self.tabs = self.row + 1, 0
        items = remarks.with_long_name(items)
        piece: list[Lexeme] = []
        related = False
        for k, item in enumerate(items):
            first = item[0]
            if first.kind not in _BREAKS and first.text not in (",", ";"):
                piece += item
                related |= first.kind == "rel"
                continue
            following = items[k + 1][0].kind if k + 1 < len(items) else ""
            if (
                first.kind == "text"
                and piece
                and following in _VALUES
                and remarks.is_operand(first)
            ):
                message = f"The words `{first.text}` stand inside a formula, and cannot be read."
                piece.append(first._replace(kind="bad", text=message))
                continue
            if first.kind == "quad" and piece and not related and remarks.is_number(piece):
                piece = []
            aligns = first.kind == "tab" and following == "rel" and not has_relation(piece)
            if first.kind == "tab" and piece and (not related or aligns or piece[-1].kind == "rel"):
                self.tabs += 1
                if following == "rel" and self.main and len(piece) > 6 and remarks.is_label(piece):
                    self.waiting.append("".join(lexeme.text for lexeme in piece[1:-1]))
                    piece = []
                continue
            self.take(piece)
            piece = []
            self.tabs += first.kind == "tab"
            if first.kind != "text":
                self.lead.append(first)
            elif self.text(first, items[k + 1 :], related):
                return
        self.take(piece)

    def text(self, text: Lexeme, rest: list[list[Lexeme]], related: bool) -> bool:
        """Deal with words between formulas. True if the rest of the row belongs to them."""
        words = remarks.words_of(text.text)
        first = words[0] if words else ""
        if first in CONSTRAINING and self.main and (first != "such" or _optimises(self.main)):
            self.main.obstacle = f"A constraint after `{text.text}` is not read."
            return True
        claims = self.main if related or not rest else None
        remainder = [lexeme for item in rest for lexeme in item]
        mentions = any(x.kind not in _BREAKS and x.text != "," for x in remainder)
        if self.main and remarks.is_alternative(words):
            self.main.doubt = self.doubt = f"The words `{text.text}` are not read."
            self.lead.append(text._replace(text="and"))
            return False
        if claims is None:
            if not CONNECTIVES.issuperset(words):
                self.waiting.append(text.text)
            self.doubt = self.condition([text]) if remarks.restricts(words) else self.doubt
        elif words[:2] == ["with", "equality"]:
            end = max(lexeme.end for lexeme in (text, *remainder))
            clause = text._replace(kind="bad", text="The case of equality is not checked.", end=end)
            self.chains.append(Chain(self.row, [text], [[clause]]))
            return True
        elif words[:2] == ["for", "the"] and not mentions:
            claims.remark(remarks.as_message(self.source, [[text], *rest]))
            return True
        elif remarks.means_independent(text.text):
            self.mark_independent()
        elif remarks.restricts(words):
            claims.doubt = self.condition([text, *remainder])
            return True
        elif first in CONDITIONAL and QUANTIFIERS.isdisjoint(words):
            if not has_relation(remainder):
                claims.doubt = self.condition([text, *remainder])
                return True
        elif text.text[0] + text.text[-1] == "()" and (mentions and first not in EXPLAINING):
            claims.remark(text.text[1:-1])  # a label, or a remark in the middle of a side
            self.lead.append(text._replace(kind="quad"))
            return False
        else:
            explains = first in EXPLAINING and "well" not in words
            if explains or not mentions or (JOINING | CONDITIONAL).isdisjoint(words):
                if explains or all(item[0].kind != "arrow" for item in rest):
                    message = remarks.as_message(self.source, [[text], *rest])
                    claims.remark("" if JOINING.issuperset(words) else message)
                    return True
                claims.remark(text.text)
        self.lead.append(text)
        return False

    def condition(self, piece: list[Lexeme]) -> str:
        return (
            f"The condition `{remarks.as_written(self.source, piece)}` cannot be read. "
            "State it with `assume`, between `begin` and `end`."
        )

    def mark_independent(self) -> None:
        for chain in self.chains[-2:]:
            chain.signs = [
                sign._replace(note="iid") if sign.text == r"\sim" and not sign.note else sign
                for sign in chain.signs
            ]

    def take(self, piece: list[Lexeme]) -> None:
        if not piece:
            return
        lead, self.lead = self.lead, []
        last = self.chains[-1] if self.chains else None
        is_remark = all(lexeme.kind == "note" for lexeme in piece)
        if last and last.signs and last.sides[-1] and (is_remark or remarks.is_label(piece)):
            text = " ".join(x.text for x in piece if x.kind not in ("open", "close"))
            if remarks.means_independent(text):
                self.mark_independent()
            last.remark(text if is_remark or piece[-2:][0].kind == "word" else "")
            return
        if is_remark:
            self.lead = lead
            return
        chain = self.continued(piece, lead, last) if last else None
        if chain is None:
            chain = Chain(self.row, lead, doubt=self.doubt)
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
        self.doubt = ""
        if self.tabs > 2 and has_relation(piece):
            self.columns[self.tabs] = chain
        for remark in self.waiting:
            chain.remark(remark)
        self.waiting = []

    def continued(self, piece: list[Lexeme], lead: list[Lexeme], last: Chain) -> Chain | None:
        """The chain that a piece belongs to, unless it starts one."""
        kinds = {lexeme.kind for lexeme in lead}
        first, side = piece[0], last.sides[-1]
        if first.kind == "rel":
            return self.columns.get(self.tabs) or (self.main if "row" in kinds else last)
        if "arrow" in kinds:
            return None
        if (last.signs and not side) or side[-1].kind == "sign" or side[-1].text in _PRODUCT_SIGNS:
            if side and side[-1].text == first.text and first.text in ("+", *_PRODUCT_SIGNS):
                side.pop()  # a sign repeated after the break
            elif side and side[-1].text == first.text == "-":
                last.obstacle = "A minus sign stands on both sides of a row break. Keep one."
            return last
        related = has_relation(piece)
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
