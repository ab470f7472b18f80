"""`olsproof show`."""

from pathlib import Path

import click

from olsproof.cli.options import completing, part_option, targets, use_option
from olsproof.read import library
from olsproof.settings import find_settings


@click.command(short_help="Print a derivation to read, with its verdicts.")
@click.argument("name", metavar="NAME|PATH", shell_complete=completing(library.names))
@use_option
@part_option
@click.pass_context
def show(ctx: click.Context, name: str, use: tuple[str, ...], part: str | None) -> None:
    """Print a derivation to read, with reasons, conditions and verdicts.

    The exit status is that of `check`, except that a document without claims passes.
    """
    from olsproof import api
    from olsproof.report.outline import outline
    from olsproof.report.page import page
    from olsproof.report.summary import Summary
    from olsproof.report.terminal import echo, terminal_width

    settings = find_settings(Path())
    summaries = []
    for target in targets([name], use, settings):
        shown = outline(api.check_file(target.load()), part)
        echo(page(shown, terminal_width()))
        summaries.append(Summary.of(shown.report, settings.allow))
    ctx.exit(Summary.total(summaries).exit_status(["empty"]))
