"""A document's macros, and their expansion."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from operator import itemgetter

from olsproof.language.derivation import InputError
from olsproof.read import limits
from olsproof.read.passage import Passage
from olsproof.read.source import Formula, Token
from olsproof.read.tokens import tokenize, untokenize
from olsproof.read.typesetting import without_typesetting

_COMMAND = re.compile(r"\\(?:(?:begin|end)\{[^{}]*+\}|[A-Za-z]+|.)")
# TeX hands these a macro whole, before it expands: `\frac\a\b`, `\hat\bbeta`.
_ARITY = dict.fromkeys((r"\frac", r"\dfrac", r"\tfrac", r"\overset", r"\underset"), 2) | {
    "\\" + name: 1
    for name in re.split(
        " ",
        "hat widehat bar overline tilde widetilde check dot vec underline sqrt "
        "mathbf boldsymbol bm pmb symbf mathrm mathsf mathit mathcal mathbb",
    )
}


@dataclass(frozen=True)
class Macro:
    body: tuple[str | int, ...]  # tokens, and the indices of arguments
    parameters: int = 0
    default: tuple[str, ...] | None = None  # of the first argument, if that is optional
    starred: bool = False  # a star after the name changes only the looks
    final: bool = False  # the body is a standard command, whatever that name has come to mean

    @classmethod
    def of(cls, body: str, parameters: int = 0, default: str | None = None) -> Macro:
        pieces: list[str | int] = []
        for text, _, _ in tokenize(without_typesetting(body).strip()):
            if pieces[-1:] == ["#"] and text in tuple("123456789"[:parameters]):
                pieces[-1] = int(text) - 1
            else:
                pieces.append(text)
        optional = None if default is None else tuple(token.text for token in tokenize(default))
        return cls(tuple(pieces), parameters, optional)

    @classmethod
    def standard(cls, command: str) -> Macro:
        return cls(tuple(token.text for token in tokenize(command)), final=True)


_BUILT_IN = {r"\ensuremath": Macro((0,), 1)} | dict.fromkeys(
    (r"\xspace", r"\protect", r"\relax", r"\allowbreak", r"\nobreak"), Macro(())
)


class _Refusal(Exception):
    def __init__(self, call: Token, message: str) -> None:
        self.offset, self.message = call.start, message


@dataclass(frozen=True)
class _Table:
    """The macros in force at one place. Equal runs of definitions give equal tables."""

    run: object
    meaning: Callable[[str], Macro | None] = field(compare=False)


@lru_cache(maxsize=4096)
def _longer(run: object, name: str, macro: Macro | None) -> object:
    return object()


@lru_cache(maxsize=4096)
def _expanded(text: str, table: _Table, budget: int) -> tuple[tuple[Token, ...] | _Refusal, int]:
    """With the count of tokens produced. An editor reads the same formulas at each keystroke."""
    tokens = tokenize(without_typesetting(text))
    if not any(map(table.meaning, _COMMAND.findall(text))):
        return tokens, 0
    expansion = _Expansion(table.meaning, budget)
    try:
        return expansion.of(tokens), expansion.produced
    except _Refusal as refusal:
        return refusal.with_traceback(None), expansion.produced


def _reread(passage: Passage, table: _Table, text: str) -> tuple[Token, ...]:
    tokens, _ = _expanded(text, table, limits.FORMULA_TOKENS)
    if isinstance(tokens, _Refusal):
        raise InputError(passage.problem(0, tokens.message))
    return tokens


class Macros:
    """Keeps every meaning that a name has had, so that a formula can be read again later."""

    def __init__(self) -> None:
        self._log: list[str] = []
        self._history: dict[str, list[tuple[int, Macro | None]]] = {}
        self._outlines: dict[str, str] = {}
        self._produced = 0
        self._table = _Table(None, self.meaning)
        for name, macro in _BUILT_IN.items():
            self.define(name, macro)

    @property
    def version(self) -> int:
        return len(self._log)

    def define(self, name: str, macro: Macro | None) -> None:
        self._history.setdefault(name, []).append((self.version, macro))
        self._log.append(name)
        self._outlines.clear()
        meaning = partial(self.meaning, version=self.version)
        self._table = _Table(_longer(self._table.run, name, macro), meaning)

    def meaning(self, name: str, version: int | None = None) -> Macro | None:
        history = self._history.get(name)
        if history is None:
            return None
        known = (
            len(history) if version is None else bisect_left(history, version, key=itemgetter(0))
        )
        return history[known - 1][1] if known else None

    def restore(self, version: int) -> None:
        """End a TeX group: the macros that it redefined get their old meanings back."""
        for name in dict.fromkeys(self._log[version:]):
            if (old := self.meaning(name, version)) and old is not self.meaning(name):
                self.define(name, old)

    def formula(self, passage: Passage) -> Formula:
        expand = partial(_reread, passage, self._table)
        tokens = self._counted(passage.text)
        if isinstance(tokens, _Refusal):
            problem = passage.problem(tokens.offset, tokens.message)
            return Formula(passage.text, (), passage.position, expand, problem)
        return Formula(passage.text, tokens, passage.position, expand)

    def outline(self, name: str) -> str:
        """What a macro gives when its arguments are empty."""
        if name not in self._outlines:
            macro = self.meaning(name)
            count = macro.parameters - (macro.default is not None) if macro else 0
            tokens = self._counted(name + "{}" * count)
            self._outlines[name] = "" if isinstance(tokens, _Refusal) else untokenize(tokens)
        return self._outlines[name]

    def _counted(self, text: str) -> tuple[Token, ...] | _Refusal:
        budget = limits.FORMULA_TOKENS if self._produced < limits.DOCUMENT_TOKENS else 0
        tokens, produced = _expanded(text, self._table, budget)
        self._produced += produced
        return tokens


_Pending = tuple[Token, int]  # with the number of macros that it came out of


class _Expansion:
    def __init__(self, meaning: Callable[[str], Macro | None], budget: int) -> None:
        self.meaning, self.budget, self.produced = meaning, budget, 0
        self.pending: list[_Pending] = []  # the next token is the last
        self.end = 0  # of what the current call has taken

    def of(self, tokens: tuple[Token, ...]) -> tuple[Token, ...]:
        self.pending = [(token, 0) for token in reversed(tokens)]
        done: list[Token] = []
        while self.pending:
            token, depth = self.pending.pop()
            if token.text[0] == "\\":
                self.end = token.end
                token = self._environment(token)
                macro = self.meaning(token.text)
                if macro and not macro.final:
                    self._call(token, macro, depth)
                    continue
                if macro:
                    done += (token._replace(text=text) for text in map(str, macro.body))
                else:
                    done.append(token)
                if done and done[-1].text in _ARITY:
                    self._brace_macros(_ARITY[done[-1].text])
            elif token.text != " " or not done or done[-1].text != " ":
                done.append(token)
        return tuple(done)

    def _environment(self, token: Token) -> Token:
        """`\\begin{name}` as one token, if the author defined that environment."""
        if token.text in (r"\begin", r"\end"):
            ahead = "".join(piece.text for piece, _ in self.pending[:-40:-1])
            name = ahead[: ahead.find("}") + 1]
            if self.meaning(token.text + name):
                self._argument(token)
                return Token(token.text + name, token.start, self.end)
        return token

    def _call(self, call: Token, macro: Macro, depth: int) -> None:
        if depth >= limits.MACRO_DEPTH:
            raise _Refusal(call, f"The macro `{call.text}` never stops calling itself. Correct it.")
        if macro.starred and self._next() == "*":
            self._take()
        arguments = []
        if macro.default is not None:
            given = self._next() == "["
            default = [(call._replace(text=text), depth + 1) for text in macro.default]
            arguments.append(self._group(call, "]") if given else default)
        arguments += [self._argument(call) for _ in range(macro.parameters - len(arguments))]
        result: list[_Pending] = []
        for piece in macro.body:
            if isinstance(piece, int):
                result += arguments[piece]
            else:
                result.append((Token(piece, call.start, self.end), depth + 1))
            if len(result) > self.budget:
                break
        self._charge(call, len(result) + 1)
        self.pending += reversed(result)

    def _charge(self, call: Token, count: int) -> None:
        self.produced += count
        if self.produced > self.budget:
            raise _Refusal(
                call,
                f"Expanding `{call.text}` passes the limit of {limits.FORMULA_TOKENS:,} tokens a "
                f"formula, or {limits.DOCUMENT_TOKENS:,} a document. Check its definition.",
            )

    def _brace_macros(self, count: int) -> None:
        """Put braces round each of the next arguments that is a bare macro."""
        seen: list[_Pending] = []
        level = 0
        # Looking further ahead would make nested fractions take quadratic time.
        while count and self.pending and len(seen) < 200:
            token, depth = item = self.pending.pop()
            macro = self.meaning(token.text) if level == 0 else None
            if macro and len(macro.body) > 1 and not macro.parameters:
                seen += (token._replace(text="{"), depth), item, (token._replace(text="}"), depth)
            else:
                seen.append(item)
            level += (token.text == "{") - (token.text == "}")
            count -= level <= 0 and token.text != " "
        self.pending += reversed(seen)

    def _next(self) -> str:
        """The next token after any space, which is dropped."""
        while self.pending and self.pending[-1][0].text == " ":
            self.pending.pop()
        return self.pending[-1][0].text if self.pending else ""

    def _take(self) -> _Pending:
        self.end = max(self.end, self.pending[-1][0].end)
        return self.pending.pop()

    def _argument(self, call: Token) -> list[_Pending]:
        if self._next() in ("", "}"):
            raise _Refusal(call, f"The macro `{call.text}` lacks an argument. Add it in braces.")
        return self._group(call, "}") if self._next() == "{" else [self._take()]

    def _group(self, call: Token, closer: str) -> list[_Pending]:
        self._take()
        group: list[_Pending] = []
        level = 0
        while self.pending:
            item = self._take()
            if level == 0 and item[0].text == closer:
                return group
            level += (item[0].text == "{") - (item[0].text == "}")
            group.append(item)
        raise _Refusal(call, f"An argument of `{call.text}` is not closed. Add the `{closer}`.")
