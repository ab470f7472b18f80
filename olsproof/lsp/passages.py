"""Read a document again after an edit, at the cost of what changed.

What a statement or display means depends on its own text, on its frame, on the names that it looks
up, and on how the display before it ends. It is read again only if one of those is new.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, MutableMapping
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakValueDictionary

from olsproof.language.derivation import Display, Position, Problem, Statement
from olsproof.lsp.replay import Context, Item, Replay
from olsproof.read.derivations import derive
from olsproof.read.formulas.displays import Ending
from olsproof.read.source import Directive, Source
from olsproof.report.findings import is_surprise
from olsproof.verdicts import FileReport

History = Hashable  # every meaning that a name has had, since a function's body sees earlier ones


@dataclass(eq=False)
class Frame:
    """Stands for all that the statements so far have done, but for the bodies of definitions."""

    may_end: bool = False  # it is known that no `begin` or announcement is open


@dataclass(eq=False)
class Passage:
    """What one statement or display gave, and what that rests on."""

    start: Position
    context: Context
    names: dict[str, History]
    follows: Hashable
    displays: tuple[Display, ...]
    stated: tuple[Statement, ...]
    errors: tuple[Problem, ...]
    ending: Ending | None
    bound: dict[str, History]
    frame: Frame | None  # the one after it, unless it changes nothing
    report: FileReport | None = None
    advised: bool = False

    @cached_property
    def gist(self) -> Hashable:
        """All that the next display can take from this one, without its place in the file."""
        if self.ending is None:
            return None
        side, text, steps = self.ending
        spelling = tuple((x.kind, x.text) for x in side), text.latex(side)
        return spelling, tuple((x.relation, x.role, x.premises, x.antecedents) for x in steps)

    @property
    def is_quiet(self) -> bool:
        """Whether it is known to need no diagnostic."""
        if self.errors or self.report is None:
            return not (self.errors or self.displays)
        return not (self.report.unmet or any(map(is_surprise, self.report.results)))


class Memory:
    def __init__(self) -> None:
        self.passages: dict[Hashable, Passage] = {}
        self.contexts: MutableMapping[Hashable, Context] = WeakValueDictionary()
        self.frames: MutableMapping[Hashable, Frame] = WeakValueDictionary()
        self._last: Context | None = None  # keeps the earlier ones alive, with their saved states

    def read(self, source: Source, lines: range) -> tuple[list[Passage], list[Problem]]:
        """The passages that may need a diagnostic or lie on these lines, and the other errors."""
        reading = _Reading(source, self)
        found = list(reading.passages(lines))
        errors = reading.other_errors()
        if errors is None:
            errors = list(derive(source).errors)
        self.passages, self._last = reading.used, reading.context
        return found, errors


class _Reading:
    def __init__(self, source: Source, memory: Memory) -> None:
        self.memory = memory
        self.used: dict[Hashable, Passage] = {}
        self.items = [item for item in source.items if isinstance(item, Item)]
        renames = [x for x in self.items if isinstance(x, Directive) and x.keyword == "rename"]
        self.replay = Replay(renames)
        problems = [x for x in source.items if isinstance(x, Problem)]
        self.errors = problems + self.replay.deriver.errors
        first = tuple(map(_text, renames))
        self.context = memory.contexts.setdefault(first, Context())
        self.frame = memory.frames.setdefault(first, Frame())
        self.names: dict[str, History] = {}
        self.ending: Ending | None = None
        self.gist: Hashable = None

    def passages(self, lines: range) -> Iterator[Passage]:
        seen: Counter[Hashable] = Counter()
        for item in self.items:
            # A formula may occur several times in one frame.
            seen[self.frame, item.formula.text] += 1
            key = (self.frame, _text(item), seen[self.frame, item.formula.text])
            start = item.position if isinstance(item, Directive) else item.formula.locate(0)
            end = start.line + item.formula.text.count("\n")
            asked = start.line < lines.stop and lines.start <= end
            known = self.memory.passages.get(key)
            passage = known if known and self._stands(known, item, start, asked) else None
            passage = self.used[key] = passage or self._read(item, start)
            self._go_past(passage, item, is_read=passage is not known)
            if asked or not passage.is_quiet:
                yield passage

    def other_errors(self) -> list[Problem] | None:
        """None if something is left open, since a saved state may hold its old position."""
        if not self.frame.may_end:
            self.replay.catch_up()
            deriver = self.replay.deriver
            deriver.errors = []
            deriver.finish()
            self.frame.may_end = not deriver.errors
        return self.errors if self.frame.may_end else None

    def _stands(self, passage: Passage, item: Item, start: Position, asked: bool) -> bool:
        """What is shown must also be in its place, and a repair may use any name in force."""
        if (passage.start != start or passage.context is not self.context) and (
            asked or not passage.is_quiet
        ):
            return False
        if not isinstance(item, Directive) and passage.follows != self.gist:
            return False
        return all(self.names.get(name) == history for name, history in passage.names.items())

    def _read(self, item: Item, start: Position) -> Passage:
        self.replay.catch_up()
        deriver, scope = self.replay.deriver, self.replay.scope
        facts, announced = scope.facts, deriver.announced
        self.replay.take(item, self.ending)
        stated = tuple(block for block in deriver.blocks if isinstance(block, Statement))
        bound: dict[str, History] = {}
        for name, meaning in scope.bound:
            bound[name] = (bound.get(name, self.names.get(name)), meaning)
        frame = None
        if isinstance(item, Directive) or announced or bound or scope.facts is not facts:
            only_defines = {x.keyword for x in stated} == {"define"} and scope.facts is facts
            is_own = not any(map(deriver.statements.is_imported, bound))
            kinds = tuple((name, type(meaning).__name__) for name, meaning in scope.bound)
            text = None if only_defines and is_own and not deriver.errors else _text(item)
            key = (self.frame, text, kinds, scope.facts, bool(deriver.announced))
            frame = self.memory.frames.setdefault(key, Frame())
        return Passage(
            start=start,
            context=self.context,
            names={name: self.names.get(name) for name in scope.touched},
            follows=self.gist,
            displays=tuple(block for block in deriver.blocks if isinstance(block, Display)),
            stated=stated,
            errors=tuple(deriver.errors),
            ending=deriver.ending,
            bound=bound,
            frame=frame,
        )

    def _go_past(self, passage: Passage, item: Item, is_read: bool) -> None:
        if passage.frame:
            self.frame = passage.frame
            self.names |= passage.bound
            key = (self.context, _text(item), passage.frame, *passage.bound.values())
            after = self.memory.contexts.get(key)
            if after is None:
                after = Context((*self.context.statements, *passage.stated))
            self.context = self.memory.contexts[key] = after
            if is_read:
                self.replay.save(after)
            else:
                self.replay.skip(item, self.ending, after)
        if not isinstance(item, Directive):
            self.ending, self.gist = passage.ending, passage.gist


def _text(item: Item) -> Hashable:
    """The tokens tell whether a macro has changed."""
    kind = (item.keyword, item.imported) if isinstance(item, Directive) else item.label
    return kind, item.formula.text, item.formula.tokens, item.formula.problem
