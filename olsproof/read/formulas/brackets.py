"""Pair the brackets of a formula, and settle which bars open, close or condition."""

from olsproof.read.formulas.lexemes import Lexeme, as_word
from olsproof.read.formulas.limits import MAX_DEPTH, TOO_DEEP, Unreadable
from olsproof.read.formulas.vocabulary import CASES, CLOSERS

_LAYOUT = ("row", "tab", "quad", "gap")
_SILENT = ("note", *_LAYOUT)
_STARTS_VALUE = ("sym", "num", "word", "open", "accent", "frac")


def paired(lexemes: list[Lexeme]) -> list[Lexeme]:
    """The lexemes with every "open" matched by a "close", and no layout left inside brackets."""
    return _without_inner_layout(_Bars(_matched(lexemes)).settle())


def closing(lexemes: list[Lexeme], start: int) -> int:
    """The place of the partner of the bracket at `start`."""
    depth = 0
    for k in range(start, len(lexemes)):
        depth += (lexemes[k].kind == "open") - (lexemes[k].kind == "close")
        if not depth:
            break
    return k


def outermost(found: list[Lexeme]) -> list[list[Lexeme]]:
    """Single lexemes, and whole brackets."""
    items, k = [], 0
    while k < len(found):
        end = closing(found, k) if found[k].kind == "open" else k
        items.append(found[k : end + 1])
        k = end + 1
    return items


def has_relation(piece: list[Lexeme]) -> bool:
    return any(item[0].kind == "rel" for item in outermost(piece))


def _closer(opener: str) -> str:
    return CLOSERS.get(opener, r"\end" if opener.startswith(r"\begin") else "}")


def _unmatched(lexeme: Lexeme) -> Lexeme:
    message = f"The brackets are unbalanced: a `{lexeme.text}` has no partner."
    return lexeme._replace(kind="bad", text=message)


def _ends_value(lexeme: Lexeme | None) -> bool:
    return lexeme is not None and lexeme.kind in ("sym", "num", "close", "prime")


def _matched(lexemes: list[Lexeme]) -> list[Lexeme]:
    out = list(lexemes)
    opened: list[int] = []
    systems: list[int] = []  # braces before a `\right.`, which gather equations
    for k, lexeme in enumerate(out):
        if lexeme.kind == "open":
            opened.append(k)
            if len(opened) > MAX_DEPTH:
                raise Unreadable(TOO_DEEP)
        elif lexeme.kind == "blank" and lexeme.text == "r" and opened:
            systems.append(opened[-1])
        elif lexeme.kind == "close":
            if opened and lexeme.text in ")]" and out[opened[-1] - 1].text == r"\in":
                opened.pop()  # an interval may be half open
                continue
            partners = [at for at in opened if _closer(out[at].text) == lexeme.text]
            if not partners:
                gathers = lexeme.text == r"\}" and any(x[:2] == ("blank", "l") for x in out[:k])
                out[k] = lexeme._replace(kind="blank") if gathers else _unmatched(lexeme)
            while partners and (at := opened.pop()) != partners[-1]:
                out[at] = _unmatched(out[at])
    for at in opened:
        gathers = at in systems and out[at].text == r"\{"
        out[at] = out[at]._replace(kind="blank") if gathers else _unmatched(out[at])
    return [lexeme for lexeme in out if lexeme.kind != "blank"]


class _Bars:
    def __init__(self, lexemes: list[Lexeme]) -> None:
        self.lexemes = lexemes
        self.out: list[Lexeme] = []
        self.opened: list[int] = []  # places in `out`

    def settle(self) -> list[Lexeme]:
        lexemes, out, opened = self.lexemes, self.out, self.opened
        k = 0
        while k < len(lexemes):
            lexeme = lexemes[k]
            if lexeme.kind == "bar":
                k, lexeme = self.bar(k)
            elif lexeme.text == "<" and self.opens_inner_product(k):
                lexeme = lexeme._replace(kind="open")
            elif lexeme.text == ">" and self.innermost() == "<":
                lexeme = lexeme._replace(kind="close")
            elif lexeme.kind in ("close", "rel"):
                self.abandon_bars()
            if lexeme.kind == "open":
                opened.append(len(out))
                if len(opened) > MAX_DEPTH:
                    raise Unreadable(TOO_DEEP)
            elif lexeme.kind == "close":
                opened.pop()
            out.append(lexeme)
            k += 1
        self.abandon_bars()
        return out

    def innermost(self) -> str:
        return self.out[self.opened[-1]].text if self.opened else ""

    def abandon_bars(self) -> None:
        while self.innermost() in ("|", r"\|", "<"):
            at = self.opened.pop()
            self.out[at] = _unmatched(self.out[at])

    def after_value(self) -> bool:
        return _ends_value(next((x for x in reversed(self.out) if x.kind not in _SILENT), None))

    def ahead(self, k: int) -> list[Lexeme]:
        """What follows at this depth, up to and with the next relation sign."""
        found = []
        while (k := k + 1) < len(self.lexemes) and self.lexemes[k].kind != "close":
            found.append(self.lexemes[k])
            if found[-1].kind == "rel" or len(found) > 200:
                break
            if found[-1].kind == "open":
                k = closing(self.lexemes, k)
        return found

    def opens_inner_product(self, k: int) -> bool:
        texts = [lexeme.text for lexeme in self.ahead(k) if lexeme.kind != "row"]
        starts = not self.after_value() and r"\quad" not in texts
        return starts and texts[-1:] == [">"] and texts.count(",") == 1

    def bar(self, k: int) -> tuple[int, Lexeme]:
        bar, after_value = self.lexemes[k], self.after_value()
        closes = bar.note == "r" or (after_value and bar.note != "l")
        twin = self.lexemes[k + 1] if k + 1 < len(self.lexemes) else bar
        doubled = bar.text == twin.text == "|" and twin.start == bar.end
        if doubled and not (closes and self.innermost() == "|"):
            k, bar = k + 1, bar._replace(text=r"\|", end=twin.end)
        if closes and self.innermost() == bar.text:
            return k, bar._replace(kind="close")
        if closes and bar.text == "|":
            if twin.text == "_":
                return k, bar._replace(kind="op")  # evaluation at a point
            if sum(x.kind == "bar" and x.text == "|" for x in self.ahead(k)) % 2 == 0:
                return k, bar._replace(kind="sep", text=r"\mid")
        return k, bar._replace(kind="open")


def _without_inner_layout(lexemes: list[Lexeme]) -> list[Lexeme]:
    out: list[Lexeme] = []
    opened: list[str] = []
    for k, lexeme in enumerate(lexemes):
        if lexeme.kind == "open":
            opened.append(lexeme.text)
        elif lexeme.kind == "close":
            opened.pop()
        elif opened[-1:] == [CASES] and lexeme.kind in ("text", "stop"):
            word = lexeme.text.strip(" ,.")
            if word in ("", "if", "for", "when"):
                continue
            lexeme = lexeme._replace(kind="word", text=word)
        elif lexeme.kind == "text" and opened[-1:] == ["{"] == [out[-1].text]:
            if lexemes[k + 1].kind == "close":  # words alone in a fraction are a name
                lexeme = as_word(lexeme)
        elif opened[-1:] in (["["], ["("]) and lexeme.text == r"\dots" and _ends_value(out[-1]):
            if lexeme.note == "v":
                lexeme = lexeme._replace(kind="sep", text=",")  # it parts two blocks
        elif lexeme.kind in _LAYOUT and (opened or lexeme.kind == "gap"):
            inside = opened[-1] if opened else ""
            if lexeme.kind in ("row", "tab") and inside.startswith(r"\begin"):
                lexeme = lexeme._replace(kind="sep")
            elif lexeme.kind == "row" and inside == "{":
                lexeme = lexeme._replace(kind="sep", text=",")  # the rows of a \substack
            elif (
                lexeme.kind in ("quad", "gap")
                and (inside == "[" or (inside, lexeme.kind) == ("(", "quad"))
                and _ends_value(out[-1])
                and lexemes[k + 1].kind in _STARTS_VALUE
            ):
                lexeme = lexeme._replace(kind="op", text="~")  # it may part two blocks
            else:
                continue
        out.append(lexeme)
    return out
