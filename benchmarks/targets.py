"""The measures that have a target."""

import os
import random
import re
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks import documents
from benchmarks.timing import IMPORT_SYMPY, OLSPROOF, Bench, Row
from tests.editor.test_server import connected

RACE = Path(__file__).parents[2] / "shared" / "peer" / "race"
EDITS = 10  # of each kind, for each repeat


def race(bench: Bench) -> Iterator[Row]:
    """The script takes its own repeats, by the clock."""
    result = "needs ../shared"
    if RACE.exists():
        path = os.pathsep.join([str(OLSPROOF.parent), os.environ["PATH"]])
        printed = bench.once(["env", f"PATH={path}", sys.executable, RACE]).output
        times, speed_up = re.findall(r"(olsproof .* s): (\S+) times as fast", printed)[0]
        result = f"{speed_up} times as fast ({times})"
    yield Row("46 steps, against plain SymPy", result, "5 times", "10 times")


def start(bench: Bench) -> Iterator[Row]:
    result, _ = bench.against_sympy([OLSPROOF, "check", bench.write("one.md", documents.ONE_STEP)])
    yield Row("start-up to the verdict on one step", result, "2.5", "1.5")


def usage(bench: Bench) -> Iterator[Row]:
    for argument in ("--help", "--version", "list"):
        yield Row(f"`{argument}`", bench.against_sympy([OLSPROOF, argument])[0], "1")


def cases(bench: Bench) -> Iterator[Row]:
    for number, text in enumerate(documents.cases()):
        bench.write(f"cases/{number:03}.md", text)
    result, _ = bench.against_sympy([OLSPROOF, "check", "-j", "1", "cases"], statuses=(0, 1))
    yield Row("the labelled cases in one process, with repairs", result, "40", "20")


def editor(bench: Bench) -> Iterator[Row]:
    """From sending a changed text to receiving its diagnostics, by the clock."""
    text, path = documents.book(500), bench.folder / "notes.md"
    lines = text.split("\n")
    equations = [at for at, line in enumerate(lines) if lines[at - 1] == "$$" and " = " in line]
    definitions = [at for at, line in enumerate(lines) if line.startswith("define M_")]
    kinds = [
        ("a step stays true", equations, r" = 1 \cdot ", False),
        ("a step turns false", equations, r" = 3 \cdot ", True),
        ("a definition changes", definitions, r" = 3 \cdot ", True),
    ]
    with connected() as client:
        assert not client.open(path, text)
        for kind, places, sign, is_wrong in kinds:
            seconds = []
            for at in random.Random(0).sample(places, min(len(places), EDITS * bench.repeats)):
                edited = "\n".join([*lines[:at], lines[at].replace(" = ", sign), *lines[at + 1 :]])
                sent = time.perf_counter()
                diagnostics = client.type(path, edited)
                seconds.append(time.perf_counter() - sent)
                assert bool(diagnostics) == is_wrong, lines[at]
                client.type(path, text)
            (unit,) = replace(bench, cpu=False).medians(IMPORT_SYMPY)
            usual, worst = median(seconds), max(seconds)
            result = f"{usual / unit.seconds:.2f} imports ({usual:.3f} s, at worst {worst:.3f} s)"
            yield Row(f"language server, 500 steps: {kind}", result, "0.25", "0.1")


def book(bench: Bench) -> Iterator[Row]:
    paths = [bench.write(f"book-{steps}.md", documents.book(steps)) for steps in (1000, 10_000)]
    short, long = bench.medians(*([OLSPROOF, "check", path] for path in paths))
    result = (
        f"{long.seconds / short.seconds:.1f} times ({long.seconds:.1f} s, {short.seconds:.1f} s)"
    )
    yield Row("10,000 steps against 1,000", result, "12 times")
    yield Row("peak memory for 10,000 steps", f"{long.megabytes:.0f} MB", "500 MB")


def jobs(bench: Bench) -> Iterator[Row]:
    """By the clock. JSON holds every reason and theorem, so it shows any difference."""
    for number in range(20):
        bench.write(f"chapters/{number:02}.md", documents.book(100, first=2 + 10 * number))
    for measure, names in [("20 files of 100 steps", ["chapters"]), ("the library", [])]:
        check = [OLSPROOF, "check", "--format", "json", *names, "--jobs"]
        one, two = replace(bench, cpu=False).medians([*check, "1"], [*check, "2"])
        output = "same output" if one.output == two.output else "DIFFERENT OUTPUT"
        result = f"{one.seconds / two.seconds:.2f} times as fast ({two.seconds:.1f} s), {output}"
        yield Row(f"2 jobs against 1: {measure}", result, "1.6 times")
