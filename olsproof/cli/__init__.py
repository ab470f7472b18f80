"""The command line: one module a command. Each imports the engine only once it runs."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import click

from olsproof.cli.check import check
from olsproof.cli.completion import completion
from olsproof.cli.explain import explain
from olsproof.cli.export import export
from olsproof.cli.init import init
from olsproof.cli.library import list_library
from olsproof.cli.lsp import lsp
from olsproof.cli.plot import plot
from olsproof.cli.show import show
from olsproof.language.derivation import InputError

# What a shell reports of a program that these signals end.
INTERRUPTED, PIPE_CLOSED = 130, 141


class Commands(click.Group):
    """Ends every command without a traceback on bad input, Ctrl-C or a closed pipe."""

    def invoke(self, ctx: click.Context) -> Any:
        # Modules and nodes live until the end: looking for garbage among them is wasted time.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            # Python flushes the stream again on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(PIPE_CLOSED)
        except InputError as error:
            from olsproof.report.terminal import echo
            from olsproof.report.text import problem_text

            echo(problem_text(error.problem), err=True)
            ctx.exit(2)
        except (click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except Exception as error:  # a traceback would exit with 1, which says "a step is wrong"
            click.echo(f"olsproof failed; please report it: {error!r}", err=True)
            ctx.exit(2)


@click.group(
    "olsproof",
    cls=Commands,
    commands=[check, completion, explain, export, init, list_library, lsp, plot, show],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="olsproof", message="%(package)s %(version)s")
def main() -> None:
    """Verify derivations of least-squares theory, as they are written in Markdown or LaTeX.

    \b
      olsproof show unbiasedness                     read a built-in derivation
      olsproof check notes.tex --use linear-model    check your own notes
      olsproof init notes.tex                        get the statements to start from
    """
