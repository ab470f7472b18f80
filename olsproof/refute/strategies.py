"""A Hypothesis strategy of instances, to test numerical code against a derivation's formulas."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from flint import ctx
from hypothesis import reject, strategies

from olsproof import verdicts
from olsproof.language.algebra import Named, Written
from olsproof.language.derivation import Derivation, Step
from olsproof.language.nodes import Node, Variable, merged
from olsproof.refute.counterexamples import exact
from olsproof.refute.draws import Draws
from olsproof.refute.evaluation import Point
from olsproof.refute.scalars import PRECISION, Undefined
from olsproof.refute.scope import scope_of
from olsproof.refute.sizes import is_size

_POOL_SIZE = 127


def _plain(name: str) -> str:
    return re.sub(r"\\(?:mathrm|mathbf|boldsymbol|text|operatorname)\b|[\\{}\s]", "", name)


@dataclass(frozen=True, repr=False)
class Example:
    """Values that satisfy the statements, with one realisation of the random quantities.

    A name is written as in the document. Backslashes, braces and spaces may be left out.
    """

    names: dict[str, Node]
    point: Point

    def exact(self, name: str | Node) -> verdicts.Value:
        """Rows of fractions. Where a defined name does not exist, the example is discarded."""
        try:
            with ctx.workprec(PRECISION):
                return exact(self.point.value(self._node(name), {}))
        except Undefined:
            reject()

    def __getitem__(self, name: str | Node) -> Any:
        """An int for a size, a float, a list for a vector, or a list of rows for a matrix."""
        node = self._node(name)
        rows = [[float(cell) for cell in row] for row in self.exact(node)]
        if node.shape.is_scalar:
            return int(rows[0][0]) if isinstance(node, Variable) and is_size(node) else rows[0][0]
        return [row[0] for row in rows] if node.shape.is_column else rows

    def _node(self, name: str | Node) -> Node:
        if isinstance(name, str) and _plain(name) not in self.names:
            raise KeyError(f"{name} is not one of the names: {', '.join(self.names)}")
        return self.names[_plain(name)] if isinstance(name, str) else name

    def __repr__(self) -> str:
        declared = (name for name, node in self.names.items() if isinstance(node, Variable))
        return f"Example({', '.join(f'{name}={self[name]}' for name in declared)})"


def _names(derivation: Derivation, step: Step) -> dict[str, Node]:
    """Where a name has several meanings, the one nearest above the step."""
    place = derivation.steps.index(step)
    steps = (*derivation.steps[place::-1], *derivation.steps[place:])
    relations = merged(
        [
            (each.relation for each in steps if each.relation),
            step.assumptions,
            *(statement.relations for statement in derivation.statements),
        ]
    )
    parts = merged((*r.walk(), *r.variables) for r in relations if not r.fault)
    names: dict[str, Node] = {}
    for part in parts:
        defined = isinstance(part, Named) and not (part.arguments or isinstance(part, Written))
        free = isinstance(part, Variable) and any(part in r.variables for r in relations)
        if isinstance(part, Named | Variable) and (defined or free) and not part.indices:
            names.setdefault(_plain(part.name), part)
    return names


def instances(
    derivation: Derivation, line: int | None = None
) -> strategies.SearchStrategy[Example]:
    """Instances of the statements in force at the last step, or the last step up to `line`."""
    steps = [s for s in derivation.steps if s.relation and s.position.line <= (line or 1 << 60)]
    if not steps:
        raise ValueError(f"{derivation.name} has no step whose statements could be satisfied")
    names = _names(derivation, steps[-1])
    scope = scope_of(merged(node.variables for node in names.values()), steps[-1].assumptions)
    choices = merged([scope.sizer.small, scope.sizer.generic, scope.sizer.large])
    if not choices:
        raise ValueError(
            f"no instance was found that satisfies the statements of {derivation.name}"
        )

    def example(sizes: tuple[int, ...], pool: bytes, generic: bool) -> Example | None:
        with ctx.workprec(PRECISION):
            draws = Draws(0, shape="normal", generic=generic, pool=pool)
            accepted = scope.own.find(dict(zip(scope.sizer.variables, sizes, strict=True)), draws)
            return Example(names, accepted.root.samples[0]) if accepted else None

    pools = strategies.binary(min_size=_POOL_SIZE, max_size=_POOL_SIZE)
    drawn = strategies.builds(
        example, strategies.sampled_from(choices), pools, strategies.booleans()
    )
    return drawn.filter(bool)  # type: ignore[return-value]
