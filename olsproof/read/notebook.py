"""Jupyter notebooks."""

import json

from olsproof.language.derivation import InputError, Position, Problem
from olsproof.read.headers import front_matter
from olsproof.read.passage import Passage


def cells(text: str, path: str) -> list[Passage]:
    """The cells that are shown as text, numbered among all cells. Outputs are not read."""
    try:
        notebook = json.loads(text.removeprefix("\ufeff"))
        sources = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
    except (ValueError, RecursionError, LookupError, TypeError) as error:
        position = Position(path, error.lineno if isinstance(error, json.JSONDecodeError) else 1)
        message = (
            "This is not a Jupyter notebook of format 4. Open it in Jupyter and save it again."
        )
        raise InputError(Problem(position, message)) from None
    return [
        # JSON can spell half of a surrogate pair, which could not be printed.
        Passage.whole(source.encode(errors="replace").decode(), path, number)
        for number, (kind, source) in enumerate(sources, 1)
        if kind == "markdown"
        or source.startswith(("%%latex", "%%markdown"))
        or (kind == "raw" and front_matter(source))
    ]
