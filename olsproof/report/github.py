"""The output of `olsproof check --format github`: annotations for GitHub Actions."""

from collections.abc import Collection

from olsproof.language.derivation import Position, Problem
from olsproof.report.findings import findings
from olsproof.report.messages import plain, printable
from olsproof.report.text import message
from olsproof.verdicts import FAULTS, FileReport

_IN_TEXT = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_TEXT | str.maketrans({":": "%3A", ",": "%2C"})


def file_annotations(file: FileReport, allow: Collection[str] = ()) -> str:
    lines = []
    for found in findings(file, allow):
        if isinstance(found, Problem):
            lines.append(_annotation("error", found.position, "error", plain(found.message)))
        else:
            verdict, position = found.result.verdict, found.result.step.position
            level = "error" if verdict in FAULTS else "warning"
            lines.append(_annotation(level, position, verdict, message(found)))
    return "".join(lines)


def _annotation(level: str, position: Position, title: str, text: str) -> str:
    properties = {"file": printable(position.path)}
    if position.cell is not None:
        # GitHub counts the lines of a notebook's JSON, which the author never sees.
        title += f" in cell {position.cell}, line {position.line}"
    elif position.line:
        properties["line"] = str(position.line)
    properties["title"] = f"olsproof: {title}"
    listed = ",".join(f"{key}={value.translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{level} {listed}::{text.translate(_IN_TEXT)}\n"
