"""A step about one observation, with x_i and u_i as quantities of their own.

Forgetting that they are entries loses facts and adds none. It lets a step condition on x_i, or
use the law of u_i, where conditioning and laws otherwise speak of whole variables.
"""

from __future__ import annotations

from typing import cast

from olsproof.language.algebra import Named, Negative, Plus, Times
from olsproof.language.calculus import Derivative, Optimum
from olsproof.language.indexed import Entry, Table
from olsproof.language.nodes import Index, Node, Variable, Whole, Zeros
from olsproof.language.probability import Conditional, Expectation, Moment
from olsproof.language.relations import Relation, Sign
from olsproof.language.substitution import substitute

Assumed = tuple[Relation, ...]


def for_one_observation(goal: Relation, assumptions: Assumed) -> tuple[Relation, Assumed] | None:
    """The goal and assumptions at the goal's only index, if that names a random entry."""
    if len(goal.indices) != 1 or goal.guards or goal.sign is Sign.IID or _varies(goal):
        return None
    observation = _Observation(goal.indices[0])
    claim = observation.named(goal)
    if not observation.entries:
        return None
    usable = [assumption for assumption in assumptions if not _varies(assumption)]
    cases = [observation.named(case) for a in usable for case in observation.cases(a)]
    relations = cast("list[Relation]", [observation.informed(node) for node in (claim, *cases)])
    return relations[0], tuple(relations[1:])


def _varies(relation: Relation) -> bool:
    """In a derivative or an optimum, an entry has to move with its vector."""
    return any(isinstance(part, Derivative | Optimum) for part in relation.walk())


class _Observation:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.entries: dict[Entry, Variable] = {}
        self._named: dict[Node, Node] = {}
        self._informed: dict[Node, Node] = {}

    def cases(self, assumption: Relation) -> list[Node]:
        sign, lhs, rhs = assumption.sign, assumption.lhs, assumption.rhs
        if [i.size for i in assumption.indices] == [self.index.size] and not assumption.guards:
            margin = Relation(Sign.SIM if sign is Sign.IID else sign, lhs, rhs)
            return [substitute(margin, {assumption.indices[0]: self.index})]
        if assumption.indices:
            return []
        if sign is Sign.EQ and lhs.shape.is_column and lhs.shape.rows == self.index.size:
            return [assumption, Relation(sign, Entry(lhs, self.index), Entry(rhs, self.index))]
        return [assumption]

    def named(self, node: Node) -> Node:
        if self.index not in node.indices or not node.args:
            return node
        if node not in self._named:
            self._named[node] = self._entry(node) if isinstance(node, Entry) else self._inside(node)
        return self._named[node]

    def _inside(self, node: Node) -> Node:
        return node.func(*map(self.named, node.args))

    def _entry(self, entry: Entry) -> Node:
        base, place = entry.base, entry.args[1:]
        if place not in ((self.index,), (self.index, Whole())):
            return self._inside(entry)
        if isinstance(base, Variable) and base.random:
            own = Variable(f"{base.name} entry", entry.shape, base.domain, True, base.serial)
            return self.entries.setdefault(entry, own)
        if len(place) > 1 or not base.shape.is_column:
            return self._inside(entry)
        match base:
            case Named():
                return self.named(Entry(base.body, self.index))
            case Table():
                return self.named(substitute(base.body, {base.bound[0]: self.index}))
            case Plus() | Negative():
                terms = (t if t.shape.is_scalar else Entry(t, self.index) for t in base.args)
                return self.named(base.func(*terms))
            case Expectation():
                return self.named(Expectation(Entry(base.args[0], self.index), *base.given))
            case Zeros():
                return Zeros(entry.shape)
            case Times() if len(base.args) == 2 and base.args[0].shape.rows == self.index.size:
                row = (self.index,) if base.args[0].shape.is_column else (self.index, Whole())
                return self.named(Times(Entry(base.args[0], *row), base.args[1]))
            case Times() if len(base.args) == 2:
                return self.named(Times(base.args[0], Entry(base.args[1], self.index)))
        return self._inside(entry)

    def informed(self, node: Node) -> Node:
        """Whoever is given X is given its row too."""
        if node.args and node not in self._informed:
            args = list(map(self.informed, node.args))
            if isinstance(node, Moment | Conditional):
                args += (own for entry, own in self.entries.items() if entry.base in node.given)
            self._informed[node] = node.func(*args)
        return self._informed.get(node, node)
