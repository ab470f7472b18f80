"""A reader that may skip statements, and takes them up from a saved state when it must read."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeVar

from olsproof.language.derivation import Statement
from olsproof.read.derivations import Deriver
from olsproof.read.formulas.displays import Ending
from olsproof.read.formulas.scope import Meaning, Scope, key
from olsproof.read.formulas.statements import Statements
from olsproof.read.source import Directive, DisplayMath

T = TypeVar("T")
Item = Directive | DisplayMath

SPACING = 8  # statements between two saved states


@dataclass(eq=False)
class Context:
    """Stands for the text of all statements so far, and perhaps has the state that they lead to."""

    statements: tuple[Statement, ...] = ()  # a repair may use the names that they define
    saved: Deriver | None = None


class WatchedScope(Scope):
    """Notes the names that are looked up or bound."""

    def __init__(self) -> None:
        super().__init__()
        self.touched: set[str] = set()
        self.bound: list[tuple[str, Meaning | None]] = []

    def exact(self, name: str, time: int | None = None) -> Meaning | None:
        self.touched.add(key(name))
        return super().exact(name, time)

    def _record(self, name: str, meaning: Meaning | None) -> None:
        self.touched.add(name)
        self.bound.append((name, meaning))
        super()._record(name, meaning)


class Replay:
    def __init__(self, renames: Iterable[Directive]) -> None:
        self.deriver = Deriver()
        self.deriver.statements.scope = WatchedScope()
        for directive in renames:
            self.deriver.rename(directive)
        self._skipped: list[tuple[Item, Ending | None, Context]] = []
        self._unsaved = 0

    @property
    def scope(self) -> WatchedScope:
        scope = self.deriver.statements.scope
        assert isinstance(scope, WatchedScope)
        return scope

    def skip(self, item: Item, before: Ending | None, after: Context) -> None:
        self._skipped.append((item, before, after))

    def take(self, item: Item, before: Ending | None) -> None:
        """Afterwards the deriver and the scope hold what this item alone gave."""
        deriver, scope = self.deriver, self.scope
        deriver.blocks, deriver.errors, deriver.ending = [], [], before
        scope.touched, scope.bound = set(), []
        if isinstance(item, Directive):
            deriver.directive(item)
        else:
            deriver.display(item)

    def catch_up(self) -> None:
        skipped, self._skipped = self._skipped, []
        for count in range(len(skipped), 0, -1):
            if saved := skipped[count - 1][2].saved:
                self.deriver, self._unsaved, skipped = _copied(saved), 0, skipped[count:]
                break
        for item, before, after in skipped:
            self.take(item, before)
            self.save(after)

    def save(self, context: Context) -> None:
        self._unsaved += 1
        if self._unsaved >= SPACING and not self.deriver.announced:
            context.saved, self._unsaved = context.saved or _copied(self.deriver), 0


def _copied(state: T) -> T:
    """A copy of all that reading changes. Nodes and frozen objects, which are most, are shared."""
    parts: Any = state
    if isinstance(state, Deriver | Statements | Scope):
        parts = copy(state)
        vars(parts).update(_copied(vars(state)))
    elif isinstance(state, dict):
        parts = copy(state)
        for name, value in state.items():
            parts[name] = _copied(value)
    elif type(state) in (list, tuple, set):
        parts = type(parts)(map(_copied, parts))
    copied: T = parts
    return copied
