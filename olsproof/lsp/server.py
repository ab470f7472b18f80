"""The language server's requests and notifications."""

from __future__ import annotations

import asyncio
import gc
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from olsproof.lsp.buffer import Buffer, Overtaken
from olsproof.lsp.view import View

T = TypeVar("T")

PAUSE = 0.25  # seconds without typing, after which repairs are searched for
_SUFFIXES = {"latex": ".tex", "tex": ".tex"}


class Server(LanguageServer):
    def __init__(self, use: Sequence[str]) -> None:
        super().__init__("olsproof", version("olsproof"), types.TextDocumentSyncKind.Full)
        self.use = tuple(use)
        self.buffers: dict[str, Buffer] = {}
        # The engine's caches want one thread, and the loop must stay free to hear of edits.
        self._engine = ThreadPoolExecutor(1)

    async def in_engine(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._engine, work)

    async def view(self, uri: str, advised: bool, at: types.Range | None = None) -> View | None:
        """Of the document as it is now; None if it is closed, or edited meanwhile."""
        if buffer := self.buffers.get(uri):
            text, codec = buffer.text, self.workspace.position_codec
            lines = range(at.start.line + 1, at.end.line + 2) if at else range(0)
            with suppress(Overtaken):
                report = await self.in_engine(lambda: buffer.check(text, advised, lines))
                if buffer.text is text:
                    return View(uri, text, report, buffer.allow, codec)
        return None

    async def refresh(self, uri: str) -> None:
        """Publish the verdicts at once, and again with repairs and hints once the typing rests."""
        view = await self.view(uri, advised=False)
        if view and await self._publish(view):
            await asyncio.sleep(PAUSE)
            if uri in self.buffers and self.buffers[uri].text is view.text:
                advised = await self.view(uri, advised=True)
                if advised and advised.report.results != view.report.results:
                    await self._publish(advised)

    async def _publish(self, view: View) -> bool:
        found = await self.in_engine(view.diagnostics)
        buffer = self.buffers.get(view.uri)
        if buffer is None or buffer.text is not view.text:
            return False
        self.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(view.uri, found, buffer.version)
        )
        return bool(found)


async def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    path = ls.workspace.get_text_document(item.uri).path
    if not item.uri.startswith("file:"):
        path += _SUFFIXES.get(item.language_id, ".md")
    ls.buffers[item.uri] = Buffer(path, ls.use, item.text, item.version)
    await ls.refresh(item.uri)


async def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    if buffer := ls.buffers.get(uri):
        document = ls.workspace.get_text_document(uri)
        buffer.text, buffer.version = document.source, document.version
        await ls.refresh(uri)


async def _saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    """Any open document may include the saved one, or use its statements."""
    await asyncio.gather(*map(ls.refresh, ls.buffers))


async def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    if buffer := ls.buffers.pop(uri, None):
        buffer.text = ""  # ends a check that is under way
    ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


async def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    at = types.Range(params.position, params.position)
    view = await ls.view(params.text_document.uri, advised=False, at=at)
    return await ls.in_engine(lambda: view.hover(params.position)) if view else None


async def _actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    view = await ls.view(params.text_document.uri, advised=True, at=params.range)
    return await ls.in_engine(lambda: view.quick_fixes(params.range)) if view else []


def serve(use: Sequence[str] = ()) -> None:
    # By default a full collection, which takes longer than five edits, comes every tenth edit.
    gc.set_threshold(20_000, 20, 50)
    server = Server(use)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    quick_fixes = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, quick_fixes)(_actions)
    try:
        server.start_io()
    finally:
        for buffer in server.buffers.values():
            buffer.text = ""
