"""`olsproof plot`."""

import json
from collections.abc import Sequence
from importlib.util import find_spec
from math import isfinite
from pathlib import Path
from typing import Any

import click

from olsproof.cli.explain import load_place
from olsproof.cli.options import completing, use_option
from olsproof.language.derivation import InputError, Position, Problem
from olsproof.read import library

FORMS = ("png", "svg", "pdf")


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e100


def _is_column(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(map(_is_number, value))


def _is_matrix(value: Any) -> bool:
    rows = value if isinstance(value, list) else []
    return bool(rows) and all(_is_column(row) and len(row) == len(rows[0]) for row in rows)


def _values(ctx: click.Context, param: click.Parameter, texts: Sequence[str]) -> dict[str, Any]:
    values = {}
    for text in texts:
        name, _, written = text.partition("=")
        try:
            values[name] = json.loads(written)
        except (ValueError, RecursionError):
            values[name] = None
        if not any(test(values[name]) for test in (_is_number, _is_column, _is_matrix)):
            raise click.BadParameter(
                f"{text!r} is not like n=20, 'beta=[1,0.5]' or 'X=[[1,0],[1,2]]'"
            )
    return values


def _sweep(
    ctx: click.Context, param: click.Parameter, text: str | None
) -> tuple[str, float, float] | None:
    if text is None:
        return None
    name, _, ends = text.partition("=")
    try:
        low, high = map(float, ends.split(":"))
    except ValueError:
        low = high = 0.0
    if not (low < high and isfinite(high - low)):
        raise click.BadParameter(f"{text!r} is not like beta=-3:3, with the lower end first")
    return name, low, high


@click.command(short_help="Draw a simulation of a step, or the curve of a formula.")
@click.argument("place", metavar="NAME|PATH:LINE", shell_complete=completing(library.names))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write: .png, .svg or .pdf.",
)
@use_option
@click.option(
    "--set",
    "values",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_values,
    help="Fix a size, scalar, vector or matrix. May be repeated.",
)
@click.option(
    "--vary",
    "sweep",
    metavar="NAME=LOW:HIGH",
    callback=_sweep,
    help="Draw the step's right side as this scalar moves.",
)
@click.option(
    "--formula", metavar="LATEX", help="With --vary, draw this instead of the right side."
)
@click.option(
    "--draws",
    type=click.IntRange(100, 200_000),
    default=20_000,
    show_default=True,
    help="How many samples to simulate.",
)
def plot(
    place: str,
    output: Path,
    use: tuple[str, ...],
    values: dict[str, Any],
    sweep: tuple[str, float, float] | None,
    formula: str | None,
    draws: int,
) -> None:
    """Draw the sampling distribution behind a step about a mean, a variance or a law, beside what
    the step claims. With --vary, draw the curve of a scalar formula.

    A simulation is a picture, never a verdict.
    """
    form = output.suffix.lower().removeprefix(".")
    if form not in FORMS:
        raise click.UsageError(f"the name {str(output)!r} must end in .png, .svg or .pdf.")
    if formula is not None and sweep is None:
        raise click.UsageError("--formula needs --vary, to say which parameter moves.")
    if find_spec("matplotlib") is None:
        raise click.UsageError(
            "plots need matplotlib; install olsproof with its `plot` extra, "
            "as in `pip install '.[plot]'` in its folder"
        )
    derivation, line = load_place(place, use)
    if line is None:
        raise click.UsageError(
            f"add the step's line, as in {place}:12; `olsproof explain` lists lines."
        )

    from olsproof.plot import request

    content = request.plot(derivation, line, form, values, sweep, formula, draws)
    try:
        output.write_bytes(content)
    except OSError as error:
        message = f"cannot write the file: {error.strerror}"
        raise InputError(Problem(Position(str(output), 0), message)) from error
