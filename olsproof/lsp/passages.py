"""Read a document again after an edit, at the cost of what changed.

What a statement or display means depends only on its own text and on the statements before it.
So each is remembered under those two, and the names in force are rebuilt only where one is new.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, MutableMapping
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from olsproof.language.derivation import Display, Position, Problem, Statement
from olsproof.read.derivations import Deriver, derive
from olsproof.read.formulas.scope import Scope
from olsproof.read.formulas.statements import Statements
from olsproof.read.source import Directive, DisplayMath, Source
from olsproof.report.findings import is_surprise
from olsproof.verdicts import FileReport

T = TypeVar("T")

SPACING = 8  # statements between two saved states


@dataclass(eq=False)
class Context:
    """Stands for all the statements so far, and perhaps has the state that they lead to."""

    statements: tuple[Statement, ...] = ()  # a repair may use the names that they define
    saved: Deriver | None = None
    may_end: bool = False  # it is known that no `begin` or announcement is open


@dataclass(eq=False)
class Passage:
    """What one statement or display gave."""

    start: Position
    after: Context
    displays: tuple[Display, ...]
    errors: tuple[Problem, ...]
    report: FileReport | None = None
    advised: bool = False

    @property
    def is_quiet(self) -> bool:
        """Whether it is known to need no diagnostic."""
        if self.errors or self.report is None:
            return not (self.errors or self.displays)
        return not (self.report.unmet or any(map(is_surprise, self.report.results)))


class Memory:
    def __init__(self) -> None:
        self._passages: dict[Hashable, Passage] = {}
        self._contexts: MutableMapping[Hashable, Context] = WeakValueDictionary()

    def read(self, source: Source, lines: range) -> tuple[list[Passage], list[Problem]]:
        """The passages that may need a diagnostic or lie on these lines, and the other errors."""
        reading = _Reading(source, self._passages, self._contexts)
        found = list(reading.passages(lines))
        errors = reading.other_errors()
        if errors is None:
            errors = list(derive(source).errors)
        self._passages = reading.used_passages
        return found, errors


class _Reading:
    def __init__(
        self,
        source: Source,
        passages: dict[Hashable, Passage],
        contexts: MutableMapping[Hashable, Context],
    ) -> None:
        self.source, self.known_passages, self.contexts = source, passages, contexts
        self.used_passages: dict[Hashable, Passage] = {}
        self.items = [item for item in source.items if isinstance(item, Directive | DisplayMath)]
        self.deriver = Deriver()
        renames = [x for x in self.items if isinstance(x, Directive) and x.keyword == "rename"]
        for directive in renames:
            self.deriver.rename(directive)
        self.errors = [x for x in source.items if isinstance(x, Problem)] + self.deriver.errors
        self.context = self._context(tuple(map(_text, renames)))
        # The statements that `deriver` has not taken yet, each with the context that it leads to.
        self.behind: list[tuple[Directive | DisplayMath, Context]] = []
        self.unsaved = 0

    def passages(self, lines: range) -> Iterator[Passage]:
        seen: Counter[Hashable] = Counter()
        for item in self.items:
            # A formula may occur several times under the same statements.
            seen[self.context, item.formula.text] += 1
            key = (self.context, _text(item), seen[self.context, item.formula.text])
            start = item.position if isinstance(item, Directive) else item.formula.locate(0)
            end = start.line + item.formula.text.count("\n")
            asked = start.line < lines.stop and lines.start <= end
            passage = self.known_passages.get(key)
            if passage is None or (passage.start != start and (asked or not passage.is_quiet)):
                passage = self._read(item, start)
            elif passage.after is not self.context:
                self.behind.append((item, passage.after))
            self.used_passages[key], self.context = passage, passage.after
            if asked or not passage.is_quiet:
                yield passage

    def other_errors(self) -> list[Problem] | None:
        """None if something is left open, since a saved state may hold its old position."""
        if not self.context.may_end:
            self._catch_up()
            self.deriver.errors = []
            self.deriver.finish()
            self.context.may_end = not self.deriver.errors
        return self.errors if self.context.may_end else None

    def _read(self, item: Directive | DisplayMath, start: Position) -> Passage:
        self._catch_up()
        deriver, scope = self.deriver, self.deriver.statements.scope
        time, facts, announced = scope.time, scope.facts, deriver.announced
        self._take(item)
        after = self.context
        if isinstance(item, Directive) or scope.time != time or scope.facts is not facts:
            # The message about a lost statement gives its line.
            place = start if scope.facts.lost != facts.lost else None
            after = self._context((after, _text(item), place))
        elif announced:
            after = self._context((after, "announcement met"))
        if after is not self.context:
            stated = (block for block in deriver.blocks if isinstance(block, Statement))
            after.statements = (*self.context.statements, *stated)
            self._save(after)
        displays = tuple(block for block in deriver.blocks if isinstance(block, Display))
        return Passage(start, after, displays, tuple(deriver.errors))

    def _take(self, item: Directive | DisplayMath) -> None:
        self.deriver.blocks, self.deriver.errors = [], []
        if isinstance(item, Directive):
            self.deriver.directive(item)
        else:
            self.deriver.display(item)

    def _catch_up(self) -> None:
        missed: list[tuple[Directive | DisplayMath, Context]] = []
        for item, context in reversed(self.behind):
            if context.saved:
                self.deriver, self.unsaved = _copied(context.saved), 0
                break
            missed.append((item, context))
        self.behind = []
        for item, context in reversed(missed):
            self._take(item)
            self._save(context)

    def _save(self, context: Context) -> None:
        self.unsaved += 1
        if self.unsaved >= SPACING and not self.deriver.announced:
            context.saved, self.unsaved = context.saved or _copied(self.deriver), 0

    def _context(self, key: Hashable) -> Context:
        return self.contexts.setdefault(key, Context())


def _text(item: Directive | DisplayMath) -> Hashable:
    """The tokens tell whether a macro has changed."""
    kind = (item.keyword, item.imported) if isinstance(item, Directive) else item.label
    return kind, item.formula.text, item.formula.tokens, item.formula.problem


def _copied(state: T) -> T:
    """A copy of all that reading changes. Nodes and frozen objects, which are most, are shared."""
    parts: Any = state
    if isinstance(state, Deriver | Statements | Scope):
        parts = copy(state)
        vars(parts).update(_copied(vars(state)))
    elif isinstance(state, dict):
        parts = copy(state)
        for key, value in state.items():
            parts[key] = _copied(value)
    elif type(state) in (list, tuple, set):
        parts = type(parts)(map(_copied, parts))
    copied: T = parts
    return copied
