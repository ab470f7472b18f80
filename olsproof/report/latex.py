"""The output of `olsproof export --to latex`. It needs amsmath and amssymb, and defines nothing."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from olsproof.language.derivation import Heading, Prose
from olsproof.report.maths.atoms import MalformedError, Row, parse
from olsproof.report.maths.breaking import broken, width
from olsproof.report.maths.tex import tex_code, tex_inline, tex_row, tex_text
from olsproof.report.messages import convert, plain
from olsproof.report.outline import (
    LEGEND,
    SIGNATURE,
    Alert,
    Chain,
    Line,
    Outline,
    Setting,
    distinct_keys,
)
from olsproof.report.prose import Span, inline, paragraphs
from olsproof.report.summary import tally
from olsproof.report.wording import evidence, reason_words, verdict_words
from olsproof.verdicts import Verdict

FRAGMENT_WIDTH = 32.0  # in em: the narrowest text of the standard one-column classes
DOCUMENT_WIDTH = 43.0  # of _PREAMBLE

_HEADER = f"% {SIGNATURE}. Edit the source, not this file.\n"
_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage{amsmath,amssymb}
\setlength{\textwidth}{44em}
\setlength{\oddsidemargin}{\dimexpr(\paperwidth-\textwidth)/2-1in\relax}
\setlength{\topmargin}{-1cm}
\setlength{\textheight}{24cm}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em plus 0.1em}
"""
# Reasons and marks are tags, which amsmath moves down where a row leaves no room for them. They
# belong on the right even in a class that numbers equations on the left.
_SETUP = r"\begingroup\allowdisplaybreaks\sloppy\csname tagsleft@false\endcsname"
_SECTIONS = ("section", "subsection*", "subsubsection*", "paragraph*")
_ROWS_TOGETHER = 5  # a step of more rows may break across pages
_MARGIN = 2.0  # em kept free beside a row, since widths are estimates


def latex_fragment(outlines: Sequence[Outline], room: float | None = None) -> str:
    """For `\\input` into a paper whose text is `room` em wide."""
    return _HEADER + "\n".join(_derivations(outlines, room or FRAGMENT_WIDTH, top=1))


def latex_document(outlines: Sequence[Outline], room: float | None = None) -> str:
    several = len(outlines) > 1
    front = r"\tableofcontents\clearpage" if several else r"\setcounter{secnumdepth}{0}"
    body = "\\clearpage\n".join(_derivations(outlines, room or DOCUMENT_WIDTH, top=0))
    return f"{_HEADER}{_PREAMBLE}\\begin{{document}}\n{front}\n{body}\\end{{document}}\n"


def _derivations(outlines: Sequence[Outline], room: float, top: int) -> Iterator[str]:
    for outline, key in zip(outlines, distinct_keys(outlines), strict=True):
        body = ""
        for before, item in zip((None, *outline.items), outline.items, strict=False):
            if isinstance(item, Chain):
                body += _chain(item, key, room, in_paragraph=isinstance(before, Prose | Setting))
            else:
                body += _text(item, top)
        ending = f"Checked by olsproof. {tally(outline.report)}."
        if any(result.verdict is Verdict.PROVED for result in outline.report.results):
            ending += rf" A step marked $\checkmark$ is {LEGEND}."
        yield f"{_SETUP}\n{body}\n\\medskip{{\\small\\noindent {ending}\\par}}\n\\endgroup\n"


def _message(message: str) -> str:
    return convert(message, tex_text, tex_inline, tex_code)


def _spans(spans: Sequence[Span]) -> str:
    pieces = []
    for span in spans:
        text = {"text": tex_text, "formula": tex_inline, "code": tex_code}[span.kind](span.text)
        text = rf"\emph{{{text}}}" if span.emphasis else text
        pieces.append(rf"\textbf{{{text}}}" if span.strong else text)
    return "".join(pieces)


def _text(item: Heading | Prose | Setting | Alert, top: int) -> str:
    match item:
        case Heading():
            section = _SECTIONS[min(top + item.level, len(_SECTIONS)) - 1]
            return f"\n\\{section}{{{_spans(inline(item.text))}}}\n"
        case Prose():
            return _prose(item.text)
        case Setting():
            texts = (rf"\emph{{{lead}:}} {_message(text)}." for lead, text in item.remarks)
            return f"\n\\noindent {' '.join(texts)}\n"
        case Alert():
            return f"\n\\noindent\\textbf{{Error:}} {_message(item.message)}\n"


def _prose(markdown: str) -> str:
    text = ""
    for in_list, group in groupby(paragraphs(markdown), lambda paragraph: paragraph.depth > 0):
        if in_list:
            items = [f"\\item[{{{tex_text(p.marker)}}}] {_spans(p.spans)}\n" for p in group]
            text += f"\n\\begin{{itemize}}\n{''.join(items)}\\end{{itemize}}\n"
        else:
            text += "".join(f"\n{_spans(paragraph.spans)}\n" for paragraph in group)
    return text


def _chain(chain: Chain, key: str, room: float, in_paragraph: bool) -> str:
    """One numbered display, and below it what qualifies its verdicts."""
    room -= _MARGIN
    sides = [_sides(line, room) for line in chain.lines]
    lefts = [width(pair[0]) for pair in sides if pair]
    column = max((left for left in lefts if left <= 0.3 * room), default=0.0)
    rows, notes = [], []
    for place, (line, pair) in enumerate(zip(chain.lines, sides, strict=True), 1):
        remark = line.result.step.remark
        # A letter of a tag is under 0.45 em wide, and its number takes 3 em.
        word = "" if line.result.verdict is Verdict.PROVED else line.word
        beside = 0.45 * len(plain(remark) + word) < room - 3
        *above, last = _rows(*pair, column, room) if pair else [r"&\text{(see below)}"]
        tag = _tag(line, remark * beside, numbered=place == len(chain.lines))
        row_break = " \\\\*\n" if len(above) < _ROWS_TOGETHER else " \\\\\n"
        rows.append(row_break.join([*above, f"{last} {tag}"]))
        said = [tex_code(line.right)] * (pair is None) + [_message(remark)] * (not beside)
        said += _doubts(line) if line.in_doubt else []
        if said:
            notes.append(f"Step {place}: " * (len(chain.lines) > 1) + " ".join(said))
    for lead, text in chain.remarks:
        notes.append(f"{lead.capitalize()} {_message(text).rstrip('.')}.")
    number = rf"\refstepcounter{{equation}}\label{{{key}:{chain.label}}}"
    return "".join(
        [
            # Outside a paragraph, the label would make an empty line of its own.
            f"{number}%\n" if in_paragraph else f"\\par{number}\\noindent\n",
            # What qualifies a verdict stays on its page.
            "\\begingroup\\postdisplaypenalty=10000\n" * bool(notes),
            # A check of the paper that inputs this fragment must not take it for new claims.
            "% olsproof: skip\n\\begin{align*}\n",
            " \\\\\n".join(rows),
            "\n\\end{align*}\n",
            *(f"{{\\small\\leftskip=2em\\noindent {note}\\par}}\n" for note in notes),
            "\\endgroup\\smallskip\n" * bool(notes),
        ]
    )


def _sides(line: Line, room: float) -> tuple[Row, Row] | None:
    """None if the step cannot be set: malformed, with an unknown command, or beyond breaking."""
    try:
        sides = parse(line.left), parse(line.right)
        tex_row(sides[0] + sides[1])
    except MalformedError:
        return None
    fits = all(width(row) <= room for side in sides for row in broken(side, 0.7 * room))
    return sides if fits else None


def _rows(left: Row, right: Row, column: float, room: float) -> list[str]:
    """Aligned at the sign, unless the left side is so wide that it must start in that column."""
    if width(left) > column and width(left + right) <= room - column:
        return [f"&{tex_row(left + right)}"]
    rights = _continued(broken(right, room - column - 1))
    if width(left) > column:
        return [*_continued(broken(left, room - column)), *rights]
    return [f"{tex_row(left)} {rights[0]}".lstrip(), *rights[1:]]


def _continued(rows: Sequence[Row]) -> list[str]:
    return [("&\\quad " if place else "&") + tex_row(row) for place, row in enumerate(rows)]


def _tag(line: Line, remark: str, numbered: bool) -> str:
    """Only a proved step has a tick. Every other says in a word what it is."""
    reason = rf"{_message(remark)}\enspace " if remark else ""
    if line.result.verdict is Verdict.PROVED:
        text = rf"{reason}$\checkmark$"
    elif line.in_doubt:
        text = rf"{reason}\textbf{{{'only tested' if line.word == 'tested' else line.word}}}"
    else:
        text = rf"\emph{{{line.word}}}" + f": {_message(remark)}" * bool(remark)
    number = r"(\theequation)" if numbered else r"\phantom{(\theequation)}"
    return rf"\tag*{{{{\footnotesize {text}}}\enspace{number}}}"


def _doubts(line: Line) -> list[str]:
    result = line.result
    verdict = rf"\textbf{{{verdict_words(result).capitalize()}}}"
    said = [f"{verdict}{_message(reason_words(result)).rstrip('.')}."]
    return said if result.echoes else said + [_message(sentence) for sentence in evidence(result)]
