"""The commands with which a document defines its macros."""

import re
from collections.abc import Callable
from dataclasses import replace

from olsproof.language.derivation import InputError
from olsproof.read.macros import Macro, Macros
from olsproof.read.passage import Passage, blanked

# What such a body draws can't be told without running TeX. Its name keeps the meaning it had,
# which is right for the many that only restyle a standard command, and is else reported as unknown.
_PROGRAM = re.compile(
    r"\\[A-Za-z]*@|\\(?:mathchoice|mathpalette|aftergroup|expandafter|csname|futurelet|setbox|sbox"
    r"|savestack|ooalign|ialign|stretchto|IfBoolean[TF]+|IfNoValue[TF]+|IfValue[TF]+"
    r"|ifx|ifnum|ifdim|ifthenelse)(?![A-Za-z])"
)
_MODES = re.compile(r"\s*\\ifmmode(?![A-Za-z])(.*?)\\else(?![A-Za-z]).*+", re.DOTALL)


class _Definition:
    """Reads the parts of one definition, from left to right."""

    def __init__(self, passage: Passage, command: re.Match[str], macros: Macros) -> None:
        self.passage, self.command, self.macros = passage, command, macros
        self.at = command.end()
        self.starred = bool(self.take(r"\*?"))

    def take(self, pattern: str) -> str:
        match = re.compile(pattern).match(self.passage.text, self.passage.after_space(self.at))
        self.at = match.end() if match else self.at
        return match[0] if match else ""

    def argument(self) -> str:
        text, self.at = self.passage.argument(self.at)
        if text is None:
            message = f"This `{self.command[0]}` is not complete. Check that its braces match."
            raise InputError(self.passage.problem(self.command.start(), message))
        return text

    def signature(self) -> tuple[int, str | None]:
        count, self.at = self.passage.option(self.at)
        default, self.at = self.passage.option(self.at)
        return int(count) if count and re.fullmatch(r"\s*[0-9]\s*", count) else 0, default

    def define(self, name: str, body: str, count: int = 0, default: str | None = None) -> None:
        if modes := _MODES.fullmatch(body):
            body = modes[1]
        if not _PROGRAM.search(body):
            self.macros.define(name.strip(), Macro.of(body, count, default))

    def new_command(self) -> None:
        name, signature = self.argument().strip(), self.signature()
        body = self.argument()
        if self.command[0] != r"\providecommand" or self.macros.meaning(name) is None:
            self.define(name, body, *signature)

    def document_command(self) -> None:
        name, kinds, body = self.argument(), "".join(self.argument().split()), self.argument()
        if match := re.fullmatch(r"(O\{([^{}]*)\})?(m{0,8})", kinds):
            self.define(name, body, bool(match[1]) + len(match[3]), match[2])

    def environment(self) -> None:
        name, signature = self.argument().strip(), self.signature()
        self.define(rf"\begin{{{name}}}", self.argument(), *signature)
        self.define(rf"\end{{{name}}}", self.argument())

    def tex_def(self) -> None:
        name, parameters = self.argument(), self.take(r"[^{}\n]{0,80}").strip()
        body = self.argument()
        if "#1#2#3#4#5#6#7#8#9".startswith(parameters):
            self.define(name, body, len(parameters) // 2)

    def let(self) -> None:
        name, _, other = self.argument(), self.take("=?"), self.argument()
        if other in (r"\relax", r"\undefined", r"\@undefined"):
            self.macros.define(name, None)
        else:
            self.macros.define(name, self.macros.meaning(other) or Macro.standard(other))

    def operator(self) -> None:
        self.define(self.argument(), rf"\operatorname{'*' * self.starred}{{{self.argument()}}}")

    def delimiters(self) -> None:
        name, left, right = self.argument().strip(), self.argument(), self.argument()
        macro = Macro.of(rf"\left{left} #2\right{right}", 2, default="")
        self.macros.define(name, replace(macro, starred=True))


_READERS: dict[str, Callable[[_Definition], None]] = {
    "\\" + name: reader
    for names, reader in (
        ("newcommand renewcommand providecommand DeclareRobustCommand", _Definition.new_command),
        ("NewDocumentCommand RenewDocumentCommand", _Definition.document_command),
        ("newenvironment renewenvironment", _Definition.environment),
        ("def gdef edef xdef", _Definition.tex_def),
        ("let LetLtxMacro NewCommandCopy", _Definition.let),
        ("DeclareMathOperator", _Definition.operator),
        ("DeclarePairedDelimiter", _Definition.delimiters),
    )
    for name in names.split()
}
DEFINER = re.compile(rf"(?:{'|'.join(map(re.escape, _READERS))})(?![A-Za-z@])")
_DEFINER_OR_COMMENT = re.compile(rf"(?P<definer>{DEFINER.pattern})|\\[\\%]|%[^\n]*")


def define(passage: Passage, command: re.Match[str], macros: Macros) -> int:
    """Put in force the definition that starts with this command, and return where it ends."""
    definition = _Definition(passage, command, macros)
    _READERS[command[0]](definition)
    return definition.at


def without_definitions(passage: Passage, macros: Macros) -> Passage:
    """Put all the passage's definitions in force, and blank them out."""
    if not DEFINER.search(passage.text):
        return passage
    pieces: list[str] = []
    copied = at = 0
    while match := _DEFINER_OR_COMMENT.search(passage.text, at):
        at = match.end()
        if match["definer"]:
            at = define(passage, match, macros)
            pieces += (
                passage.text[copied : match.start()],
                blanked(passage.text[match.start() : at]),
            )
            copied = at
    return replace(passage, text="".join(pieces) + passage.text[copied:])
