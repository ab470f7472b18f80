"""What each name means at each point of a document."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from olsproof.language.algebra import as_size
from olsproof.language.derivation import Position
from olsproof.language.nodes import Domain, Index, Node, Variable, merged
from olsproof.language.relations import Relation
from olsproof.language.shapes import ONE, Shape, Size
from olsproof.read.formulas.syntax import Syntax


@dataclass(frozen=True)
class Function:
    """A definition with arguments. Its body is read at each call, with the names of its `time`."""

    name: str
    parameters: tuple[Syntax, ...]
    body: Syntax
    time: int


@dataclass(frozen=True)
class Family:
    """A body for each value of an index, such as the vectors `x_i`, `h_{ii}` or `b_{(i)}`."""

    index: Index
    body: Node


@dataclass(frozen=True)
class Lost:
    """A name whose statement could not be read."""

    line: int


Meaning = Node | Function | Family | Lost


@lru_cache(maxsize=1 << 14)
def key(name: str) -> str:
    """What is left of a name when spellings that print alike are merged."""
    return re.sub(r"\\mathrm|[{}, ]", "", name)


@lru_cache(maxsize=1 << 14)
def _plain(name: str) -> str:
    return re.sub(r"\\mathbf|\\boldsymbol|\\vec|\\underline|(?<=\\)var", "", key(name))


def _pieces(name: str) -> set[str]:
    bare = re.sub(r"\\math[a-z]+|\\boldsymbol|(?<=\\)var", "", name)
    return set(re.findall(r"\\[A-Za-z]+|[A-Za-z0-9]", bare))


def function_name(name: str) -> str:
    """Functions have names of their own: a matrix may share a letter with one."""
    return name + "()"


class Doubt(NamedTuple):
    """Why a step that holds one of these quantities may be proved, but not faulted."""

    subjects: frozenset[Node]
    reason: str
    source: Position | None = None  # of an assumption that was not read


@dataclass(frozen=True)
class Facts:
    """What is in force besides names."""

    assumptions: tuple[Relation, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    attempted: frozenset[str] = frozenset()  # names that an unreadable display would have defined
    lengths: tuple[Size, ...] = ()  # of the declared vectors
    sides: tuple[Size, ...] = ()  # of the declared vectors and matrices
    widths: tuple[Size, ...] = ()  # of the declared matrices that are not square


class Scope:
    """Names keep their history, so that any earlier `time` can be looked up again."""

    def __init__(self) -> None:
        self.time = 0
        self.facts = Facts()
        self.implied: set[Variable] = set()  # declared by a model, or as the matrix of some rows
        self.has_families = self.has_functions = False
        self._words: dict[str, dict[str, None]] = {}  # the names that start with each
        self._history: dict[str, list[tuple[int, Meaning | None]]] = {}
        self._written: set[str] = set()  # all names, with their braces
        self._variants: dict[str, dict[str, None]] = {}
        self._serials: Counter[str] = Counter()
        self._blocks: list[tuple[Facts, dict[str, Meaning | None]]] = []

    def exact(self, name: str, time: int | None = None) -> Meaning | None:
        history = self._history.get(key(name))
        if not history:
            return None
        if time is None or history[-1][0] <= time:
            return history[-1][1]
        at = bisect_right(history, time, key=lambda entry: entry[0])
        return history[at - 1][1] if at else None

    def spelling(self, name: str, time: int | None = None) -> str:
        """A name, or else its only declared variant: bold or plain, ε or ϵ."""
        if self.exact(name, time) is None:
            others = self._variants.get(_plain(name), ())
            variants = {id(self.exact(other, time)): other for other in others}
            variants.pop(id(None), None)
            if len(variants) == 1:
                return variants.popitem()[1]
        return key(name)

    def find(self, name: str, time: int | None = None) -> Meaning | None:
        meaning = self.exact(name, time)
        if meaning is None and _plain(name) in self._variants:
            return self.exact(self.spelling(name, time), time)
        return meaning

    def variables_spelled_with(self, texts: Iterable[str]) -> tuple[Variable, ...]:
        """Those behind every name that these pieces of a formula could make up."""
        pieces = {piece for text in texts for piece in _pieces(text)}
        meanings = [self.exact(name) for name in sorted(self._written) if pieces >= _pieces(name)]
        nodes = (x.body if isinstance(x, Family) else x for x in meanings)
        return merged(node.variables for node in nodes if isinstance(node, Node))

    def is_size(self, name: str) -> bool:
        meaning = self.find(name)
        return isinstance(meaning, Node) and as_size(meaning) is not None

    def bind(self, name: str, meaning: Meaning | None) -> None:
        if word := re.match(r"\\mathrm\{([A-Za-z]{2,})\}", name):
            self._words.setdefault(word[1], {})[name] = None
        self.has_families |= isinstance(meaning, Family)
        self.has_functions |= isinstance(meaning, Function)
        self._written.add(name)
        name = key(name)
        if self._blocks:
            self._blocks[-1][1].setdefault(name, self.exact(name))
        self._record(name, meaning)

    def has_word(self, letters: str, time: int) -> bool:
        names = self._words.get(letters, ())
        return any(self.exact(name, time) is not None for name in names)

    def is_local(self, name: str) -> bool:
        """Whether a name was bound in the innermost block."""
        return not self._blocks or key(name) in self._blocks[-1][1]

    def assume(self, relations: Sequence[Relation]) -> None:
        if relations:
            self.facts = replace(self.facts, assumptions=(*self.facts.assumptions, *relations))

    def doubt(self, subjects: Iterable[Node], reason: str, source: Position | None = None) -> None:
        doubts = (*self.facts.doubts, Doubt(frozenset(subjects), reason, source))
        self.facts = replace(self.facts, doubts=doubts)

    def _record(self, name: str, meaning: Meaning | None) -> None:
        self.time += 1
        self._history.setdefault(name, []).append((self.time, meaning))
        self._variants.setdefault(_plain(name), {})[name] = None

    def variable(self, name: str, shape: Shape, domain: Domain, random: bool = False) -> Variable:
        """A variable that differs from every earlier one of its name."""
        self._serials[key(name)] += 1
        facts = self.facts
        sides = dict.fromkeys(size for size in (*facts.sides, *shape) if size != ONE)
        length = (shape.rows,) if shape.is_column and not shape.is_scalar else ()
        lengths = dict.fromkeys((*facts.lengths, *length))
        widths = dict.fromkeys((*facts.widths, *(() if shape.is_square else shape[1:])))
        self.facts = replace(facts, lengths=(*lengths,), sides=(*sides,), widths=(*widths,))
        return Variable(name, shape, domain, random, self._serials[key(name)] - 1)

    def unused_serial(self, name: str) -> int:
        return self._serials[key(name)]

    @property
    def depth(self) -> int:
        return len(self._blocks)

    def begin(self) -> None:
        self._blocks.append((self.facts, {}))

    def end(self) -> None:
        self.facts, shadowed = self._blocks.pop()
        for name, meaning in shadowed.items():
            self._record(name, meaning)
