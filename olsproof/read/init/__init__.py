"""`olsproof init`: the statements to start from for a document. Nothing else guesses."""

import os
from collections.abc import Iterable
from pathlib import Path

from olsproof.language.derivation import InputError, Problem
from olsproof.read.documents import read_source
from olsproof.read.files import TEX
from olsproof.read.init.draft import Draft


def starting_statements(
    path: str | os.PathLike[str], use: Iterable[str | os.PathLike[str]] = ()
) -> str:
    """A comment in the document's format, to paste into it or to save and name with `--use`."""
    source = read_source(path, use=use)
    problems = [item for item in source.items if isinstance(item, Problem)]
    if problems and len(problems) == len(source.items):
        raise InputError(problems[0])
    lines = Draft(source).lines() or ["# Nothing is left to declare."]
    lines += [f"# {problem.position}: {' '.join(problem.message.split())}" for problem in problems]
    if Path(path).suffix.lower() in TEX:
        return "\n".join(f"% olsproof: {line}" for line in lines)
    return "\n".join(["<!-- olsproof:", *(line.replace("-->", "-- >") for line in lines), "-->"])
