"""Other ways to write a formula, each valid wherever the formula exists."""

from olsproof.language import algebra as al
from olsproof.language.indexed import Entry, Mean, Sum, fresh_index
from olsproof.language.nodes import Index, Ones, Whole
from olsproof.language.probability import Covariance, Expectation, Variance
from olsproof.language.relations import Relation, Sign
from olsproof.language.shapes import ONE

T = al.Transpose


def _ways(node):
    args = node.args
    match node:
        case al.Plus():
            yield al.Plus(*reversed(args))
        case al.Times() if len(args) == 2:
            left, right = args
            yield T(al.Times(T(right), T(left)))
            if isinstance(left, al.Plus):
                yield al.Plus(*(al.Times(term, right) for term in left.args))
            if isinstance(right, al.Plus):
                yield al.Plus(*(al.Times(left, term) for term in right.args))
            if left.shape.columns == right.shape.rows != ONE:
                k = fresh_index(Index("k", right.shape.rows), node)
                yield Sum(al.Times(Entry(left, Whole(), k), Entry(right, k, Whole())), k)
        case al.Trace():
            (square,) = args
            k = fresh_index(Index("k", square.shape.rows), node)
            yield al.Trace(T(square))
            yield Sum(Entry(square, k, k), k)
            if isinstance(square, al.Times) and len(square.args) == 2:
                yield al.Trace(al.Times(*reversed(square.args)))
        case Mean():
            rows = node.operand.shape.rows
            yield al.Quotient(al.Times(T(node.operand), Ones(al.column(rows))), al.size_node(rows))
        case Sum() if isinstance(node.body, al.Plus):
            yield al.Plus(*(Sum(term, *args[1:]) for term in node.body.args))
        case Sum() if len(node.guards) == 1 and node.guards[0].sign is Sign.NE:
            others = Sum(node.body, node.index, Relation(Sign.EQ, *node.guards[0].args))
            yield al.Plus(Sum(node.body, node.index), al.Negative(others))
        case Expectation():
            yield T(Expectation(T(args[0]), *node.given))
            if isinstance(args[0], al.Plus):
                yield al.Plus(*(Expectation(term, *node.given) for term in args[0].args))
        case Variance():
            yield node.body
        case Covariance():
            left, right = (
                al.Plus(x, al.Negative(Expectation(x, *node.given))) for x in node.operands
            )
            yield Expectation(al.Times(left, T(right)), *node.given)


def rewritten(node, pick):
    """The formula with each of its parts rewritten, or left as it is."""
    if not node.args or isinstance(node, Relation):
        return node
    node = node.func(*(rewritten(arg, pick) for arg in node.args))
    return pick([*_ways(node), node])
