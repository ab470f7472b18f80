"""`olsproof check`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from olsproof.cli.options import Target, allow_option, completing, targets, use_option
from olsproof.cli.progress import Bar
from olsproof.read import library
from olsproof.read.files import STANDARD_INPUT
from olsproof.settings import find_settings

if TYPE_CHECKING:
    from olsproof.report.summary import Summary
    from olsproof.verdicts import FileReport


@dataclass(frozen=True)
class Output:
    """How results are written."""

    format: str
    allow: tuple[str, ...]
    verbose: bool
    reading: bool

    def render(self, file: FileReport) -> tuple[str, Summary]:
        from olsproof.report import github, json, summary, text

        if self.format == "json":
            written = json.file_json(file, self.reading)
        elif self.format == "github":
            written = github.file_annotations(file, self.allow)
        else:
            written = text.file_text(file, self.allow, self.verbose, self.reading)
        return written, summary.Summary.of(file, self.allow)


def check_and_print(documents: Sequence[Target], output: Output, jobs: int | None = None) -> int:
    """Print each document's results as they come, then the summary. Returns the exit status."""
    from olsproof.cli.runner import run
    from olsproof.report.json import report_json
    from olsproof.report.summary import Summary, summary_text
    from olsproof.report.terminal import echo

    bar, held, summaries = Bar(len(documents)), [], []
    with closing(run(documents, output.render, bar, jobs)) as files:
        for written, summary in files:
            summaries.append(summary)
            if output.format == "json":
                held.append(written)
            elif written:
                bar.hide()
                echo(written.removesuffix("\n"))
    total = Summary.total(summaries)
    status = total.exit_status(output.allow)
    is_json = output.format == "json"
    echo(report_json(held, total, status) if is_json else summary_text(total, output.verbose))
    return status


@click.command(short_help="Check documents, or the built-in library.")
@click.argument(
    "names", nargs=-1, metavar="[PATH|NAME]...", shell_complete=completing(library.names)
)
@use_option
@allow_option
@click.option(
    "--format",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    help="For people (the default), for programs, or as annotations for GitHub Actions.",
)
@click.option("-v", "--verbose", is_flag=True, help="Show every step, with its conditions.")
@click.option("--show-reading", is_flag=True, help="Show every step fully bracketed, with shapes.")
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Check files in N processes. By default, as many as pay.",
)
@click.option(
    "--stdin-name", default=STANDARD_INPUT, metavar="PATH", help="The file that `-` stands for."
)
@click.option("--force-exclude", is_flag=True, help="Skip excluded files even if they are named.")
@click.option("-w", "--watch", is_flag=True, help="Check again whenever a file changes.")
@click.pass_context
def check(
    ctx: click.Context,
    names: tuple[str, ...],
    use: tuple[str, ...],
    allow: tuple[str, ...],
    format: str,
    verbose: bool,
    show_reading: bool,
    jobs: int | None,
    stdin_name: str,
    force_exclude: bool,
    watch: bool,
) -> None:
    """Check every displayed step in files, folders, built-in derivations or standard input (-).

    With no argument, check the built-in library.

    \b
    Exit status:
      0  every claim is proved, expected or allowed
      1  a step is refuted or invalid, or an `expect` is not met
      2  a wrong call, an unreadable file, or a statement that cannot be understood
      3  a step is only tested or unchecked, or there are no claims
    """

    def plan() -> tuple[list[Target], Output]:
        settings = find_settings(Path())
        documents = targets(names, use, settings, stdin_name)
        if force_exclude:
            documents = [target for target in documents if not settings.excludes(target.name)]
        return documents, Output(format, (*settings.allow, *allow), verbose, show_reading)

    if watch:
        from olsproof.cli.watch import watch as keep_checking

        if "-" in names:
            raise click.UsageError("standard input cannot be watched; name a file or a folder")
        keep_checking(names, plan)
    ctx.exit(check_and_print(*plan(), jobs))
