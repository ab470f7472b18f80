"""`olsproof lsp`, through pygls's client. One server answers all the tests."""

import asyncio
import sys
from collections import defaultdict
from contextlib import contextmanager

import pytest
from click.testing import CliRunner
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from olsproof.cli import main

HEAD = "<!-- olsproof: let a, b \\in \\mathbb{R} -->\n\n"
RIGHT = "$$ (a - b)^2 = a^2 - 2ab + b^2 $$\n"
WRONG = "$$ (a - b)^2 = a^2 + 2ab + b^2 $$\n"


class Editor:
    def __init__(self, runner):
        self.runner, self.versions = runner, defaultdict(int)
        self.published = defaultdict(asyncio.Queue)
        self.client = LanguageClient("editor", "1")

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self.published[params.uri].put_nowait(params)

    def wait(self, request, *arguments):
        async def answer():
            return await asyncio.wait_for(request(*arguments), 120)

        return self.runner.run(answer())

    def diagnostics(self, uri):
        while (params := self.wait(self.published[uri].get)).version != self.versions[uri]:
            pass
        return list(params.diagnostics)

    def open(self, path, text):
        item = types.TextDocumentItem(path.as_uri(), "markdown", 0, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return self.diagnostics(item.uri)

    def type(self, path, *texts):
        uri = path.as_uri()
        for text in texts:
            self.versions[uri] += 1
            document = types.VersionedTextDocumentIdentifier(self.versions[uri], uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(document, [change])
            )
        return self.diagnostics(uri)

    def hover(self, path, line, column):
        document = types.TextDocumentIdentifier(path.as_uri())
        params = types.HoverParams(document, types.Position(line, column))
        return self.wait(self.client.text_document_hover_async, params)

    def fixes(self, path, span):
        document = types.TextDocumentIdentifier(path.as_uri())
        params = types.CodeActionParams(document, span, types.CodeActionContext([]))
        return self.wait(self.client.text_document_code_action_async, params)


@contextmanager
def connected():
    with asyncio.Runner() as runner:
        editor = Editor(runner)
        client = editor.client
        editor.wait(client.start_io, sys.executable, "-m", "olsproof", "lsp")
        editor.wait(client.initialize_async, types.InitializeParams(types.ClientCapabilities()))
        client.initialized(types.InitializedParams())
        yield editor
        editor.wait(client.shutdown_async, None)
        client.exit(None)
        editor.wait(client.stop)


@pytest.fixture(scope="module")
def editor():
    with connected() as editor:
        yield editor


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my notes.md"


def utf16(text, span):
    """The text before a range of one line, in it and after it, as an editor counts."""
    lines = text.split("\n")
    units = lines[span.start.line].encode("utf-16-le")
    start, end = 2 * span.start.character, 2 * span.end.character
    before, inside, after = (
        part.decode("utf-16-le") for part in (units[:start], units[start:end], units[end:])
    )
    above, below = lines[: span.start.line], lines[span.start.line + 1 :]
    return "\n".join([*above, before]), inside, "\n".join([after, *below])


def test_diagnostics_follow_the_typing(editor, path):
    assert editor.open(path, HEAD + RIGHT) == []
    (found,) = editor.type(path, HEAD + WRONG)
    assert (found.code, found.severity, found.range.start.line) == ("refuted", 1, 2)
    assert "counterexample" in found.message
    assert editor.type(path, *(HEAD + RIGHT[:end] for end in range(len(RIGHT) + 1))) == []
    assert not path.exists()


def test_a_changed_statement_changes_the_verdicts_below(editor, path):
    claim = "\n$$ \\sqrt{a^2} = a $$\n"
    assert editor.open(path, "<!-- olsproof: let a > 0 -->\n" + claim) == []
    assert [found.code for found in editor.type(path, HEAD + claim)] == ["refuted"]


def test_hover_gives_the_verdict_and_the_reading(editor, path):
    editor.open(path, HEAD + "$$ (a + b)^2 = (b + a)^2 = a^2 $$\n")
    first, second = (editor.hover(path, 2, column).contents.value for column in (5, 29))
    assert "proved" in first
    assert "read as" in first
    assert "refuted" in second
    assert editor.hover(path, 0, 3) is None


@pytest.mark.parametrize("before", ["", "𝔼 😀 é\x0c "])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_quick_fix_repairs_the_step(editor, path, before, newline):
    text = (HEAD + before + WRONG).replace("\n", newline)
    (found,) = editor.open(path, text)
    assert utf16(text, found.range)[1] == WRONG.strip("$ \n")
    (fix,) = editor.fixes(path, found.range)
    (edit,) = fix.edit.changes[path.as_uri()]
    start, _, end = utf16(text, edit.range)
    assert editor.type(path, start + edit.new_text + end) == []


def test_saving_a_used_file_checks_its_users_again(editor, path):
    statements = path.with_name("statements.md")
    statements.write_text("<!-- olsproof: let a > 0 -->")
    assert editor.open(path, "<!-- olsproof: use statements.md -->\n$$ |a| = a $$") == []
    statements.write_text(HEAD)
    saved = types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(statements.as_uri()))
    editor.client.text_document_did_save(saved)
    assert [found.code for found in editor.diagnostics(path.as_uri())] == ["refuted"]


def test_the_project_s_settings_apply(editor, path):
    path.with_name("olsproof.toml").write_text('models = ["linear-model"]')
    assert editor.open(path, r"$$ X^\top X \succeq 0 $$") == []


def test_bad_settings_are_a_diagnostic(editor, path):
    path.with_name("olsproof.toml").write_text("model = 1")
    (found,) = editor.open(path, RIGHT)
    assert "unknown setting `model`" in found.message


def test_without_pygls_the_command_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    result = CliRunner().invoke(main, ["lsp"])
    assert result.exit_code == 2
    assert "`lsp` extra" in result.stderr
