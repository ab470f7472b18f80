"""`olsproof export`."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

import click

from olsproof.cli.options import allow_option, completing, part_option, targets, use_option
from olsproof.language.derivation import InputError, Position, Problem
from olsproof.read import library
from olsproof.settings import find_settings


@click.command(short_help="Write derivations with their verdicts as LaTeX or HTML.")
@click.argument(
    "names", nargs=-1, metavar="[NAME|PATH]...", shell_complete=completing(library.names)
)
@click.option(
    "--to",
    type=click.Choice(["latex", "html"]),
    help="The format. By default html if FILE ends in .html, else latex.",
)
@click.option("--standalone", is_flag=True, help="A whole LaTeX document, not a fragment.")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to FILE."
)
@click.option("--check", "compare", is_flag=True, help="Write nothing; fail if FILE is stale.")
@click.option("--force", is_flag=True, help="Replace a FILE that olsproof did not write.")
@part_option
@click.option(
    "--width",
    type=click.FloatRange(min=18),
    metavar="EM",
    help="The width that LaTeX rows must fit: 32 for a fragment by default; 22 for two columns.",
)
@use_option
@allow_option
@click.pass_context
def export(
    ctx: click.Context,
    names: tuple[str, ...],
    to: str | None,
    standalone: bool,
    output: Path | None,
    compare: bool,
    force: bool,
    part: str | None,
    width: float | None,
    use: tuple[str, ...],
    allow: tuple[str, ...],
) -> None:
    """Write derivations with their verdicts as LaTeX, or as one offline HTML page.

    With no argument, export the built-in library. The exit status is that of `check`, and 1 if
    --check finds a stale file.
    """
    from olsproof import api
    from olsproof.report.html import html_page
    from olsproof.report.latex import latex_document, latex_fragment
    from olsproof.report.outline import outline
    from olsproof.report.summary import Summary, summary_text
    from olsproof.report.terminal import echo, paint
    from olsproof.report.text import file_text

    if compare and output is None:
        raise click.UsageError("--check needs the file to compare: add -o FILE.")
    settings = find_settings(Path())
    allow = (*settings.allow, *allow)
    derivations = [target.load() for target in targets(names, use, settings)]
    outlines = [outline(api.check_file(derivation), part) for derivation in derivations]
    if to == "html" or (to is None and output is not None and output.suffix in (".html", ".htm")):
        content = html_page(outlines).encode()
    else:
        content = (latex_document if standalone else latex_fragment)(outlines, width).encode()

    total = Summary.total(Summary.of(each.report, allow) for each in outlines)
    status = total.exit_status(allow)
    if status:
        findings = "".join(file_text(each.report, allow) for each in outlines)
        echo(findings + summary_text(total), err=True)
    if output is None:
        click.echo(content, nl=False)
        ctx.exit(status)
    try:
        old = output.read_bytes() if output.is_file() else None
        if compare and (old or b"").replace(b"\r\n", b"\n") != content:
            state = "missing" if old is None else "stale"
            echo(paint(f"{output}: {state}; run the same command without --check"), err=True)
            ctx.exit(2 if status == 2 else 1)
        if not compare:
            sources = (path for each in derivations for path in (each.path, *each.files))
            _require_replaceable(output, old, sources, force)
            _write(output, content)
    except OSError as error:
        raise _refusal(output, f"cannot write the file: {error.strerror}") from error
    ctx.exit(status)


def _refusal(output: Path, message: str) -> InputError:
    return InputError(Problem(Position(str(output), 0), message))


def _require_replaceable(
    output: Path, old: bytes | None, sources: Iterable[str], force: bool
) -> None:
    from olsproof.report.outline import SIGNATURE

    if old is None:
        return
    if any(Path(source).is_file() and output.samefile(source) for source in sources):
        raise _refusal(output, "this file is a source of the export; choose another name")
    if old.strip() and SIGNATURE.encode() not in old[:200] and not force:
        raise _refusal(output, "olsproof did not write this file; add `--force` to replace it")


def _write(output: Path, content: bytes) -> None:
    """A reader of the file sees the old content or the new, never a part."""
    if output.exists() and not output.is_file():
        output.write_bytes(content)  # a device or a pipe, such as /dev/stdout
        return
    target = output.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
