"""Markdown and its dialects: GitHub, R Markdown, Quarto, MyST and the cells of notebooks."""

import re
from dataclasses import replace

from olsproof.read import limits
from olsproof.read.blocks import Block, blocks
from olsproof.read.directives import Include, Purpose
from olsproof.read.headers import front_matter, header
from olsproof.read.macros import Macros
from olsproof.read.passage import Passage, line_starts
from olsproof.read.scanner import BLANK_LINE, COMMAND, Found, Scanner
from olsproof.read.tex import tex

_MARK = re.compile(
    r"(?P<comment><!--)|(?P<percent>^[ \t]*+%[^\n]*)|(?P<html><(?:pre|code|script|style)\b)"
    r"|(?P<colons>^[ \t]*+:{3,}+[^\n]*)"
    r"|(?P<include>\{\{<[ \t]*include[ \t]+(?P<file>[^<>\n]+)>\}\})"
    r"|(?P<code>(?:\{math\})?`+)|(?P<display>\$\$|\\\\\[(?=\s))|(?P<dollar>\$)"
    rf"|(?P<command>{COMMAND})|(?P<blank>{BLANK_LINE})",
    re.MULTILINE,
)
_DOLLAR = re.compile(rf"(?<!\\)\$|{BLANK_LINE}")
_STATEMENTS = re.compile(r"-*\s*olsproof[ \t]*(?::|(?=\n))")
_COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*+-->", re.DOTALL)
_LABEL = re.compile(r"[ \t]*(?:\{#([^\s{}]+)[^{}\n]*\}|\(([\w:.-]+)\)[ \t]*$)", re.MULTILINE)
_ESCAPED_BRACKETS = re.compile(r"[^\\\n=<>^_]*+\\\]")
_OPTIONS = re.compile(r"\A(?:[ \t]*:[\w-]+:.*\n)+|\A---\n(?:[\w-]+:.*\n)+---\n")
_HEADING = re.compile(r"[^#\n]*#+[ \t]*")
_ATTRIBUTES = re.compile(r"\{[#.-][^{}\n]*\}[ \t]*$|(?<=[ \t])#++[ \t]*$")
# Pandoc and MkDocs indent the body of these, which CommonMark would take for code.
_CONTAINER = re.compile(
    r"\(?(?:[a-zA-Z#]|[ivx]+|\d+|@\w*)[.)]\s|[!?]{3}|===|[:~]\s|\[\^|<(?!!|pre)"
)
_PROSE_FENCE = re.compile(
    r"prf:\w+|admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning"
    r"|margin|sidebar|topic|dropdown|toggle|card|div|grid(?:-item(?:-card)?)?|tab(?:-set|-item|bed)"
    r"|exercise|solution|theorem|lemma|corollary|proposition|conjecture|definition|example|proof"
    r"|remark|block2?|asis|epigraph|figure"
)


def markdown(passage: Passage, macros: Macros) -> Found:
    end = front_matter(passage.text)
    yield from header(passage.part(0, end), macros)
    body = passage.part(end, len(passage.text))
    yield from _Markdown(body, macros).items(body.text, depth=0)


class _Markdown(Scanner):
    """markdown-it finds code and headings. It doesn't know displays, whose lines may look like
    lists, quotes or underlines, so a block counts only if no display or comment has passed it."""

    def items(self, structure: str, depth: int) -> Found:
        """`structure` is the text line for line, less the indentation of what contains it."""
        self._lines = [*line_starts(self.text), len(self.text)]
        self._endless: set[str] = set()
        indented_is_text = False
        for block in blocks(structure):
            if block.kind in ("inline", "html_block"):
                indented_is_text = _CONTAINER.match(block.content) is not None
                continue
            start, end = self._lines[block.first], self._lines[block.after]
            if block.kind == "code_block" and indented_is_text:
                continue
            yield from self._running_text(start)
            if self.at > start:
                continue
            if block.kind == "heading_open":
                yield from self._heading(block, start)
            else:
                yield from self.paragraph()
                if block.kind == "fence":
                    yield from self._fence(block, depth)
                self.at = end
        yield from self._running_text(len(self.text))
        yield from self.paragraph()

    def as_markdown(self, words: str) -> str:
        return words

    def content(self, start: int, end: int) -> Passage:
        """Without comments, or the marks of the quotation that it stands in."""
        content = super().content(start, end)
        if "<!--" in content.text:
            content = content.masked(_COMMENT)
        if ">" not in content.text:
            return content
        line = start - self.passage.position(start).column
        margin = re.match(r"[ \t>*+\d.)-]*", self.text[max(line, 0) : max(line, 0) + 80])
        quotes = margin[0].count(">") if margin else 0
        marks = re.compile(rf"(?<=\n)(?:[ \t]*>){{1,{quotes}}}") if quotes else None
        return content.masked(marks) if marks else content

    def label(self) -> str | None:
        match = _LABEL.match(self.text, self.at)
        if match is None:
            return None
        self.at = match.end()
        return match[1] or match[2]

    def _heading(self, block: Block, start: int) -> Found:
        underlined = block.markup in "=-"
        if underlined and re.search(r"\n|\$\$|\\\[|\\begin|^%", block.content):
            return
        yield from self.paragraph()
        marks = None if underlined else _HEADING.match(self.text, start)
        self.at = marks.end() if marks else start
        line_end = self._line_end(start)
        attributes = _ATTRIBUTES.search(self.text, self.at, line_end)
        yield from self._running_text(attributes.start() if attributes else line_end)
        yield from self.paragraph(int(block.info[1]))
        self.at = max(self.at, self._line_end(line_end + 1) if underlined else line_end)

    def _line_end(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return len(self.text) if end < 0 else end

    def _fence(self, block: Block, depth: int) -> Found:
        line = block.first
        start, count = self._lines[line], len(re.findall(r".*\n|.+", block.content))
        first = self._lines[line + 1]
        body = self.content(first - 1, self._lines[line + 1 + count])
        body = body.part(1, len(body.text))
        info = block.info.strip()
        directive = re.match(r"\{([\w:=-]+)[^{}]*\}\s*(.*)", info)
        kind = directive[1] if directive else ""
        position = self.passage.position(start)
        if info == "math" or kind == "math":
            if directive and directive[2]:
                body = self.content(
                    self.text.index(directive[2], self.text.index("}", start)),
                    first + len(body.text),
                )
            yield from self._math_block(body)
        elif kind in ("=latex", "=tex"):
            yield from tex(body, self.macros)
        elif kind == "=html":
            yield from header(body, self.macros)
        elif directive and kind == "include":
            yield Include(position, directive[2], Purpose.TEXT)
        elif directive and (child := re.search(r"\bchild\s*=\s*[\"']([^\"']+)", info)):
            yield Include(position, child[1], Purpose.TEXT)
        elif _PROSE_FENCE.fullmatch(kind) and depth >= limits.NESTING:
            message = (
                f"Fenced blocks are nested over {limits.NESTING} deep here. Close some of them."
            )
            yield self.passage.problem(start, message)
        elif _PROSE_FENCE.fullmatch(kind):
            yield from _Markdown(body.masked(_OPTIONS), self.macros).items(block.content, depth + 1)
        elif block.after == line + 1 + count and re.search(r"\$\$|\\\[|\\begin", body.text):
            message = "This code block is not closed, and hides formulas. Add its closing fence."
            yield self.passage.problem(start, message)

    def _math_block(self, body: Passage) -> Found:
        """In MyST's block, options come first and a blank line starts another equation."""
        options = _OPTIONS.match(body.text)
        label = re.search(r"(?:label|name):[ \t]*(\S+)", options[0]) if options else None
        body = body.masked(_OPTIONS)
        whole = r"\begin" in body.text
        for equation in re.finditer(r"(?s).+" if whole else r"(?:[ \t]*+\S.*\n?)+|.+", body.text):
            yield from self.display(self.formula(body.part(*equation.span())), label and label[1])

    def _running_text(self, end: int) -> Found:
        while self.at < end:
            match = _MARK.search(self.text, self.at, end)
            self.say(self.text[self.at : match.start() if match else end], self.at)
            self.at = match.end() if match else end
            if match:
                yield from self._mark(match)

    def _mark(self, mark: re.Match[str]) -> Found:
        start = mark.start()
        match mark.lastgroup:
            case "comment":
                yield from self._comment(start)
            case "percent":
                yield from self.percent_comment(start + mark[0].index("%"))
            case "html" if (end := self._find(f"</{mark[0][1:]}>")) is not None:
                if mark[0] == "<script":
                    yield from header(self.passage.part(start, end), self.macros)
                self.at = end + len(mark[0]) + 2
            case "colons":
                yield from self.paragraph()
                if "{math}" in mark[0] and (end := self._find(":::")) is not None:
                    first, self.at = self.at + 1, end
                    yield from self._math_block(self.content(first, end))
            case "include":
                yield from self.paragraph()
                yield Include(
                    self.passage.position(start), mark["file"].strip("\"' \t"), Purpose.TEXT
                )
            case "code":
                yield from self._code(mark)
            case "display":
                yield from self.delimited(start, mark[0])
            case "dollar":
                yield from self._dollar(start)
            case "command" if mark[0] != r"\[" or not self._is_escaped_bracket():
                yield from self.command(mark)
            case "blank":
                yield from self.paragraph()
            case _:
                self.say(mark[0], start)

    def _is_escaped_bracket(self) -> bool:
        return _ESCAPED_BRACKETS.match(self.text, self.at) is not None

    def _find(self, closer: str) -> int | None:
        """Remembers a search that failed, which would else be repeated to the end of the file."""
        end = -1 if closer in self._endless else self.text.find(closer, self.at)
        if end < 0:
            self._endless.add(closer)
        return None if end < 0 else end

    def _comment(self, start: int) -> Found:
        end = self._find("-->")
        opening = _STATEMENTS.match(self.text, self.at)
        if end is None or (opening and self.text.find("<!--", self.at, end) >= 0):
            yield self.passage.problem(
                start, "This comment is not closed. Add the `-->` that ends it."
            )
            return
        self.at = end + len("-->")
        if opening and opening.end() <= end:
            block = self.content(opening.end(), end)
            yield from self.statements(replace(block, text=block.text.rstrip("-")))

    def _code(self, mark: re.Match[str]) -> Found:
        ticks = mark[0].removeprefix("{math}")
        stop = re.compile(rf"(?<!`){ticks}(?!`)|{BLANK_LINE}").search(self.text, self.at)
        if stop and stop[0] == ticks:
            self.at = stop.end()
            if mark[0] != ticks:
                yield from self.inline(mark.end(), stop.start())
                return
        self.say(self.text[mark.start() : self.at], mark.start())

    def _dollar(self, start: int) -> Found:
        stop = _DOLLAR.search(self.text, self.at)
        inner = self.text[self.at : stop.start()] if stop and stop[0] == "$" else ""
        if stop and _is_formula(inner, self.text[stop.end() : stop.end() + 1]):
            quoted = inner[0] == inner[-1] == "`"  # as GitHub allows
            self.at = stop.end()
            yield from self.inline(start + 1 + quoted, stop.start() - quoted)
        else:
            self.say(r"\$", start)


def _is_formula(inner: str, following: str) -> bool:
    """Pandoc's rule, which leaves "$5 and $6" alone, eased for those who write `$ x $`."""
    if not inner.strip() or following.isdigit() or inner.count("`") % 2 or "<!--" in inner:
        return False
    if following == "$" and (inner[0].isdigit() or inner[0].isspace() or inner[-1].isspace()):
        return False
    if re.search(r"(?<!\\)\\\[|\\begin\{(?:equation|align|eqnarray)\*?\}", inner):
        return False
    if not (inner[0].isspace() or inner[-1].isspace()):
        return True
    return not re.search(r"(?<![\\{\w])[a-z]{2,}\s", inner) or "\\text" in inner
