"""A document that is open in an editor, and what is remembered of it between edits."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

from olsproof import api
from olsproof.language.derivation import Derivation, Display, InputError
from olsproof.settings import find_settings
from olsproof.verdicts import FileReport


class Overtaken(Exception):
    """The text has changed since its check began."""


@dataclass
class Buffer:
    path: str
    use: tuple[str, ...]
    text: str  # the latest, which another thread may replace at any time
    version: int | None
    allow: tuple[str, ...] = ()
    _read: tuple[str, Derivation] | None = None
    # By the display's identity, which the report keeps alive; and whether it has had its advice.
    _checked: dict[int, tuple[FileReport, bool]] = field(default_factory=dict)

    def check(self, text: str, advised: bool) -> FileReport:
        """Display by display, so that an edit can cut it short and lose nothing."""
        self._go_on(text)
        if self._read is None or self._read[0] is not text:
            self._read = text, self._derivation(text)
        derivation = self._read[1]
        parts = [self._part(derivation, display, text, advised) for display in derivation.displays]
        self._checked = {id(d): self._checked[id(d)] for d in derivation.displays}
        results = tuple(result for part in parts for result in part.results)
        return FileReport(derivation, results, tuple(d for part in parts for d in part.unmet))

    def forget_files(self) -> None:
        self._read = None

    def _derivation(self, text: str) -> Derivation:
        try:
            settings = find_settings(Path(self.path).parent)
        except InputError as error:
            return Derivation(self.path, self.path, (), (error.problem,))
        if settings.excludes(self.path):
            return Derivation(self.path, self.path, ())
        self.allow = settings.allow
        return api.read(self.path, (*settings.use, *self.use), text)

    def _part(self, whole: Derivation, display: Display, text: str, advised: bool) -> FileReport:
        known = self._checked.get(id(display))
        if known is None or known[1] < advised:
            self._go_on(text)
            report = api.check_file(replace(whole, blocks=(display,)), advise=advised)
            known = self._checked[id(display)] = report, advised
        return known[0]

    def _go_on(self, text: str) -> None:
        if text is not self.text:
            raise Overtaken
