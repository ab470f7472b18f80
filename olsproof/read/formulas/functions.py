"""The built-in functions: moments, functions of matrices, logarithm and exponential."""

from collections.abc import Callable

from olsproof.language import algebra as al
from olsproof.language import probability as pr
from olsproof.language.indexed import Table
from olsproof.language.nodes import Domain, Node, Variable
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.fitting import FREE, NUMBER, Hint
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.matrices import diagonal
from olsproof.read.formulas.names import as_name, declared
from olsproof.read.formulas.syntax import EMPTY, Syntax, is_bracket, scripts, spell, split, walk

_SPELLINGS = {
    "E": r"E \mathrm{E} \mathbb{E} \mathbf{E} \mathcal{E}",
    "Var": r"Var var VAR V \mathrm{V} \mathbb{V} \mathbf{V}",
    "Cov": r"Cov cov COV \mathbb{C}",
    "Corr": "Corr corr Cor cor",
    "sd": "sd SD Sd",
    "tr": "tr Tr trace Trace",
    "det": "det Det",
    "rank": "rank Rank rk",
    "diag": "diag Diag",
    "log": "log ln",
    "exp": "exp",
}
BUILT_IN = {spelling: name for name, all_ in _SPELLINGS.items() for spelling in all_.split()}
MOMENTS = ("E", "Var", "Cov", "Corr", "sd")
_UNARY: dict[str, Callable[[Node], Node]] = {
    "tr": al.Trace,
    "det": al.Determinant,
    "rank": al.Rank,
    "log": al.Log,
    "exp": al.Exp,
}


def built_in(context: Context, head: Syntax, following: Syntax) -> str:
    """The function that `head` names here, if any. A declared letter stays a factor."""
    name = BUILT_IN.get(head.text, "")
    if not name or head.kind not in ("sym", "word") or following == EMPTY:
        return ""
    if declared(context, head) is None:
        needs_bracket = head.kind == "sym" and not head.text.startswith((r"\mathbb", r"\mathrm"))
        return name if is_bracket(following) or not needs_bracket else ""
    if head.text == "E" and following.text == "[":
        context.doubt("$E$ before a square bracket was read as an expectation.")
        parts = (declared(context, part) for part in walk(following) if as_name(part))
        return name if any(node is not None and node.random for node in parts) else ""
    is_upright = head.kind == "word" or head.text.startswith(r"\mathrm")
    return name if is_upright and is_bracket(following) else ""


def applied(context: Context, name: str, sub: Syntax, content: Syntax, hint: Hint) -> Node:
    if name in MOMENTS:
        return _moment(context, name, sub, content, hint)
    if sub != EMPTY and (name, sub.text) != ("log", "e"):
        raise Unreadable(f"`{name}` is not read with the subscript ${spell(sub)}$.")
    if name == "diag":
        return _diagonal(context, content, hint)
    if name in ("log", "exp"):
        context.doubt_if_wide(operand := context.read(content, NUMBER), f"`{name}` takes a scalar.")
        return _UNARY[name](operand)
    return _UNARY[name](context.alone(content))


def conditioned(context: Context, content: Syntax) -> tuple[Syntax, list[Node]]:
    """What stands before a bar, and the random quantities after it."""
    operand, *conditions = split(content, r"\mid")
    trees = [tree for condition in conditions for tree in split(condition, ",", ";")]
    trees = [tree for tree in trees if not _is_design(context, tree)]
    if len(conditions) > 1 or any(tree.kind == "list" for tree in trees):
        raise Unreadable(r"Only conditioning on quantities is read, as in `E[u \mid X]`.")
    given = (context.alone(tree) for tree in trees)
    return operand, [node for node in given if node.random or node.fault]


def _is_design(context: Context, condition: Syntax) -> bool:
    """Whether it is like `X = x` for fixed data, which changes no moment."""
    sides = split(condition, "=")
    if len(sides) != 2 or spell(sides[0]).lower() != spell(sides[1]).lower():
        return False
    known = [declared(context, scripts(side)[0]) for side in sides]
    return any(node is not None for node in known) and not any(
        node is not None and node.random for node in known
    )


def _moment(context: Context, name: str, sub: Syntax, content: Syntax, hint: Hint) -> Node:
    content, given = conditioned(context, content)
    trees = split(content, ",", ";")
    if len(trees) not in {"Cov": (1, 2), "Corr": (2,)}.get(name, (1,)):
        raise Unreadable(f"`{name}` cannot take {len(trees)} arguments.")
    if name == "E":
        operands = [context.read(content, hint)]
    else:
        operands = [context.alone(tree) for tree in trees]
    if sub != EMPTY:
        sub, below = conditioned(context, sub)
        given = given or below
        marks = [context.alone(tree) for tree in split(sub, ",")]
        if any(all(v.domain is Domain.NATURAL for v in mark.variables) for mark in marks):
            raise Unreadable(f"The subscript ${spell(sub)}$ of `{name}` is not read.")
        over = [source for mark in marks for source in mark.sources]
        if over and any(source not in over for node in operands for source in node.sources):
            raise Unreadable(rf"Write `{name}` over ${spell(sub)}$ alone as a conditional moment.")
    if name == "E":
        if isinstance(operands[0], Variable) and not operands[0].random:
            context.doubt("$E$ was read as the expectation of a fixed quantity.")
        return pr.Expectation(*operands, *given)
    if not any(node.random for node in operands) and not all(x.shape.is_scalar for x in operands):
        context.doubt(
            f"`{name}` of fixed data was read as a moment. Define it if it is a sample's."
        )
    if name == "Corr":
        for node in operands:
            context.doubt_if_wide(node, "`Corr` takes scalars.")
        return pr.Correlation(*operands, *given)
    node = (pr.Variance if len(operands) == 1 else pr.Covariance)(*operands, *given)
    return al.Root(node) if name == "sd" else node


def _diagonal(context: Context, content: Syntax, hint: Hint) -> Node:
    if content.kind == "list":
        return diagonal(context, split(content, ","), hint)
    before = set(context.free)
    node = context.read(content, FREE)
    own = [index for index in node.indices if index.name in context.free.keys() - before]
    if node.shape.is_scalar and len(own) == 1:
        return al.Diagonal(Table(node, own[0]))
    if node.shape.is_row and not node.shape.is_column:
        return al.Diagonal(node.operand if isinstance(node, al.Transpose) else al.Transpose(node))
    if not node.shape.is_column:
        raise Unreadable("`diag` of a matrix may be a column or a matrix. Define the one you mean.")
    return al.Diagonal(node)
