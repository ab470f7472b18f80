"""Find the arguments of a LaTeX command among tokens, and give them as source or as prose."""

import re
from collections.abc import Sequence

from olsproof.read.formulas import vocabulary as known
from olsproof.read.formulas.limits import MAX_DEPTH, TOO_DEEP, Unreadable
from olsproof.read.source import Token
from olsproof.read.tokens import untokenize


def prose(latex: str) -> str:
    latex = re.sub(r"\\(?:eq|c|C|auto)?ref\{([^{}]*)\}", r"(`\1`)", latex)
    return " ".join(re.sub(r"\\[ ,;]|~", " ", latex).split())


class Arguments:
    """Places are numbers of tokens. `end` is where the enclosing group ends."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.texts = [token.text for token in tokens]
        self.partner: dict[int, int] = {}
        opened: list[int] = []
        for k, text in enumerate(self.texts):
            if text == "{":
                opened.append(k)
                if len(opened) > MAX_DEPTH:
                    raise Unreadable(TOO_DEEP)
            elif text == "}" and opened:
                self.partner[opened.pop()] = k

    def skip(self, k: int, end: int) -> int:
        while k < end and self.texts[k] == " ":
            k += 1
        return k

    def peek(self, k: int, end: int) -> str:
        k = self.skip(k, end)
        return self.texts[k] if k < end else ""

    def argument(self, k: int, end: int, depth: int = 0) -> tuple[int, int, int]:
        """Where the content of the next argument starts and ends, and where reading goes on."""
        k = self.skip(k, end)
        if k in self.partner:
            return k + 1, self.partner[k], self.partner[k] + 1
        if depth > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        after = min(k + 1, end)
        text = self.peek(k, end)
        if text in known.FONTS or text in known.ACCENTS or text in known.TEXTS:
            after = self.argument(after, end, depth + 1)[2]
        elif text in known.FRACTIONS:
            after = self.argument(self.argument(after, end, depth + 1)[2], end, depth + 1)[2]
        return k, after, after

    def optional(self, k: int, end: int) -> tuple[int, int, int]:
        """Like `argument`, for one in square brackets that may be absent."""
        start = self.skip(k, end)
        if self.peek(start, end) == "[":
            for close in range(start, min(end, start + 40)):
                if self.texts[close] == "]":
                    return start + 1, close, close + 1
        return k, k, k

    def source(self, start: int, end: int) -> str:
        return untokenize(self.tokens[start:end]).strip()

    def remark(self, start: int, stop: int) -> str:
        """An annotation as a message: text stays text, and the rest is a formula."""
        source = self.source(start, stop)
        if re.fullmatch(r"[ (),]*(\\(eq|c|auto)?ref\{[^{}]*\}[ (),]*)+", source):
            return prose(source).replace("((", "(").replace("))", ")")
        match = re.fullmatch(r"(?:\\[a-z]+ ?)*?\\(?:text[a-z]*|mbox|mathrm)\{([^{}]*)\}", source)
        if match:
            return prose(match[1])
        return source if re.fullmatch(r"[!?]?|[a-z. ]{3,}", source) else f"${source}$"
