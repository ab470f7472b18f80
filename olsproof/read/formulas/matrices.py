"""Brackets that make something: block matrices, tuples, norms and inner products."""

from collections.abc import Sequence

from olsproof.language import algebra as al
from olsproof.language.indexed import Entry, Sum, Table
from olsproof.language.nodes import Index, Node
from olsproof.read.formulas import dots
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.fitting import Hint, alike, fit
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import declared
from olsproof.read.formulas.syntax import DOTS, EMPTY, ONE, Syntax, factors, spell, split, term


def blocks(context: Context, content: Syntax) -> Node:
    """The content of a matrix environment."""
    rows = [split(row, "&") for row in split(content, r"\\") if row != EMPTY]
    return _grid(context, rows)


def _grid(context: Context, rows: list[list[Syntax]]) -> Node:
    cells = [cell for row in rows for cell in row]
    if DOTS in cells and (len(rows) == 1 or len(cells) == len(rows)):
        return _run(context, cells, downwards=len(rows) > 1)
    if not rows or DOTS in cells or EMPTY in cells or len(set(map(len, rows))) > 1:
        raise Unreadable("A matrix with dots or blank entries is not read. Define its entries.")
    width = len(rows[0])

    def hint_for(nodes: list[Node | None], k: int) -> Hint:
        beside = (nodes[at] for at in range(k - k % width, k - k % width + width))
        return Hint(
            next((node.shape.rows for node in beside if node is not None), None),
            next(
                (node.shape.columns for node in nodes[k % width :: width] if node is not None), None
            ),
        )

    nodes = fit([context.part(cell) for cell in cells], hint_for)
    if len(nodes) == 1:
        return nodes[0]
    matrix = al.Blocks([nodes[k : k + width] for k in range(0, len(nodes), width)])
    if matrix.fault and matrix.fault.node is matrix and ONE in cells:
        context.doubt(r"$1$ was read as a number. A column of ones is `\mathbf{1}`.")
    return matrix


def stacked(context: Context, items: Sequence[Syntax]) -> Node:
    return _grid(context, [[item] for item in items])


def _run(context: Context, cells: list[Syntax], downwards: bool) -> Node:
    """`(x_1, ..., x_n)`, of scalars, or of the rows or columns of a matrix."""
    run = dots.run(tuple(cells))
    if run.before or run.after or run.first != ONE:
        raise Unreadable("Dots in a matrix must run from its first entry to its last.")
    slot = context.new_slot(run.index.text, al.as_size(context.scalar(run.last)))
    with context.binding(slot):
        member = context.alone(run.member)
    if slot.size is None:
        raise Unreadable(f"${spell(run.last)}$ is no size.")
    index, shape = slot.index, member.shape
    if shape.is_scalar:
        whole = isinstance(member, Entry) and member.args[1:] == (index,)
        fits = whole and member.args[0].shape == al.column(index.size)
        table = member.args[0] if fits else Table(member, index)
    elif shape.is_row if downwards else shape.is_column:
        across = Index("j", shape.columns if downwards else shape.rows, len(member.indices))
        table = Table(Entry(member, across), index, across)
    else:
        raise Unreadable("Dots in a matrix must stand for scalars, rows or columns.")
    return table if downwards else al.Transpose(table)


def listed(context: Context, group: Syntax, transposed: bool, hint: Hint) -> Node:
    """`[A, B]` and `[A ~ B]` are rows. `(a, b)` is a column, unless only a row makes sense."""
    rows = [split(row, ",", r"\mid", ":") for row in split(group.parts[0], ";")]
    if any(cell.kind == "list" for row in rows for cell in row) or group.text == r"\{":
        raise Unreadable(f"${spell(group)}$ is no number, vector or matrix.")
    context.doubt(f"${spell(group)}$ was read as a matrix of blocks.")
    if len(rows) > 1 or group.text == "[" or transposed:
        return _grid(context, rows)
    try:
        row = _grid(context, rows)
    except Unreadable:
        return stacked(context, rows[0])
    wanted = hint.columns is not None and not hint.columns.literal == 1
    if row.fault or (row.shape.is_row and not wanted):
        return stacked(context, rows[0])
    return row


def spaced(context: Context, content: Syntax) -> Node | None:
    """`[A ~ B]`, unless the space only sets factors apart."""
    parts = factors(content)
    if not any(part.text == "~" for part in parts):
        return None
    cells: list[list[Syntax]] = [[]]
    for part in parts:
        if part.text == "~":
            cells.append([])
        else:
            cells[-1].append(part)
    try:
        row = _grid(context, [[term(cell) for cell in cells]])
    except Unreadable:
        return None
    if row.fault or row.shape.is_row:
        return None
    if not al.product(*row.args).fault:
        raise Unreadable("This may be a product or a row of blocks. Write a comma or `\\cdot`.")
    return row


def modulus(context: Context, content: Syntax) -> Node:
    node = context.alone(content)
    if node.shape.is_scalar:
        return al.Abs(node)
    if node.shape.is_column:
        raise Unreadable(rf"Bars round the vector ${spell(content)}$ are unclear. A norm is `\|`.")
    return al.Determinant(node)


def norm(context: Context, content: Syntax, sub: Syntax) -> Node:
    node = context.alone(content)
    is_vector = node.shape.is_column or node.shape.is_row
    if node.fault or sub.text in ("F", r"\mathrm{F}") or (is_vector and spell(sub) in ("", "2")):
        return al.Norm(node)
    if is_vector and sub == ONE:
        index = Index("i", node.shape.rows if node.shape.is_column else node.shape.columns,
                      1 + max((i.serial for i in node.indices), default=-1))  # fmt: skip
        return al.Written(rf"\|{spell(content)}\|_1", Sum(al.Abs(Entry(node, index)), index))
    if node.shape.is_column and (weights := declared(context, sub)) is not None:
        if weights.shape.rows == weights.shape.columns == node.shape.rows:
            return al.Root(al.Times(al.Transpose(node), weights, node))
    raise Unreadable(r"This norm is not read. Write `\|x\|` of a vector or `\|A\|_F` of a matrix.")


def inner_product(context: Context, content: Syntax) -> Node:
    trees = split(content, ",", r"\mid")
    if len(trees) != 2:
        raise Unreadable(r"An inner product needs two operands, as in `\langle a, b \rangle`.")
    left, right = alike([context.part(tree) for tree in trees])
    inner = al.Times(al.Transpose(left), right)
    if left.shape != right.shape:
        context.doubt("An inner product takes two vectors of one length.")
    return inner if left.shape.is_column else al.Trace(inner)
