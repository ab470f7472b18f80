"""Time olsproof, and print a Markdown table. With no name, everything is timed.

Run `python -m benchmarks.speed` in the checkout, on Linux, with the `test` extra installed. One
"import" is the time of `python -c "import sympy"`, measured beside each row.
"""

import compileall
import tempfile
from pathlib import Path

import click

import olsproof
from benchmarks.interfaces import interfaces
from benchmarks.shapes import shapes
from benchmarks.targets import book, cases, editor, jobs, race, start, usage
from benchmarks.timing import Bench

MEASURES = {
    measure.__name__: measure
    for measure in (race, start, usage, cases, editor, book, jobs, interfaces, shapes)
}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(MEASURES)))
@click.option("--repeats", default=5, show_default=True, help="Runs, of which the median counts.")
@click.option("--cpu", is_flag=True, help="Count processor time, except in race, editor and jobs.")
def main(names: tuple[str, ...], repeats: int, cpu: bool) -> None:
    # An installed package has its bytecode, and a checkout may not.
    compileall.compile_dir(Path(olsproof.__file__).parent, quiet=1)
    click.echo("| measure | result | must reach | aim |\n|---|---|---|---|")
    for name in names or MEASURES:
        with tempfile.TemporaryDirectory() as folder:
            for row in MEASURES[name](Bench(Path(folder), repeats, cpu)):
                click.echo(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
