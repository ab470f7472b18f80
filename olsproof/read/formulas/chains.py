"""A chain of relations, such as `a = b \\leq c`, as a display's rows give it."""

from dataclasses import dataclass, field

from olsproof.read.formulas.lexemes import Lexeme
from olsproof.read.formulas.remarks import words_of
from olsproof.read.formulas.vocabulary import CONDITIONAL, QUANTIFIERS


@dataclass(eq=False)
class Chain:
    """`sides[0] signs[0] sides[1] ...`, or a lone expression."""

    row: int  # a chain that goes on over several rows makes them one
    lead: list[Lexeme]  # what parts it from the chain before
    sides: list[list[Lexeme]] = field(default_factory=lambda: [[]])
    signs: list[Lexeme] = field(default_factory=list)
    remarks: dict[int, list[str]] = field(default_factory=dict)  # by the number of the sign
    obstacle: str = ""  # why its claims cannot be judged
    doubt: str = ""  # why they may be proved, but not faulted

    @property
    def words(self) -> list[str]:
        return [word for x in self.lead if x.kind == "text" for word in words_of(x.text)]

    @property
    def arrow(self) -> Lexeme | None:
        return next((lexeme for lexeme in self.lead if lexeme.kind == "arrow"), None)

    @property
    def is_conditional(self) -> bool:
        """Whether "if" or "for all" leads to it, and not a remark that has such a word."""
        rows = [k for k, lexeme in enumerate(self.lead) if lexeme.kind == "row"]
        texts = (words_of(x.text) for x in self.lead[max(rows, default=0) :] if x.kind == "text")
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
