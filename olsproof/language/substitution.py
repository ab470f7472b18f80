"""Put formulas in place of variables or indices, without capture."""

from collections.abc import Mapping

from olsproof.language.calculus import At, Derivative
from olsproof.language.indexed import fresh_index
from olsproof.language.nodes import Index, Node, Variable


def fresh_variable(like: Variable, *avoiding: Node) -> Variable:
    """A variable with the name, shape and domain of `like` that is free in none of the nodes."""
    serial = 1 + max(variable.serial for node in (like, *avoiding) for variable in node.variables)
    return Variable(like.name, like.shape, like.domain, like.random, serial)


def substitute(node: Node, values: Mapping[Node, Node]) -> Node:
    """Replace free variables and indices, all at once and through definitions. Sizes stay."""
    done: dict[Node, Node] = dict(values)

    def visit(part: Node) -> Node:
        if part not in done:
            free = part.variables + part.indices
            live = {symbol: values[symbol] for symbol in free if symbol in values}
            done[part] = rebuild(part, live) if live and part.args else part
        return done[part]

    def rebuild(part: Node, live: dict[Node, Node]) -> Node:
        incoming = [s for value in live.values() for s in value.variables + value.indices]
        if isinstance(part, Derivative) and (part.variable in live or part.variable in incoming):
            moving = fresh_variable(part.variable, part, *live.values())
            inner = (substitute(arg, {**live, part.variable: moving}) for arg in part.args)
            return At(Derivative(*inner), moving, live.get(part.variable, part.variable))
        if not any(symbol in values or symbol in incoming for symbol in part.bound):
            return part.func(*map(visit, part.args))
        for symbol in part.bound:
            avoiding = (*part.args, *live.values())
            if isinstance(symbol, Index):
                live[symbol] = fresh_index(symbol, *avoiding)
            elif isinstance(symbol, Variable):
                live[symbol] = fresh_variable(symbol, *avoiding)
        args = [substitute(arg, live) for arg in part.args]
        if isinstance(part, At):
            args[2] = visit(part.value)
        return part.func(*args)

    return visit(node)
