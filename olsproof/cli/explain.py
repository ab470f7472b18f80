"""`olsproof explain`."""

from pathlib import Path

import click

from olsproof.cli.options import completing, targets, use_option
from olsproof.language.derivation import Derivation, InputError
from olsproof.read import library
from olsproof.settings import find_settings

place_argument = click.argument(
    "place", metavar="NAME|PATH[:LINE]", shell_complete=completing(library.names)
)


def load_place(place: str, use: tuple[str, ...]) -> tuple[Derivation, int | None]:
    """The one document that `NAME|PATH[:LINE]` names, and the line."""
    name, _, digits = place.rpartition(":")
    has_line = bool(name) and digits.isdecimal() and not Path(place).exists()
    name = name if has_line else place
    if Path(name).is_dir():
        raise click.UsageError(f"{name} is a folder; name one document in it.")
    (target,) = targets([name], use, find_settings(Path()))
    derivation = target.load()
    if derivation.errors:
        raise InputError(derivation.errors[0])
    return derivation, int(digits) if has_line else None


@click.command(short_help="Say which rules, theorems and assumptions each result needs.")
@place_argument
@use_option
@click.option("-v", "--verbose", is_flag=True, help="Explain every result in full.")
@click.pass_context
def explain(ctx: click.Context, place: str, use: tuple[str, ...], verbose: bool) -> None:
    """Say which rules, theorems and assumptions each result needs.

    Each assumption is dropped in turn, and the result is judged again. With a LINE, the steps on
    that line are explained in full. The exit status is that of `check` on the results shown.
    """
    from olsproof import api
    from olsproof.report.explanation import details, overview
    from olsproof.report.terminal import echo, terminal_width
    from olsproof.verdicts import FileReport, Report

    derivation, line = load_place(place, use)
    explanation = api.why(derivation, line)
    if not explanation.grounds:
        echo("There is no claim to explain; `olsproof check` says what was read.")
    else:
        echo((details if verbose or line else overview)(explanation, terminal_width()))
    results = tuple(item.result for item in explanation.grounds)
    ctx.exit(Report((FileReport(derivation, results),)).exit_status())
