"""LaTeX documents, chapters and packages."""

import re

from olsproof.language.derivation import Problem, Prose
from olsproof.read.macros import Macros
from olsproof.read.passage import Passage
from olsproof.read.prose import as_markdown
from olsproof.read.scanner import COMMAND, Found, Scanner
from olsproof.read.source import InlineMath

_BLANK_LINE = r"\n[ \t]*+(?=\n)"
_MARK = re.compile(
    rf"(?P<comment>%[^\n]*)|(?P<display>\$\$)|(?P<dollar>\$)|(?P<command>{COMMAND})"
    rf"|(?P<brace>[{{}}])|(?P<blank>{_BLANK_LINE})|(?P<chunk>^<<[^\n]*>>=)",
    re.MULTILINE,
)
_IN_FORMULA = re.compile(rf"\\.|%[^\n]*|[${{}}]|{_BLANK_LINE}")
_VERBATIM = re.compile(
    r"\\begin\{((?:[BL]?[Vv]erbatim|lstlisting|minted|comment|alltt|filecontents|Sinput|Soutput"
    r"|Schunk|knitrout|Highlighting|tikzpicture)\*?)\}"
)
_VERB = re.compile(r"\*?(?:\[[^\]\n]{0,200}\])?(?:\{([^{}\n]*)\}|([^\s{])(.{0,500}?)\2)")
_CONDITIONAL = re.compile(r"%[^\n]*|\\newif\s*\\[A-Za-z@]+|\\(?:[A-Za-z@]+|.)")
_LEVELS = {r"\title": 1, r"\chapter": 1, r"\section": 2, r"\subsection": 3, r"\subsubsection": 4}
_BEGIN_DOCUMENT = re.compile(r"^[^%\n]*?\\begin\{document\}", re.MULTILINE)


def tex(passage: Passage, macros: Macros) -> Found:
    scanner = _Tex(passage, macros)
    for item in scanner.items():
        if not (scanner.in_preamble and isinstance(item, Prose | InlineMath)):
            yield item


class _Tex(Scanner):
    IN_DISPLAY = re.compile(rf"%[^\n]*|\$\$|{COMMAND}")

    def __init__(self, passage: Passage, macros: Macros) -> None:
        super().__init__(passage, macros)
        self.in_preamble = _BEGIN_DOCUMENT.search(self.text) is not None
        self._headings: dict[int, int] = {}  # the level of each, by its closing brace
        self._groups: dict[int, int] = {}  # the version of the macros before each, likewise
        self._environments: list[int] = []  # and before each open environment

    def as_markdown(self, words: str) -> str:
        return as_markdown(words)

    def items(self) -> Found:
        while mark := _MARK.search(self.text, self.at):
            start = mark.start()
            self.say(self.text[self.at : start], self.at)
            self.at = mark.end()
            match mark.lastgroup:
                case "comment":
                    yield from self.percent_comment(start)
                case "display":
                    yield from self.delimited(start, "$$")
                case "dollar":
                    yield from self._dollar(start)
                case "command":
                    yield from self._command(mark)
                case "brace":
                    yield from self._brace(start)
                case "blank":
                    yield from self.paragraph()
                case "chunk":
                    yield from self._skip_to("\n@", start)
        self.say(self.text[self.at :], self.at)
        yield from self.paragraph()

    def _dollar(self, start: int) -> Found:
        at = self.at
        while (match := _IN_FORMULA.search(self.text, at)) and match[0][0] not in "}\n":
            if match[0] == "$":
                self.at = match.end()
                yield from self.inline(start + 1, match.start())
                return
            at = self.passage.groups.get(match.start(), match.end() - 1) + 1
        self.say(r"\$", start)

    def _brace(self, offset: int) -> Found:
        if offset in self._headings:
            yield from self.paragraph(self._headings.pop(offset))
            return
        if offset in self._groups:
            self.macros.restore(self._groups.pop(offset))
        elif offset in self.passage.groups and self.text[max(offset - 2, 0) : offset].isspace():
            self._groups[self.passage.groups[offset]] = self.macros.version
        self.say(self.text[offset], offset)

    def _command(self, match: re.Match[str]) -> Found:
        name, start = match[0], match.start()
        if verbatim := _VERBATIM.fullmatch(name):
            yield from self._skip_to(rf"\end{{{verbatim[1]}}}", start)
        elif name in (r"\verb", r"\lstinline", r"\mintinline", r"\url", r"\href", r"\Sexpr"):
            self._literal(name, start)
        elif name == r"\iffalse" or (name == r"\if" and self.text.startswith("0", self.at)):
            yield from self._skip_branch(start)
        elif name in (r"\end{document}", r"\endinput"):
            self.at = len(self.text)
        elif name == r"\begin{document}":
            yield from self.paragraph()
            self.in_preamble = False
        elif name in _LEVELS:
            yield from self.paragraph()
            star = self.text.startswith("*", self.at)
            brace = self.passage.after_space(self.passage.option(self.at + star)[1])
            if brace in self.passage.groups:
                self._headings[self.passage.groups[brace]] = _LEVELS[name]
                self.at = brace + 1
        else:
            yield from self.command(match)
            if name.startswith(r"\begin") and self.at == match.end():
                self._environments.append(self.macros.version)
            elif name.startswith(r"\end") and self._environments:
                self.macros.restore(self._environments.pop())

    def _literal(self, command: str, start: int) -> None:
        if command == r"\mintinline":
            self.at = self.passage.argument(self.at)[1]
        if literal := _VERB.match(self.text, self.at):
            self.at = literal.end()
            if command not in (r"\href", r"\Sexpr"):
                code = re.sub(r"[\\{}$`]", "", literal[1] or literal[3] or "")
                self.say(rf"\texttt{{{code}}}", start)

    def _skip_to(self, closer: str, start: int) -> Found:
        end = self.text.find(closer, self.at)
        self.at = len(self.text) if end < 0 else end + len(closer)
        if end < 0:
            yield self._endless(start, closer.strip())

    def _skip_branch(self, start: int) -> Found:
        depth = 0
        for match in _CONDITIONAL.finditer(self.text, self.at):
            if depth == 0 and match[0] in (r"\fi", r"\else"):
                self.at = match.end()
                return
            # Those that take arguments in braces are macros, and have no \fi.
            opens = match[0].startswith(r"\if") and not self.text.startswith("{", match.end())
            depth += (opens and match[0] != r"\iff") - (match[0] == r"\fi")
        self.at = len(self.text)
        yield self._endless(start, r"\fi")

    def _endless(self, start: int, closer: str) -> Problem:
        message = f"What starts here hides the rest of the file. Add the `{closer}` that ends it."
        return self.passage.problem(start, message)
