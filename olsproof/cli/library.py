"""`olsproof list`."""

import click

from olsproof.read import library


@click.command("list")
def list_library() -> None:
    """List the built-in derivations and models."""
    from olsproof.report.messages import plain
    from olsproof.report.terminal import echo, paint

    groups = {
        "Derivations, for `olsproof show NAME`": library.names(),
        "Models, for `olsproof check FILE --use NAME`": library.models(),
    }
    width = max(len(name) for names in groups.values() for name in names)
    paragraphs = []
    for title, names in groups.items():
        rows = [f"  {name:{width}}  {plain(library.summary(name))}" for name in names]
        paragraphs.append("\n".join([paint(title, "bold"), *rows]))
    echo("\n\n".join(paragraphs))
