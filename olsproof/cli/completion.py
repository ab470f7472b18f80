"""`olsproof completion`."""

import click
from click.shell_completion import shell_complete


@click.command(short_help="Print the script that completes commands in a shell.")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands and names in a shell.

    \b
      eval "$(olsproof completion bash)"    in ~/.bashrc, and likewise in ~/.zshrc
      olsproof completion fish | source     in ~/.config/fish/config.fish
    """
    shell_complete(ctx.find_root().command, {}, "olsproof", "_OLSPROOF_COMPLETE", f"{shell}_source")
