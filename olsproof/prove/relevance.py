"""Leave out the assumptions that can't bear on a step, so that long documents stay fast."""

from functools import lru_cache

from olsproof.language.algebra import as_size
from olsproof.language.nodes import Node, Variable
from olsproof.language.relations import Relation


@lru_cache(maxsize=64)
def _by_variable(assumptions: tuple[Relation, ...]) -> dict[Variable, list[int]]:
    """An assumption is reached through its quantities, or through its sizes if it has none."""
    places: dict[Variable, list[int]] = {}
    for number, assumption in enumerate(assumptions):
        quantities = [v for v in assumption.variables if as_size(v) is None]
        for variable in quantities or assumption.variables:
            places.setdefault(variable, []).append(number)
    return places


def bearing_on(node: Node, assumptions: tuple[Relation, ...]) -> tuple[Relation, ...]:
    places = _by_variable(assumptions)
    reached: set[int] = set()
    seen, waiting = set(node.variables), list(node.variables)
    while waiting:
        for number in places.get(waiting.pop(), ()):
            if number not in reached:
                reached.add(number)
                waiting += (v for v in assumptions[number].variables if v not in seen)
                seen.update(assumptions[number].variables)
    return tuple(assumptions[number] for number in sorted(reached))
