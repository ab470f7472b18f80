"""The labelled claims in tests/cases, read as documents."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import olsproof

FOLDER = Path(__file__).parents[1] / "cases"
LABELS = ("true", "false", "invalid", "unproved")


class Claim(NamedTuple):
    name: str
    label: str
    given: str
    latex: str

    def read(self):
        text = f"<!-- olsproof:\n{self.given.strip()}\n-->\n\n$$\n{self.latex}\n$$\n"
        return olsproof.load("claim.md", text=text)


@cache
def claims():
    return tuple(
        Claim(f"{path.stem}-{case['name']}-{label}-{number}", label, case["given"], latex)
        for path in sorted(FOLDER.glob("*.toml"))
        for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]
        for label in LABELS
        for number, latex in enumerate(case.get(label, ()), 1)
    )


def premises(step):
    """All that a step may rest on."""
    return step.assumptions + step.premises + step.antecedents
