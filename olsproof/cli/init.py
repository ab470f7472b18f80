"""`olsproof init`."""

from pathlib import Path

import click

from olsproof.cli.options import use_option
from olsproof.settings import find_settings


@click.command(short_help="Print the statements to start from for a document.")
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@use_option
def init(file: str, use: tuple[str, ...]) -> None:
    """Print the statements to start from for FILE, with each guess marked. FILE is not changed."""
    from olsproof.read.init import starting_statements
    from olsproof.report.terminal import echo, paint

    statements = starting_statements(file, (*find_settings(Path()).use, *use))
    echo("\n".join(map(paint, statements.splitlines())))
