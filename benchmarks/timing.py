"""Time whole processes, in units of `import sympy` on the same machine."""

import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from threading import Timer
from typing import NamedTuple

Command = list[str | Path]

OLSPROOF = Path(sysconfig.get_path("scripts"), "olsproof")
IMPORT_SYMPY: Command = [sys.executable, "-c", "import sympy"]
PATIENCE = 600  # seconds, after which a process is killed and the benchmark fails


class Run(NamedTuple):
    seconds: float
    megabytes: float  # at the peak
    output: str


class Row(NamedTuple):
    measure: str
    result: str
    must: str = ""
    aim: str = ""


@dataclass(frozen=True)
class Bench:
    folder: Path
    repeats: int
    cpu: bool = False  # count processor time, which a busy machine disturbs less

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def once(self, command: Command, statuses: tuple[int, ...] = (0,)) -> Run:
        with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
            start = time.perf_counter()
            process = subprocess.Popen(command, cwd=self.folder, stdout=output)
            timer = Timer(PATIENCE, process.kill)
            timer.daemon = True
            timer.start()
            _, status, usage = os.wait4(process.pid, 0)
            elapsed = time.perf_counter() - start
            timer.cancel()
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            printed = output.read()
        if process.returncode not in statuses:
            raise RuntimeError(f"{command} ended with {process.returncode}:\n{printed[-2000:]}")
        seconds = usage.ru_utime + usage.ru_stime if self.cpu else elapsed
        return Run(seconds, usage.ru_maxrss / 1024, printed)

    def medians(self, *commands: Command, statuses: tuple[int, ...] = (0,)) -> list[Run]:
        """The commands take turns, so that a change of load falls on all of them alike."""
        rounds = [[self.once(c, statuses) for c in commands] for _ in range(self.repeats)]
        return [
            Run(median(r.seconds for r in runs), max(r.megabytes for r in runs), runs[0].output)
            for runs in zip(*rounds, strict=True)
        ]

    def against_sympy(self, command: Command, statuses: tuple[int, ...] = (0,)) -> tuple[str, Run]:
        unit, run = self.medians(IMPORT_SYMPY, command, statuses=statuses)
        return f"{run.seconds / unit.seconds:.2f} imports ({run.seconds:.2f} s)", run
