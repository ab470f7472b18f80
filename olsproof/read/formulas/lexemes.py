"""Turn tokens into lexemes: one spelling for each sign, fonts on their letters, layout dropped."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from olsproof.read.formulas import vocabulary as known
from olsproof.read.formulas.arguments import Arguments, prose
from olsproof.read.formulas.limits import MAX_DIGITS, MAX_TOKENS, TOO_DEEP, Unreadable
from olsproof.read.source import Token

_DIGITS = frozenset("0123456789")
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9.]*|arg ?m(in|ax)")
_COMPOUND_SIGNS = {
    (":", "="): ":=",
    ("=", ":"): "=:",
    ("<", "="): r"\leq",
    (">", "="): r"\geq",
    (r"\perp", r"\perp"): r"\perp\!\!\!\perp",
}


class Lexeme(NamedTuple):
    """What cannot be read has the kind "bad", and the reason as its text."""

    kind: str
    text: str
    start: int
    end: int
    note: str = ""  # what is written over a sign; of a bar its side, of upright dots "v"


def lexemes(tokens: Sequence[Token]) -> list[Lexeme]:
    if len(tokens) > MAX_TOKENS:
        raise Unreadable(f"This formula has more than {MAX_TOKENS} tokens. Split it.")
    try:
        found = _Lexer(tokens).span(0, len(tokens), "")
    except RecursionError:  # commands can nest without braces
        raise Unreadable(TOO_DEEP) from None
    return [_bad(x, r"Put braces round a fraction made with `\over`.") if x.kind == "over" else x
            for x in found]  # fmt: skip


def as_word(text: Lexeme) -> Lexeme:
    return text._replace(kind="word", text=re.sub("[^A-Za-z0-9]", "", text.text))


def _bad(at: Token | Lexeme, message: str) -> Lexeme:
    return Lexeme("bad", message, at.start, at.end)


def _is_letter(text: str) -> bool:
    return len(text) == 1 and text.isascii() and text.isalpha()


class _Lexer(Arguments):
    def __init__(self, tokens: Sequence[Token]) -> None:
        super().__init__(tokens)
        self.environments: list[tuple[str, str]] = []  # the open ones: name, opening lexeme or ""
        self.subscript = False

    def lexeme(self, kind: str, text: str, first: int, after: int, note: str = "") -> Lexeme:
        return Lexeme(kind, text, self.tokens[first].start, self.tokens[after - 1].end, note)

    def wrap(self, inner: list[Lexeme], first: int, after: int, opener: str = "{") -> list[Lexeme]:
        return [
            self.lexeme("open", opener, first, after),
            *inner,
            self.lexeme("close", "}", first, after),
        ]

    def braced(self, k: int, end: int, font: str, out: list[Lexeme]) -> int:
        start, stop, after = self.argument(k, end)
        out += self.wrap(self.group(start, stop, font), k - 1, after)
        return after

    def group(self, start: int, end: int, font: str) -> list[Lexeme]:
        inner = self.span(start, end, font)
        for k, lexeme in enumerate(inner):
            if lexeme.kind == "over":
                halves = self.wrap(inner[:k], start, end) + self.wrap(inner[k + 1 :], start, end)
                return [self.lexeme("frac", r"\frac", start, end), *halves]
        return inner

    def splice(self, inner: list[Lexeme], first: int, after: int, out: list[Lexeme]) -> int:
        """Add the content of a wrapper, so that the text of a side includes the wrapper."""
        if inner and (len(inner) == 1 or all(lexeme.kind != "rel" for lexeme in inner)):
            inner[0] = inner[0]._replace(start=min(inner[0].start, self.tokens[first].start))
            inner[-1] = inner[-1]._replace(end=max(inner[-1].end, self.tokens[after - 1].end))
        out += inner
        return after

    def span(self, k: int, end: int, font: str) -> list[Lexeme]:
        out: list[Lexeme] = []
        while k < end:
            text = self.texts[k]
            if text == " " or text in known.IGNORED:
                k += 1
            elif text in known.SWITCHES:
                font, k = known.SWITCHES[text], k + 1
            elif _is_letter(text) or text in known.GREEK:
                k = self.letter(k, end, font, out)
            elif text in _DIGITS or (text == "." and self.starts_decimal(k, end, out)):
                k = self.number(k, end, font, out)
            elif text == "(" and self.texts[k + 1 : k + 2] == [r"\#"] and ")" in self.texts[k:end]:
                k = self.texts.index(")", k) + 1  # a bookdown label
            elif text in known.SIMPLE:
                k = self.simple(k, end, out)
            else:
                k = self.command(k, end, font, out)
        return out

    def letter(self, k: int, end: int, font: str, out: list[Lexeme]) -> int:
        text, after = self.texts[k], k + 1
        if text in known.GREEK:
            text = rf"\boldsymbol{{{text}}}" if font == known.BOLD else text
        elif font:
            while font == known.UPRIGHT and after < end and _is_letter(self.texts[after]):
                after += 1
            if after > k + 1:
                self.word("".join(self.texts[k:after]), k, after, out)
                return after
            text = f"{font}{{{text}}}"
        out.append(self.lexeme("sym", text, k, after))
        return after

    def word(self, text: str, first: int, after: int, out: list[Lexeme]) -> None:
        is_prose = text.lower() in known.CONNECTIVES and text[1:].islower() and not self.subscript
        word = self.lexeme("text" if is_prose else "word", text, first, after)
        if text in ("min", "max") and out and out[-1].text == "arg":
            word = word._replace(text="arg" + text, start=out.pop().start)
        out.append(word)

    def starts_decimal(self, k: int, end: int, out: list[Lexeme]) -> bool:
        follows_value = bool(out) and out[-1].kind in ("sym", "num", "close", "stop")
        return k + 1 < end and self.texts[k + 1] in _DIGITS and not follows_value

    def number(self, k: int, end: int, font: str, out: list[Lexeme]) -> int:
        ahead = "".join(text[0] for text in self.texts[k : min(end, k + MAX_DIGITS + 2)])
        # In a subscript each digit stands alone: V_{11} has two positions.
        match = re.match(r"." if self.subscript else r"[0-9]*\.[0-9]+|[0-9]+", ahead)
        text = match[0] if match else ahead[0]
        after = k + len(text)
        if len(text) > MAX_DIGITS:
            out.append(_bad(self.tokens[k], f"A number may have at most {MAX_DIGITS} digits."))
        elif text in ("0", "1") and font in (known.BOLD, r"\mathbb"):
            out.append(self.lexeme("sym", rf"\mathbf{{{text}}}", k, after))
        else:
            out.append(self.lexeme("num" if text != "." else "stop", text, k, after))
        return after

    def simple(self, k: int, end: int, out: list[Lexeme]) -> int:
        kind, text = known.SIMPLE[self.texts[k]]
        after = k + 1
        note = self.texts[k][1] if kind == "bar" and self.texts[k][1:2] in ("l", "r") else ""
        note = "v" if self.texts[k] == r"\vdots" else note
        if kind == "word":
            self.word(text, k, after, out)
            return after
        if kind == "stop" and self.texts[k : min(end, k + 3)] == ["."] * 3:
            kind, text, after = "op", r"\dots", k + 3
        elif kind == "stop" and self.subscript:
            kind, text = "op", r"\cdot"
        elif kind == "row":
            start, stop, following = self.optional(after, end)
            if re.fullmatch(r"-?[\d.]+ ?[a-z]{2}", self.source(start, stop)):
                after = following
            if self.environments and self.environments[-1][0] in known.ONE_FORMULA:
                kind, text = "quad", r"\quad"
                if out and out[-1].kind not in ("sep", "stop", "sign"):
                    return after
        lexeme = self.lexeme(kind, text, k, after, note)
        is_apart = bool(out) and out[-1].text == ">" and out[-1].end < lexeme.start  # <a, b> = c
        if out and (out[-1].text, text) in _COMPOUND_SIGNS and not is_apart:
            first = out.pop()
            lexeme = Lexeme("rel", _COMPOUND_SIGNS[first.text, text], first.start, lexeme.end)
        out.append(lexeme)
        return after

    def command(self, k: int, end: int, font: str, out: list[Lexeme]) -> int:
        text, after = self.texts[k], k + 1
        if text in ("^", "_"):
            out.append(self.lexeme("script", text, k, after))
            outer, self.subscript = self.subscript, text == "_"
            after = self.braced(after, end, "", out)
            self.subscript = outer
            return after
        if k in self.partner:
            after = self.partner[k] + 1
            inner = self.group(k + 1, after - 1, font)
            if len(inner) > 1 and self.peek(after, end) in ("^", "_", "'"):
                inner = self.wrap(inner, k, after)
            return self.splice(inner, k, after, out)
        if text in known.SIZERS:
            return self.delimiter(k, end, out)
        if text in known.FRACTIONS:
            out.append(self.lexeme("frac", r"\frac", k, after))
            return self.braced(self.braced(after, end, font, out), end, font, out)
        if text in known.ACCENTS and self.peek(after, end) != r"\sim":
            out.append(self.lexeme("accent", known.ACCENTS[text], k, after))
            return self.braced(after, end, font, out)
        if text == r"\sqrt":
            start, stop, after = self.optional(after, end)
            out.append(self.lexeme("frac", text, k, k + 1))
            out += self.wrap(self.span(start, stop, ""), k, after)
            return self.braced(after, end, font, out)
        if text == r"\not":
            negated = self.peek(after, end)
            after = min(end, self.skip(after, end) + 1)
            sign = ("rel", r"\neq" if negated == "=" else text)
            is_arrow = known.SIMPLE.get(negated, sign)[0] == "arrow"
            out.append(
                self.lexeme(*(known.SIMPLE[r"\nRightarrow"] if is_arrow else sign), k, after)
            )
            return after
        if text in (r"\begin", r"\end"):
            return self.environment(k, end, out)
        return self.with_argument(k, end, font, out)

    def with_argument(self, k: int, end: int, font: str, out: list[Lexeme]) -> int:
        text = self.texts[k]
        following = k + 2 if self.peek(k + 1, end) == "*" else k + 1
        if text in (r"\textcolor", r"\colorbox", r"\cancelto"):
            following = self.argument(self.optional(following, end)[2], end)[2]
            text = r"\boxed"
        elif text in (r"\color", r"\xrightarrow", r"\smash"):
            following = self.optional(following, end)[2]
        start, stop, after = self.argument(following, end)
        if text in known.FONTS or text in known.WRAPPERS:
            inner = self.group(start, stop, known.FONTS.get(text, font))
            return self.splice(inner, k, after, out)
        if text in known.TEXTS or text in known.ASIDES:
            self.text(start, stop, k, after, out)
        elif text in known.REFERENCES:
            out.append(self.lexeme("note", prose(self.source(k, after)), k, after))
        elif text in (r"\overset", r"\stackrel", r"\underset"):
            return self.stacked(k, end, font, out)
        elif text in (r"\underbrace", r"\overbrace"):
            return self.underbrace(k, end, font, out)
        elif text == r"\xrightarrow":
            out.append(self.lexeme("rel", r"\to", k, after))
        elif text == r"\hspace":
            out.append(self.lexeme("quad", r"\quad", k, after))
        elif text not in known.IGNORED_WITH_ARGUMENT:
            out.append(_bad(self.tokens[k], _unknown(text)))
            return k + 1
        return after

    def text(self, start: int, stop: int, first: int, after: int, out: list[Lexeme]) -> None:
        content = prose(self.source(start, stop))
        if _is_letter(content):
            out.append(self.lexeme("sym", rf"\mathrm{{{content}}}", first, after))
        elif _NAME.fullmatch(content) or (self.subscript and re.fullmatch(r"[\w -]+", content)):
            name = content if content in known.CONNECTIVES else re.sub(r"[^A-Za-z0-9]", "", content)
            self.word(name, first, after, out)
        elif content in (",", ".", ";"):
            kind, text = known.SIMPLE[content]
            out.append(self.lexeme(kind, text, first, after))
        elif content:
            kind = "note" if self.texts[first] in known.ASIDES else "text"
            out.append(self.lexeme(kind, content, first, after))

    def stacked(self, k: int, end: int, font: str, out: list[Lexeme]) -> int:
        note_start, note_stop, after = self.argument(k + 1, end)
        start, stop, after = self.argument(after, end)
        inner = self.span(start, stop, font)
        signs = [lexeme for lexeme in inner if lexeme.kind in ("rel", "arrow")]
        if len(signs) == 1:
            note = " ".join(filter(None, [self.remark(note_start, note_stop), signs[0].note]))
            out.append(self.lexeme(signs[0].kind, signs[0].text, k, after, note))
        elif self.texts[k] == r"\underset" and inner and inner[-1].kind in ("word", "op"):
            if inner[0].text in ("min", "max") and out and out[-1].text == "arg":
                inner[0] = inner[0]._replace(text=out.pop().text + inner[0].text)
            limits = self.wrap(self.span(note_start, note_stop, ""), k, after)
            self.splice([*inner, self.lexeme("script", "_", k, after), *limits], k, after, out)
        elif self.texts[k] == r"\underset":
            self.splice(inner, k, after, out)  # a size or a label under a factor
        else:
            out.append(_bad(self.tokens[k], f"`{self.texts[k]}` is read only over a relation."))
        return after

    def underbrace(self, k: int, end: int, font: str, out: list[Lexeme]) -> int:
        start, stop, after = self.argument(k + 1, end)
        inner = self.group(start, stop, font)
        note = ""
        if self.peek(after, end) == ("_" if self.texts[k] == r"\underbrace" else "^"):
            start, stop, after = self.argument(self.skip(after, end) + 1, end)
            note = self.remark(start, stop)
        if inner and inner[0].kind != "sign":
            inner = self.wrap(inner, k, after, r"\underbrace")
        self.splice(inner, k, after, out)
        out.append(self.lexeme("note", note, k, after))
        return after

    def delimiter(self, k: int, end: int, out: list[Lexeme]) -> int:
        sizer, at = self.texts[k], self.skip(k + 1, end)
        side = "l" if sizer.endswith(("left", "l")) else "r" if sizer.endswith(("ht", "r")) else ""
        text = self.peek(at, end)
        if text == ".":
            out.append(self.lexeme("blank", side, k, at + 1))
            return at + 1
        kind, text = known.SIMPLE.get({"<": r"\langle", ">": r"\rangle"}.get(text, text), ("", ""))
        if not kind:
            return at
        if text == "|" and sizer.endswith(("middle", "m")):
            kind, text = "sep", r"\mid"
        out.append(self.lexeme(kind, text, k, at + 1, side if kind == "bar" else ""))
        return at + 1

    def environment(self, k: int, end: int, out: list[Lexeme]) -> int:
        start, stop, after = self.argument(k + 1, end)
        name = self.source(start, stop).rstrip("*")
        if self.texts[k] == r"\end":
            if self.environments and self.environments.pop()[1]:
                out.append(self.lexeme("close", r"\end", k, after))
            return after
        opener = known.MATRICES.get(name, "")
        leads = not out or out[-1].kind in ("arrow", "quad", "row", "text", "blank")
        if leads and opener in (known.CASES, known.MATRICES["matrix"]):
            opener = ""  # it gathers a system of equations
        elif name in ("array", "subarray", "alignat", "alignedat"):
            after = self.argument(self.optional(after, end)[2], end)[2]
            if name == "array" and out and out[-1].text in ("(", "[", "|"):
                opener = known.MATRICES["matrix"]
        elif name in known.LAYOUTS:
            start, stop, following = self.optional(after, end)
            after = following if self.source(start, stop) in ("t", "b", "c") else after
        elif not opener:
            opener = known.MATRICES["matrix"]
            message = f"The environment `{name}` is not read. Write its rows as formulas."
            out.append(_bad(self.tokens[k], message))
        braced = out[-1:] and out[-1].text == r"\{" and [x.kind for x in out[-2:-1]] == ["rel"]
        if braced and name in ("array", "matrix"):  # cases, made by hand
            out.pop()
            opener = known.CASES
        self.environments.append((name, opener))
        if opener:
            out.append(self.lexeme("open", opener, k, after))
        return after


def _unknown(text: str) -> str:
    if text in ("{", "}"):
        return f"The braces are unbalanced: a `{text}` has no partner."
    if text in (r"\int", r"\lim", r"\Pr", r"\binom", r"\sin", r"\cos"):
        return f"`{text}` is not supported. Mark the display with `skip` if it is no claim."
    if text.startswith("\\"):
        return f"The command `{text}` is unknown. If it is a macro, give its file with `--use`."
    return f"The character `{text}` has no meaning in a formula."
