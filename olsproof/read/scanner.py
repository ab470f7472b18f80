"""What Markdown and LaTeX have in common: formulas and macros in running text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from olsproof.language.derivation import Heading, InputError, Problem, Prose
from olsproof.read.definitions import DEFINER, define, without_definitions
from olsproof.read.directives import KEYWORDS, Include, Purpose, directives
from olsproof.read.macros import Macro, Macros
from olsproof.read.passage import Passage
from olsproof.read.source import DisplayMath, Formula, InlineMath, Item
from olsproof.read.tokens import untokenize

Found = Iterator[Item | Include]

_ENVIRONMENT = (
    r"(?:equation|align|x{0,2}alignat|flalign|gather|multline|eqnarray|displaymath|dmath"
    r"|IEEEeqnarray|empheq|aligned|alignedat|gathered|split)\*?"
)
COMMAND = r"\\(?:begin|end)[ \t]*\{[A-Za-z*]+\}|\\(?:[A-Za-z]+|[^\n])"
BLANK_LINE = r"\n[ \t>]*+(?=\n)"
_OPENER = re.compile(rf"\$\$|(?<!\\)\\\[|\\begin\{{{_ENVIRONMENT}\}}")
_STRAY_END = re.compile(rf"\\end\{{{_ENVIRONMENT}\}}")
_SETTINGS = re.compile(r"(?:alignat|alignedat|IEEEeqnarray|empheq)\*?\}")
_BLANK_LINE = re.compile(BLANK_LINE)
_SENTENCE = re.compile(
    r"[\s>]*+(?:#+ |```|~~~|\*\*|<!--|\\(?:sub)*section"
    r"|(?:[^\W\d_][^\W\dA-Z_]{2,}+|(?i:so|we|if|it|in|by|as|to|or|on))[.,:]?(?:\n|$| +[\w$]))"
)
_STATEMENT = re.compile(r"%+[ \t]*olsproof[ \t]*:([^\n]*)")
_FURTHER_STATEMENT = re.compile(rf"\n[ \t]*%+[ \t]*((?:{'|'.join(KEYWORDS)})\b[^\n]*)")
_INPUTS = {r"\input", r"\include", r"\subfile", r"\import", r"\subimport"}
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_BARE_FILE = re.compile(r"[ \t]+([\w./-]+)")


class Scanner:
    """Goes through a passage once. Macros take effect as it meets them, so it must be lazy."""

    IN_DISPLAY = re.compile(rf"\$\$|\\\\[][](?=\s|$)|{COMMAND}")

    def __init__(self, passage: Passage, macros: Macros) -> None:
        self.passage, self.text, self.macros = passage, passage.text, macros
        self.at = 0
        self._words: list[str] = []
        self._words_start: int | None = None

    def as_markdown(self, words: str) -> str:
        raise NotImplementedError

    def content(self, start: int, end: int) -> Passage:
        """The part of the text that holds a formula."""
        return self.passage.part(start, end)

    def say(self, words: str, offset: int) -> None:
        if self._words_start is None and words.strip():
            self._words_start = offset + len(words) - len(words.lstrip())
        self._words.append(words)

    def paragraph(self, level: int = 0) -> Found:
        """End the running text so far, as a heading if it has a level."""
        words, start = "".join(self._words), self._words_start
        self._words, self._words_start = [], None
        if start is not None and re.search(r"\w", text := self.as_markdown(words).strip()):
            position = self.passage.position(start)
            yield (
                Heading(position, level, " ".join(text.split())) if level else Prose(position, text)
            )

    def statements(self, block: Passage) -> Found:
        yield from self.paragraph()
        yield from directives(block, self.macros)

    def percent_comment(self, start: int) -> Found:
        """Statements follow `% olsproof:` on its line or, if that is empty, on the next ones."""
        match = _STATEMENT.match(self.text, start)
        block = match is not None and not match[1].strip()
        while match:
            self.at = max(self.at, match.end())
            yield from self.statements(self.passage.part(*match.span(1)))
            match = _FURTHER_STATEMENT.match(self.text, match.end()) if block else None

    def formula(self, content: Passage) -> Formula:
        try:
            return self.macros.formula(without_definitions(content, self.macros))
        except InputError as error:
            return self._unread(content, error.problem)

    def _unread(self, content: Passage, problem: Problem) -> Formula:
        return replace(self.macros.formula(content.part(0, 0)), text=content.text, problem=problem)

    def inline(self, start: int, end: int) -> Found:
        formula = self.formula(self.content(start, end))
        if latex := untokenize(token for token in formula.tokens if token.text != "$").strip():
            self.say(f"${latex}$", start)
            yield InlineMath(formula)
        elif formula.problem:
            yield InlineMath(formula)

    def display(self, formula: Formula, label: str | None = None) -> Found:
        """A display, unless it only defined macros."""
        if formula.problem or any(token.text not in " {}" for token in formula.tokens):
            yield from self.paragraph()
            yield DisplayMath(formula, label)

    def label(self) -> str | None:
        """Take the label that follows the display just read."""
        return None

    def delimited(self, start: int, opener: str, by_macro: bool = False) -> Found:
        """The display whose opening delimiter, or the macro that gives it, has just been read."""
        closer = _closer(opener)
        if _SETTINGS.search(opener) and not by_macro:
            self.at = self.passage.argument(self.passage.option(self.at)[1])[1]
        first = self.at
        end = self._closing(opener, closer)
        if end is None or self._ran_into_text(opener, self.text[first : end.start()], end.end()):
            message = f"This display is not closed. Add the `{closer}` that ends it."
            yield from self._broken(start, message)
            return
        self.at = end.end()
        if "olsproof" in self.text[first : end.start()]:
            for comment in _STATEMENT.finditer(self.text, first, end.start()):
                yield from self.statements(self.passage.part(*comment.span(1)))
        if by_macro or self.macros.meaning(_name(end[0])):
            formula = _unwrapped(self.formula(self.content(start, self.at)))
        elif "multline" in opener:  # its rows are one formula, so the environment has to stay
            formula = self.formula(self.content(start, self.at))
        else:
            formula = self.formula(self.content(first, end.start()))
        yield from self.display(formula, self.label())

    def _broken(self, start: int, message: str) -> Found:
        problem = self.passage.problem(start, message)
        yield from self.display(self._unread(self.passage.part(start, self.at), problem))

    def _closing(self, opener: str, closer: str) -> re.Match[str] | None:
        """Stops at the next opener of the same kind, so many unclosed displays take linear time."""
        opener, closer = opener.replace("*", ""), closer.replace("*", "")
        for match in self.IN_DISPLAY.finditer(self.text, self.at):
            name = _name(match[0])
            if self.macros.meaning(name):
                name = self.macros.outline(name)
            name = name.replace("*", "")
            if name.startswith(opener) and opener != closer:
                return None
            if closer in name and name[:1] != "%" and (name != r"\\]" or closer == name):
                return match
        return None

    def _ran_into_text(self, opener: str, content: str, end: int) -> bool:
        """Whether what seems to close the display more likely belongs to a later one."""
        gaps = [] if opener.startswith(r"\begin") else list(_BLANK_LINE.finditer(content))
        starts = {gap.end() for gap in gaps} - {gap.start() for gap in gaps}
        if any(_SENTENCE.match(content, start) for start in starts):
            return True
        if opener != "$$" or not gaps or content[gaps[-1].end() :].strip("> \t\n"):
            return False
        after = self.text[end : end + 200]
        padded = not content[: gaps[0].start()].strip()
        return not padded and not (
            re.match(r"[ \t]*(?:\n[ \t>]*)?(?:\n|$)", after) or _SENTENCE.match(after)
        )

    def command(self, match: re.Match[str]) -> Found:
        """A LaTeX command in running text."""
        name, start = _name(match[0]), match.start()
        if _OPENER.fullmatch(name):
            yield from self.delimited(start, name)
        elif DEFINER.fullmatch(name):
            try:
                self.at = define(self.passage, match, self.macros)
            except InputError as error:
                yield error.problem
        elif name in (r"\(", r"\begin{math}"):
            yield from self._bracketed(start)
        elif name in _INPUTS or name in _PACKAGES:
            yield from self.paragraph()
            yield from self._files(name, start)
        elif macro := self.macros.meaning(name):
            yield from self._call(name, macro, start)
        elif _STRAY_END.fullmatch(name):
            yield from self._broken(start, f"This `{name}` closes no display. Add its `\\begin`.")
        else:
            self.say(match[0], start)

    def _bracketed(self, start: int) -> Found:
        stop = re.compile(rf"\\[()]|\\(?:begin|end)\{{math\}}|{BLANK_LINE}").search(
            self.text, self.at
        )
        if stop and stop[0] in (r"\)", r"\end{math}"):
            first, self.at = self.at, stop.end()
            yield from self.inline(first, stop.start())
        else:
            self.say("(", start)

    def _files(self, command: str, start: int) -> Found:
        position = self.passage.position(start)
        name: str | None
        if command == r"\input" and (bare := _BARE_FILE.match(self.text, self.at)):
            name, self.at = bare[1], bare.end()
        else:
            name, self.at = self.passage.argument(self.passage.option(self.at)[1])
        if name and command.endswith("import"):
            file, self.at = self.passage.argument(self.at)
            name = f"{name.rstrip('/')}/{file or ''}"
        if name and command in _PACKAGES:
            for package in name.split(","):
                yield Include(position, package.strip(), Purpose.PACKAGE, _PACKAGES[command])
        elif name:
            if "\\" in name:
                name = untokenize(self.macros.formula(Passage.whole(name, "")).tokens)
            yield Include(position, name.strip().strip('"'), Purpose.TEXT, ".tex")

    def _call(self, name: str, macro: Macro, start: int) -> Found:
        """A macro may open a display, hold a whole one, hide its arguments, or just give words."""
        outline = self.macros.outline(name)
        opener = _OPENER.search(outline)
        if opener and _closer(opener[0]) not in outline[opener.end() :]:
            yield from self.delimited(start, opener[0], by_macro=True)
        elif opener:
            self._skip_arguments(macro)
            yield from self.display(_unwrapped(self.formula(self.content(start, self.at))))
        elif r"\ensuremath" in (name, *macro.body):
            self._skip_arguments(macro)
            yield from self.inline(start, self.at)
        elif not any(isinstance(piece, int) for piece in macro.body):
            self._skip_arguments(macro)
            self.say(outline + " " * bool(re.search(r"\\[A-Za-z]+$", outline)), start)

    def _skip_arguments(self, macro: Macro) -> None:
        if macro.default is not None:
            self.at = self.passage.option(self.at)[1]
        for _ in range(macro.parameters - (macro.default is not None)):
            self.at = self.passage.argument(self.at)[1]


def _name(command: str) -> str:
    return re.sub(r"[ \t]+\{", "{", command) if command.endswith("}") else command


def _closer(opener: str) -> str:
    return opener.replace("begin", "end").replace("[", "]")


def _unwrapped(formula: Formula) -> Formula:
    """Without the delimiters, where macros gave them and so they can't be cut from the text."""
    text = "".join(token.text for token in formula.tokens)
    opener = _OPENER.search(text)
    if opener is None:
        return formula
    first, last = opener.end(), text.rfind(_closer(opener[0]).rstrip("*}"))
    if _SETTINGS.search(opener[0]):
        first = text.find("}", first) + 1
    ends = accumulate(len(token.text) for token in formula.tokens)
    inner = (token for token, end in zip(formula.tokens, ends, strict=True) if first < end <= last)
    return replace(formula, tokens=tuple(inner))
