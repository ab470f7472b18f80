"""Check many documents, in order, in one process or several."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from olsproof import api
from olsproof.checker import forget
from olsproof.cli.options import Target
from olsproof.cli.progress import Bar
from olsproof.language.derivation import Derivation, Position, Problem
from olsproof.read import library
from olsproof.report.terminal import echo, paint
from olsproof.verdicts import FileReport

T = TypeVar("T")

BYTES_A_JOB = 12_000  # less than this is checked sooner than a process repays its start


def run(
    targets: Sequence[Target], render: Callable[[FileReport], T], bar: Bar, jobs: int | None = None
) -> Generator[T, None, None]:
    """What `render` makes of each report. Only that crosses between processes: it must pickle."""
    jobs = min(len(targets), jobs or _jobs_that_pay(targets))
    try:
        if jobs > 1:
            yield from _in_processes(targets, render, jobs, bar)
        else:
            yield from (_rendered(render, target, bar) for target in targets)
    finally:
        bar.hide()


def _jobs_that_pay(targets: Sequence[Target]) -> int:
    paths = [Path(target.name) for target in targets]
    files = [path if path.is_file() else library.path_of(str(path)) for path in paths]
    size = sum(file.stat().st_size for file in files if file)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, size // BYTES_A_JOB)


def _in_processes(
    targets: Sequence[Target], render: Callable[[FileReport], T], jobs: int, bar: Bar
) -> Iterator[T]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import active_children

    ignore_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(jobs, initializer=ignore_interrupts)
    finished, others = 0, active_children()
    try:
        for future in [pool.submit(_rendered, render, target) for target in targets]:
            yield future.result()
            finished += 1
            bar.advance(1)
    except BrokenProcessPool:
        reason = "a worker process was killed; check this file with `--jobs 1`"
        yield from (render(_failure(target, reason)) for target in targets[finished:])
    finally:
        # After Ctrl-C or a closed pipe, nobody waits for the files that are under way.
        for worker in active_children():
            if worker not in others and finished < len(targets):
                worker.terminate()
        pool.shutdown()


def _rendered(render: Callable[[FileReport], T], target: Target, bar: Bar | None = None) -> T:
    forget()
    try:
        derivation = api.read(target.name, target.use, target.text)
        share = 1 / max(1, len(derivation.steps))
        on_step = None if bar is None else lambda _: bar.advance(share)
        return render(_advised(api.check_file(derivation, advise=False, on_step=on_step)))
    except Exception as error:  # a fault of ours in one file must not hide the other files
        return render(_failure(target, f"olsproof failed here; please report it: `{error!r}`"))


def _advised(report: FileReport) -> FileReport:
    try:
        return api.advised(report)
    except Exception as error:  # the verdicts stand without their repairs
        path = report.derivation.path
        echo(paint(f"{path}: the search for repairs failed; please report it: {error!r}"), err=True)
        return report


def _failure(target: Target, message: str) -> FileReport:
    problem = Problem(Position(target.name, 0), message)
    return FileReport(Derivation(target.name, target.name, (), (problem,)), ())
