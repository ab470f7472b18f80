"""`olsproof lsp`."""

from importlib.util import find_spec

import click

from olsproof.cli.options import use_option


@click.command(short_help="Serve an editor, by the Language Server Protocol.")
@use_option
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some clients add it
def lsp(use: tuple[str, ...]) -> None:
    """Serve diagnostics, hovers and quick fixes to an editor, over standard input and output."""
    if find_spec("pygls") is None:
        raise click.UsageError(
            "the language server needs pygls; install olsproof with its `lsp` extra, "
            "as in `pip install '.[lsp]'` in its folder"
        )
    from olsproof.lsp.server import serve

    serve(use)
