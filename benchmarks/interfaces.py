"""Each way in, on a small input and a large one."""

import sys
from collections.abc import Iterator

from benchmarks import documents
from benchmarks.timing import OLSPROOF, Bench, Command, Row

API = "import olsproof, sys; sys.exit(olsproof.check(sys.argv[1]).exit_status())"
WAYS: dict[str, Command] = {
    "check": [OLSPROOF, "check"],
    "show": [OLSPROOF, "show"],
    "explain": [OLSPROOF, "explain"],
    "export to LaTeX": [OLSPROOF, "export", "--to", "latex"],
    "export to HTML": [OLSPROOF, "export", "--to", "html"],
    "Python API": [sys.executable, "-c", API],
    "pytest plugin": [sys.executable, "-m", "pytest", "-q", "--olsproof"],
}


def interfaces(bench: Bench) -> Iterator[Row]:
    for steps in (10, 500):
        text = documents.book(steps)
        path = bench.write(f"book-{steps}.md", text)
        mean = f"{path}:{text.count(chr(10), 0, text.rindex('E[b_')) + 1}"
        commands = {name: [*command, path] for name, command in WAYS.items()}
        commands["explain one step"] = [OLSPROOF, "explain", mean]
        commands["plot"] = [OLSPROOF, "plot", mean, "--set", "n=20", "-o", "plot.png"]
        for name, command in commands.items():
            yield Row(f"{name}, {steps} steps", bench.against_sympy(command)[0])
