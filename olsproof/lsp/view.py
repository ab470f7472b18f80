"""A checked document in the terms of the Language Server Protocol."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from lsprotocol import types
from pygls.workspace import PositionCodec

from olsproof.language.derivation import Position, Problem, Step
from olsproof.report.findings import Finding, findings, place
from olsproof.report.messages import plain
from olsproof.report.text import message, reading
from olsproof.verdicts import FAULTS, FileReport, Result, Verdict

Severity = types.DiagnosticSeverity
_SEVERITIES = {
    **dict.fromkeys(FAULTS, Severity.Error),
    Verdict.TESTED: Severity.Warning,
    Verdict.UNCHECKED: Severity.Information,
}


@dataclass(frozen=True)
class View:
    uri: str
    text: str
    report: FileReport
    allow: tuple[str, ...]
    codec: PositionCodec  # columns count UTF-16 units, unless the editor asks for others

    def diagnostics(self) -> list[types.Diagnostic]:
        """A step of an included file shows in that file; an error there affects this one too."""
        return [
            self._problem(found) if isinstance(found, Problem) else self._finding(found)
            for found in findings(self.report, self.allow)
            if isinstance(found, Problem) or self._is_here(found.result.step.position)
        ]

    def hover(self, at: types.Position) -> types.Hover | None:
        """Of the step under the cursor, or else the nearest on its line."""
        near = list(self._results_in(types.Range(at, at)))
        if not near:
            return None
        result = min(near, key=lambda result: _distance(self._span(result.step), at))
        text = f"{message(result)}\n{reading(result.step)}".strip()
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        content = types.MarkupContent(types.MarkupKind.Markdown, f"{fence}text\n{text}\n{fence}")
        return types.Hover(content, self._span(result.step))

    def quick_fixes(self, within: types.Range) -> list[types.CodeAction]:
        fixes: dict[str, types.CodeAction] = {}
        for result in self._results_in(within):
            repair = result.repair
            if repair and self._is_here(repair.side.start):
                span = types.Range(self._point(repair.side.start), self._point(repair.side.end))
                edit = types.TextEdit(span, repair.text)
                new = " ".join(repair.text.split())
                fixes[repr(edit)] = types.CodeAction(
                    title=f"Change to {new} ({plain(repair.description)})",
                    kind=types.CodeActionKind.QuickFix,
                    diagnostics=[self._finding(Finding(result))],
                    edit=types.WorkspaceEdit({self.uri: [edit]}),
                )
        return list(fixes.values())

    def _results_in(self, within: types.Range) -> Iterator[Result]:
        for result in self.report.results:
            start, end = _ends(result.step)
            overlaps = start.line - 1 <= within.end.line and within.start.line <= end.line - 1
            if overlaps and self._is_here(start):
                yield result

    def _finding(self, finding: Finding) -> types.Diagnostic:
        verdict = finding.result.verdict
        return types.Diagnostic(
            self._span(finding.result.step),
            message(finding),
            _SEVERITIES[verdict],
            code=verdict.value,
            source="olsproof",
        )

    def _problem(self, problem: Problem) -> types.Diagnostic:
        position, text = problem.position, plain(problem.message)
        if not self._is_here(position):
            position, text = Position(position.path, 1), f"{place(position)}: {text}"
        span = self._rest_of_line(position)
        return types.Diagnostic(span, text, Severity.Error, code="error", source="olsproof")

    def _is_here(self, position: Position) -> bool:
        return position.path == self.report.derivation.path and position.cell is None

    def _span(self, step: Step) -> types.Range:
        start, end = _ends(step)
        if start == end:
            return self._rest_of_line(start)
        return types.Range(self._point(start), self._point(end))

    def _rest_of_line(self, position: Position) -> types.Range:
        end = Position(position.path, position.line, len(self.text))
        return types.Range(self._point(position), self._point(end))

    def _point(self, position: Position) -> types.Position:
        line = min(max(position.line, 1), len(self._lines)) - 1
        # The reader drops a byte-order mark; the editor may count it.
        column = position.column + (line == 0 and self.text.startswith("\ufeff"))
        return types.Position(line, self.codec.client_num_units(self._lines[line][:column]))

    @cached_property
    def _lines(self) -> list[str]:
        # Unlike `str.splitlines`, the protocol does not end a line at a form feed.
        return re.split(r"\r\n?|\n", self.text)


def _ends(step: Step) -> tuple[Position, Position]:
    """A step that continues another starts at its sign."""
    if step.sides is None:
        return step.position, step.position
    left, right = step.sides
    return step.position if step.continues else left.start, right.end


def _distance(span: types.Range, at: types.Position) -> int:
    if span.start <= at <= span.end:
        return 0
    return abs(at.character - (span.start if at < span.start else span.end).character)
