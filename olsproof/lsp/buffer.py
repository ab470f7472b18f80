"""A document that is open in an editor."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

from olsproof import api
from olsproof.language.derivation import Derivation, InputError, Problem
from olsproof.lsp.passages import Memory
from olsproof.read.documents import read_source
from olsproof.settings import find_settings
from olsproof.verdicts import FileReport


class Overtaken(Exception):
    """The text has changed since its check began."""


@dataclass
class Buffer:
    path: str
    use: tuple[str, ...]
    text: str  # the latest, which another thread may replace at any time
    version: int | None = None
    allow: tuple[str, ...] = ()
    _memory: Memory = field(default_factory=Memory)

    def check(self, text: str, advised: bool = False, lines: range = range(0)) -> FileReport:
        """A report of the displays that need attention, and of those on `lines`.

        It goes display by display, so that an edit can cut it short and lose nothing.
        """
        self._go_on(text)
        empty = Derivation(self.path, self.path, ())
        try:
            settings = find_settings(Path(self.path).parent)
        except InputError as error:
            return FileReport(replace(empty, errors=(error.problem,)), ())
        if settings.excludes(self.path):
            return FileReport(empty, ())
        self.allow = settings.allow
        source = read_source(self.path, use=(*settings.use, *self.use), text=text)
        passages, errors = self._memory.read(source, lines)
        parts: list[FileReport] = []
        for passage in passages:
            if passage.report is None or passage.advised < advised:
                self._go_on(text)
                names = (*passage.context.statements, *passage.stated) if advised else ()
                part = replace(empty, blocks=(*names, *passage.displays))
                try:
                    passage.report, passage.advised = api.check_file(part, advise=advised), advised
                except Exception as error:  # a fault of ours must not hide the other displays
                    message = f"olsproof failed here; please report it: `{error!r}`"
                    errors.append(Problem(passage.start, message))
            parts += [passage.report] if passage.report else []
            errors += passage.errors
        return FileReport(
            replace(empty, errors=tuple(errors)),
            tuple(result for part in parts for result in part.results),
            tuple(display for part in parts for display in part.unmet),
        )

    def _go_on(self, text: str) -> None:
        if text is not self.text:
            raise Overtaken
