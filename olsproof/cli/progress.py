"""A progress bar that appears only at a terminal, and only once a run has proved to be long."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE = 1.0  # seconds


class Bar:
    def __init__(self, total: int) -> None:
        self.total, self.done = total, 0.0
        self.due = time.monotonic() + PATIENCE if sys.stderr.isatty() else float("inf")
        self.shown: Progress | None = None

    def advance(self, by: float) -> None:
        self.done += by
        if self.shown is None and time.monotonic() > self.due:
            from rich.console import Console
            from rich.progress import Progress

            self.shown = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self.shown.add_task("Checking", total=self.total)
            self.shown.update(self.shown.task_ids[0], completed=self.done)
            self.shown.start()
        elif self.shown is not None:
            self.shown.update(self.shown.task_ids[0], completed=self.done)

    def hide(self) -> None:
        """Make way for output. The bar returns with the next advance."""
        if self.shown is not None:
            self.shown.stop()
            self.shown = None
