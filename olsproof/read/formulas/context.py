"""The state of reading one step: the names and indices in force, and what was noticed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from olsproof.language.algebra import Negative, Plus
from olsproof.language.nodes import Domain, Index, Node, Number, Variable
from olsproof.language.shapes import Shape, Size
from olsproof.read.formulas.fitting import FREE, NUMBER, Hint, Open, Part
from olsproof.read.formulas.limits import (
    MAX_LEVELS,
    MAX_WORK,
    TOO_DEEP,
    Unreadable,
    require_bounded,
    two_readings,
)
from olsproof.read.formulas.scope import Facts, Lost, Meaning, Scope, key
from olsproof.read.formulas.syntax import Syntax, occurs_free, spell

T = TypeVar("T")


@dataclass(eq=False)
class Slot:
    """An index. If no limit gives its range, the first entry that it subscripts does."""

    name: str
    size: Size | None = None
    serial: int = 0
    from_zero: bool = False  # the letter stands for the index minus one
    sides: list[Size] = field(default_factory=list)  # of all that it has subscripted

    @property
    def index(self) -> Index:
        assert self.size is not None
        return Index(self.name, self.size, self.serial)

    def along(self, side: Size) -> Index:
        """The index, as a position on a side of this length."""
        self.size = self.size or side
        self.sides.append(side)
        return self.index

    def value(self, leaf: Syntax) -> Node:
        if self.size is None:
            raise Open(leaf)
        return Plus(self.index, Negative(Number(1))) if self.from_zero else self.index

    def require_one_range(self) -> None:
        if other := next((side for side in self.sides if side != self.size), None):
            raise Unreadable(
                f"The index ${self.name}$ may end at ${self.size}$ or ${other}$. Write its range."
            )


class Context:
    def __init__(
        self,
        scope: Scope,
        reader: Callable[[Context, Syntax, Hint], Node],
        trees: Sequence[Syntax] = (),
        moment: tuple[int, Facts] | None = None,
    ) -> None:
        self.scope = scope
        self.time, self.facts = moment or (scope.time, scope.facts)
        self.trees = trees  # all that the step holds
        self._reader = reader
        self.local: dict[str, Node] = {}  # arguments, and the variables of optima
        self.bound: dict[str, Slot] = {}
        self.free: dict[str, Slot] = {}
        self.enclosing: tuple[tuple[str, int], ...] = ()  # indices that a binder must not capture
        self.entrywise: Slot | None = None  # under a bar, vectors stand for these entries
        self.notes: dict[str, None] = {}
        self.doubts: dict[str, None] = {}  # conventions that may be why shapes clash
        self.guesses: list[str] | None = None  # of a claim; a statement must be certain
        self.defaults: set[int] = set()  # leaves, by identity, that nothing gives a size
        self.ones: dict[Size, None] = {}  # the lengths found for vectors of ones
        self.calls: dict[tuple[int, tuple[Node, ...]], Node] = {}
        self._work = self._depth = 0

    def read(self, tree: Syntax, hint: Hint = FREE) -> Node:
        self._work += 1
        if self._work > MAX_WORK:
            raise Unreadable(f"This formula unfolds to more than {MAX_WORK} parts. Split it.")
        if self._depth > MAX_LEVELS:
            raise Unreadable(TOO_DEEP)
        self._depth += 1
        try:
            node = self._reader(self, tree, hint)
        finally:
            self._depth -= 1
        if node.args:
            require_bounded(node)
        return node

    def part(self, tree: Syntax) -> Part:
        return partial(self.read, tree)

    def scalar(self, tree: Syntax) -> Node:
        return self.read(tree, NUMBER)

    def alone(self, tree: Syntax, like: Shape | None = None) -> Node:
        """Read a part whose neighbours say nothing of its shape."""
        return self.read(tree, Hint(*like) if like else FREE)

    def settled(self, attempt: Callable[[], T]) -> T:
        """Repeat an attempt, giving one open size its default each time."""
        while True:
            ranged = self._ranged()
            try:
                return attempt()
            except Open as error:
                if self._ranged() > ranged:
                    continue
                if id(error.leaf) in self.defaults:
                    raise
                self.defaults.add(id(error.leaf))

    def _ranged(self) -> int:
        return sum(slot.size is not None for slot in (*self.free.values(), *self.bound.values()))

    def default_size(self, leaf: Syntax, square: bool = False) -> Size:
        """The one length that the step's vectors of ones, or all declared vectors, have."""
        if id(leaf) not in self.defaults:
            raise Open(leaf)
        facts = self.facts
        observations = tuple(size for size in facts.lengths if size not in facts.widths)
        guides = (tuple(self.ones), facts.lengths, observations, facts.sides)
        for sizes in guides[-1:] if square else guides:
            if len(sizes) == 1:
                self.doubt(f"${spell(leaf)}$ was given the size ${sizes[0]}$.")
                return sizes[0]
        raise Open(leaf)

    def doubt(self, message: str) -> None:
        self.doubts[message] = None

    def guess(self, usual: str, other: str) -> None:
        """Take the usual reading, which can prove a claim but cannot fault it."""
        if self.guesses is None:
            raise two_readings(usual, other)
        self.hedge(str(two_readings(usual, other)))
        self.notes[f"It was read with ${usual}$."] = None

    def hedge(self, message: str) -> None:
        if self.guesses is not None:
            self.guesses.append(message)

    def doubt_if_wide(self, node: Node, message: str) -> None:
        """Some apply a function of scalars to each entry, so a vector here is no sure mistake."""
        if not node.shape.is_scalar:
            self.doubt(message)

    def find(self, name: str) -> Meaning | None:
        meaning: Meaning | None = self.local.get(key(name)) if self.local else None
        meaning = self.scope.find(name, self.time) if meaning is None else meaning
        if isinstance(meaning, Lost):
            raise Unreadable(f"The statement of ${name}$ at line {meaning.line} could not be read.")
        return meaning

    def slot(self, name: str) -> Slot:
        return self.bound.get(name) or self.free.setdefault(name, Slot(name))

    def is_free(self, name: str) -> bool:
        """Whether the step has this index outside its sums, as `j` beside `\\sum_{i \\neq j}`."""
        return name in self.free or any(occurs_free(name, tree) for tree in self.trees)

    @contextmanager
    def entrywise_in(self, slot: Slot | None) -> Iterator[None]:
        outer, self.entrywise = self.entrywise, slot
        try:
            yield
        finally:
            self.entrywise = outer

    def new_slot(self, name: str, size: Size | None = None, from_zero: bool = False) -> Slot:
        serial = 0
        while (name, serial) in self.enclosing:
            serial += 1
        return Slot(name, size, serial, from_zero)

    def new_variable(self, name: str, shape: Shape, domain: Domain = Domain.REAL) -> Variable:
        """A variable to bind, apart from all that are declared or bound already."""
        bound = [v.serial + 1 for node in self.local.values() for v in node.variables]
        return Variable(name, shape, domain, False, max([self.scope.unused_serial(name), *bound]))

    @contextmanager
    def binding(self, *slots: Slot, names: Mapping[str, Node] | None = None) -> Iterator[None]:
        outer = self.bound, self.local
        self.bound = self.bound | {slot.name: slot for slot in slots}
        self.local = self.local | {key(name): node for name, node in (names or {}).items()}
        try:
            yield
        finally:
            self.bound, self.local = outer

    @contextmanager
    def calling(self, body: Syntax, time: int, arguments: Mapping[str, Node]) -> Iterator[None]:
        """The names of a definition's body: those of its own time, and its arguments."""
        outer = self.time, self.bound, self.enclosing, self.local, self.entrywise, self.trees
        self.time, self.bound, self.entrywise, self.trees = time, {}, None, (body,)
        self.enclosing = tuple((i.name, i.serial) for a in arguments.values() for i in a.indices)
        self.local = {key(name): node for name, node in arguments.items()}
        try:
            yield
        finally:
            self.time, self.bound, self.enclosing, self.local, self.entrywise, self.trees = outer
