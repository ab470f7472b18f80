"""The output of `olsproof show`: a derivation to read in a terminal."""

import re

import click

from olsproof.language.derivation import Heading, Prose
from olsproof.report.maths.unicode import to_unicode
from olsproof.report.messages import plain
from olsproof.report.outline import LEGEND, Alert, Chain, Item, Line, Outline, Setting
from olsproof.report.prose import Span, inline, paragraphs
from olsproof.report.summary import tally
from olsproof.report.terminal import GLUE, cells, indented, padded, paint, wrapped
from olsproof.report.text import fault_lines, verdict_style
from olsproof.report.wording import MARKS, reason_words, verdict_words
from olsproof.verdicts import Verdict

_GUTTER = 5  # holds the mark


def page(outline: Outline, width: int) -> str:
    blocks = ["\n".join(_item(item, width)) for item in outline.items]
    ending = wrapped(paint(tally(outline.report), "bold"), width)
    if any(result.verdict is Verdict.PROVED for result in outline.report.results):
        ending += wrapped(paint(f"{MARKS[Verdict.PROVED]} {LEGEND}", "dim"), width)
    return "\n\n".join([*filter(None, blocks), "\n".join(ending)])


def _item(item: Item, width: int) -> list[str]:
    match item:
        case Heading():
            lines = wrapped(paint(click.unstyle(_spans(inline(item.text))), "bold"), width)
            rule = {1: "═", 2: "─"}.get(item.level, "") * max(map(cells, lines))
            return lines + [rule] * bool(rule)
        case Prose():
            lines = []
            for paragraph in paragraphs(item.text):
                margin = f"{paragraph.marker} ".rjust(3 * paragraph.depth) * bool(paragraph.depth)
                first, *rest = wrapped(_spans(paragraph.spans), min(width, 88) - len(margin))
                lines += [""] * bool(lines and not paragraph.marker)
                lines += [margin + first, *indented(rest, len(margin))]
            return lines
        case Setting():
            texts = (f"{paint(lead + ':', 'dim')} {plain(text)}" for lead, text in item.remarks)
            return [line for text in texts for line in _aside(text, width)]
        case Alert():
            return wrapped(f"{paint('error', 'error')}: {plain(item.message)}", width, hang=2)
    return _chain(item, width)


def _spans(spans: list[Span]) -> str:
    pieces = []
    for span in spans:
        text = to_unicode(span.text).replace(" ", GLUE) if span.kind == "formula" else span.text
        text = f"`{text}`" if span.kind == "code" else text
        pieces.append(paint(text, "bold" if span.strong else "italic" if span.emphasis else ""))
    return "".join(pieces)


def _aside(text: str, width: int) -> list[str]:
    return indented(wrapped(text, width - _GUTTER, hang=2), _GUTTER)


def _chain(chain: Chain, width: int) -> list[str]:
    room = width - _GUTTER
    lefts = [cells(to_unicode(line.left)) for line in chain.lines]
    column = max((left for left in lefts if left <= room // 3), default=1)
    formulas = [_formula(line, column, room) for line in chain.lines]
    remarks = [_remark(line) for line in chain.lines]
    # Reasons share a column, as far left as the formulas allow; one that does not fit goes below.
    ends = [cells(rows[-1]) + 3 for rows, text in zip(formulas, remarks, strict=True) if text]
    limit = room - max(map(cells, remarks))
    start = max((end for end in ends if end <= limit), default=0)
    lines = []
    for line, rows, remark in zip(chain.lines, formulas, remarks, strict=True):
        if remark and max(start, cells(rows[-1]) + 3) + cells(remark) <= room:
            rows[-1] = padded(rows[-1] + "   ", start) + paint(remark, "dim")
        elif remark:
            at = max(0, min(start or room, room - cells(remark)))
            rows += indented(wrapped(paint(remark, "dim"), room - at), at)
        result = line.result
        mark = padded("  " + paint(MARKS[result.verdict], verdict_style(result)), _GUTTER)
        lines += [mark + rows[0], *indented(rows[1:], _GUTTER)]
        if line.in_doubt:
            verdict = paint(verdict_words(result), verdict_style(result))
            lines += _aside(verdict + plain(reason_words(result)), width)
            lines += [] if result.echoes else indented(fault_lines(result, room), _GUTTER)
    for lead, text in chain.remarks:
        lines += _aside(paint(f"{lead} {plain(text)}", "dim"), width)
    return lines


def _remark(line: Line) -> str:
    remark = plain(line.result.step.remark)
    if MARKS[line.result.verdict]:
        return remark
    return f"{line.word}: {remark}" if remark else line.word


def _formula(line: Line, column: int, room: int) -> list[str]:
    left = paint(to_unicode(line.left))
    if line.result.step.relation is None:
        return wrapped(paint(to_unicode(line.right)), room, hang=2)
    # The empty group keeps the sign between two operands, and so keeps its spaces.
    right = _glued(paint(to_unicode("{} " + line.right)))
    if cells(left) > column and cells(left) + 1 + cells(right) <= room:
        return wrapped(f"{left} {right}", room)
    first, *rest = wrapped(right, room - column - 1, hang=2)
    if cells(left) > column:
        return [*wrapped(_glued(left), room, hang=2), *indented([first, *rest], column + 1)]
    return [" " * (column - cells(left)) + f"{left} {first}", *indented(rest, column + 1)]


def _glued(formula: str) -> str:
    """A line may break only before a plus or a minus."""
    return re.sub(r" (?![+−] )", GLUE, formula)
