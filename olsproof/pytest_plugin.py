"""`pytest --olsproof`: each step of a document is a test.

Every pytest run loads this module, so it imports the rest of olsproof only once it is switched on.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from olsproof.testing import Case


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("olsproof")
    collect = "collect each step of Markdown, LaTeX and notebook documents as a test"
    group.addoption("--olsproof", action="store_true", help=collect)
    parser.addini("olsproof", collect, type="bool", default=False)
    group.addoption(
        "--olsproof-use",
        action="append",
        default=[],
        metavar="MODEL|FILE",
        help="put a model, or a file of statements or macros, in force first",
    )
    group.addoption(
        "--olsproof-allow",
        action="append",
        default=[],
        choices=["tested", "unchecked"],
        help="skip the steps with this verdict instead of failing them",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "olsproof: a step of a document")
    if config.getoption("olsproof") or config.getini("olsproof"):
        config.pluginmanager.register(Documents(config), "olsproof-documents")


class Documents:
    """Finds the documents that `olsproof check` would find, given pytest's arguments."""

    def __init__(self, config: pytest.Config) -> None:
        from olsproof.language.derivation import InputError
        from olsproof.settings import find_settings

        self.config = config
        try:
            self.settings = find_settings(config.invocation_params.dir)
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
        self.use = (*self.settings.use, *config.getoption("olsproof_use"))
        self.allow = (*self.settings.allow, *config.getoption("olsproof_allow"))

    @cached_property
    def paths(self) -> set[Path]:
        from olsproof.read.documents import documents_in
        from olsproof.read.files import DOCUMENTS

        found: set[Path] = set()
        for argument in self.config.args:
            path = self.config.invocation_params.dir / argument.partition("::")[0]
            if path.is_dir():
                found.update(p for p in documents_in(path) if not self.settings.excludes(p))
            elif path.suffix.lower() in DOCUMENTS:
                found.add(path)
        return {Path(os.path.normpath(path)) for path in found}

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Document | None:
        if file_path not in self.paths:
            return None
        return Document.from_parent(parent, path=file_path, documents=self)


class Document(pytest.File):
    def __init__(self, *, documents: Documents, **options: Any) -> None:
        super().__init__(**options)
        self.documents = documents

    def collect(self) -> Iterator[StepItem]:
        from olsproof import api, testing

        derivation = api.read(os.path.relpath(self.path), self.documents.use)
        for case in testing.cases(derivation):
            yield StepItem.from_parent(self, name=case.id, case=case, allow=self.documents.allow)


class StepItem(pytest.Item):
    def __init__(self, *, case: Case, allow: tuple[str, ...], **options: Any) -> None:
        super().__init__(**options)
        self.case, self.allow = case, allow
        self.file = Path(case.position.path).absolute()  # a chapter, if the document includes it
        self.add_marker("olsproof")
        self.extra_keyword_matches.update([case.section, self.file.name])

    def runtest(self) -> None:
        if failure := self.case.failure(self.allow):
            pytest.fail(failure, pytrace=False)
        if self.case.undecided:
            # Allowed is not proved, and must not look like it.
            reason = self.case.failure().partition("\n")[0]
            raise pytest.skip.Exception(reason, _use_item_location=True)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.file, max(self.case.position.line - 1, 0), self.name
